// Animators' files, and the archive that they are imported into. FBX is left out: assimp reads it, in another process.
#include <fray/anim/codec.hpp>
#include <fray/anim_import/source.hpp>
#include <fray/proto/encoding.hpp>

#include "target.hpp"

namespace fray::fuzz {
namespace {

void play_through(const Clip& clip) {
  for (const Millis at : {Millis{0}, clip.duration / 3, clip.duration}) {
    root_offset(clip, at);
    root_yaw(clip, at);
    frame_at(clip, at);
  }
}

bool read_as(const std::string& name, std::string_view bytes) {
  return unless<anim_import::Error>([&] {
    for (const anim_import::SourceClip& source : anim_import::read_source(lay_out(name, bytes))) {
      play_through(source.clip);
      unless<anim::ArchiveError>([&] { anim::encode(anim::Action{"raw", source.name, {source.clip}}); });
    }
  });
}

bool feed_index(std::string_view bytes) {
  anim::Index index;
  if (!unless<anim::ArchiveError>([&] { index = anim::decode_index(bytes); })) return false;

  require(anim::decode_index(anim::encode(index)) == index, "an index decodes as it was encoded");
  return true;
}

bool feed_action(std::string_view bytes) {
  const anim::Entry entry{.hash = proto::content_hash(bytes), .size = bytes.size()};
  return unless<anim::ArchiveError>([&] {
    for (const Clip& clip : anim::decode_action(entry, bytes)) play_through(clip);
  });
}

bool feed_repertoire(std::string_view bytes) {
  return unless<anim::ArchiveError>([&] { anim::decode_repertoire(bytes); });
}

Clip lunge() {
  return {.duration = Millis{300},
          .root = {{}, {Millis{300}, {0, 0, 2}, 1}},
          .events = {{"hit", Millis{100}}},
          .delays = {Millis{100}, Millis{200}}};
}

anim::EncodedAction two_ways() {
  return anim::encode(anim::Action{"human", "lunge", {lunge(), lunge()}});
}

Inputs index_seeds() {
  return {anim::encode(anim::Index{{{.id = "giant", .raw_id = "human", .scale = 2}}, {two_ways().entry}})};
}

Inputs repertoire_seeds() {
  return {anim::encode(anim::Repertoire{{{"human", "lunge", lunge()}}, {{"wings", true}}, {{"giant"}}})};
}

const Target kAnimations{"animations",
                         {{"bvh", Form::text, [](std::string_view bytes) { return read_as("a.bvh", bytes); },
                           [] { return Inputs{contents("examples/arena/art/roll.bvh")}; }},
                          {"gltf", Form::text, [](std::string_view bytes) { return read_as("a.gltf", bytes); }},
                          {"aseprite", Form::text, [](std::string_view bytes) { return read_as("a.json", bytes); }},
                          {"plist", Form::text, [](std::string_view bytes) { return read_as("a.plist", bytes); }},
                          {"index", Form::fields, feed_index, index_seeds},
                          {"action", Form::fields, feed_action, [] { return Inputs{two_ways().bytes}; }},
                          {"repertoire", Form::fields, feed_repertoire, repertoire_seeds}}};

}  // namespace
}  // namespace fray::fuzz
