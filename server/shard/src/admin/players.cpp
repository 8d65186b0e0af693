#include "admin/players.hpp"

#include <algorithm>
#include <memory>
#include <set>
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

std::optional<Whereabouts> find_player(const Host& host, std::string_view character) {
  const std::optional<std::size_t> scene = host.scene_of(character);
  if (!scene) return std::nullopt;

  for (const EntityId entity : host.scene(*scene).world().entities()) {
    if (host.character(*scene, entity) == character) return Whereabouts{*scene, entity};
  }
  return std::nullopt;
}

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

std::size_t kick(Host& host, const std::string& character, const std::string& reason) {
  const auto found = find_player(host, character);
  if (!found) throw absent(character);

  const auto [scene, entity] = *found;
  try {
    host.scene(scene).world().perform(
        {.target = entity, .deed = deed::Kick{reason.empty() ? "kicked by an operator" : reason}});
  } catch (const std::invalid_argument& error) {
    throw Refused(400, std::string{"reason: "} + error.what());
  }
  return scene;
}

net::HttpResponse save_characters(Host& host, const std::vector<std::string>& characters) {
  // Less than the handshake time, so that a slow disk is reported and not just hung up on.
  constexpr std::chrono::seconds kTimeForSave{4};

  std::size_t count = std::set(characters.begin(), characters.end()).size();
  if (characters.empty()) {
    for (const std::size_t scene : host.scenes()) count += host.player_count(scene);
  }

  const auto response = std::make_shared<std::optional<net::HttpResponse>>();
  const auto on_saved = [response, count](bool written) {
    *response = written ? reply(json::object{{"saved", count}})
                        : refusal(409, "another shard has taken one of the characters, so none was saved");
  };
  if (characters.empty()) {
    host.save_all(on_saved);
  } else if (!host.save(characters, on_saved)) {
    for (const std::string& character : characters) {
      if (!find_player(host, character)) throw absent(character);
    }
    throw Refused(409, "one of the characters is leaving, so none was saved");
  }

  return {.later = [response, deadline = std::chrono::steady_clock::now() + kTimeForSave] {
    if (*response || std::chrono::steady_clock::now() < deadline) return *response;
    return std::optional{refusal(503, "the save is not on disk yet, and is still being tried")};
  }};
}

}  // namespace fray::admin
