// How the SDK walks and casts against a real shard.
#include <cmath>

#include <gmock/gmock.h>

#include <fray/combat/random.hpp>

#include "support/playground.hpp"

namespace fray::testing {
namespace {

using ::testing::AnyOf;
using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::UnorderedElementsAre;

constexpr ResourceId kMana{0};

Millis up_to(Random& random, Millis most) {
  return Millis{random.below(most.count() + 1)};
}

/// 24 cells square: a fifth walls, on floors of which some are a step apart and some a cliff.
Game rough_game(Random& random, double cell, Vec3 origin) {
  constexpr int kSide = 24;
  std::string map = "type octile\nheight 24\nwidth 24\nmap\n";
  std::string heights;
  for (int index = 0; index < kSide * kSide; ++index) {
    const bool last = index % kSide == kSide - 1;
    map += std::string{random.below(5) == 0 ? "@" : "."} + (last ? "\n" : "");
    heights += std::to_string(0.2 * static_cast<double>(random.below(4))) + (last ? "\n" : ",");
  }
  return rich_game("map = { file = 'rough.map', heights = 'rough.csv', cell = " + std::to_string(cell) +
                       ", origin = [" + std::to_string(origin.x) + ", " + std::to_string(origin.z) + "] }",
                   {{"rough.map", map}, {"rough.csv", heights}});
}

/// A player who does all that the SDK lets it, on a bad link, while the shard does all that it can to the player.
class Ordeal {
 public:
  explicit Ordeal(std::uint64_t seed) : random_(seed), ground(rough_game(random_, pick({0.3, 1, 2.5}), far_out())) {
    ground.await(player);
    const Modifier pace{.attribute = kSpeed, .flat = pick({0.2, 1, 5, 5, 40}) - 5};
    ground.world().set_modifiers(player.id(), 0, {&pace, 1});

    // A stall each way, a tick, an update and a report all fit the window of 2 s together.
    const Millis jitter{static_cast<int>(pick({0, 30, 200}))};
    player.up.delay =
        player.down.delay = [this, jitter] { return up_to(random_, random_.below(100) == 0 ? 700ms : jitter); };
    const Millis slowest{static_cast<int>(pick({1, 16, 100, 600}))};
    player.update_every = [this, slowest] { return up_to(random_, slowest); };
    player.act = [this] { act(); };
  }

  void endure(Millis time) {
    for (Millis passed{}; passed < time; passed += 50ms) {
      const Vec3 before = ground.world().pose(player.id()).position;
      if (random_.below(20) == 0) torment();
      ground.tick();
      if (ground.world().motion(player.id()).state == MotionState::move) {
        steps += before == ground.world().pose(player.id()).position ? 0 : 1;
      }
    }
    player.act = [this] { player.client.stop(); };
    ground.run(5s);
  }

