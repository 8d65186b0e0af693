// What a client is sent, and when.
#include "frames.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include <fray/combat/random.hpp>
#include <fray/sim/invariants.hpp>

namespace fray::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

/// The records that an observer gets in 12 s, of one who paces `metres` away.
std::size_t records_at(double metres, const std::string& tiers) {
  Playground ground{small_game("size = [200, 200]\ninterest = { cell = 80" + tiers + " }")};
  const EntityId squire = ground.scene().spawn("squire", {.x = 10 + metres, .z = 10});
  Player& observer = ground.join({.x = 10, .z = 10});

  ground.walk(squire, {.z = 0.03}, 20);
  observer.forget();
  ground.walk(squire, {.z = 0.03}, 240);
  return records(observer).size();
}

TEST(Tiers, MovementGoesOutLessOftenWithDistance) {
  EXPECT_EQ(records_at(5, ""), 120U);
  EXPECT_EQ(records_at(30, ""), 60U);
  EXPECT_EQ(records_at(60, ""), 30U);
  EXPECT_EQ(records_at(60, ", tiers = false"), 120U);
}

TEST(Tiers, APeriodThatIsNoWholeNumberOfFramesKeepsItsRate) {
  EXPECT_EQ(records_at(5, ", tiers = [{ every = 150 }]"), 80U);
  EXPECT_EQ(records_at(5, ", tiers = [{ every = 250 }]"), 48U);
}

TEST(Tiers, AStopGoesInTheNextFrameHoweverFarAway) {
  Playground ground{small_game("size = [200, 200]\ninterest = { tiers = [{ every = '10s' }] }")};
  const EntityId squire = ground.scene().spawn("squire", {.x = 30, .z = 10});
  Player& observer = ground.join({.x = 10, .z = 10});

  for (int ticks = 0; ticks < 8; ++ticks) {
    ground.walk(squire, {.z = 0.2}, ticks);
    const Vec3 end = ground.world().pose(squire).position + Vec3{.z = 0.2};
    ground.scene().submit(squire, Move{.to = {end}, .stop = true});
    ground.run(100ms);
    EXPECT_LE(apart(observer.place(squire), end), kPoseRounding) << ticks;
    EXPECT_EQ(observer.client.find(squire)->motion.state, MotionState::idle);
  }
}

TEST(Frames, NewsOfThePlayerItselfGoesInTheNextTickAndTheRestShareAFrame) {
  Playground ground{small_game("size = [200, 200]\nframe = 500")};
  const EntityId wolf = ground.scene().spawn("wolf", {.x = 12, .z = 10});
  Player& victim = ground.join({.x = 10, .z = 10});
  Player& witness = ground.join({.x = 10, .z = 12});

  // Five ticks apart, so that they fall both on the victim's regular frames and between them.
  for (int blows = 1; blows <= 8; ++blows) {
    ground.cast(wolf, "jab", victim.id());
    ground.tick();
    EXPECT_EQ(victim.client.self().health, 1000 - 10 * blows);
    ground.run(200ms);
  }
  ground.run(500ms);

  EXPECT_EQ(witness.heard.hits.size(), 8U);
  EXPECT_EQ(witness.heard.strikes.size(), 8U);
  EXPECT_EQ(victim.heard.hits.size(), 8U);
  for (const auto& frame : witness.frames) EXPECT_EQ((frame.time() - witness.frames[0].time()) % 500, 0);
}

TEST(Frames, AHitByItsOwnTargetNamesNoSourceAndIsToldFromNobodys) {
  Playground ground{small_game("size = [200, 200]")};
  const EntityId wolf = ground.scene().spawn("wolf", {.x = 12, .z = 10});
  Player& witness = ground.join({.x = 10, .z = 10});

  ground.world().perform({.source = wolf, .target = wolf, .deed = deed::Deal{.amount = 1}});
  ground.world().perform({.target = wolf, .deed = deed::Deal{.amount = 2}});
  ground.run(200ms);

  std::vector<bool> named;
  for (const auto& frame : witness.frames) {
    for (const auto& update : frame.updates()) {
      for (const auto& hit : update.hits()) named.push_back(hit.has_source());
    }
  }
  EXPECT_THAT(named, ElementsAre(false, true));
  EXPECT_THAT(witness.heard.hits,
              ElementsAre(::testing::Field(&Hit::source, wolf), ::testing::Field(&Hit::source, EntityId{})));
}

