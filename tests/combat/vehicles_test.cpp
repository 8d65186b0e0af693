#include <cmath>

#include <fray/combat/handling.hpp>
#include <fray/combat/random.hpp>

#include "combat/arena.hpp"

namespace fray::testing {
namespace {

/// 40 m square, with a wall over z 20 to 21 that has a gate over x 9 to 11 and another over x 30 to 34.
GridTerrain gated_yard() {
  GridMap map{.width = 40, .height = 40};
  for (int z = 0; z < 40; ++z) {
    for (int x = 0; x < 40; ++x) map.blocked.push_back(z == 20 && !(x >= 9 && x < 11) && !(x >= 30 && x < 34) ? 1 : 0);
  }
  return GridTerrain{map};
}

TEST(Footprints, ClearanceIsTheDistanceToTheNearestWallCornerOrEdge) {
  const GridTerrain yard = gated_yard();
  EXPECT_DOUBLE_EQ(yard.clearance({20, 0, 10}, {20, 0, 17}, 5), 3);
  EXPECT_DOUBLE_EQ(yard.clearance({20, 0, 10}, {20, 0, 17}, 2), 2);
  EXPECT_DOUBLE_EQ(yard.clearance({10, 0, 10}, {10, 0, 30}, 5), 1);
  EXPECT_DOUBLE_EQ(yard.clearance({32, 0, 18}, {32, 0, 18}, 5), std::sqrt(8));
  EXPECT_DOUBLE_EQ(yard.clearance({20, 0, 10}, {38.5, 0, 5}, 5), 1.5);
  EXPECT_DOUBLE_EQ(yard.clearance({20.5, 0, 10}, {20.5, 0, 30}, 5), 0);
}

TEST(Footprints, WideBodyStopsAtANarrowGateAndIsRoutedThroughAWideOne) {
  const GridTerrain yard = gated_yard();
  const Footprint wide{yard, 1.25};
  EXPECT_TRUE(close_to(wide.sweep({10, 0, 10}, {10, 0, 30}).end, {10, 0, 20 - 0.75}, 0.01));
  EXPECT_EQ(Footprint(yard, 0.9).sweep({10, 0, 10}, {10, 0, 30}).stop, Sweep::Stop::none);

  // It starts too near the wall.
  Vec3 place{5.2, 0, 19.7};
  double furthest = 0;
  for (const Vec3 corner : wide.path(place, {10, 0, 30}, 100)) {
    EXPECT_EQ(wide.sweep(place, corner).stop, Sweep::Stop::none);
    place = corner;
    furthest = std::max(furthest, corner.x);
  }
  EXPECT_TRUE(close_to(place, {10, 0, 30}));
  EXPECT_GE(furthest, 31.25);

  EXPECT_TRUE(wide.path({10, 0, 10}, {10, 0, 30}, 40).empty());
  EXPECT_TRUE(wide.path({10, 0, 10}, {20, 0, 19}, 100).empty());
  EXPECT_TRUE(Footprint(yard, 2.1).path({10, 0, 10}, {10, 0, 30}, 100).empty());
}

TEST(Footprints, NoRunOfMovesEverBringsAWideBodyNearerToAWall) {
  const GridTerrain yard = gated_yard();
  const Footprint wide{yard, 2.1};
  Random random{3};
  Vec3 place{32, 0, 15};
  for (int move = 0; move < 3000; ++move) {
    const double metres = std::pow(10, random.between(-3, 1));
    place = slide(wide, place, place + rotate({.z = metres}, random.between(-2, 2)));
    ASSERT_GE(yard.clearance(place, place, 3), 2.1 - 1e-6) << move;
    ASSERT_LT(place.z, 20) << move;
  }
}

/// A wagon that faces +z, and whose seats are the driver's and a gunner's.
struct Crewed : ArenaTest {
  Archetype& kind() { return rules.archetypes[wagon]; }

