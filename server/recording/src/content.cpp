#include "content.hpp"

#include <fray/checkpoint/writer.hpp>
#include <fray/mapcodec/codec.hpp>
#include <fray/proto/encoding.hpp>

namespace fray::recording {
namespace {

std::uint64_t hash_of(const auto&... parts) {
  std::string bytes;
  checkpoint::Writer{bytes}(parts...);
  return proto::content_hash(bytes);
}

}  // namespace

std::map<std::string, std::uint64_t> content_of(const Game& game, const SceneDefinition& scene) {
  SceneDefinition settings = scene;
  settings.terrain.reset();

  std::map<std::string, std::uint64_t> content{
      {"the tables", hash_of(*game.rules, game.script_budget)},
      {"the scene's settings", hash_of(settings, scene.terrain->blockers())},
      {"the map", proto::content_hash(mapcodec::encode_map(scene.terrain->map()))},
  };
  for (const lua::Script& script : game.scripts) content[script.file] = proto::content_hash(script.text);
  return content;
}

}  // namespace fray::recording
