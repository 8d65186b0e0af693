// The limits that content, scripts and the rules all keep to. Messages and the manual spell some of them out.
#pragma once

#include <cstdint>

#include <fray/combat/units.hpp>

namespace fray {

/// A side of a scene in metres, and so any distance. Its 65,535 steps of position on the wire are then at most 0.1 m
/// each. A map alone may be larger.
inline constexpr double kLargestScene = 6500;
inline constexpr Millis kLongestKnock{60'000};
/// Of one archetype, for one owner.
inline constexpr std::uint32_t kMostSummons = 64;
inline constexpr std::uint32_t kHighestLevel = 1'000'000;
inline constexpr std::uint32_t kHighestPhase = 1000;

}  // namespace fray
