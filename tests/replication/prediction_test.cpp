// A real client's own jumps, falls, dashes and blinks, over links with delay.
#include <numbers>

#include <gmock/gmock.h>

#include <fray/combat/random.hpp>

#include "support/playground.hpp"

namespace fray::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

constexpr const char* kAcrobatSkills = R"(
[vault]
cooldown = "5s"
charges = 2
global_cooldown = 200
cost = { mana = 30 }
dash = "roll"

[follow_up]
cooldown = 100
combo = { after = ["vault"], until = "5s" }

[flit]
cooldown = 300
blink = 3

[lunge]
aim = "point"
range = 50
cast_time = 300
rush = { speed = 15, gap = 0 }

[pounce]
aim = "enemy"
range = 60
cooldown = 500
rush = { speed = 20, gap = 2 }
)";

constexpr const char* kAcrobat = R"(
[acrobat]
player = true
faction = "blue"
jump_height = 1.6
skills = ["vault", "follow_up", "flit", "lunge", "pounce", "pray", "shout", "tumble"]
animation = "human"
)";

/// 48 m square: a terrace 5 m high west of x 10, a 1 m platform east of x 40, and a pillar every 8 m south of z 30.
Game terraced_game() {
  constexpr int kSide = 48;
  std::string map = "type octile\nheight 48\nwidth 48\nmap\n";
  std::string heights;
  for (int index = 0; index < kSide * kSide; ++index) {
    const int x = index % kSide;
    const int z = index / kSide;
    const bool last = x == kSide - 1;
    map += std::string{z >= 30 && x % 8 == 0 && z % 8 == 0 ? "@" : "."} + (last ? "\n" : "");
    heights += std::string{x < 10 ? "5" : x >= 40 ? "1" : "0"} + (last ? "\n" : ",");
  }
  return rich_game(
      "map = { file = 'yard.map', heights = 'yard.csv' }",
      {{"yard.map", map}, {"yard.csv", heights}, {"skills.toml", kAcrobatSkills}, {"archetypes.toml", kAcrobat}});
}

double gap(Vec3 a, Vec3 b) {
  return std::hypot(a.x - b.x, a.y - b.y, a.z - b.z);
}

class Prediction : public ::testing::Test {
 protected:
  static constexpr Vec3 kStart{.x = 20, .z = 10};

  Prediction() { player.lag(300ms); }
  void TearDown() override { EXPECT_THAT(ground.suspicions, IsEmpty()); }

  client::Attempt cast(std::string_view skill, EntityId target = {}, Vec3 point = {}) {
    return client.cast({.skill = ground.game.skill(skill), .target = target, .point = point, .yaw = 0});
  }
  Vec3 shown() const { return player.place(player.id()); }
  Vec3 real() { return ground.world().pose(player.id()).position; }

  Playground ground{terraced_game()};
  Player& player = ground.join(kStart, "acrobat");
  client::Client& client = player.client;
};

TEST_F(Prediction, AJumpBeginsAtOnceAndTheWalkGoesOnFromItsEnd) {
  const std::uint32_t epoch = ground.world().control(player.id()).epoch;
  client.walk({{.x = 30, .z = 10}});
  ASSERT_TRUE(client.jump());
  ground.run(400ms);
  EXPECT_LT(gap(shown(), {22, 1.6, 10}), 0.1);
  EXPECT_EQ(client.motion(client.self()).state, MotionState::jump);
  EXPECT_FALSE(client.jump());

  ground.run(600ms);
  EXPECT_LT(gap(shown(), {25, 0, 10}), 0.1);
  ground.run(2s);
  EXPECT_EQ(real(), (Vec3{30, 0, 10}));
  EXPECT_EQ(ground.world().control(player.id()).epoch, epoch);
}

