#include "admin/players.hpp"

#include <algorithm>
#include <utility>
#include <vector>

namespace fray::admin {
namespace {

json::object describe_player(const Scene& scene, std::string_view character, EntityId player) {
  const World& world = scene.world();
  return {{"character", character},
          {"id", player.value},
          {"archetype", scene.rules().archetypes[world.archetype(player)].key},
          {"level", world.level(player)},
          {"health", world.health(player)},
          {"max_health", world.max_health(player)},
          {"suspicion", brief(world.conduct(player).suspicion)}};
}

}  // namespace

json::object list_players(const Host& host, std::size_t scene, std::string_view find) {
  constexpr std::ptrdiff_t kMostListed = 100;

  std::vector<std::pair<std::string_view, EntityId>> found;
  for (const EntityId entity : host.scene(scene).world().entities()) {
    const std::string_view character = host.character(scene, entity);
    if (!character.empty() && character.find(find) != std::string_view::npos) found.emplace_back(character, entity);
  }
  const auto last = found.begin() + std::min(std::ssize(found), kMostListed);
  std::ranges::partial_sort(found, last);

  json::array players;
  for (const auto& [character, player] : std::span{found.begin(), last}) {
    players.push_back(describe_player(host.scene(scene), character, player));
  }
  return {{"found", found.size()}, {"players", std::move(players)}};
}

const std::string& kick(Host& host, const std::string& character, const std::string& reason) {
  for (std::size_t scene = 0; scene < host.scenes().size(); ++scene) {
    World& world = host.scene(scene).world();
    for (const EntityId entity : world.entities()) {
      if (host.character(scene, entity) != character) continue;

      try {
        world.perform({.target = entity, .deed = deed::Kick{reason.empty() ? "kicked by an operator" : reason}});
      } catch (const std::invalid_argument& error) {
        throw Refused(400, std::string{"reason: "} + error.what());
      }
      return host.scene(scene).definition().key;
    }
  }
  throw Refused(404, "character: \"" + character.substr(0, 128) + "\" is in no scene");
}

}  // namespace fray::admin
