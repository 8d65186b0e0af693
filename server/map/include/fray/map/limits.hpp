// How much a map file may ask for. Each limit is checked before the memory or time is spent.
#pragma once

#include <cstddef>
#include <cstdint>

namespace fray::map {

inline constexpr std::uintmax_t kMaxFileMebibytes = 128;
/// Parsed JSON takes some 25 times the memory of its text.
inline constexpr std::size_t kMaxJsonMebibytes = 32;
/// In the formats that are read line by line. It leaves 64 bytes for each height of the widest map.
inline constexpr std::size_t kMaxLineMebibytes = 4;
inline constexpr std::int64_t kMaxSide = 65536;
inline constexpr std::int64_t kMaxCells = std::int64_t{8192} * 8192;
/// Over all of a Tiled map's layers, which compression can make vast in a small file.
inline constexpr std::int64_t kMaxTiles = 2 * kMaxCells;
/// Just inside what GridTerrain accepts.
inline constexpr int kMaxCellsFromZero = 2'000'000;
inline constexpr int kMaxGroupDepth = 32;
inline constexpr int kMaxJsonDepth = 128;

// In metres.
inline constexpr double kMinCell = 0.01;
inline constexpr double kMaxCell = 1e4;
inline constexpr double kMaxOrigin = 1e6;
inline constexpr double kMaxHeight = 1e6;

}  // namespace fray::map