TEST_F(Prediction, AnObserverIsToldOfAFlightOnceEvenIfItArrivesMidway) {
  Player& watcher = ground.join({.x = 25, .z = 10});
  player.lag(0ms);
  ground.apply("stealth", player.id());
  ground.run(1s);
  client.jump(Vec3{.x = 4});
  ground.run(100ms);
  ground.order(player.id(), deed::Remove{ground.game.effect("stealth")});
  while (watcher.client.find(player.id()) == nullptr) ground.tick();

  watcher.forget();
  ASSERT_EQ(ground.world().motion(player.id()).state, MotionState::jump);
  while (ground.world().motion(player.id()).state == MotionState::jump) {
    EXPECT_LT(gap(watcher.place(player.id()), real()), 0.1);
    for (const auto& frame : watcher.frames) EXPECT_TRUE(frame.updates().empty() && frame.moves().empty());
    ground.tick();
  }
}

TEST_F(Prediction, ASaveInTheAirHoldsWhereTheJumpEnds) {
  client.jump(Vec3{.x = 4});
  ground.run(700ms);
  EXPECT_GT(real().y, 1);
  EXPECT_LT(gap(ground.scene().likeness(player.id()).footing.position, {23.2, 0, 10}), 1e-6);
}

TEST_F(Prediction, AWalkGoesOverALedgeOnlyWhenAskedTo) {
  ground.world().teleport(player.id(), {{8, 5, 10}});
  ground.run(1s);
  client.walk({{.x = 11, .z = 10}});
  ground.run(2s);
  EXPECT_LT(gap(real(), {10, 5, 10}), 0.01);

  client.walk({{.x = 11, .z = 10}}, client::Ledges::drop);
  ground.run(300ms);
  EXPECT_EQ(client.motion(client.self()).state, MotionState::fall);
  ground.run(2s);
  EXPECT_LT(gap(real(), {11, 0, 10}), 0.001);
  EXPECT_THAT(player.heard.corrections, IsEmpty());
}

TEST_F(Prediction, ADashBeginsAtOnceAndACastHeldForItsEndIsAccepted) {
  cast("vault");
  ground.run(400ms);
  EXPECT_LT(gap(shown(), {20, 0.5, 11}), 0.1);
  ground.run(400ms);
  EXPECT_TRUE(cast("follow_up").held);

  ground.run(2s);
  EXPECT_EQ(real(), (Vec3{20, 0, 14}));
  ASSERT_EQ(player.heard.verdicts.size(), 2);
  EXPECT_EQ(player.heard.verdicts[1].refusal, std::nullopt);
  EXPECT_THAT(player.heard.corrections, IsEmpty());
}

TEST_F(Prediction, ARefusedDashGivesBackThePlaceTheCostTheChargeAndTheCombo) {
  const SkillId vault = ground.game.skill("vault");
  const ResourceId mana{0};
  const double full = client.resource(mana);
  ground.order(player.id(), deed::Restore{mana, -full});
  cast("vault");
  ground.run(250ms);
  EXPECT_GT(shown().z, 10.5);
  EXPECT_EQ(client.charges(vault), 1);

  ground.run(150ms);
  ground.order(player.id(), deed::Restore{mana, full});
  ground.run(400ms);
  EXPECT_EQ(player.heard.verdicts.at(0).refusal, Refusal::cost);
  EXPECT_THAT(player.heard.corrections, ElementsAre(Refusal::diverged));
  EXPECT_EQ(shown(), kStart);
  EXPECT_EQ(real(), kStart);
  EXPECT_EQ(client.resource(mana), full);
  EXPECT_EQ(client.charges(vault), 2);
  EXPECT_EQ(client.check({.skill = vault}), std::nullopt);
  EXPECT_EQ(client.check({.skill = ground.game.skill("follow_up")}), Refusal::combo);
}

