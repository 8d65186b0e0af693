#include "api.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <exception>
#include <limits>
#include <new>
#include <utility>

#include <fray/lua_ext/binding.hpp>

#include "environment.hpp"
#include "orders.hpp"
#include "sandbox.hpp"
#include "values.hpp"

namespace fray::lua {
namespace {

// ---- Readers. Each pushes its results only once it has read its arguments. ----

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
  return answer(in, kStanceNames[static_cast<std::size_t>(in.facts().stance(entity, in.present("other")))]);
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

struct Reader {
  const char* name;
  int (*read)(Parameters& in);
};

constexpr auto kReaders = std::to_array<Reader>({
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

// ---- What Lua calls. The upvalues are the Call, and a position in the list of readers or orders. ----

std::size_t own_position(lua_State* lua) {
  return static_cast<std::size_t>(lua_tointeger(lua, lua_upvalueindex(2)));
}

int read(lua_State* lua) {
  const Reader& reader = kReaders[own_position(lua)];
  Parameters in{lua, host_of<Call>(lua), reader.name};
  const int results = reader.read(in);
  in.finish();
  return results;
}

/// `fray.attribute` is in nearly every formula. Whatever is not a plain, sound call takes the way of the other readers.
int read_attribute(lua_State* lua) {
  const Call& call = host_of<Call>(lua);
  const auto id = lua_gettop(lua) == 2 ? call.attributes.find(lua, 2) : std::nullopt;
  const lua_Integer entity = lua_isinteger(lua, 1) != 0 ? lua_tointeger(lua, 1) : 0;
  if (!id || !call.facts || entity < 1 || entity >= kMaxAmount) return read(lua);

  const auto value = call.facts->attribute(EntityId{static_cast<std::uint64_t>(entity)}, static_cast<AttributeId>(*id));
  if (!value) return read(lua);
  lua_pushnumber(lua, *value);
  return 1;
}

int give_order(lua_State* lua) {
  const Call& call = host_of<Call>(lua);
  const OrderFunction& function = order_functions()[own_position(lua)];
  Parameters in{lua, call, function.name};
  in.facts();  // Without a scene there is nobody to obey.

  const Order order = function.read(in);
  in.finish();
  if (const std::string_view fault = fault_of(order.deed, call.rules); !fault.empty()) in.refuse(fault);

  try {
    call.obey(order);
  } catch (const std::exception& refusal) {
    in.refuse(refusal.what());
  }
  return 0;
}

/// It is `math.random` too, so it takes its arguments and words its errors as Lua's does.
int draw(lua_State* lua) {
  Facts& facts = Parameters{lua, host_of<Call>(lua), "random"}.facts();
  const int count = lua_gettop(lua);
  if (count == 0) {
    lua_pushnumber(lua, facts.random());
    return 1;
  }

  luaL_argcheck(lua, count <= 2, 3, "no value expected");
  const lua_Integer low = count == 2 ? luaL_checkinteger(lua, 1) : 1;
  const lua_Integer high = luaL_checkinteger(lua, count);
  luaL_argcheck(lua, low <= high, count, "interval is empty");
  const lua_Unsigned width = static_cast<lua_Unsigned>(high) - static_cast<lua_Unsigned>(low);
  luaL_argcheck(lua, width < static_cast<lua_Unsigned>(kMaxAmount), count, "interval is wider than 2^53");

  lua_pushinteger(lua, low + static_cast<lua_Integer>(facts.random() * static_cast<double>(width + 1)));
  return 1;
}

/// Empties a Call rather than destroying it, since a later finaliser may still reach it.
int release(lua_State* lua) {
  Call& call = *static_cast<Call*>(lua_touserdata(lua, 1));
  call.obey = nullptr;
  call.facts = nullptr;
  return 0;
}

}  // namespace

void make_api(lua_State* lua) {
  const auto add = [lua](const char* name, lua_CFunction function, std::size_t position) {
    lua_pushvalue(lua, -2);
    lua_pushinteger(lua, static_cast<lua_Integer>(position));
    lua_pushcclosure(lua, function, 2);
    lua_setfield(lua, -2, name);
  };

  lua_newtable(lua);
  for (std::size_t at = 0; const Reader& reader : kReaders) {
    add(reader.name, reader.read == attribute ? read_attribute : read, at++);
  }
  for (std::size_t at = 0; const OrderFunction& order : order_functions()) add(order.name, give_order, at++);
  add("random", draw, 0);
  lua_remove(lua, -2);
}

void bind(lua_State* lua, const Rules& rules, Facts& facts, std::function<void(const Order&)> obey) {
  luaL_checkstack(lua, 4, nullptr);
  Call& call = *new (lua_newuserdatauv(lua, sizeof(Call), 0)) Call{.rules = rules, .facts = &facts};
  lua_createtable(lua, 0, 1);
  lua_pushcfunction(lua, release);
  lua_setfield(lua, -2, "__gc");
  lua_setmetatable(lua, -2);
  call.obey = std::move(obey);

  make_api(lua);
  refuse_unknown_members(lua, "fray");
  lua_setglobal(lua, "fray");
}

}  // namespace fray::lua
