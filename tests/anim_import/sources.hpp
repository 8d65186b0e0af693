// Small source files with known answers, and how the tests look at what is read from them.
#pragma once

#include <cmath>
#include <numbers>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <fray/anim_import/source.hpp>

#include "support/temp_folder.hpp"

namespace fray::testing {

inline constexpr double kPi = std::numbers::pi;

MATCHER_P2(is_within, tolerance, wanted, fmt::format("is near {}, {}, {}", wanted.x, wanted.y, wanted.z)) {
  *result_listener << arg.x << ", " << arg.y << ", " << arg.z;
  return std::hypot(arg.x - wanted.x, arg.y - wanted.y, arg.z - wanted.z) <= tolerance;
}

inline auto at_place(double x, double y, double z, double tolerance = 1e-4) {
  return is_within(tolerance, Vec3{x, y, z});
}

inline Vec3 end_of(const anim_import::SourceClip& source) {
  return root_offset(source.clip, source.clip.duration);
}

inline double turn_of(const anim_import::SourceClip& source) {
  return root_yaw(source.clip, source.clip.duration);
}

inline std::vector<anim_import::SourceClip> read_written(const std::string& name, std::string_view bytes,
                                                         const anim_import::ReadOptions& options = {}) {
  const TempFolder folder;
  return anim_import::read_source(folder.write(name, bytes), options);
}

/// The message that the action is refused with.
inline std::string refusal(const auto& action) {
  try {
    action();
  } catch (const std::runtime_error& error) {
    return error.what();
  }
  return "it was not refused";
}

inline std::string refusal(const std::string& name, std::string_view bytes) {
  return refusal([&] { read_written(name, bytes); });
}

/// One joint, Hips, and a line for each frame.
inline std::string bvh(const std::vector<std::string>& frames, double frame_time = 0.5,
                       std::string_view channels = "6 Xposition Yposition Zposition Zrotation Xrotation Yrotation") {
  return fmt::format(
      "HIERARCHY\nROOT Hips\n{{\nOFFSET 0 90 0\nCHANNELS {}\nEnd Site\n{{\nOFFSET 0 9 0\n}}\n}}\n"
      "MOTION\nFrames: {}\nFrame Time: {}\n{}\n",
      channels, frames.size(), frame_time, fmt::join(frames, "\n"));
}

/// Frames of 100, 200, 300 and 400 ms, the third with the user data "hit".
inline std::string aseprite(std::string_view tags) {
  return R"({"frames": {"z": {"duration": 100}, "b 10": {"duration": 200}, "b 9": {"duration": 300},
                        "a": {"duration": 400}},
             "meta": {"layers": [{"cels": [{"frame": 2, "data": "hit"}]}], "frameTags": [)" +
         std::string{tags} + "]}}";
}

inline std::vector<Millis> millis(std::initializer_list<int> counts) {
  return {counts.begin(), counts.end()};
}

}  // namespace fray::testing
