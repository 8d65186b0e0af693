// For looking through the frames that a player was sent.
#pragma once

#include <cmath>
#include <cstdint>
#include <utility>
#include <vector>

#include "support/playground.hpp"

namespace fray::testing {

inline constexpr Vec3 kFarAway{.x = 190, .z = 190};

inline double apart(Vec3 a, Vec3 b) {
  return std::hypot(a.x - b.x, a.y - b.y, a.z - b.z);
}

inline std::vector<wire::ServerFrame> frames_with_enters(const Player& player) {
  std::vector<wire::ServerFrame> found = player.frames;
  std::erase_if(found, [](const auto& frame) { return frame.enters().empty(); });
  return found;
}

/// The alias of each movement record, with its frame's time.
inline std::vector<std::pair<std::uint64_t, std::int64_t>> records(const Player& player) {
  std::vector<std::pair<std::uint64_t, std::int64_t>> found;
  for (const auto& frame : player.frames) {
    proto::MoveReader reader{frame.moves()};
    for (proto::PackedPose pose; const auto alias = reader.next_alias(); reader.apply(pose)) {
      found.emplace_back(*alias, frame.time());
    }
  }
  return found;
}

}  // namespace fray::testing
