#include "parameters.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>
#include <numbers>
#include <span>
#include <utility>

#include <fray/combat/names.hpp>

#include "guarded.hpp"
#include "plain_data.hpp"
#include "sandbox.hpp"
#include "values.hpp"

namespace fray::lua {
namespace {

/// The position of a name in a list. Raises an error if it is not there.
template <class Names>
std::size_t position_of(lua_State* lua, std::string_view name, const Names& names, std::string_view noun) {
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) fail(lua, no_such(noun, name, std::vector<std::string_view>{names.begin(), names.end()}));
  return static_cast<std::size_t>(found - names.begin());
}

/// The same, among a scene's own rows.
template <class Id, class Row>
Id scene_row(lua_State* lua, std::string_view key, std::span<const Row> rows, std::string_view noun) {
  const auto found = std::ranges::find(rows, key, &Row::key);
  if (found != rows.end()) return static_cast<Id>(found - rows.begin());

  std::vector<std::string_view> keys;
  keys.reserve(rows.size());
  for (const Row& row : rows) keys.emplace_back(row.key);
  fail(lua, no_such(noun, key, keys));
}

/// One of the units of the game's tables. A number with this suffix is worth `number / per * worth`.
struct Suffix {
  std::string_view text;
  double worth = 1;
  double per = 1;
};

/// A number, or a text such as "1.5s".
std::optional<double> quantity_at(lua_State* lua, int index, std::span<const Suffix> units) {
  if (lua_type(lua, index) == LUA_TNUMBER) return lua_tonumber(lua, index);
  if (lua_type(lua, index) != LUA_TSTRING) return std::nullopt;

  const std::string_view text = text_at(lua, index);
  double number = 0;
  const auto [rest, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc{}) return std::nullopt;

  std::string_view suffix{rest, text.end()};
  if (suffix.starts_with(' ')) suffix.remove_prefix(1);
  const auto unit = std::ranges::find(units, suffix, &Suffix::text);
  return unit == units.end() ? std::nullopt : std::optional{number / unit->per * unit->worth};
}

std::string shown(lua_State* lua, int index) {
  switch (lua_type(lua, index)) {
    case LUA_TNONE:
    case LUA_TNIL: return "nil";
    case LUA_TBOOLEAN:
    case LUA_TNUMBER: return luaL_tolstring(lua, index, nullptr);
    case LUA_TSTRING: return '"' + std::string(text_at(lua, index)) + '"';
    default: break;
  }
  // A blow is passed for its source often enough to be called by its name.
  const bool named = luaL_getmetafield(lua, index, "__name") == LUA_TSTRING;
  return "a " + std::string(text_at(lua, named ? -1 : index));
}

}  // namespace

Facts& Parameters::facts() const {
  if (!call_.facts)
    fail(lua_, "there is no scene to use in `derive`, or while a script is loading or the VM is swapped");
  return *call_.facts;
}

EntityId Parameters::present(const char* name) {
  const auto entity = next<EntityId>(name);
  if (!facts().exists(entity)) refuse_gone(entity);
  return entity;
}

Value Parameters::next_for(const Property& property) {
  // By Value::Type.
  constexpr auto kWanted = std::to_array({"true or false", "a whole number", "a number", "a string", "a table"});

  const Slot slot{++taken_, property.key.c_str()};
  Value value = as_type(as<Value>(slot), property.type);
  if (!value.nothing() && !value.is(property.type)) mismatch(slot, kWanted[static_cast<std::size_t>(property.type)]);
  return value;
}

void Parameters::push(const Value& value, std::string_view name) const {
  push_value(lua_, call_.sandbox, value, name);
}

void Parameters::finish() const {
  if (count_ > taken_) {
    refuse("too many arguments: it takes " + std::to_string(taken_) + ", not " + std::to_string(count_));
  }
  if (!options_.empty() && lua_istable(lua_, taken_)) refuse_unknown_options();
}

void Parameters::charge(std::size_t instructions) const {
  if (call_.sandbox) call_.sandbox->charge(static_cast<double>(instructions));
}

void Parameters::refuse(std::string_view why) const {
  fail(lua_, std::string("fray.") + function_ + ": " + std::string(why));
}

void Parameters::refuse_gone(EntityId entity) const {
  fail(lua_, "there is no entity " + std::to_string(entity.value) + ": ask fray.exists first");
}

void Parameters::mismatch(Slot slot, const char* wanted) const {
  refuse(std::string("`") + slot.name + "` must be " + wanted + ", not " + shown(lua_, slot.index));
}

// ---- Options ----

void Parameters::push_option(const char* name) {
  if (options_.empty()) ++taken_;
  options_.emplace_back(name);

  if (lua_isnoneornil(lua_, taken_)) {
    lua_pushnil(lua_);
    return;
  }
  if (!lua_istable(lua_, taken_)) {
    mismatch({taken_, "options"}, (std::string("a table such as { ") + name + " = ... }").c_str());
  }
  lua_getfield(lua_, taken_, name);
}

