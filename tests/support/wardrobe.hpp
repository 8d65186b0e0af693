// An animation archive on disk: a knight, its variant, and parts to wear.
#pragma once

#include <string>

#include <fray/anim/folder.hpp>

namespace fray::testing {

/// The knight's roll goes 3 m, its dance takes some 50 KB, and the cape has the 40 actions flutter0 to flutter39.
inline anim::Archive wardrobe() {
  const Clip roll{Millis{500}, {{}, {Millis{500}, {.z = 3}}}, {{"dust", Millis{100}}}};
  const Clip left{.duration = Millis{300}, .delays = {Millis{100}, Millis{200}}};
  const Clip right{.duration = Millis{310}, .delays = {Millis{10}, Millis{300}}};
  Clip dance{Millis{2000}};
  for (int key = 0; key < 2000; ++key) dance.root.push_back({Millis{key}, {.x = key * 0.001}, key * 0.01});

  anim::Archive archive{
      .descriptors = {{"knight", "knight"},
                      {"dame", "knight", 0.5, "body", {.y = 1}, 0.4},
                      {"cape", "cape", 1, "wings"}},
      .actions = {{"knight", "roll", {roll}}, {"knight", "bow", {left, right}}, {"knight", "dance", {dance}}}};
  for (int flutter = 0; flutter < 40; ++flutter) {
    archive.actions.push_back({"cape", "flutter" + std::to_string(flutter), {Clip{Millis{100 + flutter}}}});
  }
  return archive;
}

inline std::filesystem::path file_of(const std::filesystem::path& archive, const anim::Entry& entry) {
  return archive / "actions" / (anim::hash_text(entry.hash) + ".action");
}

}  // namespace fray::testing
