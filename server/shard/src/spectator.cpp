#include "spectator.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>

namespace fray {
namespace {

namespace json = boost::json;

constexpr Millis kRemembered{1000};
constexpr Millis kWantedFor{3000};

constexpr std::array kMotions{"idle", "move", "jump", "fall", "dash", "knockback", "knock_up", "ride", "dead"};
constexpr std::array kActions{"none", "cast", "channel", "stun", "fear"};
constexpr std::array kStrikes{"land", "launch", "jump"};
constexpr std::array kShapes{"sphere", "rectangle", "sector", "ring"};

const char* word(const auto& words, auto enumerator) {
  return words.at(static_cast<std::size_t>(enumerator));
}

/// Enough for a picture, in a third of the digits.
double brief(double value) {
  return std::round(value * 100) / 100;
}

std::int64_t millis(Time time) {
  return time.time_since_epoch().count();
}

std::string_view parameter(const net::HttpRequest& request, std::string_view name) {
  const auto found = request.query.find(name);
  return found == request.query.end() ? std::string_view{} : found->second;
}

/// 0 unless it is a whole number.
std::int64_t number(std::string_view text) {
  std::int64_t value = 0;
  std::from_chars(text.data(), text.data() + text.size(), value);
  return value;
}

net::HttpResponse reply(const json::object& body) {
  return {.content_type = "application/json", .body = json::serialize(body)};
}

/// Of the ground that nobody can stand on, the margin at the foot of a wall is not drawn as part of it.
bool looks_like_a_wall(const GridMap& map, std::size_t cell) {
  if (map.blocked[cell] != GridMap::kSteep) return map.blocked[cell] != GridMap::kFloor;
  if (map.heights.empty()) return false;

  const auto width = static_cast<std::size_t>(map.width);
  return std::ranges::any_of(std::array{cell - 1, cell + 1, cell - width, cell + width}, [&](std::size_t beside) {
    return beside < map.heights.size() && map.heights[cell] - map.heights[beside] > map.max_step;
  });
}

/// The lengths of runs of open and of walled cells in turn, open first.
std::vector<std::uint32_t> wall_runs(const GridMap& map) {
  std::vector<std::uint32_t> runs{0};
  for (std::size_t cell = 0; cell < map.blocked.size(); ++cell) {
    if (looks_like_a_wall(map, cell) != (runs.size() % 2 == 0)) runs.push_back(0);
    ++runs.back();
  }
  return runs;
}

json::object describe(const Region& region) {
  return {{"key", region.key},
          {"x", region.at.x},
          {"z", region.at.z},
          {"yaw", region.yaw},
          {"width", region.width},
          {"depth", region.depth},
          {"radius", region.radius ? json::value(*region.radius) : json::value()}};
}

json::array describe_blockers(const World& world) {
  json::array described;
  for (std::uint32_t id = 0; const Blocker& blocker : world.terrain().blockers()) {
    described.push_back(json::object{{"key", blocker.key},
                                     {"x", blocker.at.x},
                                     {"z", blocker.at.z},
                                     {"yaw", blocker.yaw},
                                     {"width", blocker.size.x},
                                     {"depth", blocker.size.z},
                                     {"closed", world.terrain().closed(BlockerId{id})},
                                     {"keeper", world.keeper(BlockerId{id}).value}});
    ++id;
  }
  return described;
}

json::object describe_map(const SceneDefinition& scene) {
  const GridMap& map = scene.terrain->map();
  const aoi::Settings& interest = scene.interest;
  const std::vector<std::uint32_t> runs = wall_runs(map);

  json::array heights;
  for (const float height : map.heights) heights.emplace_back(brief(height));
  json::array slabs;
  for (const Slab& slab : map.slabs) slabs.push_back(json::array{slab.cell, brief(slab.top)});
  json::array regions;
  for (const Region& region : scene.regions) regions.push_back(describe(region));

  return {
      {"width", map.width},
      {"height", map.height},
      {"cell", map.cell},
      {"origin", json::array{map.origin.x, map.origin.y, map.origin.z}},
      {"runs", json::array(runs.begin(), runs.end())},
      {"heights", std::move(heights)},
      {"slabs", std::move(slabs)},
      {"regions", std::move(regions)},
      {"interest", json::object{{"cell", interest.cell},
                                {"cap", interest.cap},
                                {"radius", interest.radius ? json::value(*interest.radius) : json::value()},
                                {"tier_edges", json::array(interest.tier_edges.begin(), interest.tier_edges.end())}}}};
}

json::object describe(const Shape& shape) {
  return {{"kind", word(kShapes, shape.kind)},
          {"radius", shape.radius},
          {"inner_radius", shape.inner_radius},
          {"angle", shape.angle},
          {"length", shape.length},
          {"width", shape.width}};
}

json::object describe_area(const World& world, EntityId area) {
  const Pose pose = world.pose(area);
  return {{"id", area.value},
          {"faction", world.side(area).faction},
          {"x", brief(pose.position.x)},
          {"z", brief(pose.position.z)},
          {"yaw", brief(pose.yaw)},
          {"shape", describe(world.zone(area)->shape)}};
}

json::object describe_entity(const Scene& scene, EntityId entity, std::string_view character) {
  const World& world = scene.world();
  const Archetype& archetype = scene.rules().archetypes[world.archetype(entity)];
  const Pose pose = world.pose(entity);
  const Action& action = world.action(entity);
  const std::chrono::duration<double> elapsed = world.now() - action.start;

  json::array seats;
  for (const Archetype::Seat& seat : archetype.seats) seats.push_back(json::array{seat.offset.x, seat.offset.z});
  json::array effects;
  for (const ActiveEffect& effect : world.effects(entity))
    if (!effect.passive && !effect.dormant) effects.emplace_back(scene.rules().effects[effect.effect].key);

  return {{"id", entity.value},
          {"name", character.empty() ? archetype.key : character},
          {"archetype", archetype.key},
          {"faction", world.side(entity).faction},
          {"player", !character.empty()},
          {"boss", archetype.boss},
          {"radius", archetype.radius},
          {"seats", std::move(seats)},
          {"x", brief(pose.position.x)},
          {"y", brief(pose.position.y)},
          {"z", brief(pose.position.z)},
          {"yaw", brief(pose.yaw)},
          {"health", world.health(entity)},
          {"max_health", world.max_health(entity)},
          {"motion", word(kMotions, world.motion(entity).state)},
          {"vehicle", world.motion(entity).vehicle.value},
          {"action", word(kActions, action.state)},
          {"skill", action.casting() ? scene.rules().skills[action.skill].key : ""},
          {"progress", action.duration > Millis{0} ? brief(std::min(1.0, elapsed / action.duration)) : 0},
          {"effects", std::move(effects)},
          {"hidden", world.hidden(entity)}};
}

json::object describe_view(const Scene& scene, EntityId player) {
  json::array view;
  for (const aoi::Slot& slot : scene.interest().view(player.index())) {
    if (slot.subject != aoi::kNobody)
      view.push_back(json::array{scene.world().at_index(slot.subject).value, slot.tier});
  }

  const aoi::Point corner = scene.interest().cell_corner(player.index());
  return {{"id", player.value}, {"corner", json::array{corner.x, corner.z}}, {"view", std::move(view)}};
}

json::object describe(const Hit& hit) {
  return {{"time", millis(hit.time)}, {"source", hit.source.value}, {"target", hit.target.value},
          {"amount", hit.amount},     {"crit", hit.crit},           {"heal", hit.kind == Amount::Kind::heal},
          {"missed", hit.missed},     {"killed", hit.killed}};
}

json::object describe(const Strike& strike) {
  return {{"time", millis(strike.time)},
          {"kind", word(kStrikes, strike.kind)},
          {"caster", strike.caster.value},
          {"target", strike.target.value},
          {"x", brief(strike.at.position.x)},
          {"z", brief(strike.at.position.z)},
          {"yaw", brief(strike.at.yaw)},
          {"shape", strike.shape ? json::value(describe(*strike.shape)) : json::value()},
          {"from", json::object{{"x", brief(strike.from.x)}, {"z", brief(strike.from.z)}}},
          {"flight", strike.flight.count()}};
}

json::array describe_after(const auto& events, Time after) {
  json::array described;
  for (const auto& event : events) {
    if (event.time > after) described.push_back(describe(event));
  }
  return described;
}

/// Everyone in the scene, and the view of the player that is watched: the first, unless `watch` is one.
json::object describe_scene(const Host& host, std::size_t number, EntityId watch) {
  const Scene& scene = host.scene(number);
  const auto playing = [&](EntityId entity) {
    return scene.world().exists(entity) && !host.character(number, entity).empty();
  };

  json::array entities;
  json::array areas;
  for (const EntityId entity : scene.world().entities()) {
    if (scene.world().zone(entity) != nullptr) {
      areas.push_back(describe_area(scene.world(), entity));
      continue;
    }
    entities.push_back(describe_entity(scene, entity, host.character(number, entity)));
    if (!playing(watch)) watch = entity;
  }

  return {{"time", millis(scene.world().now())},
          {"entities", std::move(entities)},
          {"areas", std::move(areas)},
          {"blockers", describe_blockers(scene.world())},
          {"factions", json::array(scene.rules().factions.begin(), scene.rules().factions.end())},
          {"watch", playing(watch) ? json::value(describe_view(scene, watch)) : json::value()}};
}

}  // namespace

void Spectator::note(std::size_t scene, Time now, const Events& events) {
  Recent& recent = recent_[scene];
  const auto keep = [&](auto& kept, const auto& fresh) {
    if (now < recent.wanted_until) kept.insert(kept.end(), fresh.begin(), fresh.end());
    while (!kept.empty() && now - kept.front().time > kRemembered) kept.pop_front();
  };
  keep(recent.hits, events.hits);
  keep(recent.strikes, events.strikes);
}

net::HttpResponse Spectator::answer(const Host& host, const net::HttpRequest& request, double tick_seconds) {
  json::array scenes;
  std::optional<std::size_t> asked;
  for (std::size_t scene = 0; scene < host.scene_count(); ++scene) {
    const std::string& key = host.scene(scene).definition().key;
    scenes.push_back(json::object{{"key", key}, {"players", host.player_count(scene)}});
    if (key == parameter(request, "scene")) asked = scene;
  }

  if (request.path == "/api/scenes") return reply({{"game", game_name_}, {"scenes", std::move(scenes)}});
  if (request.path != "/api/map" && request.path != "/api/live") return {.status = 404, .body = "no such page\n"};
  if (!asked) return {.status = 404, .body = "no such scene\n"};

  const Scene& scene = host.scene(*asked);
  if (request.path == "/api/map") return reply(describe_map(scene.definition()));

  Recent& recent = recent_[*asked];
  recent.wanted_until = scene.world().now() + kWantedFor;
  const Time after{Millis{number(parameter(request, "after"))}};

  json::object live = describe_scene(host, *asked, {static_cast<std::uint64_t>(number(parameter(request, "watch")))});
  live["tick_ms"] = tick_seconds * 1000;
  live["hits"] = describe_after(recent.hits, after);
  live["strikes"] = describe_after(recent.strikes, after);
  return reply(live);
}

}  // namespace fray
