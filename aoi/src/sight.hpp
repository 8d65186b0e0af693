// What an observer could see if there were no cap.
#pragma once

#include "grid.hpp"

namespace fray::aoi {

struct Sight {
  Point from;
  Block cells;
  float entering_radius = 0;
  float staying_radius = 0;
};

}  // namespace fray::aoi
