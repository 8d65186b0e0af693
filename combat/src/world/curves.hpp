// Lays out the curves that are forced on a body. Walls and ceilings cut them short, and a ledge drops the body.
#pragma once

#include <optional>

#include "world/bodies.hpp"

namespace fray {

/// None for a body in the air that would have nowhere to land. `yaw` is the direction of the push.
std::optional<Knock> knockback_curve(const Context& context, const Bodies& bodies, EntityId entity, double yaw,
                                     double metres, Millis duration);
std::optional<Knock> knock_up_curve(const Context& context, const Bodies& bodies, EntityId entity, double metres,
                                    Millis duration);

}  // namespace fray
