// What a scene does for travel. tests/travel has a Host carry it out.
#include <cmath>

#include <gmock/gmock.h>

#include <fray/scene/scene.hpp>

#include "support/small_game.hpp"

namespace fray::testing {
namespace {

using namespace std::chrono_literals;
using ::testing::ElementsAre;
using ::testing::FieldsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

constexpr std::string_view kThreeScenes = R"(
size = [100, 100]
starts = [{ archetype = "hero", at = [10, 10] }, { archetype = "ghost", at = [20, 10] }]
spawns = [{ archetype = "wagon", at = [50, 50], yaw = 1, respawn = "10s" }]
portals.road = { at = [20, 10], size = [4, 10], to = "moor", to_at = [5, 6], to_yaw = 2 }
portals.crack = { at = [20, 30], size = [0.01, 10], to = "moor" }
portals.stairs = { at = [20, 50], radius = 2, to = "cave" }
portals.hatch = { at = [20, 70], radius = 2, to = "cave", instance = "player" }
portals.gate = { at = [20, 90], radius = 2, to = "cave", instance = "all" }

[moor]
size = [40, 40]
starts = [{ archetype = "hero", at = [30, 31] }]

[cave]
size = [40, 40]
interest.cap = 2
instanced.exit = "yard"
)";

constexpr std::string_view kTravellers = R"(
[hero]
player = true
faction = "blue"

[ghost]
player = true
respawn = "1s"

[barge]
player = true
faction = "blue"
seats = [{ driver = true }]

[squire]
faction = "blue"

[wagon]
faction = "blue"
seats = [{ offset = [0, 1, -1] }, { offset = [0, 1, 1], driver = true }, { offset = [3, 1, 0] }]
respawn = "1s"
)";

struct Crossroads {
  explicit Crossroads(const std::string& logic = "return {}", const Scene::Options& options = {})
      : game(small_game(kThreeScenes, {{"archetypes.toml", std::string{kTravellers}},
                                       {"game.toml", "name = 'Roads'\nlogic = 'logic'"},
                                       {"scripts/logic.lua", logic}})),
        scene(game, options) {}

  World& world() { return scene.world(); }

  EntityId join(const std::string& character, Vec3 at, std::string_view archetype = "hero") {
    return scene.join({game.archetype(archetype), Pose{at}, {character}}).player;
  }
  void order(EntityId target, Deed deed) { world().perform({.target = target, .deed = std::move(deed)}); }
  void run(Millis time) { scene.step(world().now() + time); }

  /// What has been asked for since the last call, each as the scene and any instance.
  std::vector<std::string> asked(Millis after = 50ms) {
    last = scene.step(world().now() + after);
    std::vector<std::string> found;
    found.reserve(last.travels.size());
    for (const auto& [entity, travel] : last.travels) {
      found.push_back(travel.instance.empty() ? travel.scene : travel.scene + " " + travel.instance);
    }
    return found;
  }

  std::vector<std::string> walk(EntityId entity, Vec3 to) {
    scene.submit(entity, Move{.to = {to}, .stop = true});
    std::vector<std::string> found = asked(1s);
    EXPECT_EQ(world().pose(world().control(entity).body).position, to);
    return found;
  }

  /// Bo is in the first seat, and Ann drives.
  EntityId crewed_wagon(Vec3 at) {
    const EntityId wagon = scene.spawn("wagon", at);
    EXPECT_TRUE(scene.seat(join("bo", {90, 0, 90}), wagon, 0));
    EXPECT_TRUE(scene.seat(join("ann", {90, 0, 90}), wagon, 1));
    return wagon;
  }
  EntityId player(std::string_view character) { return world().facts().player(character); }

  std::vector<EntityId> wagons() {
    std::vector<EntityId> found = world().entities();
    std::erase_if(found, [&](EntityId each) { return world().archetype(each) != game.archetype("wagon"); });
    return found;
  }

  Game game;
  Scene scene;
  Events last;
};

// ---- Portals ----

