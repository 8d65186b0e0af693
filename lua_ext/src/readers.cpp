// Each pushes its results only once it has read its arguments.
#include "readers.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include <fray/combat/names.hpp>

#include "values.hpp"

namespace fray::lua {
namespace {

int answer(Parameters& in, bool yes) {
  lua_pushboolean(in.lua(), yes ? 1 : 0);
  return 1;
}

int answer(Parameters& in, double number) {
  lua_pushnumber(in.lua(), number);
  return 1;
}

int answer(Parameters& in, std::int64_t number) {
  lua_pushinteger(in.lua(), number);
  return 1;
}

int answer(Parameters& in, std::string_view text) {
  push_text(in.lua(), text);
  return 1;
}

int exists(Parameters& in) {
  const auto entity = in.maybe<EntityId>("entity");
  return answer(in, entity && in.facts().exists(*entity));
}

int alive(Parameters& in) {
  const auto entity = in.maybe<EntityId>("entity");
  return answer(in, entity && in.facts().exists(*entity) && in.facts().health(*entity) > 0);
}

int attribute(Parameters& in) {
  const auto entity = in.next<EntityId>("entity");
  const auto value = in.facts().attribute(entity, in.next<AttributeId>("attribute"));
  if (!value) in.refuse_gone(entity);
  return answer(in, *value);
}

int archetype(Parameters& in) {
  return answer(in, in.rules().archetypes[in.facts().archetype(in.present())].key);
}

int health(Parameters& in) {
  return answer(in, in.facts().health(in.present()));
}

int health_fraction(Parameters& in) {
  const EntityId entity = in.present();
  // Health is whole, so full health is its rounded maximum.
  const double full = std::round(in.facts().attribute(entity, kMaxHealth).value_or(1));
  return answer(in, static_cast<double>(in.facts().health(entity)) / full);
}

int resource(Parameters& in) {
  const EntityId entity = in.present();
  return answer(in, in.facts().resource(entity, in.next<ResourceId>("resource")));
}

int position(Parameters& in) {
  const Vec3 at = in.facts().pose(in.present()).position;
  for (const double axis : {at.x, at.y, at.z}) lua_pushnumber(in.lua(), axis);
  return 3;
}

int yaw(Parameters& in) {
  return answer(in, in.facts().pose(in.present()).yaw);
}

int distance(Parameters& in) {
  const Vec3 from = in.facts().pose(in.present()).position;
  const Vec3 to = in.facts().pose(in.present("other")).position;
  return answer(in, flat_distance(from, to));
}

int stacks(Parameters& in) {
  const EntityId entity = in.present();
  return answer(in, std::int64_t{in.facts().stacks(entity, in.next<EffectId>("effect"))});
}

int time_remaining(Parameters& in) {
  const EntityId entity = in.present();
  const auto left = in.facts().remaining(entity, in.next<EffectId>("effect"));
  return left ? answer(in, left->count()) : answer(in, std::numeric_limits<double>::infinity());
}

int absorb_left(Parameters& in) {
  const EntityId entity = in.present();
  return answer(in, in.facts().absorb(entity, in.maybe<EffectId>("effect")));
}

int cooldown_left(Parameters& in) {
  const EntityId entity = in.present();
  return answer(in, in.facts().cooldown(entity, in.next<SkillId>("skill")).count());
}

int tagged(Parameters& in) {
  const EntityId entity = in.present();
  return answer(in, in.facts().tagged(entity, in.next<TagName>("tag").tag));
}

int side(Parameters& in) {
  const Side side = in.facts().side(in.present());
  const auto set = [&](const char* name, std::uint64_t id) {
    push_id(in.lua(), id);
    lua_setfield(in.lua(), -2, name);
  };

  lua_createtable(in.lua(), 0, 6);
  if (side.party > kNamedParties) {
    push_text(in.lua(), in.rules().parties[side.party - kNamedParties]);
    lua_setfield(in.lua(), -2, "party");
  } else {
    set("party", side.party);
  }
  set("guild", side.guild);
  set("duel", side.duel);
  set("master", side.master.value);
  set("crew", side.crew.value);
  if (side.faction != 0) {
    push_text(in.lua(), in.rules().factions[side.faction]);
    lua_setfield(in.lua(), -2, "faction");
  }
  return 1;
}

int stance(Parameters& in) {
  const EntityId entity = in.present();
  return answer(in, name(in.facts().stance(entity, in.present("other"))));
}

int answer(Parameters& in, const std::vector<EntityId>& entities) {
  in.charge(entities.size());

  lua_createtable(in.lua(), static_cast<int>(entities.size()), 0);
  for (lua_Integer at = 0; const EntityId entity : entities) {
    push_id(in.lua(), entity.value);
    lua_rawseti(in.lua(), -2, ++at);
  }
  return 1;
}

int foes(Parameters& in) {
  return answer(in, in.facts().foes(in.present()));
}

int victim_of(Parameters& in) {
  push_id(in.lua(), in.facts().victim(in.present()).value);
  return 1;
}

int threat_on(Parameters& in) {
  const auto source = in.next<EntityId>("source");
  return answer(in, in.facts().threat(source, in.present("target")));
}

int vehicle_of(Parameters& in) {
  const Facts::Ride ride = in.facts().ride(in.present());
  push_id(in.lua(), ride.vehicle.value);
  if (!ride.vehicle) return 1;

  lua_pushinteger(in.lua(), lua_Integer{ride.seat} + 1);
  return 2;
}

int phase(Parameters& in) {
  return answer(in, std::int64_t{in.facts().phase(in.present())});
}

int recall(Parameters& in) {
  const EntityId entity = in.present();
  const auto value = in.facts().recall(entity, in.next<std::string>("key"));
  if (!value) {
    lua_pushnil(in.lua());
    return 1;
  }

  // A count comes back as it was written, so that "wave" .. count is not "wave2.0".
  const bool whole = *value == std::floor(*value) && std::abs(*value) <= static_cast<double>(kMaxAmount);
  return whole ? answer(in, static_cast<std::int64_t>(*value)) : answer(in, *value);
}

// These four count the hook's own orders.

int level(Parameters& in) {
  const EntityId entity = in.present();
  const auto* set = in.ordered<deed::SetLevel>(entity);
  return answer(in, std::int64_t{set ? set->level : in.facts().level(entity)});
}

int rank(Parameters& in) {
  const EntityId entity = in.present();
  const auto skill = in.next<SkillId>("skill");
  const auto* learnt = in.ordered<deed::Learn>(entity, skill);
  if (!learnt) return answer(in, std::int64_t{in.facts().rank(entity, skill)});

  return answer(in, std::min<std::int64_t>(learnt->rank, std::ssize(in.rules().skills[skill].higher_ranks) + 1));
}

int gear(Parameters& in) {
  const EntityId entity = in.present();
  const auto slot = in.next<std::string>("slot");
  const auto* equipped = in.ordered<deed::Equip>(entity, slot);

  const auto id = equipped ? equipped->gear : in.facts().gear(entity, slot);
  push_key(in.lua(), id ? &*id : nullptr, in.rules().gear);
  return 1;
}

int property(Parameters& in) {
  const EntityId entity = in.present();
  const auto id = in.next<PropertyId>("property");

  const Value* value = &in.facts().property(entity, id);
  if (const auto* set = in.ordered<deed::SetProperty>(entity, id)) {
    value = set->value.nothing() ? &initial_value(in.rules(), in.facts().archetype(entity), id) : &set->value;
  }
  in.push(*value, in.rules().properties[id].key);
  return 1;
}

int character(Parameters& in) {
  const std::string_view id = in.facts().character(in.present());
  in.push(id.empty() ? Value{} : id, "character");
  return 1;
}

int player(Parameters& in) {
  push_id(in.lua(), in.facts().player(in.next<std::string>("character")).value);
  return 1;
}

int players(Parameters& in) {
  return answer(in, in.facts().players());
}

int closed(Parameters& in) {
  return answer(in, in.facts().terrain().closed(in.next<BlockerId>("blocker")));
}

int keeper(Parameters& in) {
  push_id(in.lua(), in.facts().keeper(in.next<BlockerId>("blocker")).value);
  return 1;
}

int inside(Parameters& in) {
  const auto regions = in.facts().regions_of(in.present());
  return answer(in, std::ranges::binary_search(regions, in.next<RegionId>("region")));
}

int scene_key(Parameters& in) {
  return answer(in, in.facts().scene());
}

int instance_name(Parameters& in) {
  const std::string_view given = in.facts().instance();
  in.push(given.empty() ? Value{} : given, "instance");
  return 1;
}

int now(Parameters& in) {
  return answer(in, in.facts().now().time_since_epoch().count());
}

int millis(Parameters& in) {
  return answer(in, in.next<Millis>("time").count());
}

constexpr auto kReaders = std::to_array<ReaderFunction>({
    {"exists", exists},
    {"alive", alive},
    {"attribute", attribute},
    {"archetype", archetype},
    {"health", health},
    {"health_fraction", health_fraction},
    {"resource", resource},
    {"position", position},
    {"yaw", yaw},
    {"distance", distance},
    {"stacks", stacks},
    {"remaining", time_remaining},
    {"absorb", absorb_left},
    {"cooldown", cooldown_left},
    {"tagged", tagged},
    {"side", side},
    {"stance", stance},
    {"foes", foes},
    {"victim", victim_of},
    {"threat", threat_on},
    {"vehicle", vehicle_of},
    {"phase", phase},
    {"recall", recall},
    {"now", now},
    {"millis", millis},
    {"level", level},
    {"rank", rank},
    {"gear", gear},
    {"property", property},
    {"character", character},
    {"player", player},
    {"players", players},
    {"closed", closed},
    {"keeper", keeper},
    {"inside", inside},
    {"scene", scene_key},
    {"instance", instance_name},
});

}  // namespace

std::span<const ReaderFunction> reader_functions() {
  return kReaders;
}

}  // namespace fray::lua
