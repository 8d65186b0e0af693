// The table that goes with an import of animations. It is a sheet like a game's own, and is read by the same rules.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <fray/content/game.hpp>

namespace fray {

/// A cell's value, and where it is, for what can only be found wrong once the clips are known.
template <class Value>
struct Placed {
  Value value;
  /// Its message names the cell and the field, and is to be continued.
  Problem place;
};

struct ClipTable {
  struct Event {
    std::string name;
    /// Milliseconds, or else frames from 0. None removes the event.
    std::vector<std::int64_t> moments;
    bool by_frame = false;
  };

  /// What becomes of one of the sources' clips.
  struct ClipRow {
    Placed<std::string> clip;
    std::optional<std::string> id;
    std::optional<std::string> action;
    std::uint32_t direction = 0;
    bool skip = false;
    std::optional<Placed<std::vector<Millis>>> delays;
    std::vector<Placed<Event>> events;
    std::optional<Placed<std::uint32_t>> passes;
  };

  std::vector<ClipRow> clips;
  std::vector<Placed<anim::Descriptor>> descriptors;
};

/// Throws ContentError with everything that is wrong.
ClipTable read_clip_table(const std::filesystem::path& file);

/// One short line of valid UTF-8, with control characters and stray bytes escaped.
std::string plain_text(std::string_view text);

}  // namespace fray
