// A real client that knows every way to cast. The rows are in support/rich_game.
#pragma once

#include <optional>
#include <stdexcept>
#include <string_view>
#include <vector>

#include <gmock/gmock.h>

#include "support/playground.hpp"

namespace fray::testing {

/// An adept at (10, 10), facing +z, on a link of 50 ms each way.
class Adept : public ::testing::Test {
 protected:
  Adept() { player.lag(50ms); }
  ~Adept() override { EXPECT_THAT(ground.suspicions, ::testing::IsEmpty()); }

  SkillId id(std::string_view skill) const { return ground.game.skill(skill); }
  GearId gear(std::string_view key) const { return ground.game.rules->gear.find(key).value(); }
  /// Long enough for news to go both ways.
  void settle() { ground.run(300ms); }

  EntityId spawn(std::string_view archetype, double x, double z) {
    const EntityId spawned = ground.scene().spawn(archetype, {.x = x, .z = z});
    settle();
    return spawned;
  }
  client::Attempt cast(std::string_view skill, EntityId target = {}) {
    return client.cast({.skill = id(skill), .target = target});
  }
  std::optional<Refusal> check(std::string_view skill, EntityId target = {}) const {
    return client.check({.skill = id(skill), .target = target});
  }
  const client::Entity& seen(EntityId entity) const {
    if (client.find(entity) == nullptr) throw std::logic_error("the entity is not in view");
    return *client.find(entity);
  }
  std::vector<EntityId> struck() const {
    std::vector<EntityId> targets;
    targets.reserve(player.heard.hits.size());
    for (const Hit& hit : player.heard.hits) targets.push_back(hit.target);
    return targets;
  }
  void equip(std::string_view key) {
    ground.order(player.id(), deed::Equip{"hand", gear(key)});
    settle();
  }

  Playground ground{rich_game("size = [200, 200]\ninterest = { cell = 80, radius = 50, margin = 0 }")};
  Player& player = ground.join({.x = 10, .z = 10}, "adept");
  client::Client& client = player.client;
};

}  // namespace fray::testing
