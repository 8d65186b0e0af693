// The characters of the first release. The figures are those of ann.txtpb and bob.txtpb.
#include <algorithm>

#include <gmock/gmock.h>

#include "doorman.hpp"
#include "support/memory_store.hpp"

namespace fray::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::Pair;

/// A time as it was saved, or less by the tick that the character has had since.
auto left(int saved) {
  const Time end{Millis{saved}};
  return ::testing::AllOf(::testing::Le(end), ::testing::Ge(end - Doorman::kTick));
}

class FrozenCharacter : public ::testing::Test {
 protected:
  FrozenCharacter() {
    for (const auto& [id, bytes] : frozen_characters()) disk.write(id, bytes);
  }

  EntityId log_in(const std::string& character, std::size_t scene) { return door.log_in(character, scene, now); }
  std::vector<std::string> tick() { return door.step(now += Doorman::kTick); }

  World& world() { return door.host.scene(vault).world(); }
  Snapshot ann() { return world().snapshot(log_in("ann", vault)); }

  Disk disk;
  StoreQueue store{disk.open()};
  Doorman door{&store};
  const Game& game = door.game;
  const Rules& rules = *game.rules;
  std::size_t vault = door.host.open_instance("vault", "party:7").value();
  EntityId wagon = world().entities().at(0);
  Millis now{};
};

TEST_F(FrozenCharacter, StandsWhereItStoodInItsInstance) {
  world().despawn(wagon);
  const EntityId player = log_in("ann", vault);

  EXPECT_EQ(world().archetype(player), game.archetype("mage"));
  EXPECT_EQ(world().pose(player), (Pose{{20.5, 0, 11.25}, 1.5}));
}

TEST_F(FrozenCharacter, TakesItsSeatAgain) {
  const EntityId player = log_in("ann", vault);
  tick();

  EXPECT_EQ(world().riders(wagon)[3], player);
}

TEST_F(FrozenCharacter, HasItsHealthManaAndBuild) {
  const Snapshot state = ann();

  EXPECT_EQ(state.health, 217);
  EXPECT_NEAR(state.resources.at(0).value(), 61.5, 0.6) << "a tick gives back 0.56";
  EXPECT_EQ(state.build.level, 4U);
  EXPECT_THAT(state.build.gear, ElementsAre(Pair("helm", rules.gear.find("ruby")), Pair("weapon", std::nullopt)));
  EXPECT_THAT(state.build.talents, ElementsAre(Pair(rules.talents.find("quick_flames").value(), true)));
  EXPECT_THAT(state.build.skills,
              ElementsAre(Pair(game.skill("blink"), 0), Pair(game.skill("fireball"), 2), Pair(game.skill("wish"), 1)));
}

TEST_F(FrozenCharacter, HasItsEffects) {
  std::map<std::string, ActiveEffect> effects;
  for (const ActiveEffect& effect : ann().effects) effects[rules.effects[effect.effect].key] = effect;
  ASSERT_EQ(effects.size(), 4U);

  const ActiveEffect& burn = effects.at("burn");
  EXPECT_EQ(burn.rank, 2U);
  EXPECT_EQ(burn.stacks, 3U);
  EXPECT_THAT(burn.ends, left(3700));
  EXPECT_THAT(burn.next_tick, left(700));
  EXPECT_TRUE(burn.harmful);
  ASSERT_TRUE(burn.source.attributes);
  EXPECT_EQ(burn.source.attributes->at(static_cast<std::size_t>(game.attribute("attack"))), 70);

  EXPECT_EQ(effects.at("ward").absorb, 33.5);
  EXPECT_EQ(effects.at("fervour").charges, 2U);
  EXPECT_EQ(effects.at("enraged").ends, kNever);
}

TEST_F(FrozenCharacter, HasItsCooldowns) {
  const Cooldowns cooldowns = ann().cooldowns;

  EXPECT_THAT(cooldowns.global, left(900));
  EXPECT_EQ(cooldowns.skills.at(0).skill, game.skill("wish"));
  EXPECT_THAT(cooldowns.skills.at(0).ready, left(100'000));
  EXPECT_EQ(rules.tags.at(cooldowns.groups.at(0).tag), "relics");
  EXPECT_THAT(cooldowns.groups.at(0).until, left(40'000));
  EXPECT_THAT(cooldowns.locked_out_until(rules.skills[game.skill("barrier")]), left(2500));
  EXPECT_EQ(cooldowns.procs.at(0).effect, game.effect("fervour"));
  EXPECT_EQ(cooldowns.procs.at(0).trigger, 1U);
  EXPECT_THAT(cooldowns.procs.at(0).ready, left(8000));
}

TEST_F(FrozenCharacter, HasItsDataGrantsAndConduct) {
  const EntityId player = log_in("ann", vault);
  EXPECT_EQ(door.property(vault, player, "bag"), Value(Value::Map{{"potion", 5}}));
  EXPECT_EQ(door.property(vault, player, "journal"), Value(Value::List{true, -7, 0.5, "李白"}));

  const Snapshot state = world().snapshot(player);
  EXPECT_THAT(state.grants, ElementsAre("order-1", "order-2"));
  EXPECT_NEAR(state.suspicion, 1.25, 0.01);
  EXPECT_EQ(state.reputation, 0.75);
  EXPECT_THAT(Time{state.cast_error}, left(400));
  EXPECT_THAT(Time{state.move_error}, left(600));
}

TEST_F(FrozenCharacter, RemembersTheTicketThatItUsed) {
  door.ticket = {.id = "ticket-1", .expires = Doorman::kDate + Millis{60'000}};

  EXPECT_FALSE(log_in("ann", vault));
  EXPECT_THAT(door.dismissed.value_or(""), ::testing::HasSubstr("ticket"));
}

TEST_F(FrozenCharacter, OneOnItsWayArrivesAtAStartAndHasItsDataBroughtUpToDate) {
  const std::size_t yard = door.host.find_scene("yard").value();
  const EntityId bob = log_in("bob", yard);

  EXPECT_EQ(door.host.scene(yard).world().pose(bob).position, (Vec3{14, 0, 48}));
  EXPECT_EQ(door.property(yard, bob, "bag"), Value(Value::Map{{"potion", 4}}));
}

}  // namespace
}  // namespace fray::testing
