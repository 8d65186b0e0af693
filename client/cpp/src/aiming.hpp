// What a cast would hit, judged on the client's own screen.
#pragma once

#include <optional>
#include <vector>

#include <fray/client/client.hpp>

namespace fray::client {

/// Whether the cast's target or point is there, on the right side, in range and in sight.
std::optional<Refusal> check_aim(const Client& client, const Cast& cast);

/// Where the shape of a cast that passed check_aim() goes, and which way its caster then faces.
Pose placement(const Client& client, const Cast& cast);

/// The nearest that the shape touches, up to the skill's limit.
std::vector<EntityId> hit_list(const Client& client, const Cast& cast);

}  // namespace fray::client
