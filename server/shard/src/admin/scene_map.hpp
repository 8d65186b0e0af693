// What does not move in a scene: its walls, heights, slabs, regions and interest settings.
#pragma once

#include "admin/request.hpp"

namespace fray::admin {

json::object describe_interest(const aoi::Settings& interest);
json::value describe_map(const SceneDefinition& scene);

}  // namespace fray::admin
