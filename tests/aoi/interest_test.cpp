#include <cmath>
#include <limits>
#include <map>
#include <stdexcept>

#include <gmock/gmock.h>

#include <fray/aoi/interest.hpp>

namespace fray::aoi {

void PrintTo(const Change& change, std::ostream* out) {
  *out << change.subject << (change.kind == Change::Kind::enter ? " enters " : " leaves ") << change.observer;
}

namespace {

using namespace std::chrono_literals;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::ThrowsMessage;
using ::testing::UnorderedElementsAre;

constexpr Id kMe = 0;
/// With this refresh, whatever changes in a test was not waiting for a view's turn.
constexpr auto kNever = 1000h;

Change enter(Id subject, Id observer = kMe) {
  return {.observer = observer, .subject = subject, .kind = Change::Kind::enter};
}

Change leave(Id subject, Id observer = kMe) {
  return {.observer = observer, .subject = subject, .kind = Change::Kind::leave};
}

/// A square of 640 m whose middle is a corner of four cells. The observer kMe stands there.
class World : public Interest {
 public:
  explicit World(const Settings& settings) : Interest(settings, {-320, -320}, {320, 320}) {
    add(kMe, {.player = true});
    observe(kMe);
  }

  std::vector<Change> tick() {
    const auto changes = update(now_ += 50ms);
    return {changes.begin(), changes.end()};
  }

  /// Ticks, and returns the view in order of id.
  std::vector<Id> seen(Id observer = kMe) {
    tick();
    std::vector<Id> ids;
    for (const Slot& slot : view(observer)) {
      if (slot.subject != kNobody) ids.push_back(slot.subject);
    }
    std::ranges::sort(ids);
    return ids;
  }

  const Slot& slot_of(Id subject) const { return *std::ranges::find(view(kMe), subject, &Slot::subject); }

  /// Adds `count` subjects with ids from `first`, a metre apart along x from where `like` is.
  void add_row(Id first, Id count, Subject like) {
    for (Id id = first; id < first + count; ++id, ++like.at.x) add(id, like);
  }

  /// The riders' ids follow the vehicle's.
  void add_vehicle(Id vehicle, Id riders, Point at) {
    add(vehicle, {.at = at});
    for (Id rider = vehicle + 1; rider <= vehicle + riders; ++rider) {
      add(rider, {.at = at, .player = true});
      board(rider, vehicle);
    }
  }

