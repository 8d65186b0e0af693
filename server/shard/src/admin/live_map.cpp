#include "admin/live_map.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "admin/still.hpp"

namespace fray::admin {
namespace {

constexpr Millis kRemembered{1000};
constexpr Millis kWantedFor{3000};
/// Of entities, and of hits and of strikes.
constexpr std::ptrdiff_t kMostShown = 2500;

/// Keeps those nearest to `centre`, in the order of their indexes.
void keep_nearest(std::vector<EntityId>& entities, const World& world, Vec3 centre) {
  std::vector<std::pair<double, EntityId>> by_distance;
  by_distance.reserve(entities.size());
  for (const EntityId entity : entities) {
    by_distance.emplace_back(flat_distance(world.pose(entity).position, centre), entity);
  }
  std::ranges::nth_element(by_distance, by_distance.begin() + kMostShown);

  entities.resize(kMostShown);
  for (std::size_t index = 0; index < entities.size(); ++index) entities[index] = by_distance[index].second;
  std::ranges::sort(entities, {}, &EntityId::index);
}

void copy_entity(Still& still, const World& world, EntityId entity, std::string_view character) {
  if (const Zone* zone = world.zone(entity)) {
    return still.areas.push_back({entity, world.side(entity).faction, world.pose(entity), zone->shape});
  }

  const std::size_t first_effect = still.effects.size();
  for (const ActiveEffect& effect : world.effects(entity)) {
    if (!effect.passive && !effect.dormant) still.effects.push_back(effect.effect);
  }
  const Motion& motion = world.motion(entity);
  still.figures.push_back({.id = entity,
                           .character = std::string{character},
                           .archetype = world.archetype(entity),
                           .faction = world.side(entity).faction,
                           .pose = world.pose(entity),
                           .health = world.health(entity),
                           .max_health = world.max_health(entity),
                           .motion = motion.state,
                           .vehicle = motion.vehicle,
                           .action = world.action(entity),
                           .first_effect = first_effect,
                           .effect_count = still.effects.size() - first_effect,
                           .hidden = world.hidden(entity)});
}

Still::View copy_view(const Scene& scene, EntityId player) {
  Still::View view{player, scene.interest().cell_corner(player.index())};
  for (const aoi::Slot& slot : scene.interest().view(player.index())) {
    if (slot.subject != aoi::kNobody) view.tiers.emplace_back(scene.world().at_index(slot.subject), slot.tier);
  }
  return view;
}

Still copy_scene(const Host& host, std::size_t number, EntityId watch) {
  const Scene& scene = host.scene(number);
  const World& world = scene.world();
  const auto playing = [&](EntityId entity) { return world.exists(entity) && !host.character(number, entity).empty(); };

  std::vector<EntityId> entities = world.entities();
  Still still{.rules = host.game().rules,
              .terrain = scene.definition().terrain,
              .time = world.now(),
              .population = entities.size()};

  if (!playing(watch)) {
    const auto first = std::ranges::find_if(entities, playing);
    watch = first == entities.end() ? EntityId{} : *first;
  }
  if (watch) still.view = copy_view(scene, watch);
  if (std::ssize(entities) > kMostShown)
    keep_nearest(entities, world, world.pose(watch ? watch : entities[0]).position);

  still.figures.reserve(entities.size());
  for (const EntityId entity : entities) copy_entity(still, world, entity, host.character(number, entity));
  for (std::uint32_t id = 0; id < world.terrain().blockers().size(); ++id) {
    still.blockers.push_back({world.terrain().closed(BlockerId{id}), world.keeper(BlockerId{id})});
  }
  return still;
}

}  // namespace

void LiveMap::stepped(std::size_t scene, Time now, const Events& events) {
  Recent& recent = recent_[scene];
  const auto keep = [&](auto& kept, const auto& fresh) {
    if (now < recent.wanted_until) kept.insert(kept.end(), fresh.begin(), fresh.end());
    while (!kept.empty() && (now - kept.front().time > kRemembered || std::ssize(kept) > kMostShown)) kept.pop_front();
  };
  keep(recent.hits, events.hits);
  keep(recent.strikes, events.strikes);
}

Clerk::Draft LiveMap::look(const Host& host, const Asked& asked) {
  Still still = copy_scene(host, asked.scene, asked.watch);

  Recent& recent = recent_[asked.scene];
  recent.wanted_until = still.time + kWantedFor;
  const auto unseen = [&](const auto& event) { return event.time > asked.after; };
  std::ranges::copy_if(recent.hits, std::back_inserter(still.hits), unseen);
  std::ranges::copy_if(recent.strikes, std::back_inserter(still.strikes), unseen);

  return [own = std::move(still)] { return describe_still(own); };
}

}  // namespace fray::admin