void Parameters::refuse_unknown_options() const {
  // The first by name is reported, since the order of a table differs from run to run.
  std::optional<std::string_view> first;
  bool unnamed = false;
  push_contents(lua_, taken_);
  for (lua_pushnil(lua_); lua_next(lua_, -2) != 0; lua_pop(lua_, 1)) {
    charge(1);
    unnamed = unnamed || lua_type(lua_, -2) != LUA_TSTRING;
    const std::string_view name = text_at(lua_, -2);
    if (std::ranges::find(options_, name) == options_.end()) first = std::min(first.value_or(name), name);
  }
  lua_pop(lua_, 1);

  if (unnamed) refuse("an option needs a name, as in { " + std::string(options_.front()) + " = ... }");
  if (first) refuse(no_such("option", *first, options_));
}

// ---- Plain values ----

void Parameters::read(Slot slot, bool& flag) const {
  if (!lua_isboolean(lua_, slot.index)) mismatch(slot, "true or false");
  flag = lua_toboolean(lua_, slot.index) != 0;
}

void Parameters::read(Slot slot, double& number) const {
  if (lua_type(lua_, slot.index) != LUA_TNUMBER) mismatch(slot, "a number");
  number = lua_tonumber(lua_, slot.index);
}

lua_Integer Parameters::whole(Slot slot, lua_Integer min, lua_Integer max, const char* wanted) const {
  int exact = 0;
  const lua_Integer number = lua_tointegerx(lua_, slot.index, &exact);
  if (lua_type(lua_, slot.index) != LUA_TNUMBER || exact == 0 || number < min || number > max) mismatch(slot, wanted);
  return number;
}

std::uint32_t Parameters::positive(Slot slot, std::uint32_t most) const {
  const lua_Integer number = lua_type(lua_, slot.index) == LUA_TNUMBER ? lua_tointeger(lua_, slot.index) : 0;
  if (number >= 1 && number <= lua_Integer{most}) return static_cast<std::uint32_t>(number);

  const std::string last = most == std::numeric_limits<std::uint32_t>::max() ? "2^32 - 1" : std::to_string(most);
  mismatch(slot, ("a whole number from 1 to " + last).c_str());
}

void Parameters::read(Slot slot, std::uint32_t& count) const {
  constexpr lua_Integer kMost = std::numeric_limits<std::uint32_t>::max();
  count = static_cast<std::uint32_t>(whole(slot, 0, kMost, "a whole number from 0 to 2^32 - 1"));
}

void Parameters::read(Slot slot, EntityId& entity) const {
  entity.value = static_cast<std::uint64_t>(whole(slot, 1, kMaxAmount - 1, "an entity"));
}

