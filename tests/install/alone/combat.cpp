// Uses fray::combat and nothing else: a blow of 30 on 100 health. What it prints has been through a checkpoint.
#include <iostream>

#include <fray/combat/grid_terrain.hpp>
#include <fray/combat/world.hpp>

namespace {

using fray::EntityId;
using fray::Vec3;

/// Everyone is near, and sees everyone.
struct Room final : fray::Space {
  void add(EntityId entity, const fray::Archetype& /*archetype*/, Vec3 /*at*/) override { all.push_back(entity); }
  void remove(EntityId entity) override { std::erase(all, entity); }
  void move(EntityId /*entity*/, Vec3 /*to*/) override {}
  void teleport(EntityId /*entity*/, Vec3 /*to*/) override {}
  void board(EntityId /*rider*/, EntityId /*vehicle*/) override {}
  void alight(EntityId /*rider*/, Vec3 /*at*/) override {}
  void set_hidden(EntityId /*entity*/, bool /*hidden*/) override {}
  void set_party(EntityId /*entity*/, std::uint32_t /*party*/) override {}
  bool sees(EntityId /*observer*/, EntityId /*subject*/) const override { return true; }

  void near(Vec3 /*centre*/, double /*radius*/, std::vector<EntityId>& found) override {
    found.insert(found.end(), all.begin(), all.end());
  }

  std::vector<EntityId> all;
};

}  // namespace

int main() {
  fray::Rules rules;
  rules.factions = {"", "blue", "red"};
  const auto punch =
      rules.skills.add({.aim = fray::Skill::Aim::enemy, .range = 5, .steps = {{.amount = fray::Amount{.flat = 30}}}});
  const auto blue = rules.archetypes.add({.key = "blue", .faction = 1});
  const auto red = rules.archetypes.add({.key = "red", .faction = 2});
  rules.archetypes[blue].skills.push_back(punch);

  const fray::GridTerrain terrain{fray::GridMap{.width = 10, .height = 10, .blocked = std::vector<std::uint8_t>(100)}};
  Room room;
  const fray::World::Definition definition{.rules = rules, .terrain = terrain, .space = room};

  fray::World world{definition};
  const EntityId attacker = world.spawn({.archetype = blue, .home = {.centre = {2, 0, 2}}});
  const EntityId victim = world.spawn({.archetype = red, .home = {.centre = {4, 0, 2}}});
  world.submit(attacker, fray::Cast{.skill = punch, .target = victim});
  world.step(fray::Time{fray::Millis{50}});

  fray::World resumed{definition};
  resumed.resume(world.checkpoint());
  std::cout << "health " << resumed.health(victim) << '\n';
}
