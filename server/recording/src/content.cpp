#include "content.hpp"

#include <utility>

#include <fray/checkpoint/reader.hpp>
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

std::map<std::string, std::uint64_t> stage_of(SceneDefinition scene) {
  const auto terrain = std::exchange(scene.terrain, nullptr);
  // These are for a host, and change nothing in the scene itself.
  scene.max_players.reset();
  scene.instanced.reset();
  scene.formerly.clear();
  scene.bots = {};
  // Whatever these spawn is in the checkpoint or among the calls.
  scene.starts.clear();
  scene.spawns.clear();
  scene.keepers.clear();
  return {{kSettingsPart, hash_of(scene, terrain->blockers())},
          {"the map", proto::content_hash(mapcodec::encode_map(terrain->map()))}};
}

std::string encode_edition(const Game& game) {
  std::string bytes;
  checkpoint::Writer{bytes}(*game.rules, game.scripts, game.script_budget);
  return bytes;
}

Game decode_edition(std::string_view bytes, Game game) {
  const auto rules = std::make_shared<Rules>();
  checkpoint::Reader{bytes}(*rules, game.scripts, game.script_budget);
  game.follows = std::exchange(game.rules, rules);
  ++game.edition;
  return game;
}

}  // namespace fray::recording
