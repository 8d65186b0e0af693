#pragma once

#include <cstddef>

namespace fray::lua {

inline constexpr std::size_t kKiB = 1024;
inline constexpr std::size_t kMiB = 1024 * kKiB;

}  // namespace fray::lua
