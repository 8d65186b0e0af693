// How the SDK and the bots drive a vehicle that has a Handling, against a real shard.
#include <cmath>
#include <numbers>

#include <gtest/gtest.h>

#include <fray/combat/handling.hpp>
#include <fray/combat/random.hpp>

#include "roaming.hpp"
#include "support/playground.hpp"

namespace fray::testing {
namespace {

/// 40 m square, with pillars, and a wall over z 20 to 21 that has a gate over x 9 to 11 and another over x 30 to 34.
std::string yard_map() {
  std::string map = "type octile\nheight 40\nwidth 40\nmap\n";
  for (int z = 0; z < 40; ++z) {
    for (int x = 0; x < 40; ++x) {
      const bool wall = z == 20 && !(x >= 9 && x < 11) && !(x >= 30 && x < 34);
      map += wall || (x % 10 == 5 && z % 20 == 10) ? '@' : '.';
    }
    map += '\n';
  }
  return map;
}

/// A player at the wheel of a tank that has a speed of 10 and faces +z.
struct Drive {
  Drive(const std::string& handling, Vec3 start, int origin = 0)
      : ground(small_game(
            "map = { file = 'yard.map', origin = [" + std::to_string(origin) + ", " + std::to_string(origin) + "] }",
            {{"yard.map", yard_map()},
             {"archetypes.toml",
              "[hero]\nplayer = true\nskills = ['shout']\n[tank]\nplayer = true\nattributes = { speed = 10 }\n"
              "seats = [{ offset = [0, 1, 0], driver = true }]\nhandling = { " +
                  handling + " }"}})),
        corner{.x = static_cast<double>(origin), .z = static_cast<double>(origin)},
        player(ground.join(corner + start)),
        tank(ground.scene().spawn("tank", corner + start)) {
    ground.run(500ms);
    player.client.board(tank);
    ground.run(500ms);
    EXPECT_EQ(player.client.body(), tank);
  }

  Pose pose() { return ground.world().pose(tank); }

  /// Returns how long it took, up to a minute.
  Millis follow(std::vector<Vec3> route) {
    player.client.walk(std::move(route));
    Millis taken{};
    for (; player.client.walking() && taken < 60s; taken += 10ms) ground.run(10ms);
    ground.run(500ms);
    return taken;
  }

  void expect_blameless() const {
    for (const Suspicion& suspicion : ground.suspicions) ADD_FAILURE() << "suspected: " << name(suspicion.reason);
    // News of a slow can take longer than its grace, and then the shard cuts the move short without blame.
    for (const Refusal reason : player.heard.corrections) EXPECT_EQ(name(reason), "slowed");
  }