void Parameters::read(Slot slot, Millis& time) const {
  static constexpr std::array<Suffix, 5> kUnits{{{""}, {"ms"}, {"s", 1000}, {"min", 60'000}, {"h", 3'600'000}}};
  const auto exact = quantity_at(lua_, slot.index, kUnits);

  // Whoever writes 1.5 most likely means seconds, so rounding would hide a mistake.
  const bool sound =
      exact && std::abs(*exact) <= static_cast<double>(kMaxAmount) && std::abs(*exact - std::round(*exact)) <= 1e-4;
  if (!sound) mismatch(slot, R"(whole milliseconds or a time such as "1.5s")");
  time = Millis{std::llround(*exact)};
}

void Parameters::read(Slot slot, Fraction& fraction) const {
  static constexpr std::array<Suffix, 1> kUnits{{{"%", 1, 100}}};

  const auto value = quantity_at(lua_, slot.index, kUnits);
  if (!value) mismatch(slot, R"(a number or a percentage such as "20%")");
  fraction.value = *value;
}

void Parameters::read(Slot slot, Angle& angle) const {
  static constexpr std::array<Suffix, 3> kUnits{
      {{"deg", std::numbers::pi, 180}, {"°", std::numbers::pi, 180}, {"rad"}}};

  const auto radians = quantity_at(lua_, slot.index, kUnits);
  if (!radians) mismatch(slot, R"(radians or an angle such as "90deg")");
  angle.radians = *radians;
}

void Parameters::read(Slot slot, Value& value) const {
  value = read_value(lua_, call_.sandbox, slot.index, slot.name, std::string("fray.") + function_ + ": ");
}

void Parameters::read(Slot slot, Vec3& place) const {
  const auto given = as<Value>(slot);
  const auto& list = given.list();
  const bool numbers = std::ranges::all_of(list, [](const Value& axis) { return axis.is(Value::Type::number); });
  if (!numbers || list.size() < 2 || list.size() > 3) mismatch(slot, "{ x, z } or { x, y, z }, as a list of numbers");
  place = {list.front().number(), list.size() == 3 ? list[1].number() : 0, list.back().number()};
}

bool Parameters::is_false(Slot slot) const {
  return lua_isboolean(lua_, slot.index) && lua_toboolean(lua_, slot.index) == 0;
}

void Parameters::read(Slot slot, Guild& guild) const {
  if (!is_false(slot)) read(slot, guild.number);
}

// ---- Names ----

std::string_view Parameters::key(Slot slot) const {
  if (lua_isstring(lua_, slot.index) == 0) mismatch(slot, "a name");
  return name_argument(lua_, slot.index);
}

void Parameters::read(Slot slot, std::string& text) const {
  text = key(slot);
}

void Parameters::read(Slot slot, Stance& stance) const {
  const auto* found = std::ranges::find(kStanceNames, text_at(lua_, slot.index));
  if (found == kStanceNames.end()) mismatch(slot, R"("friendly", "neutral" or "hostile")");
  stance = static_cast<Stance>(found - kStanceNames.begin());
}

void Parameters::read(Slot slot, Audience& audience) const {
  // A script may not name `none`, which is the first.
  const auto* found = std::find(kAudienceNames.begin() + 1, kAudienceNames.end(), text_at(lua_, slot.index));
  if (found == kAudienceNames.end()) mismatch(slot, R"("owner", "party" or "all")");
  audience = static_cast<Audience>(found - kAudienceNames.begin());
}

void Parameters::read(Slot slot, TagName& name) const {
  name.tag = position_of(lua_, key(slot), rules().tags, "tag");
}

void Parameters::read(Slot slot, Tags& tags) const {
  if (!lua_istable(lua_, slot.index)) {
    tags.set(as<TagName>(slot).tag);
    return;
  }

  push_contents(lua_, slot.index);
  for (lua_Integer at = 1; lua_rawgeti(lua_, -1, at) != LUA_TNIL; ++at) {
    charge(1);
    tags.set(as<TagName>({lua_gettop(lua_), slot.name}).tag);
    lua_pop(lua_, 1);
  }
  lua_pop(lua_, 2);
}

void Parameters::read(Slot slot, Faction& faction) const {
  if (is_false(slot)) return;
  faction.number = static_cast<std::uint32_t>(position_of(lua_, key(slot), rules().factions, "faction"));
}

void Parameters::read(Slot slot, Party& party) const {
  if (lua_type(lua_, slot.index) == LUA_TSTRING) {
    const auto position = static_cast<std::uint32_t>(position_of(lua_, key(slot), rules().parties, "party"));
    party.number = position == 0 ? 0 : kNamedParties + position;
  } else if (!is_false(slot)) {
    party.number =
        static_cast<std::uint32_t>(whole(slot, 0, kNamedParties - 1, "a name, or a whole number from 0 to 2^31 - 1"));
  }
}

void Parameters::read(Slot slot, ArchetypeId& id) const {
  id = row_named(lua_, key(slot), rules().archetypes, "archetype");
}

void Parameters::read(Slot slot, AttributeId& id) const {
  id = row_named(lua_, key(slot), rules().attributes, "attribute");
}

void Parameters::read(Slot slot, BlockerId& id) const {
  id = scene_row<BlockerId>(lua_, key(slot), facts().terrain().blockers(), "blocker");
}

void Parameters::read(Slot slot, RegionId& id) const {
  id = scene_row<RegionId>(lua_, key(slot), facts().regions(), "region");
}

void Parameters::read(Slot slot, SceneKey& scene) const {
  const std::span<const Destination> rows = rules().destinations;
  scene.key = rows[scene_row<std::size_t>(lua_, key(slot), rows, "scene")].key;
}

void Parameters::read(Slot slot, EffectId& id) const {
  id = row_named(lua_, key(slot), rules().effects, "effect");
}

void Parameters::read(Slot slot, GearId& id) const {
  id = row_named(lua_, key(slot), rules().gear, "gear");
}

void Parameters::read(Slot slot, PropertyId& id) const {
  id = row_named(lua_, key(slot), rules().properties, "property");
}

void Parameters::read(Slot slot, ResourceId& id) const {
  id = row_named(lua_, key(slot), rules().resources, "resource");
}

void Parameters::read(Slot slot, SchoolId& id) const {
  id = row_named(lua_, key(slot), rules().schools, "school");
}

void Parameters::read(Slot slot, SkillId& id) const {
  id = row_named(lua_, key(slot), rules().skills, "skill");
}

void Parameters::read(Slot slot, TalentId& id) const {
  id = row_named(lua_, key(slot), rules().talents, "talent");
}

}  // namespace fray::lua
