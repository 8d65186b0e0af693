#include "admin/scenes.hpp"

#include <algorithm>

#include <spdlog/spdlog.h>

#include "names.hpp"

namespace fray::admin {
namespace {

/// Of the game, whether or not this shard runs it.
const SceneDefinition& named_scene(const Host& host, const Request& request) {
  const std::string key = request.required("scene");
  const auto found = std::ranges::find(host.game().scenes, key, &SceneDefinition::key);
  if (found == host.game().scenes.end()) throw Refused(404, "scene: there is no " + in_quotes(key));
  return *found;
}

const SceneDefinition& instanced_scene(const Host& host, const Request& request) {
  const SceneDefinition& scene = named_scene(host, request);
  if (!scene.instanced) throw Refused(400, "scene: " + in_quotes(scene.key) + " is not instanced");
  return scene;
}

}  // namespace

json::object identify(const Host& host, std::size_t scene) {
  return {{"scene", host.scene(scene).definition().key}, {"instance", printable(host.scene(scene).instance())}};
}

net::HttpResponse open_instance(Host& host, const Request& request) {
  const std::string& key = instanced_scene(host, request).key;

  std::optional<std::size_t> scene;
  try {
    scene = host.open_instance(key, request.required("instance"));
  } catch (const std::invalid_argument& error) {
    throw Refused(400, std::string{"the instance cannot be opened: "} + error.what());
  }
  if (!scene)
    throw Refused(409,
                  "scene: this shard has as many of " + in_quotes(key) + " as its `instanced.max_instances` allows");

  const logging::Fields where = log_fields(host, *scene);
  spdlog::info("admin at {}: opened {}", request.peer(), label_of(host, *scene));
  return reply(identify(host, *scene));
}

net::HttpResponse end_instance(Host& host, const Request& request) {
  instanced_scene(host, request);
  const std::size_t scene = request.scene(host);
  const json::object ending = identify(host, scene);

  const logging::Fields where = log_fields(host, scene);
  spdlog::info("admin at {}: ended {}", request.peer(), label_of(host, scene));
  host.end_instance(scene);
  return reply(ending, 202);
}

net::HttpResponse order_travel(Host& host, const Request& request) {
  const std::string character = request.required("character");
  const deed::Travel travel{.scene = named_scene(host, request).key, .instance = request.text("instance")};

  try {
    if (!host.travel(character, travel)) throw absent(character);
  } catch (const std::invalid_argument& error) {
    throw Refused(400, std::string{"instance: "} + error.what());
  }

  const logging::Fields whom{{"character", character}, {"scene", travel.scene}, {"instance", travel.instance}};
  spdlog::info("admin at {}: sent {:?} to {}", request.peer(), character, label_of(travel.scene, travel.instance));
  return reply(json::object{{"character", character}, {"scene", travel.scene}, {"instance", travel.instance}}, 202);
}

}  // namespace fray::admin
