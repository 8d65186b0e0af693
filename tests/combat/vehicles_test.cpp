// A vehicle in a fight: its seats' skills, its parts, its side and its wreck.
#include <cmath>

#include "crewed.hpp"

namespace fray::testing {
namespace {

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
