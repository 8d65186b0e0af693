// Numbers that several of these tests need.
#pragma once

#include <limits>
#include <numbers>

namespace fray::testing {

inline constexpr double kPi = std::numbers::pi;
/// A yaw, along +x.
inline constexpr double kEast = kPi / 2;
inline constexpr double kInfinity = std::numeric_limits<double>::infinity();

}  // namespace fray::testing