  void set_out(Vec3 place = {100, 0, 0}) {
    cart = spawn(wagon, place);
    driver = seat(0);
    gunner = seat(1);
  }
  EntityId seat(std::uint32_t number) {
    const EntityId rider = spawn(blue, position(cart));
    EXPECT_EQ(send(rider, Board{cart, number}), "accepted");
    return rider;
  }
  EffectId restraint(Tag tag) { return add(Effect{.tags = tags_of({tag}), .duration = 2s}); }
  void wait(Millis time) { run_to(world().now() + time); }

  /// Reports a pose `time` after the last.
  std::string_view drive(Pose to, Millis time, bool stop = false) {
    wait(time);
    Move move = move_of(driver, to.position, world().now());
    move.to.yaw = to.yaw;
    move.stop = stop;
    send(driver, move);

    const Control& control = world().control(driver);
    return control.epoch == move.epoch ? "accepted" : name(control.correction.value());
  }

  EntityId cart;
  EntityId driver;
  EntityId gunner;
};

using Handled = Crewed;

TEST_F(Handled, FootprintStopsADriverAKnockbackAndAFlightShortOfAWallOrCliff) {
  kind().handling.footprint = 2;
  const EffectId fear = restraint(kFear);
  set_out({25, 0, 0});

  EXPECT_EQ(drive({{29, 0, 0}}, 1s), "wall");
  EXPECT_TRUE(close_to(position(cart), {28, 0, 0}, 0.01));

  world().teleport(cart, {{20, 0, 0}});
  apply(spawn(red, {15, 0, 0}), cart, fear);
  wait(2s);
  EXPECT_GE(terrain.clearance(position(cart), position(cart), 3), 2);
  EXPECT_GT(position(cart).x, 25);

  world().teleport(cart, {{0, 0, 0}});
  world().perform({spawn(red, {5, 0, 0}), cart, deed::Knockback{20, 500ms}});
  wait(1s);
  EXPECT_TRUE(close_to(position(cart), {-8, 0.4, 0}, 0.01));
}

TEST_F(Handled, VehicleThatStartsTooNearAWallCanDriveAlongOrAwayButNoNearer) {
  kind().handling.footprint = 2;
  set_out({29.5, 0, 0});

  EXPECT_EQ(drive({{29.5, 0, 3}}, 1s), "accepted");
  EXPECT_EQ(drive({{29, 0, 3}}, 1s), "accepted");
  EXPECT_EQ(drive({{29.5, 0, 3}}, 1s), "wall");
  EXPECT_EQ(drive({{25, 0, 3}}, 1s), "accepted");
}

TEST_F(Handled, VehicleGathersSpeedAtItsRateAndAStopLosesAllOfIt) {
  kind().handling.acceleration = 4;
  set_out();

  for (int tenth = 1; tenth <= 25; ++tenth) {
    ASSERT_EQ(drive({{100 + 2 * std::pow(tenth / 10.0, 2), 0, 0}}, 100ms), "accepted") << tenth;
  }
  EXPECT_EQ(drive({{113.5, 0, 0}}, 100ms), "accepted");
  EXPECT_EQ(drive({{114.5, 0, 0}}, 100ms, true), "accepted");
  EXPECT_TRUE(blames().empty());

  EXPECT_EQ(drive({{114.6, 0, 0}}, 100ms), "handling");
  EXPECT_TRUE(close_to(position(cart), {114.5, 0, 0}));
  EXPECT_EQ(blames(), std::vector<std::string_view>{"handling"});
}

TEST_F(Handled, CrawlingBanksNoSpeed) {
  kind().handling.acceleration = 4;
  set_out();

  for (int tenth = 1; tenth <= 50; ++tenth) ASSERT_EQ(drive({{100 + tenth * 0.01, 0, 0}}, 100ms), "accepted");
  EXPECT_EQ(drive({{100.6, 0, 0}}, 100ms), "handling");
}

TEST_F(Handled, VehicleTurnsAtItsRateAndMovesOnlyAlongItsYaw) {
  kind().handling.turn_rate = 1;
  set_out();

  // A circle at full speed and full lock.
  for (int tenth = 1; tenth <= 70; ++tenth) {
    const double yaw = tenth / 10.0;
    ASSERT_EQ(drive({{110 - 10 * std::cos(yaw), 0, 10 * std::sin(yaw)}, yaw}, 100ms), "accepted") << tenth;
  }

  world().teleport(cart, {{100, 0, 0}});
  EXPECT_EQ(drive({{100, 0, 0}, 0.15}, 100ms), "handling");
  EXPECT_EQ(drive({{100.3, 0, 0}}, 100ms), "handling");
  EXPECT_EQ(drive({{100, 0, -0.3}}, 100ms), "handling");
  EXPECT_EQ(drive({{100, 0, 0}, 1}, 1s), "accepted");
}

TEST_F(Handled, TurnIsPaidForEvenInOneLongReport) {
  kind().handling.turn_rate = kPi;
  set_out();

  // Half a second of turning to +x, at full speed, makes only 10 / pi metres that way.
  EXPECT_EQ(drive({{109.9, 0, 0}, kPi / 2}, 1s), "handling");
  EXPECT_EQ(drive({{100 + 5 + 10 / kPi, 0, 0}, kPi / 2}, 1s), "accepted");
}

TEST_F(Handled, ErrorsTooSmallToRefuseCannotBeAddedUp) {
  kind().handling = {.acceleration = 4, .turn_rate = 1};
  set_out();

  const auto accepted_of = [&](auto pose_at) {
    world().teleport(cart, {{100, 0, 0}});
    int count = 0;
    while (count < 1000 && drive(pose_at(count + 1.0), 1ms) == "accepted") ++count;
    return count;
  };
  EXPECT_LE(accepted_of([](double n) { return Pose{{100 + n * 0.001, 0, 0}}; }), 11) << "a centimetre sideways";
  EXPECT_LE(accepted_of([](double n) { return Pose{{100, 0, 0}, n * 0.0011}; }), 101) << "a hundredth of a radian";
  EXPECT_LE(accepted_of([](double n) { return Pose{{100, 0, 2.1 * n * n / 1e6}}; }), 320) << "a centimetre ahead";
  EXPECT_EQ(accepted_of([](double n) { return Pose{{100, 0, 2 * n * n / 1e6}}; }), 1000);
}

TEST_F(Handled, HostsMovesKeepTheirSpeedFromOneToTheNext) {
  kind().handling.acceleration = 4;
  cart = spawn(wagon, {100, 0, 0});

  for (const double x : {102, 108, 117, 127}) {
    wait(1s);
    send(cart, Move{.to = {{x, 0, 0}}});
    EXPECT_TRUE(close_to(position(cart), {x, 0, 0}));
  }
  send(cart, Move{.to = world().pose(cart), .stop = true});
  const Vec3 stopped = position(cart);
  wait(1s);
  send(cart, Move{.to = {stopped + Vec3{.x = 3}}});
  EXPECT_EQ(world().control(cart).correction, Refusal::handling);
  EXPECT_TRUE(blames().empty());
}

TEST_F(Handled, CastDoesNotSpinAVehicleThatHasATurnRate) {
  const SkillId shot = add_damage(10);
  kind().skills = {shot};
  kind().handling.turn_rate = 1;
  cart = spawn(wagon, {100, 0, 0});

  EXPECT_EQ(send(cart, Cast{.skill = shot, .target = spawn(red, {110, 0, 0})}), "accepted");
  EXPECT_EQ(world().pose(cart).yaw, 0);
}

/// Its gunner has a cannon that does the wagon's 30 attack, every 5 s.
struct Armed : Crewed {
  Armed() {
    kind().attributes[attack] = 30;
    kind().attributes[kMaxHealth] = 500;
    kind().needs_driver = false;
    kind().seats[1].skills = {cannon};
  }