TEST(Frames, HoweverMuchHappensAPlayerGetsOneFrameATick) {
  Playground ground{small_game("size = [200, 200]\nspawns = [{ archetype = 'wolf', at = [12, 10], count = 9 }]")};
  const std::vector<EntityId> wolves = ground.world().entities();
  Player& player = ground.join({.x = 10, .z = 10});
  player.act = [&] { player.client.cast({.skill = ground.game.skill("shout")}); };

  for (std::size_t tick = 1; tick <= 20; ++tick) {
    for (const EntityId wolf : wolves) ground.cast(wolf, "jab", player.id());
    ground.tick();
    EXPECT_EQ(player.frames.size(), tick);
  }
  EXPECT_EQ(player.client.self().health, 1000 - 9 * 5 * 10);
}

TEST(Frames, WithNothingToTellAPlayerHearsOnlyTheTimeOnceASecond) {
  Playground ground;
  ground.scene().spawn("wolf", {.x = 12, .z = 10});
  Player& player = ground.join({.x = 10, .z = 10});
  ground.run(1s);
  player.forget();
  ground.run(10s);

  EXPECT_EQ(player.frames.size(), 10U);
  for (wire::ServerFrame frame : player.frames) {
    EXPECT_GT(frame.time(), 0);
    frame.clear_time();
    EXPECT_EQ(frame.ByteSizeLong(), 0U);
  }
}

TEST(Heights, AHeightIsSentOnlyWhereTheGroundUnderThePackedPlaceIsAnother) {
  Playground ground{
      small_game("map = { file = 'ledge.map', heights = 'ledge.csv', cell = 2 }",
                 {{"ledge.map", "type octile\nheight 1\nwidth 4\nmap\n...@\n"}, {"ledge.csv", "0,3,7,0"}})};
  Player& observer = ground.join({.x = 1, .z = 1});

  struct Case {
    Vec3 at;
    std::size_t pose_bytes;
  };
  // The last two round over the ledge and into the wall.
  for (const auto& [at, pose_bytes] : {Case{{3, 3, 1}, 6}, Case{{3.995, 3, 1}, 8}, Case{{5.995, 7, 1}, 8}}) {
    observer.forget();
    const EntityId squire = ground.scene().spawn("squire", at);
    ground.run(200ms);
    EXPECT_EQ(frames_with_enters(observer).at(0).enters(0).pose().size(), pose_bytes) << at.x;
    EXPECT_LE(apart(observer.place(squire), at), kPoseRounding) << at.x;

    ground.world().teleport(squire, {{.x = 1.5, .z = 1}});
    ground.run(200ms);
    EXPECT_LE(apart(observer.place(squire), {1.5, 0, 1}), kPoseRounding) << at.x;
  }
}

