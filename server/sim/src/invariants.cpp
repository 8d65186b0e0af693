#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include <fmt/core.h>

#include <fray/sim/invariants.hpp>

namespace fray::sim {
namespace {

/// The longest walk that one report of the SDK covers.
constexpr Millis kLongestReport{400};

EntityId carrier(const World& world, EntityId entity) {
  return world.motion(entity).state == MotionState::ride ? world.motion(entity).vehicle : entity;
}

std::vector<EntityId> view_of(const Scene& scene, EntityId observer) {
  std::vector<EntityId> view;
  for (const aoi::Slot& slot : scene.interest().view(observer.index())) {
    if (slot.subject != aoi::kNobody) view.push_back(scene.world().at_index(slot.subject));
  }
  return view;
}

bool same_effects(const World& world, const client::Entity& mirrored) {
  return std::ranges::equal(world.effects(mirrored.id), mirrored.effects, [](const auto& real, const auto& copy) {
    return real.effect == copy.effect && real.stacks == copy.stacks && real.ends == copy.ends &&
           real.rank == copy.rank && real.dormant == copy.dormant;
  });
}

/// A master who is hidden is not named, so it is left out.
bool same_side(const Side& real, const Side& copy) {
  return real.faction == copy.faction && real.party == copy.party && real.guild == copy.guild && real.duel == copy.duel;
}

bool same_place(const Scene& scene, const client::Client& client, const client::Entity& mirrored, Millis stalled) {
  const World& world = scene.world();
  const Motion& motion = world.motion(mirrored.id);
  if (motion.state == MotionState::ride) return true;
  // The client is ahead of the shard with what it walks itself.
  if (mirrored.id == client.body() && (client.walking() || motion.state == MotionState::move || motion.curve()))
    return true;

  // A dash or a blink that it has made may still wait behind another cast.
  if (mirrored.id == client.body() && (client.motion(mirrored).curve() || world.action(mirrored.id).casting()))
    return true;

  const bool same_time = !motion.curve() || client.now() == world.now();
  const Vec3 real = same_time ? world.pose(mirrored.id).position : motion.to;
  const Vec3 copy = same_time ? client.pose(mirrored).position : mirrored.motion.to;

  // While an observer's tier waits, a mover may catch up on a whole window.
  const Millis unheard = mirrored.id == client.body() ? kLongestReport : scene.definition().lag.window;
  const std::chrono::duration<double> lag = scene.definition().tier_periods.back() + unheard + stalled;
  const double speed = mirrored.id == client.body() ? world.control(client.self().id).speed : motion.speed;
  const double allowed = client.scene().step + speed * lag.count();
  const bool standing = motion.state != MotionState::move && !motion.curve() && mirrored.id != client.body();
  return flat_distance(real, copy) <= allowed && (!standing || std::abs(real.y - copy.y) <= client.scene().step);
}

/// A body is on its floor, or on a curve that ends on one. No flight takes it below both of its ends.
bool keeps_to_floors(const Scene& scene, EntityId entity) {
  constexpr double kSlack = 0.01;
  const Motion& motion = scene.world().motion(entity);
  if (motion.state == MotionState::ride) return true;

  const Vec3 place = scene.world().pose(entity).position;
  if (motion.flight && place.y < std::min(motion.from.position.y, motion.to.y) - kSlack) return false;

  const Vec3 rest = motion.curve() ? motion.to : place;
  const auto ground = scene.definition().terrain->ground(rest);
  return !ground || std::abs(*ground - rest.y) <= kSlack;
}

/// Others who stand still have been sent the yaw that they ended with.
bool same_yaw(const World& world, const client::Client& client, const client::Entity& mirrored) {
  const bool own = mirrored.id == client.self().id || mirrored.id == client.body();
  if (own || world.motion(mirrored.id).state != MotionState::idle) return true;

  constexpr double kTurn = 2 * std::numbers::pi;
  return std::abs(std::remainder(world.pose(mirrored.id).yaw - client.pose(mirrored).yaw, kTurn)) <= kTurn / 65536;
}

bool same_properties(const Scene& scene, EntityId reader, const client::Entity& mirrored) {
  const World& world = scene.world();
  const std::uint32_t party = world.side(reader).party;
  Audience needed = party != 0 && party == world.side(mirrored.id).party ? Audience::party : Audience::all;
  if (reader == mirrored.id) needed = Audience::owner;

  std::map<PropertyId, Value> shown;
  for (std::size_t row = 0; row < scene.rules().properties.size(); ++row) {
    const auto id = static_cast<PropertyId>(row);
    const Value& value = world.property(mirrored.id, id);
    if (scene.rules().properties[id].visible >= needed && !value.nothing()) shown[id] = value;
  }
  return shown == mirrored.properties;
}

/// The first part that differs; empty if none does.
std::string_view difference(const Scene& scene, const client::Client& client, const client::Entity& mirrored) {
  const World& world = scene.world();
  const EntityId id = mirrored.id;
  const Motion& motion = world.motion(id);
  const Action& action = world.action(id);

  if (mirrored.archetype != world.archetype(id)) return "archetype";
  if (mirrored.health != world.health(id) || mirrored.max_health != world.max_health(id)) return "health";
  if (mirrored.motion.state != motion.state) return "motion";
  if (mirrored.motion.vehicle != motion.vehicle || mirrored.motion.seat != motion.seat) return "seat";
  if (mirrored.action.state != action.state || mirrored.action.skill != action.skill) return "action";
  if (action.state != ActionState::none && mirrored.action.start != action.start) return "action's start";
  if (!same_effects(world, mirrored)) return "effects";
  if (!same_side(world.side(id), mirrored.side)) return "side";
  if (mirrored.phase != world.phase(id)) return "phase";
  if (mirrored.level != world.level(id)) return "level";
  if (!same_properties(scene, client.self().id, mirrored)) return "properties";
  if ((mirrored.zone == nullptr) != (world.zone(id) == nullptr)) return "zone";
  return same_yaw(world, client, mirrored) ? "" : "yaw";
}

bool within(double value, double least, double most) {
  return std::isfinite(value) && value >= least && value <= most;
}

bool sound_attributes(const Scene& scene, EntityId entity) {
  for (std::size_t row = 0; row < scene.rules().attributes.size(); ++row) {
    const auto id = static_cast<AttributeId>(row);
    const Attribute& limits = scene.rules().attributes[id];
    // A slow takes its part of the speed after the limits.
    if (!within(scene.world().attribute(entity, id), id == kSpeed ? 0 : limits.min, limits.max)) return false;
  }
  return true;
}

bool sound_pool(const Pool& pool) {
  return std::isfinite(pool.max + pool.regen) && within(pool.value, 0, pool.max);
}

bool sound_effects(const Scene& scene, EntityId entity) {
  return std::ranges::all_of(scene.world().effects(entity), [&](const ActiveEffect& active) {
    return active.stacks >= 1 && std::isfinite(active.absorb) && active.absorb >= 0 &&
           active.ends >= scene.world().now();
  });
}

}  // namespace

Violations Register::check(const World& world, const Events& events) {
  Violations found;
  for (const Death& death : events.deaths) {
    // One that comes back and dies again within a step has had health for each blow to take.
    const auto lives = std::max<std::ptrdiff_t>(dead_.contains(death.entity.value) ? 0 : 1,
                                                std::ranges::count_if(events.hits, [&](const Hit& hit) {
                                                  return hit.target == death.entity && hit.killed && hit.amount > 0;
                                                }));
    if (std::ranges::count(events.deaths, death.entity, &Death::entity) > lives) {
      found.push_back(fmt::format("entity {} died twice in one life", death.entity.value));
    }
  }

  for (const auto& [entity, parts] : events.changes) {
    const bool dead = world.exists(entity) && world.motion(entity).state == MotionState::dead;
    if (dead && living_.contains(entity.value) && std::ranges::count(events.deaths, entity, &Death::entity) == 0) {
      found.push_back(fmt::format("entity {} is dead, but never died", entity.value));
    }
    dead_.erase(entity.value);
    living_.erase(entity.value);
    if (world.exists(entity)) (dead ? dead_ : living_).insert(entity.value);
  }
  return found;
}

Violations check_step(const Scene& scene, const Events& events) {
  const World& world = scene.world();
  Violations found;

  for (const Suspicion& suspicion : events.suspicions) {
    found.push_back(fmt::format("honest entity {} was suspected: {}", suspicion.entity.value, name(suspicion.reason)));
  }
  for (const auto& [error, cause] : events.script_failures) {
    found.push_back(fmt::format("{}:{}: {}", error.file, error.line, error.message));
  }

  for (const auto& [entity, parts] : events.changes) {
    if (!world.exists(entity)) continue;

    const auto require = [&](bool holds, std::string_view otherwise) {
      if (!holds) found.push_back(fmt::format("entity {} {}", entity.value, otherwise));
    };
    const MotionState motion = world.motion(entity).state;
    const std::int64_t health = world.health(entity);

    require(scene.definition().terrain->ground(world.footing(entity).position).has_value(), "has no ground");
    const auto blocker = world.terrain().blocker_at(world.footing(entity).position);
    require(!blocker || world.keeper(*blocker) == entity || world.zone(entity) != nullptr,
            "is inside a closed blocker");
    require(keeps_to_floors(scene, entity), "hangs in the air, or has sunk through a floor");
    require(may_pair(motion, world.action(entity).state), "is in two states that cannot go together");
    require(health >= 0 && health <= world.max_health(entity), "has health outside its limits");
    require((health == 0) == (motion == MotionState::dead), "is dead with health, or alive without");

    const auto [position, yaw] = world.pose(entity);
    require(std::isfinite(position.x + position.y + position.z + yaw), "has a pose that is not finite");
    require((parts & Change::kAttributes) == 0 || sound_attributes(scene, entity),
            "has an attribute outside its limits");
    require(std::ranges::all_of(world.pools(entity), sound_pool), "has a resource outside its limits");
    require(sound_effects(scene, entity), "has an effect outside its limits");
  }
  return found;
}

Violations check_view(const Scene& scene, EntityId observer) {
  const World& world = scene.world();
  const std::vector<EntityId> view = view_of(scene, observer);
  const auto shown = [&](EntityId entity) {
    return !entity || entity == observer || std::ranges::find(view, entity) != view.end();
  };

  Violations found;
  const auto require = [&](bool holds, EntityId subject, std::string_view otherwise) {
    if (!holds) found.push_back(fmt::format("the view of {} {} {}", observer.value, otherwise, subject.value));
  };
  if (view.size() > scene.definition().interest.cap)
    found.push_back(fmt::format("the view of {} is over the cap", observer.value));
  require(shown(carrier(world, observer)), carrier(world, observer), "lacks its own vehicle");

  for (const EntityId subject : view) {
    require(world.exists(subject), subject, "holds the removed entity");
    if (!world.exists(subject)) continue;

    require(!world.hidden(subject) || carrier(world, subject) == carrier(world, observer), subject,
            "holds the hidden entity");
    require(shown(carrier(world, subject)), subject, "lacks the vehicle of");
    require(std::ranges::all_of(world.riders(subject), shown), subject, "lacks a rider of");
  }
  return found;
}

Violations check_mirror(const Scene& scene, const client::Client& client, Millis stalled) {
  const EntityId self = client.self().id;
  std::vector<EntityId> known = view_of(scene, self);

  Violations found;
  if (client.visible().size() != known.size()) {
    found.push_back(
        fmt::format("client {} mirrors {} entities, not {}", self.value, client.visible().size(), known.size()));
  }

  for (std::uint32_t id = 0; id < scene.world().terrain().blockers().size(); ++id) {
    if (client.scene().terrain->closed(BlockerId{id}) == scene.world().terrain().closed(BlockerId{id})) continue;
    found.push_back(fmt::format("client {} has the wrong state for blocker {}", self.value, id));
  }
  if (!std::ranges::equal(client.regions(), scene.world().regions_of(self))) {
    found.push_back(fmt::format("client {} is in the wrong regions", self.value));
  }

  known.push_back(self);
  for (const EntityId entity : known) {
    const client::Entity* mirrored = client.find(entity);
    std::string_view part = mirrored == nullptr ? "presence" : difference(scene, client, *mirrored);
    if (part.empty() && !same_place(scene, client, *mirrored, stalled)) part = "position";
    if (!part.empty())
      found.push_back(fmt::format("client {} has the wrong {} for {}", self.value, part, entity.value));
  }
  return found;
}

}  // namespace fray::sim