TEST(Portals, OneAsksOnceForEachEntering) {
  Crossroads roads;
  const EntityId ann = roads.join("ann", {17, 0, 10});

  EXPECT_THAT(roads.walk(ann, {19, 0, 10}), ElementsAre("moor"));
  EXPECT_EQ(roads.last.travels.at(0).entity, ann);
  EXPECT_EQ(roads.last.travels.at(0).deed.at, (Pose{{5, 0, 6}, 2}));

  EXPECT_THAT(roads.walk(ann, {21, 0, 10}), IsEmpty());
  EXPECT_THAT(roads.walk(ann, {23, 0, 10}), IsEmpty());
  EXPECT_THAT(roads.walk(ann, {21, 0, 10}), ElementsAre("moor"));
}

TEST(Portals, AStepRightThroughAKnockbackAndATeleportAllCount) {
  Crossroads roads;
  const EntityId ann = roads.join("ann", {19, 0, 30});
  EXPECT_THAT(roads.walk(ann, {21, 0, 30}), ElementsAre("moor"));

  roads.world().teleport(ann, {{20, 0, 10}});
  EXPECT_THAT(roads.asked(), ElementsAre("moor"));

  const EntityId bo = roads.join("bo", {17, 0, 10});
  roads.world().perform({roads.scene.spawn("squire", {16, 0, 10}), bo, deed::Knockback{3, 40ms}});
  EXPECT_THAT(roads.asked(), ElementsAre("moor"));
}

TEST(Portals, NobodyIsBouncedByArrivingOrRespawningInOne) {
  Crossroads roads{"return { enter = function(player) fray.teleport(player, 20, 0, 12) end }"};
  const EntityId ann = roads.join("ann", {20, 0, 10});
  const EntityId ghost = roads.join("bo", {60, 0, 60}, "ghost");
  EXPECT_THAT(roads.walk(ann, {20.5, 0, 12}), IsEmpty());

  roads.world().teleport(ghost, {{60, 0, 60}});
  roads.order(ghost, deed::Deal{.amount = 1e6, .pure = true});
  for (int step = 0; step < 30; ++step) ASSERT_THAT(roads.asked(), IsEmpty());
  EXPECT_EQ(roads.world().pose(ghost).position, (Vec3{20, 0, 10}));
}

TEST(Portals, NobodyIsBouncedByGettingOnOrOffAVehicleInOne) {
  Crossroads roads;
  const EntityId wagon = roads.crewed_wagon({19, 0, 10});
  EXPECT_THAT(roads.asked(), IsEmpty());

  const EntityId cy = roads.join("cy", {17, 0, 10});
  roads.scene.submit(cy, Board{.vehicle = wagon});
  EXPECT_THAT(roads.asked(), IsEmpty());
  ASSERT_EQ(roads.world().motion(cy).vehicle, wagon);

  roads.scene.submit(roads.player("bo"), Alight{});
  EXPECT_THAT(roads.asked(), IsEmpty());
}

TEST(Portals, NpcsEmptyVehiclesAndTheDeadStay) {
  Crossroads roads;
  const EntityId dead = roads.join("ann", {60, 0, 60});
  roads.order(dead, deed::Deal{.amount = 1e6, .pure = true});

  for (const EntityId entity : {dead, roads.scene.spawn("squire", {9, 0, 9}), roads.wagons().at(0)}) {
    roads.world().teleport(entity, {{20, 0, 10}});
    EXPECT_THAT(roads.asked(), IsEmpty());
    EXPECT_EQ(roads.world().regions_of(entity).size(), 1U);
  }
}

TEST(Portals, AnInstanceIsThePartysThePlayersOrEveryones) {
  Crossroads roads;
  const EntityId ann = roads.join("ann", {10, 0, 10});
  const auto through = [&](double z) {
    roads.world().teleport(ann, {{17, 0, z}});
    return roads.walk(ann, {19, 0, z});
  };
  EXPECT_THAT(through(50), ElementsAre("cave player:ann"));

  roads.order(ann, deed::SetSide{.party = 7});
  EXPECT_THAT(through(50), ElementsAre("cave party:7"));
  EXPECT_THAT(through(70), ElementsAre("cave player:ann"));
  EXPECT_THAT(through(90), ElementsAre("cave all"));
}

