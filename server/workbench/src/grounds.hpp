// Where the designer's tools play: open ground in place of a game's scenes.
#pragma once

#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include <fray/content/game.hpp>
#include <fray/lua_ext/nearest.hpp>

namespace fray::workbench {

/// A block between two corners, in whole metres.
struct Wall {
  std::int64_t x1 = 0;
  std::int64_t z1 = 0;
  std::int64_t x2 = 0;
  std::int64_t z2 = 0;
};

/// Level and empty, with the timing, lag and interest of the game's default scene. Players start in its middle, at 0.
/// Throws std::invalid_argument for a wall that is off it, or has no thickness.
SceneDefinition open_ground(const Game& game, std::span<const Wall> walls = {});

/// Throws std::invalid_argument suggesting the nearest key.
template <class Id, class Row>
Id find_row(const Table<Id, Row>& table, std::string_view noun, std::string_view key) {
  if (const auto id = table.find(key)) return *id;

  std::vector<std::string_view> keys;
  keys.reserve(table.size());
  for (const Row& row : table) keys.emplace_back(row.key);
  throw std::invalid_argument("there is no " + std::string{noun} + " \"" + std::string{key} + '"' +
                              suggestion(key, keys));
}

}  // namespace fray::workbench