TEST(Heights, TheFarCornerOfTheLargestSceneIsSeenWithinATenthOfAMetre) {
  Playground ground{small_game("size = [6500, 6500]\norigin = [-9000, 40, 90000]")};
  Player& observer = ground.join({-2510, 40, 96'490});
  for (int step = 0; step < 20; ++step) {
    const Vec3 at{-2500.001 - step * 0.013, 40, 96'499.999 - step * 0.017};
    const EntityId squire = ground.scene().spawn("squire", at);
    ground.run(100ms);
    EXPECT_LE(apart(observer.place(squire), at), 0.1);
  }
}

// Case M4.
TEST(Secrets, NoBadValueInAMoveReachesAnObserver) {
  Playground ground;
  Player& cheat = ground.join({.x = 10, .z = 10});
  Player& observer = ground.join({.x = 15, .z = 10});
  const auto send = [&](auto set, float value) {
    wire::ClientFrame frame;
    wire::Move& move = *frame.add_commands()->mutable_move();
    move.set_stamp(ground.world().now().time_since_epoch().count());
    move.set_epoch(ground.world().control(cheat.id()).epoch);
    move.set_x(10);
    move.set_z(10);
    (move.*set)(value);
    ground.host.received(cheat.peer, frame.SerializeAsString());
    ground.run(150ms);
  };

  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  for (const float bad : {std::nanf(""), kInfinity, -kInfinity, 1e30F}) {
    for (const auto set : {&wire::Move::set_x, &wire::Move::set_y, &wire::Move::set_z, &wire::Move::set_yaw}) {
      send(set, bad);
    }
  }
  EXPECT_EQ(std::ranges::count(cheat.heard.verdicts, Refusal::bad_value, &client::Verdict::refusal), 16);
  EXPECT_EQ(ground.suspicions.size(), 16U);
  for (const auto& frame : observer.frames) EXPECT_TRUE(frame.moves().empty() && frame.updates().empty());

  send(&wire::Move::set_x, 10.5F);
  EXPECT_LE(apart(observer.place(cheat.id()), {10.5, 0, 10}), kPoseRounding);
}

TEST(Secrets, AHiddenEntitysIdIsInNoFrame) {
  Playground ground;
  // An id of many generations is long enough to search raw bytes for.
  for (int life = 0; life < 300; ++life) ground.world().despawn(ground.scene().spawn("wolf", kFarAway));
  const EntityId lurker = ground.scene().spawn("wolf", {.x = 12, .z = 10});
  const EntityId hunter = ground.scene().spawn("hero", {.x = 14, .z = 10});
  wire::Target mention;
  mention.set_entity(lurker.value);
  const std::string id_bytes = mention.SerializeAsString().substr(1);
  const auto named = [&](const auto& frame) { return frame.SerializeAsString().find(id_bytes) != std::string::npos; };

  Player& early = ground.join({.x = 10, .z = 10});
  Player& late = ground.join(kFarAway);
  ground.cast(hunter, "bolt", lurker);
  ground.run(200ms);
  ASSERT_TRUE(std::ranges::any_of(early.frames, named));

  early.forget();
  ground.apply("stealth", lurker);
  ground.world().teleport(late.id(), {{.x = 10, .z = 12}});
  ground.cast(lurker, "ignite", early.id());
  ground.cast(lurker, "jab", hunter);
  ground.order(lurker, deed::Deal{.amount = 50}, hunter);
  ground.walk(lurker, {.z = 0.2}, 80);

  EXPECT_THAT(early.heard.left, ElementsAre(lurker));
  EXPECT_EQ(early.client.self().health, 994);
  EXPECT_EQ(late.client.find(hunter)->health, 990);
  EXPECT_EQ(ground.world().health(lurker), 950);
  EXPECT_TRUE(std::ranges::none_of(early.frames, named));
  EXPECT_TRUE(std::ranges::none_of(late.frames, named));
}

TEST(Secrets, OneWhoHidesIsNoLongerNamedAsTheSourceOfAnEffectToThoseWhoComeLater) {
  Playground ground;
  const EntityId lurker = ground.scene().spawn("wolf", {.x = 12, .z = 10});
  const EntityId victim = ground.scene().spawn("hero", {.x = 14, .z = 10});
  ground.cast(lurker, "ignite", victim);
  ground.run(100ms);
  const Player& early = ground.join({.x = 10, .z = 10});
  ASSERT_EQ(early.client.find(victim)->effects.at(0).source, lurker);

  ground.apply("stealth", lurker);
  const Player& late = ground.join({.x = 10, .z = 10});
  EXPECT_EQ(late.client.find(victim)->effects.at(0).source, EntityId{});
}

TEST(Enters, WhatChangedWhileNobodySawAnEntityIsToldToTheNextWhoDoes) {
  Playground ground;
  const EntityId hero = ground.scene().spawn("hero", {.x = 14, .z = 10});
  const Player& player = ground.join({.x = 10, .z = 10});
  ground.world().teleport(hero, {kFarAway});
  ground.run(500ms);
  ASSERT_EQ(player.client.find(hero), nullptr);

  ground.order(hero, deed::Deal{.amount = 50}, hero);
  ground.run(100ms);
  ground.world().teleport(hero, {{.x = 12, .z = 10}});
  ground.run(500ms);
  ASSERT_LT(ground.world().health(hero), 1000);
  EXPECT_EQ(player.client.find(hero)->health, ground.world().health(hero));
}

TEST(Priorities, AClientsTargetStaysInItsFullView) {
  Playground ground{small_game("size = [200, 200]\ninterest = { cap = 2, margin = 0 }")};
  const EntityId wolf = ground.scene().spawn("wolf", {.x = 30, .z = 10});
  Player& player = ground.join({.x = 10, .z = 10});
  player.client.set_target(wolf);
  ground.run(100ms);

  for (const double x : {11, 12, 13}) ground.scene().spawn("squire", {.x = x, .z = 10});
  ground.run(500ms);
  EXPECT_NE(player.client.find(wolf), nullptr);

  player.client.set_target({});
  ground.run(500ms);
  EXPECT_THAT(player.heard.left, ElementsAre(wolf));
  EXPECT_EQ(player.client.visible().size(), 2U);
}

TEST(Reuse, OneWhoTakesAnothersIndexAndAliasInOneTickInheritsNothing) {
  for (const Millis wait : {0ms, 50ms}) {
    Playground ground{small_game("size = [200, 200]\ninterest = { cap = 2 }")};
    const EntityId old = ground.scene().spawn("wolf", {.x = 12, .z = 10});
    Player& observer = ground.join({.x = 10, .z = 10});
    ground.run(wait);
    ground.apply("burn", old);
    ground.walk(old, {.x = 0.2}, 1);

    ground.world().despawn(old);
    const EntityId heir = ground.scene().spawn("squire", {.x = 13, .z = 11});
    ASSERT_EQ(heir.index(), old.index());
    ground.run(300ms);

    const auto entering = frames_with_enters(observer);
    ASSERT_EQ(entering.size(), 1U);
    EXPECT_THAT(entering[0].leaves(), ElementsAre(entering[0].enters(0).alias()));
    EXPECT_THAT(observer.heard.left, ElementsAre(old));
    EXPECT_THAT(observer.heard.entered, ElementsAre(heir));
    EXPECT_THAT(sim::check_mirror(ground.scene(), observer.client), IsEmpty());
  }
}

TEST(Reuse, APlayerWhoTakesAnothersIndexStartsWithAViewOfItsOwn) {
  Playground ground{small_game("size = [200, 200]\nstarts = [{ at = [100, 100] }]")};
  const EntityId wolf = ground.scene().spawn("wolf", {.x = 12, .z = 10});
  const EntityId ogre = ground.scene().spawn("ogre", {.x = 102, .z = 100});
  Player& first = ground.join({.x = 10, .z = 10});
  ground.cast(wolf, "ignite", first.id());
  first.client.close("logged out");

  Player& second = ground.connect();
  ground.await(second);
  ground.run(100ms);
  ASSERT_EQ(second.id().index(), first.id().index());
  EXPECT_THAT(second.heard.entered, ElementsAre(ogre));
  EXPECT_THAT(second.heard.left, IsEmpty());
  EXPECT_THAT(sim::check_mirror(ground.scene(), second.client), IsEmpty());
}

/// One random thing that the game's own code can do to an entity.
void meddle(Playground& ground, Random& random) {
  const std::vector<EntityId> all = ground.world().entities();
  const auto anyone = [&] { return all[random.below(all.size())]; };
  const auto one_of = [&](std::initializer_list<const char*> keys) { return keys.begin()[random.below(keys.size())]; };
  const Vec3 place{.x = random.between(0, 12), .z = random.between(0, 12)};
  const EntityId entity = anyone();

  switch (random.below(10)) {
    case 0: ground.scene().spawn(one_of({"wolf", "squire", "wagon"}), place); break;
    case 1:
      if (all.size() > 14 && ground.host.character(0, entity).empty()) ground.world().despawn(entity);
      break;
    case 2: ground.world().teleport(entity, {place, random.between(-3, 3)}); break;
    case 3: ground.apply(one_of({"burn", "chill", "daze", "burn", "chill", "daze", "stealth"}), entity); break;
    case 4: ground.cast(entity, one_of({"jab", "bolt", "shove", "toss", "tumble", "blast"}), anyone()); break;
    case 5: ground.scene().submit(entity, Alight{}); break;
    case 6: ground.scene().submit(entity, Move{{ground.world().pose(entity).position + place * 0.01, place.x}}); break;
    default: ground.scene().submit(entity, Board{anyone()}); break;
  }
}

TEST(Reuse, EveryFrameLeavesTheMirrorTrueWhateverTheGameDoes) {
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    Playground ground{small_game("size = [40, 40]\nframe = 150\ninterest = { cap = 6, margin = 0 }")};
    const std::array players{&ground.join({}), &ground.join({.x = 9}), &ground.join({.z = 9}, "barge")};
    for (Player* player : players) player->forget();
    Random random{seed};

    for (int tick = 0; tick < 1000; ++tick) {
      for (int deed = 0; deed < 4; ++deed) meddle(ground, random);
      ground.tick();

      for (Player* player : players) {
        ASSERT_EQ(player->client.close_reason(), "") << "seed " << seed;
        ASSERT_THAT(sim::check_view(ground.scene(), player->id()), IsEmpty()) << "seed " << seed;
        if (player->frames.empty()) continue;

        ASSERT_THAT(sim::check_mirror(ground.scene(), player->client), IsEmpty()) << "seed " << seed << ", " << tick;
        player->forget();
      }
    }
  }
}

TEST(Assets, ALargeMapComesInSeveralChunksAndIsFetchedOnceForACache) {
  constexpr int kSide = 300;
  std::string map = "type octile\nheight 300\nwidth 300\nmap\n";
  std::string heights;
  Random noise{1};
  for (int cell = 0; cell < kSide * kSide; ++cell) {
    const bool last = cell % kSide == kSide - 1;
    map += std::string{cell % 7 == 0 ? "@" : "."} + (last ? "\n" : "");
    heights += std::to_string(noise.between(0, 10)) + (last ? "\n" : ",");
  }
  Playground ground{small_game("map = { file = 'big.map', heights = 'big.csv', cell = 0.5, origin = [-7, 3, 9] }",
                               {{"big.map", map}, {"big.csv", heights}})};
  const auto cache = std::make_shared<client::AssetCache>();
  const auto chunks = [](const Player& player) {
    return std::ranges::count_if(player.frames, &wire::ServerFrame::has_chunk);
  };

  Player& first = ground.connect("hero", cache);
  ground.await(first);
  // The catalog, the animations, and 90,000 heights of 23 random bits each, in pieces of 128 KiB.
  EXPECT_GE(chunks(first), 1 + 1 + 2);
  const GridMap& fetched = first.client.scene().terrain->map();
  const GridMap& real = ground.scene().definition().terrain->map();
  EXPECT_TRUE(fetched.blocked == real.blocked && fetched.heights == real.heights);
  EXPECT_TRUE(fetched.origin == real.origin && fetched.cell == real.cell && fetched.max_step == real.max_step);

  Player& second = ground.connect("hero", cache);
  ground.await(second);
  EXPECT_EQ(chunks(second), 0);
}

}  // namespace
}  // namespace fray::testing