TEST(Portals, AVehicleAsksOnceAndForItsDriversInstance) {
  Crossroads roads;
  const EntityId wagon = roads.crewed_wagon({17, 0, 50});
  EXPECT_THAT(roads.walk(roads.player("ann"), {19, 0, 50}), ElementsAre("cave player:ann"));
  EXPECT_EQ(roads.last.travels.at(0).entity, wagon);
}

TEST(Portals, TheLogicKeepsAWholeVehicleBackForOneRiderAndMaySayWhy) {
  Crossroads roads{R"(return { portal = { road = function(player)
    if fray.character(player) == "bo" then fray.send(player, "too_young") return false end
  end } })"};
  const EntityId wagon = roads.crewed_wagon({17, 0, 10});
  EXPECT_THAT(roads.walk(roads.player("ann"), {19, 0, 10}), IsEmpty());
  EXPECT_EQ(roads.last.messages.at(0).entity, roads.player("bo"));

  EXPECT_THAT(roads.walk(roads.join("cy", {17, 0, 10}), {19, 0, 10}), ElementsAre("moor"));
  roads.world().teleport(wagon, {{17, 0, 50}});
  EXPECT_THAT(roads.walk(roads.player("ann"), {19, 0, 50}), ElementsAre("cave player:ann"));
}

TEST(Portals, AHookThatFailsLetsNobodyThrough) {
  Crossroads roads{"return { portal = function() error('oops') end }"};
  EXPECT_THAT(roads.walk(roads.join("ann", {17, 0, 10}), {19, 0, 10}), IsEmpty());
  EXPECT_THAT(roads.last.script_failures.at(0).error.message, HasSubstr("oops"));
}

TEST(Portals, TheLogicMaySendThePlayerElsewhere) {
  Crossroads roads{R"(return { portal = function(player, portal)
    fray.travel(player, "cave", { instance = fray.scene() .. "/" .. portal })
    return false
  end })"};
  EXPECT_THAT(roads.walk(roads.join("ann", {17, 0, 10}), {19, 0, 10}), ElementsAre("cave yard/road"));
}

// ---- Deeds and refusals ----

TEST(Travel, OnlyTheFirstOfAStepCountsForOneVehicle) {
  Crossroads roads;
  roads.crewed_wagon({50, 0, 10});
  roads.order(roads.player("bo"), deed::Travel{"cave"});
  roads.order(roads.player("ann"), deed::Travel{"moor"});
  roads.order(roads.join("cy", {50, 0, 20}), deed::Travel{"moor"});
  roads.order(roads.scene.spawn("squire", {50, 0, 30}), deed::Travel{"moor"});
  EXPECT_THAT(roads.asked(), ElementsAre("cave player:bo", "moor"));

  roads.order(roads.player("ann"), deed::Travel{"moor"});
  EXPECT_THAT(roads.asked(), ElementsAre("moor"));
}

TEST(Travel, OneThatCannotBeIsAFault) {
  Crossroads roads;
  const EntityId ann = roads.join("ann", {10, 0, 10});
  for (const deed::Travel& travel :
       {deed::Travel{"mars"}, deed::Travel{"moor", "mine"}, deed::Travel{"cave", std::string(129, 'x')},
        deed::Travel{"moor", "", Pose{{.x = std::nan("")}}}}) {
    EXPECT_THROW(roads.order(ann, travel), std::invalid_argument) << travel.scene;
  }
}

TEST(Travel, ARefusalReachesTheLogicUnlessThePlayerIsGone) {
  Crossroads roads{"return { stay = function(player, scene, why) fray.send(player, scene .. ' ' .. why) end }"};
  const EntityId ann = roads.join("ann", {10, 0, 10});
  const EntityId bo = roads.join("bo", {10, 0, 10});
  roads.scene.post(Stay{ann, "cave", Stay::Reason::unfit});
  roads.scene.post(Stay{bo, "cave", Stay::Reason::full});
  roads.scene.leave(bo);

  const Events& events = roads.scene.step();
  EXPECT_THAT(events.stays, ElementsAre(FieldsAre(ann, "cave", Stay::Reason::unfit)));
  ASSERT_EQ(events.messages.size(), 1U);
  EXPECT_EQ(events.messages[0].deed.name, "cave unfit");
}

