// A map and its blockers as bytes, for files and for clients. docs/protocol.md gives the format.
//
// What is decoded is what was encoded, bit for bit. The bytes may be anyone's.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <fray/combat/grid_terrain.hpp>

namespace fray::mapcodec {

inline constexpr std::size_t kMostCells = std::size_t{1} << 26;
inline constexpr std::size_t kMostSlabs = std::size_t{1} << 25;

/// An `assets.Terrain`, which carries its format's version. Throws std::invalid_argument past the limits above.
std::string encode_map(const GridMap& map);
/// Throws std::invalid_argument if the bytes are damaged, past those limits or of a later version. Whether the map
/// makes sense is for GridTerrain to judge.
GridMap decode_map(std::string_view bytes);

/// An `assets.Blockers`.
std::string encode_blockers(std::span<const Blocker> blockers);
/// Throws std::invalid_argument, as decode_map does.
std::vector<Blocker> decode_blockers(std::string_view bytes);

}  // namespace fray::mapcodec