 private:
  std::chrono::milliseconds now_{0};
};

// Groups

TEST(Groups, AVehicleAndItsRidersEnterAndLeaveAsOne) {
  World world({.cell = 64, .radius = 50, .refresh = 0ms});
  world.add(1, {.at = {49, 0}});
  world.add(2, {.at = {55, 0}});
  world.add(3, {.at = {52, 0}});
  world.board(1, 3);
  world.board(2, 3);
  EXPECT_THAT(world.tick(), IsEmpty());

  world.move(3, {48, 0});
  EXPECT_THAT(world.tick(), ElementsAre(enter(3), enter(1), enter(2)));

  world.move(3, {70, 0});
  const auto leaves = world.tick();
  ASSERT_THAT(leaves, UnorderedElementsAre(leave(3), leave(1), leave(2)));
  EXPECT_EQ(leaves[0], leave(3));
}

TEST(Groups, OneThatDoesNotFitShowsNobodyAndDoesNotBlockASmallerOne) {
  World world({.cap = 4});
  world.add_row(1, 2, {.at = {1, 0}});
  world.add_vehicle(10, 2, {5, 0});
  EXPECT_THAT(world.seen(), ElementsAre(1, 2));

  world.add_vehicle(20, 1, {25, 0});
  EXPECT_THAT(world.seen(), ElementsAre(1, 2, 20, 21));
}

TEST(Groups, OneThatOutgrowsItsPlacesLeavesWholeAtOnce) {
  World world({.cap = 3, .refresh = kNever});
  world.add(1, {.at = {1, 0}});
  world.add_vehicle(10, 1, {9, 0});
  world.add(20, {.at = {200, 0}});
  EXPECT_THAT(world.seen(), ElementsAre(1, 10, 11));

  world.board(20, 10);
  EXPECT_THAT(world.tick(), ElementsAre(leave(10), leave(11)));
}

TEST(Groups, ARiderSeesItsOwnVehicleFirstEvenWhenItIsHidden) {
  World world({.cap = 3, .refresh = kNever});
  world.add_row(1, 3, {});
  world.observe(1);
  world.add_vehicle(10, 1, {});
  world.board(kMe, 10);
  world.set_hidden(10, true);

  EXPECT_THAT(world.seen(), ElementsAre(1, 10, 11));
  EXPECT_THAT(world.seen(1), ElementsAre(2, 3));
}

TEST(Groups, BoardingEndsHidingAndARiderCannotHideAlone) {
  World world({.refresh = kNever});
  world.add_row(1, 2, {});
  world.set_hidden(2, true);
  EXPECT_THAT(world.seen(), ElementsAre(1));

  world.board(2, 1);
  world.set_hidden(2, true);
  EXPECT_THAT(world.tick(), ElementsAre(enter(2)));
}

TEST(Groups, RidersStayInViewWhenTheirVehicleIsRemoved) {
  World world({.refresh = kNever});
  world.add_vehicle(10, 2, {5, 0});
  world.tick();

  world.remove(10);
  EXPECT_THAT(world.tick(), ElementsAre(leave(10)));
}

TEST(Groups, BoardingThatCannotWorkIsRefusedWithItsCause) {
  World world({.cap = 3});
  world.add_vehicle(10, 2, {});
  const auto refused = [](const char* why) { return ThrowsMessage<std::invalid_argument>(HasSubstr(why)); };

  EXPECT_THAT([&] { world.board(kMe, 10); }, refused("a group of 4 cannot fit a view of 3: raise `interest.cap`"));
  EXPECT_THAT([&] { world.board(kMe, 11); }, refused("it is a rider"));
  EXPECT_THAT([&] { world.board(10, kMe); }, refused("riders of its own"));
  EXPECT_THAT([&] { world.board(kMe, kMe); }, refused("itself"));
  EXPECT_THAT([&] { world.board(kMe, 99); }, refused("not been added"));
  EXPECT_THAT(world.seen(), ElementsAre(10, 11, 12));
}

// Reach

TEST(Reach, EachTripOutAndBackIsOneLeaveAndOneEnterForBoth) {
  World world({.radius = 20, .margin = 0, .refresh = 0ms});
  world.add(1, {});
  world.observe(1);
  world.tick();

  for (const Point way : {Point{5, 0}, Point{-5, 0}, Point{0, 5}, Point{0, -5}, Point{-3, 4}}) {
    std::map<int, std::vector<Change>> by_step;
    for (int step = 1; step <= 60; ++step) {
      const auto metres = static_cast<float>(std::min(step, 60 - step));
      world.move(kMe, {way.x * metres / 5, way.z * metres / 5});
      if (const auto changes = world.tick(); !changes.empty()) by_step[step] = changes;
    }

    EXPECT_EQ(by_step.size(), 2);
    EXPECT_THAT(by_step[21], UnorderedElementsAre(leave(1), leave(kMe, 1)));
    EXPECT_THAT(by_step[40], UnorderedElementsAre(enter(1), enter(kMe, 1)));
  }
}

TEST(Reach, ANewRadiusAndATeleportShowInTheSameTick) {
  constexpr Id kFriend = 1;
  constexpr Id kWolf = 2;
  World world({.radius = 10, .refresh = kNever});
  world.add(kFriend, {.at = {100, 0}});
  world.observe(kFriend);
  world.add(kWolf, {.at = {8, 0}});
  EXPECT_THAT(world.tick(), ElementsAre(enter(kWolf)));

  world.set_radius(kMe, 5);
  EXPECT_THAT(world.tick(), ElementsAre(leave(kWolf)));
  world.teleport(kMe, {0, 0});
  EXPECT_THAT(world.tick(), IsEmpty());
  world.teleport(kMe, {101, 0});
  EXPECT_THAT(world.tick(), UnorderedElementsAre(enter(kFriend), enter(kMe, kFriend)));
  EXPECT_THAT(world.tick(), IsEmpty());
}

TEST(Reach, WithNoRadiusAViewIsTheNineCells) {
  World world({});
  world.add(1, {.at = {63.5, 63.5}});
  world.add(2, {.at = {-32, -32}});
  world.add(3, {.at = {64, 0}});
  world.add(4, {.at = {0, -32.5}});
  EXPECT_THAT(world.seen(), ElementsAre(1, 2));

  world.teleport(kMe, {-1, 40});
  EXPECT_EQ(world.cell_corner(kMe).x, -32);
  EXPECT_EQ(world.cell_corner(kMe).z, 32);
}

TEST(Reach, ASubjectWithNoFinitePlaceIsSeenByNobody) {
  World world({});
  world.teleport(kMe, {-320, -320});
  world.add(1, {.at = {std::nanf(""), -320}});
  world.add(2, {.at = {-std::numeric_limits<float>::infinity(), -320}});
  world.add(3, {.at = {-9000, -320}});
  EXPECT_THAT(world.seen(), ElementsAre(3));
}

TEST(Reach, NearIgnoresTheCapAndHidingAndCountsMovesAtOnce) {
  World world({.cap = 2});
  world.add_vehicle(10, 1, {30, 0});
  world.add_row(1, 3, {.at = {34, 0}});
  world.set_hidden(1, true);
  world.move(10, {33, 0});

  std::vector<Id> found{99};
  world.near({34, 0}, 1, found);
  EXPECT_THAT(found, UnorderedElementsAre(99, 10, 11, 1, 2));
}

// Hysteresis

TEST(Hysteresis, PacingAlongACellBorderChangesNothing) {
  World world({.refresh = 0ms});
  world.add(1, {.at = {63, 0}});
  world.tick();

  for (int pace = 0; pace < 6; ++pace) {
    const float sway = pace % 2 == 0 ? 1.9F : -1.9F;
    world.move(1, {64 + sway, 0});
    world.move(kMe, {-sway, 0});
    EXPECT_THAT(world.tick(), IsEmpty());
  }

  world.move(1, {66.1F, 0});
  EXPECT_THAT(world.tick(), ElementsAre(leave(1)));
  world.move(1, {62.1F, 0});
  EXPECT_THAT(world.tick(), IsEmpty());
  world.move(1, {61.9F, 0});
  EXPECT_THAT(world.tick(), ElementsAre(enter(1)));
}

TEST(Hysteresis, ASubjectEntersAtTheRadiusAndLeavesAMarginBeyond) {
  World world({.radius = 20, .refresh = 0ms});
  world.add(1, {});
  for (const auto& [x, seen] : {std::pair{20.5F, false}, {20, true}, {22, true}, {22.5F, false}, {21, false}}) {
    world.move(1, {x, 0});
    world.tick();
    EXPECT_EQ(world.sees(kMe, 1), seen) << x;
  }
}

TEST(Hysteresis, ARivalTakesTheLastPlaceOnlyWhenNearerByTheMargin) {
  World world({.cap = 1, .refresh = 0ms});
  world.add_row(1, 2, {.at = {10, 0}});
  world.tick();

  world.move(2, {8.1F, 0});
  EXPECT_THAT(world.tick(), IsEmpty());
  world.move(2, {7.9F, 0});
  EXPECT_THAT(world.tick(), ElementsAre(leave(1), enter(2)));
}

// Priorities and quotas

/// Eight places: one for a target, two for attackers, two for the party and one for a boss.
World crowded_world(std::chrono::milliseconds refresh) {
  World world({.cap = 8, .margin = 0, .refresh = refresh, .attacker_memory = 200ms});
  world.add_row(1, 8, {.at = {1, 0}});
  world.set_party(kMe, 7);
  return world;
}

TEST(Priorities, EachFillsItsShareAndLeavesTheRestToTheNearest) {
  World world = crowded_world(0ms);
  world.add_row(20, 5, {.at = {20, 0}});
  for (Id attacker = 20; attacker < 25; ++attacker) world.note_attacker(kMe, attacker);
  world.add_row(30, 20, {.at = {30, 0}, .party = 7});
  world.add(29, {.at = {29, 0}, .party = 8});
  world.add_row(50, 3, {.at = {50, 0}, .boss = true});
  world.add(60, {.at = {60, 0}});
  world.set_target(kMe, 60);

  EXPECT_THAT(world.seen(), ElementsAre(1, 2, 20, 21, 30, 31, 50, 60));
}

TEST(Priorities, ThosePastTheirShareStillCompeteByDistance) {
  World world = crowded_world(0ms);
  for (Id id = 1; id <= 5; ++id) world.set_party(id, 7);
  EXPECT_THAT(world.seen(), ElementsAre(1, 2, 3, 4, 5, 6, 7, 8));
}

TEST(Priorities, ABossThatAttacksFromBehindItsMinionsKeepsTheBossesShare) {
  World world = crowded_world(0ms);
  world.add(50, {.at = {50, 0}, .boss = true});
  for (const Id attacker : {1, 2, 50}) world.note_attacker(kMe, attacker);
  EXPECT_THAT(world.seen(), ElementsAre(1, 2, 3, 4, 5, 6, 7, 50));
}

TEST(Priorities, ANewTargetEntersAFullViewAtOnce) {
  World world = crowded_world(kNever);
  world.add(50, {.at = {50, 0}});
  world.tick();

  world.set_target(kMe, 50);
  EXPECT_THAT(world.tick(), ElementsAre(leave(8), enter(50)));
}

TEST(Priorities, AnAttackerIsForgottenAfterItsLastAttack) {
  World world = crowded_world(0ms);
  world.add(50, {.at = {50, 0}});
  for (int attack = 0; attack < 2; ++attack) {
    world.note_attacker(kMe, 50);
    for (int tick = 0; tick < 4; ++tick) EXPECT_THAT(world.seen(), Contains(50));
  }
  EXPECT_THAT(world.tick(), ElementsAre(leave(50), enter(8)));
}

TEST(Priorities, NoneShowsWhatIsHiddenOrOutOfReach) {
  World world({});
  world.add(1, {.at = {1, 0}, .boss = true});
  world.add(2, {.at = {100, 0}, .boss = true});
  world.set_hidden(1, true);
  world.set_target(kMe, 1);
  world.note_attacker(kMe, 2);
  EXPECT_THAT(world.seen(), IsEmpty());
}

TEST(Priorities, AnIdUsedAgainIsAStranger) {
  World world = crowded_world(0ms);
  world.add(50, {.at = {50, 0}});
  world.set_target(kMe, 50);
  world.tick();

  world.remove(50);
  world.add(50, {.at = {50, 0}});
  EXPECT_THAT(world.tick(), ElementsAre(leave(50), enter(8)));
}

TEST(Quotas, ACrowdOfOneKindLeavesTheOthersPlacesAlone) {
  World world({.cap = 5, .player_quota = 3, .npc_quota = 2});
  world.add_row(1, 9, {.at = {1, 0}, .player = true});
  EXPECT_THAT(world.seen(), ElementsAre(1, 2, 3));

  world.add_row(20, 9, {.at = {20, 0}});
  EXPECT_THAT(world.seen(), ElementsAre(1, 2, 3, 20, 21));
}

TEST(Quotas, AGroupBorrowsFromTheOtherQuotaButNeverPassesTheirSum) {
  World world({.player_quota = 2, .npc_quota = 4});
  world.add_row(1, 2, {.at = {1, 0}, .player = true});
  world.add_vehicle(10, 2, {10, 0});
  world.add_row(20, 9, {.at = {20, 0}});
  EXPECT_THAT(world.seen(), ElementsAre(1, 2, 10, 11, 12, 20));
}

// Slots, tiers and turns

TEST(Slots, TiersFollowDistanceAndRidersShareTheirVehicles) {
  World world({.refresh = 0ms});
  world.add_vehicle(10, 1, {});
  for (const auto& [x, tier] : {std::pair{15.0F, 0}, {15.5F, 1}, {40, 1}, {40.5F, 2}, {3, 0}}) {
    world.move(10, {x, 0});
    world.tick();
    EXPECT_EQ(world.slot_of(10).tier, tier) << x;
    EXPECT_EQ(world.slot_of(11).tier, tier) << x;
  }
}

TEST(Slots, AnIdUsedAgainWithinATickLeavesAndEnters) {
  World world({.refresh = kNever});
  world.add(1, {});
  world.tick();

  world.remove(1);
  world.add(1, {});
  EXPECT_THAT(world.tick(), ElementsAre(leave(1), enter(1)));
  EXPECT_EQ(world.slot_of(1).since, 2);
}

TEST(Turns, EveryViewIsRefreshedOnceAPeriodAndTheWorkIsSpread) {
  constexpr Id kObservers = 100;
  constexpr Id kWalker = 500;
  World world({.refresh = 250ms});
  world.add(kWalker, {.at = {200, 0}});
  for (Id id = 1; id < kObservers; ++id) {
    world.add(id, {});
    world.observe(id);
  }
  world.tick();

  world.move(kWalker, {1, 0});
  std::size_t enters = 0;
  for (int tick = 0; tick < 5; ++tick) {
    const auto count = world.tick().size();
    EXPECT_NEAR(static_cast<double>(count), 20, 3);
    enters += count;
  }
  EXPECT_EQ(enters, kObservers);
}

// Mistakes

TEST(Mistakes, ASettingThatCannotWorkIsNamed) {
  const std::vector<std::pair<std::string, Settings>> mistakes{{"cell", {.cell = 0}},
                                                               {"cell", {.cell = std::nanf("")}},
                                                               {"cell", {.cell = 0.01F, .margin = 0}},
                                                               {"cap", {.cap = 0}},
                                                               {"cap", {.cap = 65'536}},
                                                               {"radius", {.radius = -1}},
                                                               {"margin", {.margin = 16}},
                                                               {"player_quota", {.player_quota = 0, .npc_quota = 0}},
                                                               {"shares.party", {.shares = {.party = 1.5}}},
                                                               {"tier_edges", {.tier_edges = {40, 15}}},
                                                               {"refresh", {.refresh = -1ms}},
                                                               {"attacker_memory", {.attacker_memory = -1ms}}};

  for (const auto& mistake : mistakes) {
    EXPECT_THAT([&] { World{mistake.second}; },
                ThrowsMessage<std::invalid_argument>(HasSubstr("`interest." + mistake.first + "`")));
  }
}

TEST(Mistakes, AnIdInUseOrTooLargeIsRefused) {
  World world({});
  EXPECT_THROW(world.add(kMe, {}), std::invalid_argument);
  EXPECT_THROW(world.add(kMaxId + 1, {}), std::invalid_argument);
}

TEST(Mistakes, CallsAboutNobodyDoNothing) {
  World world({});
  for (const Id absent : {Id{5}, kNobody}) {
    world.remove(absent);
    world.move(absent, {});
    world.teleport(absent, {});
    world.set_hidden(absent, true);
    world.set_party(absent, 1);
    world.alight(absent, {});
    world.observe(absent);
    world.set_radius(absent, 1);
    world.set_target(absent, kMe);
    world.set_target(kMe, absent);
    world.note_attacker(kMe, absent);

    EXPECT_THAT(world.tick(), IsEmpty());
    EXPECT_TRUE(world.view(absent).empty());
    EXPECT_FALSE(world.watched(absent));
  }
}

}  // namespace
}  // namespace fray::aoi