TEST(Travel, OnlyAnInstanceHasANameAndCanBeEnded) {
  const std::string logic = R"(return { enter = function(player)
    fray.send(player, fray.instance() or "plain")
    fray.end_instance()
  end })";

  Crossroads cave{logic, {.name = "cave", .instance = "party:7"}};
  cave.join("ann", {1, 0, 1});
  cave.asked();
  EXPECT_TRUE(cave.last.ended);
  EXPECT_EQ(cave.last.messages.at(0).deed.name, "party:7");
  for (int step = 0; step < 2; ++step) EXPECT_FALSE(cave.scene.step().ended);
  EXPECT_EQ((Scene{cave.game, {.name = "cave", .checkpoint = cave.scene.checkpoint()}}.instance()), "party:7");

  Crossroads yard{logic};
  yard.join("ann", {1, 0, 1});
  yard.asked();
  EXPECT_FALSE(yard.last.ended);
  EXPECT_EQ(yard.last.messages.at(0).deed.name, "plain");
}

// ---- Vehicles ----

TEST(Company, ItIsTheSameWhicheverOfThemIsAskedAndHasNoNpc) {
  Crossroads roads;
  const EntityId wagon = roads.crewed_wagon({50, 0, 10});
  const EntityId squire = roads.scene.spawn("squire", {9, 0, 9});
  ASSERT_TRUE(roads.scene.seat(squire, wagon, 2));

  for (const EntityId entity : {wagon, squire, roads.player("ann")}) {
    const Scene::Company company = roads.scene.company(entity);
    EXPECT_EQ(company.carrier, wagon);
    EXPECT_EQ(company.vehicle.value().archetype, roads.game.archetype("wagon"));
    EXPECT_THAT(company.players, ElementsAre(FieldsAre(roads.player("bo"), 0U), FieldsAre(roads.player("ann"), 1U)));
  }

  roads.scene.send_off(wagon);
  EXPECT_EQ(roads.world().motion(squire).state, MotionState::idle);
  EXPECT_THAT(roads.scene.company(squire).players, IsEmpty());
}

TEST(Company, AVehicleThatIsACharacterComesFirstAndIsNotSentOff) {
  Crossroads roads;
  const EntityId ann = roads.join("ann", {50, 0, 10});
  EXPECT_FALSE(roads.scene.company(ann).carrier);
  EXPECT_THROW(roads.scene.send_off(ann), std::invalid_argument);

  const EntityId barge = roads.join("bo", {60, 0, 10}, "barge");
  ASSERT_TRUE(roads.scene.seat(ann, barge, 0));
  const Scene::Company company = roads.scene.company(ann);
  EXPECT_EQ(company.carrier, barge);
  EXPECT_FALSE(company.vehicle);
  EXPECT_THAT(company.players, ElementsAre(FieldsAre(barge, std::nullopt), FieldsAre(ann, 0U)));
  EXPECT_THROW(roads.scene.send_off(barge), std::invalid_argument);
}

TEST(Company, ASeatIsTakenWhateverTheRidersStateButOnlyIfFreeAndBothLive) {
  Crossroads roads;
  const EntityId wagon = roads.wagons().at(0);
  const EntityId ann = roads.join("ann", {90, 0, 90}, "ghost");
  const EntityId bo = roads.join("bo", {90, 0, 90});
  roads.order(ann, deed::Apply{roads.game.effect("daze")});
  roads.order(ann, deed::KnockUp{3, 1s});

  EXPECT_TRUE(roads.scene.seat(ann, wagon, 1));
  EXPECT_EQ(roads.world().motion(ann).vehicle, wagon);
  EXPECT_EQ(roads.world().action(ann).state, ActionState::stun);

  EXPECT_FALSE(roads.scene.seat(ann, wagon, 0));
  EXPECT_FALSE(roads.scene.seat(bo, wagon, 1));
  EXPECT_FALSE(roads.scene.seat(bo, wagon, 3));
  EXPECT_FALSE(roads.scene.seat(wagon, wagon, 0));
  roads.order(bo, deed::Deal{.amount = 1e6, .pure = true});
  EXPECT_FALSE(roads.scene.seat(bo, wagon, 0));
}