TEST_F(Prediction, ARushEndsShortOfWhereTheClientSawItsRunningTarget) {
  const EntityId wolf = ground.scene().spawn("wolf", {.x = 30, .z = 5});
  ground.walk(wolf, {.z = 0.2}, 20);
  const Vec3 seen = player.place(wolf);
  cast("pounce", wolf);
  ground.walk(wolf, {.z = 0.2}, 30);

  EXPECT_NEAR(flat_distance(real(), seen), 2, 0.001);
  EXPECT_THAT(player.heard.corrections, IsEmpty());
}

TEST_F(Prediction, ARushAtATargetThatHasGoneElsewhereIsTheShards) {
  const EntityId wolf = ground.scene().spawn("wolf", {.x = 30, .z = 10});
  ground.run(1s);
  ground.world().teleport(wolf, {{.x = 20, .z = 20}});
  cast("pounce", wolf);
  ground.run(2s);

  EXPECT_LT(gap(real(), {20, 0, 18}), 1e-6);
  EXPECT_EQ(shown(), real());
  EXPECT_THAT(player.heard.corrections, ElementsAre(Refusal::diverged));
}

TEST_F(Prediction, ABlinkIsAtOnceAndARushWaitsForItsCastTimeUnlessThatIsWalkedOutOf) {
  cast("flit");
  EXPECT_EQ(shown(), (Vec3{20, 0, 13}));
  ground.run(2s);

  cast("lunge", {}, {.x = 26, .z = 13});
  ground.run(500ms);
  EXPECT_LT(gap(shown(), {23, 0, 13}), 0.2);
  ground.run(2s);

  cast("lunge", {}, kStart);
  ground.run(100ms);
  client.walk({{.x = 27, .z = 13}});
  ground.run(2s);
  EXPECT_EQ(real(), (Vec3{27, 0, 13}));
  EXPECT_THAT(player.heard.corrections, IsEmpty());
}

/// One turn of a player who is never still for long.
void cavort(Player& player, const Game& game, EntityId wolf, Random& random) {
  client::Client& client = player.client;
  const Vec3 somewhere{.x = random.between(0, 48), .z = random.between(0, 48)};
  if (client.casting()) return;

  if (!client.walking()) client.walk({somewhere}, client::Ledges::drop);
  if (random.below(40) == 0) client.jump();
  if (random.below(20) != 0) return;

  const std::array keys{"tumble", "flit", "lunge", "pounce", "pray", "shout"};
  const Cast cast{game.skill(keys.at(random.below(keys.size()))), wolf, somewhere, random.between(-3, 3)};
  if (!client.check(cast)) client.cast(cast);
}

TEST(PredictionOnBadLinks, AnHonestClientIsNeverCorrectedRefusedOrBlamedInsideTheWindow) {
  const Game game = terraced_game();
  std::size_t casts = 0;
  for (std::uint64_t seed = 0; seed < 25; ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    Random random{seed};
    Playground ground{game};
    const EntityId wolf = ground.scene().spawn("wolf", {.x = 25, .z = 15});
    Player& player = ground.join({5, 5, 20}, "acrobat");
    const std::uint32_t epoch = ground.world().control(player.id()).epoch;

    const auto jitter = 1 + random.below(300);
    player.up.delay = player.down.delay = [&] { return Millis{random.below(random.below(30) == 0 ? 800 : jitter)}; };
    player.update_every = [&] { return Millis{random.below(40)}; };
    player.act = [&] { cavort(player, game, wolf, random); };
    ground.run(20s);
    player.act = [&] { player.client.stop(); };
    ground.run(6s);

    EXPECT_THAT(ground.suspicions, IsEmpty());
    EXPECT_THAT(player.heard.corrections, IsEmpty());
    EXPECT_EQ(ground.world().control(player.id()).epoch, epoch);
    EXPECT_LT(gap(player.place(player.id()), ground.world().pose(player.id()).position), 1e-6);
    for (const auto& answer : player.heard.verdicts) EXPECT_FALSE(answer.refusal) << name(*answer.refusal);
    casts += player.heard.verdicts.size();
  }
  EXPECT_GT(casts, 25 * 5);
}

}  // namespace
}  // namespace fray::testing
