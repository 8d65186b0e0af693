// What a cast would hit, judged on the client's own screen.
#pragma once

#include <optional>
#include <vector>

#include <fray/client/client.hpp>

namespace fray::client {

/// Null for an entity that rides nothing in view.
const Archetype::Seat* seat_of(const Client& client, const Entity& entity);

/// Whether the cast's target or point is there, on the right side, in range, in sight and within the arcs.
std::optional<Refusal> check_aim(const Client& client, const Cast& cast, const Skill& skill);

/// Where a cast that passed check_aim() is aimed, and which way its caster then faces.
Pose placement(const Client& client, const Cast& cast, const Skill& skill);

/// The nearest that the step's shape touches, up to its limit. `aim` is the cast's placement.
std::vector<EntityId> hit_list(const Client& client, const Step& step, Pose aim);

}  // namespace fray::client
