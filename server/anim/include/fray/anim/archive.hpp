// The animation archive: what the server and every client must agree on about a game's animations.
//
// An animation id has a descriptor, which points at a raw id. Variants share a raw id, so their clips are kept once.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <fray/combat/clip.hpp>

namespace fray::anim {

struct Descriptor {
  std::string id;
  std::string raw_id;
  /// Multiplies root motion.
  double scale = 1;
};

struct Event {
  std::string name;
  Millis at{};
};

struct Action {
  std::string raw_id;
  std::string name;
  Clip clip;
  std::vector<Event> events;
};

struct Archive {
  std::vector<Descriptor> descriptors;
  /// By ClipId.
  std::vector<Action> actions;

  /// Null if there is none.
  const Descriptor* descriptor(std::string_view id) const;
  std::optional<ClipId> clip(const Descriptor& descriptor, std::string_view action) const;
};

}  // namespace fray::anim