  Playground ground;
  Vec3 corner;
  Player& player;
  EntityId tank;
};

constexpr const char* kTank = "footprint = 1.25, acceleration = 4, turn_rate = '90deg'";

TEST(Driving, ItGathersSpeedAsFastAsItMayAtAnyUpdateRate) {
  for (const Millis every : {1ms, 16ms, 100ms, 250ms}) {
    SCOPED_TRACE(every.count());
    Drive drive{kTank, {32, 0, 2}};
    drive.player.update_every = [every] { return every; };

    // 12.5 m in the 2.5 s that it takes to reach 10 m/s, and the other 22.5 m at that speed.
    const Millis taken = drive.follow({{32, 0, 37}});
    EXPECT_GE(taken, 4750ms - every);
    EXPECT_LE(taken, 4800ms + every);
    EXPECT_EQ(drive.pose().position, (Vec3{32, 0, 37}));
    drive.expect_blameless();
  }
}

TEST(Driving, PlayerWhoIsAVehicleTurnsOnTheSpotAtItsRate) {
  Drive drive{kTank, {32, 0, 2}};
  Player& player = drive.ground.join({20, 0, 5}, "tank");

  player.client.face(std::numbers::pi / 2);
  drive.ground.run(800ms);
  EXPECT_NEAR(drive.ground.world().pose(player.id()).yaw, 0.7 * std::numbers::pi / 2, 0.2);
  drive.ground.run(400ms);
  EXPECT_NEAR(drive.ground.world().pose(player.id()).yaw, std::numbers::pi / 2, 1e-6);
  drive.expect_blameless();
}

TEST(Driving, ItReachesPointsInsideItsTurningCircleWithoutCircling) {
  for (const char* handling : {"turn_rate = '30deg'", "turn_rate = '30deg', acceleration = 50", kTank}) {
    for (const Vec3 last : {Vec3{20.02, 0, 15}, Vec3{20.5, 0, 15.1}, Vec3{22, 0, 14}, Vec3{20, 0, 14.5}}) {
      Drive drive{handling, {20, 0, 3}};
      // The run up, and three quarters of a turn at the slowest rate.
      EXPECT_LT(drive.follow({{20, 0, 15}, last}), 3s + 9s) << handling;
      EXPECT_LT(flat_distance(drive.pose().position, last), 0.006) << handling;
      drive.expect_blameless();
    }
  }
}

TEST(Driving, ItStopsAtAGateTooNarrowAndABotGoesRoundByTheWideOne) {
  Drive drive{kTank, {10, 0, 14}};
  const Vec3 goal{10, 0, 26};

  EXPECT_LT(drive.follow({goal}), 4s);
  EXPECT_NEAR(drive.pose().position.z, 20 - 0.75, 0.02);

  ASSERT_TRUE(bots::head_for(drive.player.client, goal));
  drive.ground.run(30s);
  EXPECT_LT(flat_distance(drive.pose().position, goal), 0.006);
  drive.expect_blameless();
}

TEST(Driving, BotGetsAVehicleOutOfATightSpotAndKeepsItRolling) {
  for (const Vec3 start : {Vec3{0.1, 0, 19.9}, Vec3{10, 0, 20.5}, Vec3{15.5, 0, 9.99}}) {
    Drive drive{kTank, start};
    Random random{1};
    drive.player.act = [&] {
      if (!drive.player.client.walking()) bots::roam(drive.player.client, random);
    };

    double metres = 0;
    for (int second = 0; second < 40; ++second) {
      const Vec3 before = drive.pose().position;
      drive.ground.run(1s);
      metres += flat_distance(before, drive.pose().position);
    }
    EXPECT_GT(metres, 80) << start.x;
    drive.expect_blameless();
  }
}

TEST(Driving, AnSdkDriverIsNeverSuspectedOrCorrectedWhateverIsDoneToIt) {
  double metres = 0;
  constexpr int kSeeds = 100;

  for (std::uint64_t seed = 0; seed < kSeeds; ++seed) {
    Random random{seed};
    const auto pick = [&]<class T>(std::initializer_list<T> values) {
      return values.begin()[random.below(values.size())];
    };
    const auto up_to = [&](Millis most) { return Millis{random.below(most.count() + 1)}; };

    std::string handling = pick({"footprint = 0", "footprint = 0.4", "footprint = 1.9"});
    handling += pick({"", ", acceleration = 0.5", ", acceleration = 6", ", acceleration = 200"});
    handling += pick({"", ", turn_rate = '20deg'", ", turn_rate = '120deg'", ", turn_rate = '350deg'"});
    SCOPED_TRACE("seed " + std::to_string(seed) + ": " + handling);

    Drive drive{handling, {20, 0, pick({5.0, 19.8})}, pick({0, -6000, 99'900})};
    client::Client& client = drive.player.client;
    const Modifier pace{.attribute = kSpeed, .flat = pick({0.3, 10.0, 10.0, 40.0}) - 10};
    drive.ground.world().set_modifiers(drive.tank, 0, {&pace, 1});

    // A stall each way, a tick, an update and a report all fit the window of 2 s together.
    const Millis jitter = pick({0ms, 30ms, 200ms});
    const Millis slowest = pick({1ms, 16ms, 100ms, 600ms});
    drive.player.up.delay = drive.player.down.delay = [&] { return up_to(random.below(100) == 0 ? 700ms : jitter); };
    drive.player.update_every = [&] { return up_to(slowest); };

    const auto somewhere = [&] { return drive.corner + Vec3{random.between(-1, 41), 0, random.between(-1, 41)}; };
    drive.player.act = [&] {
      client.cast({.skill = drive.ground.game.skill("shout")});
      if (client.walking() && random.below(4000) > static_cast<std::uint64_t>(slowest.count())) return;

      const auto choice = random.below(8);
      if (choice == 0) client.face(random.between(-9, 9));
      if (choice == 1) bots::head_for(client, somewhere());
      if (choice > 5) client.walk({somewhere(), somewhere()});
    };

    for (int tick = 0; tick < 400; ++tick) {
      const Vec3 before = drive.pose().position;
      if (random.below(60) == 0) drive.ground.apply(pick({"chill", "chill", "haste", "root", "daze"}), drive.tank);
      drive.ground.tick();
      metres += flat_distance(before, drive.pose().position);
    }
    drive.player.act = [&] { client.stop(); };
    drive.ground.run(5s);

    drive.expect_blameless();
    EXPECT_EQ(drive.player.place(drive.tank), drive.pose().position);
  }
  // It would be easy to stay blameless by doing nothing.
  EXPECT_GT(metres, kSeeds * 20);
}

TEST(Driving, DriverWhoDisconnectsLeavesTheVehicleStandingAndItsSeatFree) {
  Drive drive{kTank, {20, 0, 3}};
  drive.player.client.walk({{20, 0, 18}});
  drive.ground.run(1s);
  ASSERT_EQ(drive.ground.world().motion(drive.tank).state, MotionState::move);

  drive.player.client.close("gone");
  drive.player.client.close("logged out");
  drive.ground.run(200ms);
  EXPECT_EQ(drive.ground.world().motion(drive.tank).state, MotionState::idle);
  EXPECT_FALSE(drive.ground.world().riders(drive.tank)[0]);
}

}  // namespace
}  // namespace fray::testing
