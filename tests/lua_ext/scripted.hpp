// A small game and a scene of two, for running scripts against.
#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <fray/combat/grid_terrain.hpp>
#include <fray/lua_ext/scripts.hpp>

#include "support/read_file.hpp"

namespace fray::testing {

inline constexpr EntityId kMage{7};
/// The largest id there can be.
inline constexpr EntityId kWolf{(std::uint64_t{1} << 53) - 1};
inline constexpr AttributeId kPower{2};
inline constexpr EffectId kBurn{1};
/// An id that names nobody any more.
inline constexpr EntityId kGone{8};
/// The first tag after the built-in ones.
inline constexpr Tag kPoison = kDamage + 1;

class FakeFacts : public Facts {
 public:
  struct Entity {
    double power = 0;
    std::int64_t health = 0;
    Vec3 position;
    std::uint32_t burns = 0;
    Side side;
    std::uint32_t phase = 1;
    std::map<std::string, double, std::less<>> notes;
    Value property;
  };

  bool exists(EntityId entity) const override { return entities.contains(entity); }
  std::optional<double> attribute(EntityId entity, AttributeId id) const override {
    if (!exists(entity)) return carried_power;
    return id == kPower ? entities.at(entity).power : 1000;
  }
  ArchetypeId archetype(EntityId entity) const override { return ArchetypeId{entity == kWolf ? 1U : 0U}; }
  double resource(EntityId entity, ResourceId id) const override {
    return entity == kMage && id == ResourceId{1} ? 12.5 : 0;
  }
  bool tagged(EntityId entity, Tag tag) const override { return entity == kWolf && tag == kPoison; }
  Side side(EntityId entity) const override { return entities.at(entity).side; }
  Stance stance(EntityId entity, EntityId other) const override {
    return entity == other ? Stance::friendly : Stance::hostile;
  }
  std::vector<EntityId> foes(EntityId entity) const override {
    return entity == kWolf ? threats : std::vector<EntityId>{};
  }
  EntityId victim(EntityId entity) const override { return entity == kWolf ? kMage : EntityId{}; }
  double threat(EntityId source, EntityId target) const override { return source == kMage && target == kWolf ? 40 : 0; }
  Ride ride(EntityId entity) const override { return entity == kMage ? Ride{kWolf, 1} : Ride{}; }
  std::optional<Millis> remaining(EntityId /*entity*/, EffectId id) const override {
    return id == kBurn ? std::optional{Millis{1500}} : std::nullopt;
  }
  double absorb(EntityId /*entity*/, std::optional<EffectId> id) const override { return id ? 20 : 50; }
  Millis cooldown(EntityId entity, SkillId /*skill*/) const override { return Millis{entity == kMage ? 250 : 0}; }
  std::uint32_t phase(EntityId entity) const override { return entities.at(entity).phase; }
  std::optional<double> recall(EntityId entity, std::string_view key) const override {
    const auto& notes = entities.at(entity).notes;
    const auto found = notes.find(key);
    return found == notes.end() ? std::nullopt : std::optional{found->second};
  }
  std::int64_t health(EntityId entity) const override { return entities.at(entity).health; }
  Pose pose(EntityId entity) const override { return {.position = entities.at(entity).position, .yaw = 1.5}; }
  std::uint32_t stacks(EntityId entity, EffectId id) const override {
    return id == kBurn ? entities.at(entity).burns : 0;
  }
  std::string_view scene() const override { return "crypt"; }
  std::string_view instance() const override { return instance_name; }
  std::uint32_t level(EntityId entity) const override { return entity == kMage ? 7 : 1; }
  std::uint32_t rank(EntityId entity, SkillId /*skill*/) const override { return entity == kMage ? 2 : 0; }
  std::optional<GearId> gear(EntityId entity, const std::string& slot) const override {
    return entity == kMage && slot == "weapon" ? std::optional{GearId{0}} : std::nullopt;
  }
  const Value& property(EntityId entity, PropertyId /*id*/) const override { return entities.at(entity).property; }
  std::string_view character(EntityId entity) const override { return entity == kMage ? "merlin" : ""; }
  EntityId player(std::string_view character) const override { return character == "merlin" ? kMage : EntityId{}; }
  std::vector<EntityId> players() const override { return {kMage}; }
  const Terrain& terrain() const override { return ground; }
  EntityId keeper(BlockerId blocker) const override { return blocker == BlockerId{0} ? kWolf : EntityId{}; }
  std::span<const Region> regions() const override { return parts; }
  std::span<const RegionId> regions_of(EntityId entity) const override {
    return entity == kMage ? std::span{mage_is_in} : std::span<const RegionId>{};
  }
  Time now() const override { return Time{Millis{5'000'000'000}}; }
  double random() override { return roll; }

  GridTerrain ground{GridTerrain{{.width = 1, .height = 1, .cell = 9, .blocked = {0}}},
                     {{.key = "gate", .at = {4, 0, 4}, .size = {1, 3, 1}},
                      {.key = "door", .at = {6, 0, 6}, .size = {1, 3, 1}, .closed = false}}};
  std::vector<Region> parts{{.key = "moat"}, {.key = "yard"}};
  std::vector<RegionId> mage_is_in{RegionId{1}};

  std::map<EntityId, Entity> entities{
      {kMage, {.power = 45, .health = 80, .position = {1, 2, -3}}},
      {kWolf, {.power = 9, .health = 500, .position = {4, 20, 1}, .burns = 3}},
  };
  double roll = 0.25;
  std::string instance_name = "party:3";
  std::vector<EntityId> threats{kMage};
  /// What the step in hand carries of a source that is gone.
  std::optional<double> carried_power;
};

inline std::string shown(const ScriptError& error) {
  return error.file + ':' + std::to_string(error.line) + ": " + error.message;
}

inline std::string source_file(const std::string& path) {
  return read_file(FRAY_SOURCE_DIR "/" + path);
}

/// The example in the manual that begins with the name of this file.
inline std::string example(const std::string& file, const std::string& manual = "docs/lua.md") {
  const std::string page = source_file(manual);
  const std::size_t start = page.find("-- " + file);
  return page.substr(start, page.find("```", start) - start);
}

class Scripted : public ::testing::Test {
 protected:
  Scripted() {
    rules_.attributes.add({.key = "power", .formerly = {"might"}});
    rules_.attributes.add({.key = "armour", .from = {{.primary = kPower, .factor = 2}}});
    rules_.effects.add({.key = "1001"});
    rules_.effects.add({.key = "burn"});
    rules_.effects.add({.key = "enrage"});
    rules_.skills.add({.key = "fireball"});
    rules_.skills.add({.key = "bite"});
    rules_.tags.emplace_back("poison");
    rules_.factions = {"", "horde", "alliance"};
    rules_.parties = {"", "alpha"};
    rules_.actions = {"leap"};
    rules_.destinations = {{"crypt", true}, {"town"}};
    for (const char* key : {"rage", "mana"}) rules_.resources.add({.key = key});
    for (const char* key : {"frost", "fire"}) rules_.schools.add({.key = key});
    for (const char* key : {"mage", "wolf"}) rules_.archetypes.add({.key = key});
    for (const char* key : {"staff", "sword"}) rules_.gear.add({.key = key});
    for (const char* key : {"calm", "fury"}) rules_.talents.add({.key = key});
    rules_.properties.add({.key = "bag", .type = Value::Type::table});
    rules_.properties.add({.key = "gold", .type = Value::Type::integer, .initial = 5});
    rules_.messages.add({.key = "drink", .formerly = {"quaff"}});
    rules_.messages.add({.key = "say"});
  }

  void load(const std::vector<lua::Script>& scripts) { hooks_ = lua::load(scripts, rules_, budget_); }

  std::vector<std::string> check(const std::vector<lua::Script>& scripts) const {
    std::vector<std::string> lines;
    for (const auto& error : lua::check(scripts, rules_, budget_)) lines.push_back(shown(error));
    return lines;
  }

  /// A script whose `value` hook has this body, starting on line 2.
  static lua::Script formula(const std::string& body, std::string file = "scripts/a.lua") {
    return {.file = std::move(file), .text = "return { value = function(blow)\n" + body + "\nend }", .stages = true};
  }

  /// The error, or nothing.
  std::string run(Stage stage = Stage::value, std::uint32_t script = 0) {
    const auto error = hooks_->run(ScriptId{script}, stage, blow_, facts_, orders_);
    return error ? shown(*error) : "";
  }

  std::string tell(Moment moment, EntityId entity, EntityId other = {}) {
    const auto error = hooks_->tell(ScriptId{0}, moment, entity, other, facts_, orders_);
    return error ? shown(*error) : "";
  }

  std::string error_of(const std::string& body) {
    load({formula(body)});
    return run();
  }

  double value_of(const std::string& body) {
    EXPECT_EQ(error_of(body), "") << body;
    return blow_.amount;
  }

  bool holds(const std::string& condition) { return value_of("return (" + condition + ") and 1 or 0") == 1; }

  Rules rules_;
  lua::Budget budget_;
  FakeFacts facts_;
  Blow blow_{.source = kMage, .target = kWolf, .cause = SkillId{0}, .amount = 30};
  std::vector<Order> orders_;
  std::unique_ptr<lua::Runtime> hooks_;
};

}  // namespace fray::testing
