// Random places in an area, for spawning and wandering. None is inside a closed blocker.
#pragma once

#include "world/context.hpp"

namespace fray {

/// A place on the floor nearest to that of the centre. If the area has very little ground, it may be the centre.
Vec3 any_place_in(Context& context, Area area);

/// The same, but one from which the centre can be walked to: not a roof, nor a place that is walled in.
Vec3 open_place_in(Context& context, Area area);

}  // namespace fray