 private:
  double pick(std::initializer_list<double> values) { return values.begin()[random_.below(values.size())]; }
  Vec3 far_out() { return {.x = pick({0, -6000.3, 99'900.7}), .z = pick({-12, 31'000.1, -99'999.9})}; }

  Vec3 somewhere() {
    const auto [min, max] = player.client.scene().terrain->bounds();
    return {.x = random_.between(min.x - 1, max.x + 1), .z = random_.between(min.z - 1, max.z + 1)};
  }

  void act() {
    client::Client& client = player.client;
    if (!client.walking() || random_.below(100) == 0) {
      const bool round_walls = random_.below(2) == 0;
      client.walk(round_walls ? client.scene().terrain->path(player.place(player.id()), somewhere(), 200)
                              : std::vector{somewhere(), somewhere(), somewhere()},
                  random_.below(2) == 0 ? client::Ledges::drop : client::Ledges::stop);
    }
    if (random_.below(300) == 0) client.jump();
    for (const char* skill : {"shout", "blast", "jab", "cleave"}) {
      if (!client.check(at_foe(skill))) client.cast(at_foe(skill));
    }

    // These may be held, and may be unknown by now or on arrival.
    client.cast(at_foe(one_of({"spark", "nova", "patch", "step", "potion", "elixir", "finisher", "immolate", "stab"})));
    if (random_.below(100) == 0) client.cast(at_foe(one_of({"pray", "tumble", "fireball", "fireball", "charge"})));
    if (random_.below(200) == 0) client.face(random_.between(-9, 9));
  }

  const char* one_of(std::initializer_list<const char*> keys) { return keys.begin()[random_.below(keys.size())]; }

  Cast at_foe(std::string_view skill) {
    return {.skill = ground.game.skill(skill), .target = foe_, .point = somewhere(), .yaw = random_.between(-9, 9)};
  }

  void torment() {
    const auto choice = random_.below(12);
    if (choice < 5) return ground.apply(one_of({"chill", "chill", "root", "haste", "daze"}), player.id());
    if (choice < 8) return ground.apply(one_of({"frenzy", "torpor", "hush", "snare", "terror"}), player.id());
    if (choice == 8) {
      const auto gear = ground.game.rules->gear.find(one_of({"staff", "ring", "nothing"}));
      return ground.order(player.id(), deed::Equip{"hand", gear});
    }

    if (foe_) ground.world().despawn(foe_);
    foe_ = ground.scene().spawn("brute", ground.world().footing(player.id()).position, random_.between(-3, 3));
    ground.cast(foe_, one_of({"toss", "shove", "shove", "kick", "kick"}), player.id());
  }

  Random random_;
  EntityId foe_;

 public:
  Playground ground;
  Player& player = ground.connect("adept");
  int steps = 0;
};

TEST(Walking, AnSdkClientIsNeverSuspectedOrCorrectedWhateverIsDoneToIt) {
  int steps = 0;
  std::ptrdiff_t accepted = 0;
  for (std::uint64_t seed = 0; seed < 120; ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    Ordeal ordeal{seed};
    ordeal.endure(20s);
    const Player& player = ordeal.player;

    for (const Suspicion& suspicion : ordeal.ground.suspicions)
      ADD_FAILURE() << "suspected: " << name(suspicion.reason);
    // News of a slow can take longer than its grace, and then the shard cuts the move short without blame.
    // And it refuses some of the dashes that the client has already made.
    for (const Refusal reason : player.heard.corrections) EXPECT_THAT(name(reason), AnyOf("slowed", "diverged"));
    for (const auto& answer : player.heard.verdicts) EXPECT_NE(answer.refusal, Refusal::stale);
    EXPECT_EQ(player.place(player.id()), ordeal.ground.world().pose(player.id()).position);

    steps += ordeal.steps;
    accepted +=
        std::ranges::count(player.heard.verdicts, false, [](const auto& answer) { return answer.refusal.has_value(); });
  }
  // It would be easy to stay blameless by doing nothing.
  EXPECT_GT(steps, 120 * 20 * 2);
  EXPECT_GT(accepted, 120 * 20 * 2);
}

TEST(Walking, ItCoversItsSpeedAtAnyUpdateRateAndReportsTenTimesASecond) {
  for (const Millis every : {1ms, 16ms, 100ms, 250ms}) {
    Playground ground;
    Player& player = ground.join({.x = 10, .z = 10});
    int reports = 0;
    player.up.delay = [&] { return ++reports, 0ms; };
    player.update_every = [=] { return every; };

    player.client.walk({{.x = 40, .z = 50}});
    ground.run(9900ms);
    EXPECT_TRUE(player.client.walking()) << every.count();
    ground.run(500ms);
    EXPECT_FALSE(player.client.walking()) << every.count();
    EXPECT_EQ(ground.world().pose(player.id()).position, (Vec3{40, 0, 50}));
    EXPECT_EQ(ground.world().motion(player.id()).state, MotionState::idle);
    EXPECT_NEAR(reports, static_cast<double>(10s / std::max(every, 100ms)), 4) << every.count();
  }
}

TEST(Walking, ACrawlFarFromZeroIsNotTakenForSpeedAndStillGetsThere) {
  Playground ground{small_game("size = [20, 20]\norigin = [99000, 99000]")};
  Player& player = ground.join({.x = 99'001.003, .z = 99'001.003});
  // Floats are 8 mm apart here, and it walks 5 mm between two reports.
  const Modifier crawl{.attribute = kSpeed, .percent = -0.99};
  ground.world().set_modifiers(player.id(), 0, {&crawl, 1});
  ground.run(100ms);

  const Vec3 goal{.x = 99'001.3, .z = 99'001.4};
  player.client.walk({goal});
  ground.run(20s);
  EXPECT_LT(flat_distance(ground.world().pose(player.id()).position, goal), 0.012);
  EXPECT_THAT(ground.suspicions, IsEmpty());
}

TEST(Walking, ItSlidesAlongAWallAndStopsWhereItCanGetNoFurther) {
  Playground ground{
      small_game("map = 'wall.map'", {{"wall.map", "type octile\nheight 3\nwidth 6\nmap\n......\n@@@@@@\n......\n"}})};
  Player& player = ground.join({.x = 0.5, .z = 0.5});

  player.client.walk({{.x = std::nan("")}, {.x = 4.5, .z = 2.5}});
  ground.run(3s);
  EXPECT_FALSE(player.client.walking());
  EXPECT_LT(flat_distance(ground.world().pose(player.id()).position, {.x = 4.5, .z = 1}), 0.03);
  EXPECT_THAT(player.heard.corrections, IsEmpty());
}

TEST(Walking, AnOutageLongerThanTheWindowCostsOneCorrectionAndNoBlame) {
  Playground ground;
  Player& player = ground.join({.x = 10, .z = 10});
  player.client.walk({{.x = 190, .z = 10}});
  ground.run(1s);

  player.up.delay = [stall = 5000ms]() mutable { return std::exchange(stall, 0ms); };
  ground.run(6s);
  EXPECT_THAT(player.heard.corrections, ElementsAre(Refusal::stale));
  EXPECT_THAT(ground.suspicions, IsEmpty());
  EXPECT_EQ(player.place(player.id()), ground.world().pose(player.id()).position);
}

class Casting : public ::testing::Test {
 protected:
  Casting() { player.lag(100ms); }

  client::Attempt cast(std::string_view skill, EntityId target = {}) {
    return client.cast({.skill = ground.game.skill(skill), .target = target});
  }
  EntityId wolf_at(double x, double z) {
    const EntityId spawned = ground.scene().spawn("wolf", {.x = x, .z = z});
    ground.run(300ms);
    return spawned;
  }
  std::vector<EntityId> struck() {
    ground.run(500ms);
    std::vector<EntityId> targets;
    targets.reserve(player.heard.hits.size());
    for (const Hit& hit : player.heard.hits) targets.push_back(hit.target);
    return targets;
  }

  Playground ground;
  Player& player = ground.join({.x = 10, .z = 10});
  client::Client& client = player.client;
  SkillId blast = ground.game.skill("blast");
  SkillId cleave = ground.game.skill("cleave");
};

TEST_F(Casting, CooldownAndCostCountAtOnceAndOnlyOnce) {
  const EntityId wolf = wolf_at(20, 10);
  const Time stamp = client.now();
  const auto attempt = cast("blast", wolf);
  EXPECT_EQ(cast("blast", wolf).refusal, Refusal::cooldown);
  EXPECT_EQ(client.check({.skill = ground.game.skill("jab"), .target = wolf}), Refusal::global_cooldown);

  for (int waited = 0; waited < 50; ++waited, ground.run(10ms)) {
    ASSERT_EQ(client.resource(kMana), 70);
    ASSERT_EQ(client.ready_at(blast), stamp + 5s);
  }
  ASSERT_EQ(player.heard.verdicts.size(), 1U);
  const client::Verdict answer = player.heard.verdicts[0];
  EXPECT_EQ(answer.request, attempt.request);
  EXPECT_EQ(answer.refusal, std::nullopt);
  EXPECT_TRUE(answer.delay >= 200ms && answer.delay <= 260ms);
  EXPECT_EQ(client.find(wolf)->health, 900);
}

TEST_F(Casting, ARefusalGivesBackTheCooldownAndTheCost) {
  const EntityId wolf = wolf_at(20, 10);
  const EntityId other = wolf_at(21, 10);
  cast("blast", wolf);
  ground.world().despawn(wolf);
  EXPECT_EQ(client.resource(kMana), 70);

  ground.run(300ms);
  ASSERT_EQ(player.heard.verdicts.size(), 1U);
  EXPECT_EQ(player.heard.verdicts[0].refusal, Refusal::no_target);
  EXPECT_EQ(client.resource(kMana), 100);
  EXPECT_EQ(cast("blast", other).refusal, std::nullopt);
  EXPECT_THAT(struck(), ElementsAre(other));
}

TEST_F(Casting, WhatTheShardWouldRefuseIsNotSent) {
  const EntityId wolf = wolf_at(20, 10);
  const EntityId distant = wolf_at(60, 60);
  for (int casts = 0; casts < 3; ++casts, ground.run(5100ms)) cast("blast", wolf);

  EXPECT_EQ(cast("blast", wolf).refusal, Refusal::cost);
  EXPECT_EQ(cast("shove", wolf).refusal, Refusal::unknown_skill);
  EXPECT_EQ(client.cast({.skill = SkillId{999}}).refusal, Refusal::unknown_skill);
  EXPECT_EQ(cast("jab", player.id()).refusal, Refusal::no_target);
  EXPECT_EQ(cast("jab", distant).refusal, Refusal::out_of_range);
  EXPECT_EQ(client.cast({.skill = cleave, .yaw = std::nan("")}).refusal, Refusal::bad_value);
  ground.apply("daze", player.id());
  ground.run(200ms);
  EXPECT_EQ(cast("jab", wolf).refusal, Refusal::unable);

  ground.run(1s);
  EXPECT_EQ(player.heard.verdicts.size(), 3U);
}

TEST_F(Casting, ACooldownThatTheGameStartedCostsOneBlamelessRefusalWhileItsNewsIsOnTheWay) {
  const EntityId wolf = wolf_at(20, 10);
  ground.cast(player.id(), "blast", wolf);
  ground.tick();
  const Time ready = ground.world().now() + 5s;

  EXPECT_EQ(cast("blast", wolf).refusal, std::nullopt);
  ground.run(300ms);
  EXPECT_EQ(player.heard.verdicts.back().refusal, Refusal::cooldown);
  EXPECT_EQ(client.ready_at(blast), ready);
  EXPECT_THAT(ground.suspicions, IsEmpty());
}

TEST_F(Casting, ACastStopsTheWalkAndWalkingOnAsItEndsDoesNotSpoilIt) {
  const EntityId wolf = wolf_at(20, 10);
  client.walk({{.x = 10, .z = 30}});
  ground.run(330ms);
  cast("bolt", wolf);
  EXPECT_FALSE(client.walking());
  EXPECT_EQ(cast("jab", wolf).refusal, Refusal::busy);

  const Time ends = client.now() + 2s;
  while (client.casting()) ground.run(1ms);
  EXPECT_GE(client.now(), ends);
  client.walk({{.x = 10, .z = 30}});
  EXPECT_THAT(struck(), ElementsAre(wolf));
}

TEST_F(Casting, AChannelThatTheShardBreaksOffNoLongerKeepsItsCasterBusy) {
  const EntityId wolf = wolf_at(20, 10);
  cast("meditate");
  ground.run(1s);
  EXPECT_TRUE(client.casting());

  ground.apply("daze", player.id());
  ground.run(700ms);
  EXPECT_FALSE(client.casting());
  EXPECT_EQ(cast("jab", wolf).refusal, std::nullopt);
  ground.run(500ms);
  EXPECT_EQ(client.find(wolf)->health, 990);
}

TEST_F(Casting, AHitListHoldsTheNearestEnemiesInTheShape) {
  wolf_at(10, 13.5);
  const EntityId nearest = wolf_at(10, 12);
  const EntityId second = wolf_at(11, 12.5);
  wolf_at(10, 8.5);
  ground.scene().spawn("squire", {.x = 10, .z = 11});
  ground.run(300ms);

  client.cast({.skill = cleave, .yaw = 0});
  EXPECT_THAT(struck(), UnorderedElementsAre(nearest, second));
}

TEST_F(Casting, TheGamesOwnHitListIsKeptButMadeBlameless) {
  wolf_at(10, 11);
  const EntityId chosen = wolf_at(10, 13);
  const EntityId behind = wolf_at(10, 7);
  const EntityId surplus = wolf_at(10, 12);

  client.cast({.skill = cleave, .yaw = 0, .hits = {chosen, chosen, behind, surplus}});
  EXPECT_THAT(struck(), ElementsAre(chosen));
  EXPECT_THAT(ground.suspicions, IsEmpty());
}

TEST_F(Casting, MoreCommandsThanAFrameHoldsGoInSeveralAndInOrder) {
  std::uint32_t last = 0;
  for (int asked = 0; asked < 5000; ++asked) last = client.alight();

  std::uint32_t expected = last - 5000;
  for (auto bytes = client.take_frame(); !bytes.empty(); bytes = client.take_frame()) {
    EXPECT_LE(bytes.size(), 16U * 1024);
    wire::ClientFrame frame;
    ASSERT_TRUE(frame.ParseFromString(std::string{bytes}));
    for (const auto& command : frame.commands()) ASSERT_EQ(command.alight().request(), ++expected);
  }
  EXPECT_EQ(expected, last);
}

}  // namespace
}  // namespace fray::testing
