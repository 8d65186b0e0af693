// Refuses settings that cannot work, with std::invalid_argument naming the setting.
#pragma once

#include <fray/aoi/interest.hpp>

namespace fray::aoi {

/// Returns its argument, so that a constructor can check before it builds anything.
Settings checked(const Settings& settings);

void check_radius(std::optional<float> radius);

}  // namespace fray::aoi
