// A small game and a scene of two, for running scripts against.
#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <fray/lua_ext/scripts.hpp>

namespace fray::testing {

inline constexpr EntityId kMage{7};
/// The largest id there can be.
inline constexpr EntityId kWolf{(std::uint64_t{1} << 53) - 1};
inline constexpr AttributeId kPower{2};
inline constexpr EffectId kBurn{1};

class FakeFacts : public Facts {
 public:
  struct Entity {
    double power = 0;
    std::int64_t health = 0;
    Vec3 position;
    std::uint32_t burns = 0;
  };

  bool exists(EntityId entity) const override { return entities.contains(entity); }
  double attribute(EntityId entity, AttributeId id) const override {
    return id == kPower ? entities.at(entity).power : 0;
  }
  std::int64_t health(EntityId entity) const override { return entities.at(entity).health; }
  Pose pose(EntityId entity) const override { return {.position = entities.at(entity).position}; }
  std::uint32_t stacks(EntityId entity, EffectId id) const override {
    return id == kBurn ? entities.at(entity).burns : 0;
  }
  Time now() const override { return Time{Millis{5'000'000'000}}; }
  double random() override { return roll; }

  std::map<EntityId, Entity> entities{
      {kMage, {.power = 45, .health = 80, .position = {1, 2, -3}}},
      {kWolf, {.power = 9, .health = 500, .position = {4, 20, 1}, .burns = 3}},
  };
  double roll = 0.25;
};

inline std::string shown(const ScriptError& error) {
  return error.file + ':' + std::to_string(error.line) + ": " + error.message;
}

class Scripted : public ::testing::Test {
 protected:
  Scripted() {
    rules_.attributes.add({.key = "power", .formerly = {"might"}});
    rules_.attributes.add({.key = "armour", .from = {{.primary = kPower, .factor = 2}}});
    rules_.effects.add({.key = "1001"});
    rules_.effects.add({.key = "burn"});
    rules_.skills.add({.key = "fireball"});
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
    const auto error = hooks_->run(ScriptId{script}, stage, blow_, facts_, follow_ups_);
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
  std::vector<FollowUp> follow_ups_;
  std::unique_ptr<Hooks> hooks_;
};

}  // namespace fray::testing
