#include <algorithm>
#include <map>
#include <set>

#include <fmt/core.h>

#include <fray/anim_import/source.hpp>
#include <fray/content/clip_table.hpp>

#include "file.hpp"
#include "skeletal/readers.hpp"
#include "skeletal/root_motion.hpp"
#include "sprites/readers.hpp"

namespace fray::anim_import {
namespace {

std::vector<SourceClip> read_by_ending(const std::filesystem::path& file, const ReadOptions& options) {
  const std::string ending = lowered(file.extension().string());
  const std::string bytes = read_bytes(file);
  if (ending == ".gltf" || ending == ".glb") return root_motion(read_gltf(bytes, file), options);
  if (ending == ".fbx") return root_motion(read_fbx(bytes), options);
  if (ending == ".bvh") return root_motion(read_bvh(as_text(bytes)), options);
  if (ending == ".json") return read_aseprite(as_text(bytes));
  if (ending == ".plist") return read_plist(bytes);

  if (ending == ".ase" || ending == ".aseprite") throw Fault("is Aseprite's own file: export a sheet with JSON data");
  throw Fault("is not a kind of file that can be read: export it as .gltf, .glb, .fbx, .bvh, .json or .plist");
}

/// What exporters call a clip that nobody named.
bool is_unnamed(const std::string& name) {
  return name.empty() || name.ends_with("mixamo.com") || name == "Take 001" || name == "Unreal Take";
}

void name_apart(std::vector<SourceClip>& clips, const std::string& stem) {
  std::set<std::string> taken;
  std::map<std::string, int> repeats;
  for (SourceClip& clip : clips) {
    const std::string name = plain_text(is_unnamed(clip.name) ? stem : clip.name);
    clip.name = name;
    while (!taken.insert(clip.name).second) clip.name = fmt::format("{}_{}", name, ++repeats[name] + 1);
  }
}

}  // namespace

std::vector<SourceClip> read_source(const std::filesystem::path& file, const ReadOptions& options) {
  try {
    std::vector<SourceClip> clips = read_by_ending(file, options);
    if (clips.empty()) throw Fault("holds no animation");
    if (clips.size() > kMaxClips) throw Fault(fmt::format("holds more clips than the limit of {}", kMaxClips));

    name_apart(clips, file.stem().string());
    for (SourceClip& clip : clips) {
      clip.root = plain_text(clip.root);
      for (ClipEvent& event : clip.clip.events) event.name = plain_text(event.name);
      std::ranges::stable_sort(clip.clip.events, {}, &ClipEvent::at);
    }
    return clips;
  } catch (const Fault& fault) {
    throw Error(fmt::format("{}: {}", file.string(), fault.what()));
  }
}

}  // namespace fray::anim_import
