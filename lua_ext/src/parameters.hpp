// Reads what a script passes to a function of `fray`: its arguments from left to right, and then a table of options.
//
// Nothing is ignored. A value of the wrong kind, an argument too many or an unknown option is an error that names it.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <lua.hpp>

#include "call.hpp"
#include "held_orders.hpp"

namespace fray::lua {

/// A name in Rules::tags.
struct TagName {
  Tag tag = 0;
};

/// A name in Rules::factions, or `false` for none.
struct Faction {
  std::uint32_t number = 0;
};

/// A key in Rules::destinations.
struct SceneKey {
  std::string key;
};

/// A name in Rules::parties, a number of the game's own, or `false` for none.
struct Party {
  std::uint32_t number = 0;
};

/// A number, or `false` for none.
struct Guild {
  std::uint32_t number = 0;
};

/// A whole number from 1 to `Most`.
template <std::uint32_t Most = std::numeric_limits<std::uint32_t>::max()>
struct Positive {
  std::uint32_t value = 1;
};

/// 0.2 or "20%".
struct Fraction {
  double value = 0;
};

/// Radians, or "90deg".
struct Angle {
  double radians = 0;
};

class Parameters {
 public:
  Parameters(lua_State* lua, const Call& call, const char* function)
      : lua_(lua), call_(call), function_(function), count_(lua_gettop(lua)) {}

  lua_State* lua() const { return lua_; }
  const Rules& rules() const { return call_.rules; }
  /// Raises an error where there is no scene.
  Facts& facts() const;

  template <class T>
  T next(const char* name) {
    return as<T>({++taken_, name});
  }

  /// The next argument, which may be nil or left out.
  template <class T>
  std::optional<T> maybe(const char* name) {
    return unless_nil<T>({++taken_, name});
  }

  /// From the table that follows the last argument read.
  template <class T>
  std::optional<T> option(const char* name) {
    push_option(name);
    auto value = unless_nil<T>({lua_gettop(lua_), name});
    lua_pop(lua_, 1);
    return value;
  }

  /// The next argument, an entity that must exist.
  EntityId present(const char* name = "entity");

  /// The next argument, as a value for this property.
  Value next_for(const Property& property);

  /// The hook's own last order that sets this, or null.
  template <class Kind>
  const Kind* ordered(EntityId entity, const HeldOrders::Subject& subject = {}) const {
    return call_.held ? call_.held->last<Kind>(entity, subject) : nullptr;
  }

  /// Pushes a result.
  void push(const Value& value, std::string_view name) const;

  /// Refuses whatever has not been read.
  void finish() const;

  /// Counts native work toward the script's budget, if it has one.
  void charge(std::size_t instructions) const;

  [[noreturn]] void refuse(std::string_view why) const;
  [[noreturn]] void refuse_gone(EntityId entity) const;

 private:
  struct Slot {
    int index = 0;
    const char* name = nullptr;
  };

  template <class T>
  T as(Slot slot) const {
    T value{};
    read(slot, value);
    return value;
  }

  template <class T>
  std::optional<T> unless_nil(Slot slot) const {
    return lua_isnoneornil(lua_, slot.index) ? std::nullopt : std::optional{as<T>(slot)};
  }

  void read(Slot slot, bool& flag) const;
  void read(Slot slot, double& number) const;
  void read(Slot slot, std::uint32_t& count) const;
  void read(Slot slot, std::string& text) const;
  void read(Slot slot, Millis& time) const;
  void read(Slot slot, Fraction& fraction) const;
  void read(Slot slot, Angle& angle) const;
  void read(Slot slot, EntityId& entity) const;
  void read(Slot slot, Value& value) const;
  void read(Slot slot, Vec3& place) const;
  void read(Slot slot, SceneKey& scene) const;
  void read(Slot slot, Audience& audience) const;
  void read(Slot slot, Stance& stance) const;
  void read(Slot slot, TagName& name) const;
  void read(Slot slot, Tags& tags) const;
  void read(Slot slot, Faction& faction) const;
  void read(Slot slot, Party& party) const;
  void read(Slot slot, Guild& guild) const;
  void read(Slot slot, ArchetypeId& id) const;
  void read(Slot slot, AttributeId& id) const;
  void read(Slot slot, BlockerId& id) const;
  void read(Slot slot, EffectId& id) const;
  void read(Slot slot, GearId& id) const;
  void read(Slot slot, PropertyId& id) const;
  void read(Slot slot, RegionId& id) const;
  void read(Slot slot, ResourceId& id) const;
  void read(Slot slot, SchoolId& id) const;
  void read(Slot slot, SkillId& id) const;
  void read(Slot slot, TalentId& id) const;

  template <std::uint32_t Most>
  void read(Slot slot, Positive<Most>& number) const {
    number.value = positive(slot, Most);
  }

  std::string_view key(Slot slot) const;
  lua_Integer whole(Slot slot, lua_Integer min, lua_Integer max, const char* wanted) const;
  std::uint32_t positive(Slot slot, std::uint32_t most) const;
  bool is_false(Slot slot) const;
  [[noreturn]] void mismatch(Slot slot, const char* wanted) const;

  void push_option(const char* name);
  void refuse_unknown_options() const;

  lua_State* lua_;
  const Call& call_;
  const char* function_;
  int count_;
  int taken_ = 0;
  /// Those asked for so far. With any, the last argument taken is their table.
  std::vector<std::string_view> options_;
};

}  // namespace fray::lua
