// Reads the clips of an animator's file: glTF, GLB, FBX, BVH, Aseprite's JSON or a cocos2d property list.
//
// The same file always gives the same clips, in fray's units and axes. docs/importing-animations.md has the rules.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include <fray/combat/clip.hpp>

namespace fray::anim_import {

/// At every millisecond, the keys are this near the source's curve: in metres, and in radians (one degree).
inline constexpr double kPathTolerance = 0.01;
inline constexpr double kYawTolerance = 0.01745;

/// what() is `file: cause`.
struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

enum class Up : std::uint8_t { y, z };

/// Each overrides what the file says, or what is assumed of it. Sprites have no use for them.
struct ReadOptions {
  /// The node whose motion is the body's. Empty to find it.
  std::string root;
  /// Metres for one of the file's units.
  std::optional<double> unit;
  std::optional<Up> up;
};

struct SourceClip {
  /// No two of a file share one.
  std::string name;
  /// The node that was followed, if any.
  std::string root;
  /// One pass. Its first and last root keys are exact.
  Clip clip;
  /// How many passes the file asks for.
  std::uint32_t loops = 1;
  /// Whether every second pass runs backward.
  bool ping_pong = false;
};

/// At least one clip, in the file's order. Throws Error.
///
/// An FBX file is first tried in a forked process, so call this before starting threads.
std::vector<SourceClip> read_source(const std::filesystem::path& file, const ReadOptions& options = {});

}  // namespace fray::anim_import
