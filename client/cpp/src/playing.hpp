// Whose clips an entity in view uses, as far as the client knows.
#pragma once

#include <vector>

#include <fray/client/client.hpp>

namespace fray::client {

/// For Actor::replacements.
std::vector<const Effect*> replacements_of(const Entity& entity, const Rules& rules, Time time);

}  // namespace fray::client
