// What does not move in a scene: its walls, heights, slabs, regions and interest settings.
#pragma once

#include "admin/request.hpp"

namespace fray::admin {

json::value describe_map(const SceneDefinition& scene);

}  // namespace fray::admin