  SkillId gun(Millis cooldown) {
    return rules.skills.add({.cooldown = cooldown,
                             .aim = Skill::Aim::enemy,
                             .range = 50,
                             .steps = {{.amount = Amount{.power = attack, .percent = 1}}}});
  }
  std::string_view fire(EntityId who, SkillId skill, EntityId target) {
    return send(who, Cast{.skill = skill, .target = target});
  }
  void move_to_seat(EntityId rider, std::uint32_t number) {
    EXPECT_EQ(send(rider, Alight{}), "accepted");
    wait(1s);
    EXPECT_EQ(send(rider, Board{cart, number}), "accepted");
  }

  SkillId cannon = gun(5s);
};

TEST_F(Armed, SeatSkillUsesTheVehiclesAttributesAndOwnSkillsTheRiders) {
  const SkillId bow = gun(0s);
  rules.archetypes[blue].skills = {bow};
  rules.archetypes[blue].attributes[attack] = 7;
  kind().seats[0].own_skills = false;
  set_out();
  const EntityId foe = spawn(red, {110, 0, 0});

  EXPECT_EQ(fire(gunner, cannon, foe), "accepted");
  EXPECT_EQ(health(foe), 70);
  EXPECT_EQ(log.hits.back().source, gunner);
  EXPECT_EQ(fire(gunner, bow, foe), "accepted");
  EXPECT_EQ(health(foe), 63);
  EXPECT_EQ(fire(driver, bow, foe), "unknown_skill");
  EXPECT_EQ(fire(driver, cannon, foe), "unknown_skill");

  wait(5s);
  send(driver, Alight{});
  send(gunner, Alight{});
  EXPECT_EQ(fire(driver, bow, foe), "accepted");
  EXPECT_EQ(fire(gunner, cannon, foe), "unknown_skill");
}

TEST_F(Armed, NoChangeOfSeatOrGunnerResetsACooldown) {
  kind().seats.push_back({.skills = {cannon}});
  set_out();
  const EntityId foe = spawn(red, {110, 0, 0});
  ASSERT_EQ(fire(gunner, cannon, foe), "accepted");

  move_to_seat(gunner, 2);
  EXPECT_EQ(fire(gunner, cannon, foe), "cooldown");
  const EntityId relief = seat(1);
  EXPECT_EQ(fire(relief, cannon, foe), "cooldown");

  run_to(at(5000));
  EXPECT_EQ(fire(relief, cannon, foe), "accepted");
  EXPECT_EQ(send(gunner, Cast{.skill = cannon, .target = foe, .stamp = at(5000)}), "busy");
  EXPECT_TRUE(blames().empty());
}

TEST_F(Armed, TwoGunnersShareOneSkillsCharges) {
  rules.skills[cannon].charges = 2;
  kind().seats[0].skills = {cannon};
  set_out();
  const EntityId foe = spawn(red, {110, 0, 0});

  for (const EntityId who : {gunner, driver, gunner, driver}) fire(who, cannon, foe);
  EXPECT_EQ(health(foe), 40);
}

TEST_F(Armed, PlayedVehicleIsNotBlamedForAShotThatItsGunnerHasJustFired) {
  kind().skills = {cannon};
  set_out();
  const EntityId foe = spawn(red, {110, 0, 0});

  ASSERT_EQ(fire(gunner, cannon, foe), "accepted");
  EXPECT_EQ(send(cart, Cast{.skill = cannon, .target = foe, .stamp = world().now()}), "cooldown");
  EXPECT_TRUE(blames().empty());
}

TEST_F(Armed, GunnerAimsWithinItsArcAndACastTurnsItButNotTheVehicle) {
  kind().seats[1].yaw = kPi / 2;
  kind().seats[1].arc = kPi / 2;
  set_out();
  EXPECT_NEAR(world().pose(gunner).yaw, kPi / 2, 1e-9);

  send(gunner, Aim{0});
  EXPECT_NEAR(world().pose(gunner).yaw, kPi / 4, 1e-9);
  EXPECT_EQ(fire(gunner, cannon, spawn(red, {102, 0, 10})), "not_facing");

  const EntityId foe = spawn(red, {112, 0, -5});
  EXPECT_EQ(fire(gunner, cannon, foe), "accepted");
  const double aim = std::atan2(10, -5);
  EXPECT_NEAR(world().pose(gunner).yaw, aim, 1e-9);
  EXPECT_EQ(world().pose(cart).yaw, 0);

  drive({{100, 0, 0}, -2}, 5s);
  EXPECT_NEAR(world().pose(gunner).yaw, aim - 2, 1e-9);
  EXPECT_EQ(fire(gunner, cannon, foe), "not_facing");
  EXPECT_EQ(send(gunner, Aim{std::nan("")}), "bad_value");
}

TEST_F(Armed, RiderFitsOnlyItsOwnSlotsAndSwappingPartsResetsNoCooldown) {
  const SkillId shell = gun(5s);
  const GearId mortar = rules.gear.add({.key = "mortar", .skills = {{shell, 1}}});
  const GearId sights = rules.gear.add({.key = "sights", .modifiers = {{.attribute = attack, .flat = 10}}});
  const GearId hat = rules.gear.add({.key = "hat"});
  kind().slots = {{"turret", 1, {mortar, sights}}};
  set_out();
  const EntityId foe = spawn(red, {110, 0, 0});

  EXPECT_EQ(send(driver, Fit{0, mortar}), "no_slot");
  EXPECT_EQ(send(gunner, Fit{1, mortar}), "no_slot");
  EXPECT_EQ(send(gunner, Fit{0, hat}), "no_slot");
  EXPECT_EQ(send(foe, Fit{0, mortar}), "unable");
  EXPECT_EQ(send(gunner, Fit{0, mortar}), "accepted");
  EXPECT_EQ(send(gunner, Fit{0, sights}), "cooldown");
  EXPECT_EQ(fire(driver, shell, foe), "unknown_skill");
  EXPECT_EQ(fire(gunner, shell, foe), "accepted");

  wait(1s);
  EXPECT_EQ(send(gunner, Fit{0, sights}), "accepted");
  EXPECT_EQ(fire(gunner, shell, foe), "unknown_skill");
  EXPECT_EQ(fire(gunner, cannon, foe), "accepted");
  EXPECT_EQ(health(foe), 100 - 30 - 40);

  wait(1s);
  EXPECT_EQ(send(gunner, Fit{0, mortar}), "accepted");
  EXPECT_EQ(fire(gunner, shell, foe), "cooldown");
}

TEST_F(Armed, SwappingPartsNeitherHealsNorRenewsAShield) {
  const EffectId ward = add(Effect{.shield = Effect::Shield{.amount = {.flat = 50}}});
  const Step mend{.amount = Amount{.kind = Amount::Kind::heal, .flat = 25}};
  const EffectId patch = add(Effect{.triggers = {{.on = Trigger::On::start, .step = mend}}});
  const GearId plate = rules.gear.add(
      {.key = "plate", .modifiers = {{.attribute = kMaxHealth, .flat = 500}}, .passives = {ward, patch}});
  kind().slots = {{"hull", 0, {plate}}};
  set_out();

  send(driver, Fit{0, plate});
  EXPECT_EQ(world().max_health(cart), 1000);
  EXPECT_EQ(health(cart), 525);

  for (int swap = 0; swap < 4; ++swap) {
    world().perform({{}, cart, deed::Deal{.amount = 30}});
    for (const auto part : {std::optional<GearId>{}, std::optional{plate}}) {
      wait(500ms);
      ASSERT_EQ(send(driver, Fit{0, part}), "accepted");
    }
  }
  EXPECT_EQ(health(cart), 500 - (4 * 30 - 50));
}

TEST_F(Armed, RiderOfAClosedSeatIsReachedByNoEnemyButCanBeHealed) {
  const Amount ten{.flat = 10};
  const auto skill_of = [&](Step step) {
    step.amount = ten;
    return add(Skill{.aim = Skill::Aim::enemy, .range = 50, .steps = {step}});
  };
  const SkillId blast = skill_of({.shape = Shape{.kind = Shape::Kind::sphere, .radius = 8}});
  const SkillId arc = skill_of({.chain = Chain{.jumps = 5}});
  const SkillId lance = skill_of({.projectile = Projectile{.homing = false, .range = 30, .width = 8, .pierce = 5}});
  const SkillId dart = skill_of({.projectile = Projectile{}});
  const SkillId heal = add_heal(5);
  const EffectId thorns = add(Effect{.triggers = {{.on = Trigger::On::take_damage, .step = {.amount = ten}}}});
  kind().seats[1].exposed = false;
  set_out();
  const EntityId foe = spawn(red, {115, 0, 0});

  EXPECT_EQ(fire(foe, dart, gunner), "no_target");
  for (const SkillId skill : {blast, arc, lance}) EXPECT_EQ(fire(foe, skill, cart), "accepted");
  wait(2s);
  apply(foe, foe, thorns);
  EXPECT_EQ(fire(gunner, cannon, foe), "accepted");
  EXPECT_EQ(health(cart), 470);
  EXPECT_EQ(health(driver), 70);
  EXPECT_EQ(health(gunner), 100);

  send(gunner, Alight{});
  EXPECT_EQ(fire(foe, dart, gunner), "accepted");
  EXPECT_EQ(send(gunner, Board{cart, 1}), "accepted");
  wait(2s);
  EXPECT_EQ(health(gunner), 100);
  EXPECT_EQ(fire(driver, heal, gunner), "accepted");
}

TEST_F(Armed, VehicleOfNoFactionTakesItsRidersSideUntilTheLastLeaves) {
  kind().faction = 0;
  const SkillId shot = add_damage(10);
  set_out();
  const EntityId ally = spawn(blue, {101, 0, 0});
  const EntityId foe = spawn(red, {101, 0, 0});

  send(driver, Alight{});
  EXPECT_EQ(fire(ally, shot, cart), "no_target");
  EXPECT_EQ(fire(foe, shot, cart), "accepted");
  EXPECT_EQ(send(foe, Board{cart}), "no_target");

  world().despawn(gunner);
  EXPECT_EQ(world().side(cart).faction, 0);
  EXPECT_EQ(send(foe, Board{cart}), "accepted");
  EXPECT_EQ(world().side(cart).faction, 2);
  EXPECT_EQ(fire(ally, shot, cart), "accepted");
}

TEST_F(Armed, VehicleThatIsGivenAFactionTakesOnlyItsFriends) {
  kind().faction = 0;
  cart = spawn(wagon, {100, 0, 0});
  world().perform({{}, cart, deed::SetSide{.faction = 1}});

  EXPECT_EQ(send(spawn(red, position(cart)), Board{cart}), "no_target");
  send(seat(0), Alight{});
  EXPECT_EQ(world().side(cart).faction, 1);
}

TEST_F(Armed, RestrainedVehicleCannotBeDrivenAndOnlyARootedOneCanShoot) {
  const std::vector effects{restraint(kRoot), restraint(kStun), restraint(kFear)};
  rules.skills[cannon].cooldown = 0s;
  set_out();
  const EntityId foe = spawn(red, {110, 0, 0});

  for (const EffectId effect : effects) {
    apply(foe, cart, effect);
    EXPECT_FALSE(world().control(driver).body);
    EXPECT_EQ(fire(gunner, cannon, foe), effect == effects[0] ? "accepted" : "unable");

    wait(2s);
    EXPECT_EQ(world().control(driver).body, cart);
    EXPECT_EQ(world().control(driver).pose, world().pose(cart));
    EXPECT_EQ(motion(cart), MotionState::idle);
    EXPECT_EQ(position(cart).x < 99, effect == effects[2]);
    EXPECT_EQ(motion(gunner), MotionState::ride);
  }
}

TEST_F(Armed, StunnedOrFrightenedDriverStopsTheVehicleAndARootedOneDrivesOn) {
  const std::vector effects{restraint(kRoot), restraint(kStun), restraint(kFear)};
  set_out();

  for (const EffectId effect : effects) {
    ASSERT_EQ(drive({position(cart) + Vec3{.z = 0.5}}, 100ms), "accepted");
    const Vec3 place = position(driver);
    apply({}, driver, effect);
    EXPECT_EQ(motion(cart), effect == effects[0] ? MotionState::move : MotionState::idle);
    EXPECT_EQ(world().control(driver).body, effect == effects[0] ? cart : EntityId{});
    EXPECT_EQ(send(driver, Alight{}), "unable");

    wait(2s);
    EXPECT_TRUE(close_to(position(driver), place));
    EXPECT_EQ(world().control(driver).body, cart);
  }
}

TEST_F(Armed, ShotBeingAimedIsLostWithTheSeat) {
  rules.skills[cannon].cast_time = 1s;
  set_out();
  const EntityId foe = spawn(red, {110, 0, 0});

  EXPECT_EQ(fire(gunner, cannon, foe), "accepted");
  send(gunner, Alight{});
  EXPECT_EQ(action(gunner), ActionState::none);
  wait(2s);
  EXPECT_EQ(health(foe), 100);
}

TEST_F(Crewed, RidersAreSetDownOnTheNearSideWithControlHoweverTheRideEnds) {
  const auto kill = [&](EntityId entity) { world().perform({{}, entity, deed::Deal{.amount = 1000}}); };
  const std::vector<std::function<void()>> endings{
      [&] { kill(cart); },   [&] { world().despawn(cart); },   [&] { send(driver, Alight{}); },
      [&] { kill(driver); }, [&] { world().despawn(driver); }, [&] { world().teleport(driver, {}); },
  };
  // The gunner's seat hangs in a wall, beyond it, off a cliff, and off the map.
  const std::vector<std::pair<Vec3, Vec3>> places{
      {{28.5, 0, 0}, {30, 0, 0}}, {{29.5, 0, 0}, {30, 0, 0}}, {{-11, 3, 0}, {-10, 3, 0}}, {{519, 0, 0}, {520, 0, 0}}};

  for (const auto& end : endings) {
    for (const auto& [place, landing] : places) {
      set_out(place);
      world().perform({{}, cart, deed::KnockUp{5, 1s}});
      wait(500ms);
      end();

      EXPECT_TRUE(close_to(position(gunner), landing, 0.01));
      EXPECT_EQ(terrain.ground(position(gunner)), landing.y);
      EXPECT_EQ(health(gunner), 100);
      EXPECT_EQ(world().control(gunner).body, gunner);
      EXPECT_EQ(world().control(gunner).speed, 5);
      EXPECT_EQ(world().control(gunner).pose, world().pose(gunner));
    }
  }
}

TEST_F(Armed, WreckTakesNobodyUntilItRespawnsWhole) {
  set_out();
  world().perform({{}, cart, deed::Deal{.amount = 499}});
  EXPECT_EQ(motion(gunner), MotionState::ride);
  world().perform({{}, cart, deed::Deal{.amount = 1}});

  wait(1s);
  EXPECT_EQ(send(gunner, Board{cart}), "no_target");
  wait(4s);
  EXPECT_EQ(health(cart), 500);
  EXPECT_EQ(send(gunner, Board{cart}), "accepted");
}

}  // namespace
}  // namespace fray::testing
