// Lays out the curves that skills start, each cut short where it would meet a wall.
#pragma once

#include "world/bodies.hpp"

namespace fray {

/// `yaw` is the direction of the push.
Motion knockback_curve(const Context& context, const Bodies& bodies, EntityId entity, double yaw, double metres,
                       Millis duration);
Motion knock_up_curve(const Bodies& bodies, EntityId entity, double metres, Millis duration);
Motion dash_curve(const Context& context, EntityId entity, Pose from, ClipId clip, double scale);
Motion rush_curve(const Context& context, EntityId entity, Pose from, double metres, double speed);

}  // namespace fray
