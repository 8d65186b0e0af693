// Works out where a cast will carry its own caster, as the shard will.
#pragma once

#include <optional>

#include <fray/client/client.hpp>

namespace fray::client {

/// The first dash, rush or blink of a cast that is ready to be sent, with its start. It fills in the cast's Lead, but
/// for the epoch. None if there is none, or the client cannot know it. `aim` is the cast's placement().
std::optional<Motion> predict_move(const Client& client, Cast& cast, const Skill& skill, const Actor& actor, Pose aim,
                                   double haste);

}  // namespace fray::client