TEST(Visits, OneSentOffDoesNotDieAndIsReplacedAtHomeAfterItsSpawnsTime) {
  Crossroads roads;
  for (int round = 0; round < 2; ++round) {
    const EntityId wagon = roads.wagons().at(0);
    roads.world().teleport(wagon, {{70, 0, 70}});
    roads.scene.send_off(wagon);
    EXPECT_THAT(roads.scene.step(roads.world().now() + 9999ms).deaths, IsEmpty());
    EXPECT_THAT(roads.wagons(), IsEmpty());

    roads.run(1ms);
    ASSERT_EQ(roads.wagons().size(), 1U);
    EXPECT_EQ(roads.world().pose(roads.wagons()[0]), (Pose{{50, 0, 50}, 1}));
  }
}

TEST(Visits, OneBroughtIsAsItWasAndGoesAMinuteAfterItsLastRider) {
  Crossroads yard;
  const EntityId wagon = yard.wagons().at(0);
  yard.order(wagon, deed::Deal{.amount = 300, .pure = true});
  yard.order(wagon, deed::Apply{yard.game.effect("haste")});

  Crossroads moor{"return {}", {.name = "moor"}};
  const EntityId visitor = moor.scene.bring(yard.scene.send_off(wagon), Pose{{5, 0, 6}, 2});
  EXPECT_EQ(moor.world().pose(visitor), (Pose{{5, 0, 6}, 2}));
  EXPECT_EQ(moor.world().health(visitor), 700);
  EXPECT_EQ(moor.world().effects(visitor).size(), 1U);

  const EntityId ann = moor.join("ann", {30, 0, 30});
  ASSERT_TRUE(moor.scene.seat(ann, visitor, 1));
  moor.run(200s);
  moor.scene.leave(ann);
  moor.run(59'999ms);
  EXPECT_TRUE(moor.world().exists(visitor));
  moor.run(1ms);
  EXPECT_FALSE(moor.world().exists(visitor));
}

TEST(Visits, OneBroughtNeitherRespawnsNorIsReplaced) {
  Crossroads yard;
  const Scene::Likeness wagon = yard.scene.likeness(yard.wagons().at(0));

  Crossroads moor{"return {}", {.name = "moor"}};
  const EntityId wrecked = moor.scene.bring(wagon, Pose{{500, 0, 500}});
  EXPECT_EQ(moor.world().pose(wrecked).position, (Vec3{30, 0, 31}));
  moor.order(wrecked, deed::Deal{.amount = 1e6, .pure = true});
  moor.scene.send_off(moor.scene.bring(wagon));

  moor.run(30s);
  EXPECT_THAT(moor.wagons(), ElementsAre(wrecked));
  EXPECT_EQ(moor.world().health(wrecked), 0);
  moor.run(30s);
  EXPECT_THAT(moor.wagons(), IsEmpty());
}

TEST(Visits, AVehicleFitsOnlyWhereAViewHoldsItFull) {
  Crossroads yard;
  const Scene::Likeness wagon = yard.scene.likeness(yard.wagons().at(0));
  EXPECT_TRUE(fits(yard.game, yard.game.scene("moor"), wagon.archetype));
  EXPECT_FALSE(fits(yard.game, yard.game.scene("cave"), wagon.archetype));
  EXPECT_TRUE(fits(yard.game, yard.game.scene("cave"), yard.game.archetype("barge")));

  Scene cave{yard.game, {.name = "cave", .instance = "all"}};
  EXPECT_THROW(cave.bring(wagon), std::invalid_argument);
  EXPECT_THAT(cave.world().entities(), IsEmpty());
}

}  // namespace
}  // namespace fray::testing
