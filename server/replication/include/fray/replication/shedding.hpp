// How much an overloaded scene holds back. docs/overload.md has the rules.
#pragma once

#include <cstdint>

namespace fray {

/// Which tiers are sent their walkers' positions half as often: none, the farthest, or all but the nearest.
enum class Shedding : std::uint8_t { none, far, middle };

}  // namespace fray
