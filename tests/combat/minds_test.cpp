// What an NPC does at rest and in a fight, and what that costs.
#include <algorithm>
#include <stdexcept>
#include <string>
#include <tuple>
#include <utility>

#include "combat/wilds.hpp"

namespace fray::testing {
namespace {

// ---- At rest ----

TEST_F(Npcs, APatrolGoesRoundAtAStrollAndPausesAtEachPlace) {
  // 4 m at 40% of 5 m/s is 2 s.
  const EntityId npc =
      world().spawn({.archetype = wolf, .patrol = {{.x = 4}, {.x = 4, .z = 4}, {.z = 4}, {}}, .pause = 1s});
  const std::vector<std::pair<int, Vec3>> timetable{
      {1000, {.x = 2}}, {2900, {.x = 4}}, {4000, {.x = 4, .z = 2}}, {8500, {.z = 4}}, {11'500, {}}};
  for (const auto& [time, place] : timetable) {
    run_to(at(time));
    EXPECT_TRUE(close_to(position(npc), place, 0.45)) << time;
  }
  run_to(at(15'000));
  EXPECT_TRUE(close_to(position(npc), {.x = 4}));
}

TEST_F(Npcs, APatrolGoesRoundWallsAndSkipsAPlaceWithNoWayToIt) {
  const EntityId npc =
      world().spawn({.archetype = wolf, .home = {{.x = 28}}, .patrol = {{.x = -15}, {.x = 33}}, .pause = 10s});
  wait(28s);
  EXPECT_TRUE(close_to(position(npc), {.x = 33}));
}

TEST_F(Npcs, AWandererKeepsMovingWithinItsHome) {
  const EntityId npc = world().spawn({.archetype = wolf, .home = {{.x = 100}, 6}, .wanders = true, .pause = 0s});
  double walked = 0;
  for (int second = 0; second < 60; ++second) {
    const Vec3 before = position(npc);
    wait(1s);
    walked += flat_distance(before, position(npc));
    ASSERT_LE(flat_distance(position(npc), {.x = 100}), 6);
  }
  EXPECT_GT(walked, 60);
  EXPECT_LE(walked, 120);
}

TEST_F(Npcs, APatrolThatCannotBeWalkedIsRefusedAtTheSpawn) {
  const auto refusal = [&](const World::Spawn& spawn) -> std::string {
    try {
      world().spawn(spawn);
    } catch (const std::invalid_argument& error) {
      return error.what();
    }
    return "accepted";
  };
  EXPECT_TRUE(
      refusal({.archetype = wolf, .patrol = {{}, {.x = 30.5}}}).starts_with("patrol point 2: there is no ground"));
  EXPECT_TRUE(refusal({.archetype = wolf, .patrol = {{.x = std::nan("")}}}).starts_with("patrol point 1"));
  EXPECT_TRUE(refusal({.archetype = wolf, .pause = -1s}).starts_with("a pause"));
  EXPECT_TRUE(refusal({.archetype = red, .wanders = true}).starts_with("red has no mind"));
  EXPECT_TRUE(world().entities().empty());
}

TEST_F(Npcs, ItAttacksTheNearestEnemyThatComesInRangeAndSight) {
  const EntityId npc = spawn(wolf, {.x = 28});
  const EntityId ann = spawn(blue, {.x = 17.9});
  const EntityId bob = spawn(blue, {.x = 32});
  spawn(red, {.x = 27});
  wait(5s);
  EXPECT_FALSE(victim_of(npc));

  put(ann, {.x = 18});
  put(bob, {.x = 19});
  wait(200ms);
  EXPECT_EQ(victim_of(npc), bob);
}

TEST_F(Npcs, ItNoticesTheHiddenTheNeutralAndTheShelteredOnlyOnceTheyAreNoLonger) {
  rules.archetypes[wagon].seats[0].exposed = false;
  const EntityId rogue = spawn(blue, {.x = 100});
  const EntityId rider = spawn(blue, {.x = 200});
  const EntityId monk = spawn(blue, {.x = 300});
  apply(rogue, rogue, stealth);
  ASSERT_EQ(send(rider, Board{spawn(wagon, {.x = 200})}), "accepted");
  order({}, monk, deed::SetSide{.faction = 0});
  order({}, {}, deed::SetStance{0, 2, Stance::neutral});

  const Ids pack{spawn(wolf, {.x = 105}), spawn(wolf, {.x = 205}), spawn(wolf, {.x = 305})};
  wait(2s);
  EXPECT_EQ(threat(pack[0], rogue), -1);
  EXPECT_EQ(threat(pack[1], rider), -1);
  EXPECT_EQ(threat(pack[2], monk), -1);

  order({}, rogue, deed::Remove{stealth});
  wait(200ms);
  EXPECT_EQ(victim_of(pack[0]), rogue);
  order({}, {}, deed::SetStance{0, 2, Stance::hostile});
  wait(200ms);
  EXPECT_EQ(victim_of(pack[2]), monk);

  order({}, {}, deed::SetStance{0, 2, Stance::neutral});
  wait(200ms);
  EXPECT_FALSE(victim_of(pack[2]));
}

TEST_F(Npcs, OneAtRestWithNobodyNearDoesNotEvenAskTheSpace) {
  const EntityId npc = spawn(wolf, {.x = 100});
  const EntityId ann = spawn(blue);
  wait(1s);

  // The Space lists an entity that the World never made, so any search there would throw.
  space.entries[EntityId{999}] = {.vehicle = EntityId{998}};
  for (int metres = 0; metres < 89; ++metres) {
    put(ann, {.x = static_cast<double>(metres), .z = 15});
    ASSERT_NO_THROW(wait(1s));
  }
  space.entries.erase(EntityId{999});
  put(ann, {.x = 95});
  wait(200ms);
  EXPECT_EQ(victim_of(npc), ann);
}

TEST_F(Npcs, FriendsNearbyJoinInButCallNoOneInTurn) {
  mind(hound).assist = 8;
  const Ids pack{spawn(hound, {.x = 28}), spawn(hound, {.x = 21}), spawn(hound, {.x = 14}), spawn(hound, {.x = 32})};
  const EntityId ann = spawn(blue, {.x = 28, .z = 20});
  wait(1s);
  hurt(ann, pack[0], 1);
  wait(1s);
  EXPECT_EQ(victim_of(pack[1]), ann);
  EXPECT_FALSE(victim_of(pack[2]));
  EXPECT_FALSE(victim_of(pack[3])) << "it is behind the wall";
}

// ---- Fighting ----

TEST_F(Npcs, ItRunsRoundAWallToItsVictimFacesItAndBitesOnCooldown) {
  const EntityId npc = spawn(wolf, {.x = 29.5});
  const EntityId ann = spawn(blue, {.x = 31.5});
  hurt(ann, npc, 1);
  wait(9s);

  // The way round is over 18 m.
  const auto bites = hits_of(bite);
  ASSERT_GE(bites.size(), 3U);
  EXPECT_GT(bites[0].time, at(3600));
  EXPECT_EQ(bites[2].time - bites[1].time, 1s);
  EXPECT_NEAR(gap(npc, ann), 2.25, 0.25);
  EXPECT_NEAR(world().pose(npc).yaw, yaw_toward(position(npc), position(ann)), 1e-9);
  EXPECT_EQ(motion(npc), MotionState::idle);
}

TEST_F(Npcs, OneALittleFasterThanARunnerCatchesItAndKeepsBiting) {
  rules.archetypes[wolf].attributes[kSpeed] = 6;
  mind(wolf).leash = 400;
  spawn(wolf, {.x = 100});
  const EntityId ann = spawn(blue, {.x = 105});
  for (int stride = 1; stride <= 200; ++stride) {
    wait(100ms);
    ASSERT_EQ(walk(ann, {.x = 105 + 0.5 * stride}, world().now()), "accepted");
  }
  EXPECT_GE(hits_of(bite).size(), 14U);
}

TEST_F(Npcs, APackSpreadsOutRoundItsVictim) {
  const EntityId ann = spawn(blue, {.x = 108});
  Ids pack(8);
  for (EntityId& npc : pack) npc = spawn(wolf, {.x = 100});
  wait(6s);

  for (const EntityId npc : pack) {
    EXPECT_LE(gap(npc, ann), 2.5);
    EXPECT_EQ(motion(npc), MotionState::idle);
    EXPECT_EQ(std::ranges::count_if(pack, [&](EntityId other) { return gap(npc, other) < 1; }), 1);
  }
}

TEST_F(Npcs, ItStandsStillToCastAndThenGoesOn) {
  const SkillId spell = teach(bolt(60s, 2s));
  const EntityId npc = spawn(wolf, {.x = 100});
  hurt(spawn(blue, {.x = 135.5}), npc, 1);

  // 5 m bring it within 30 m of its victim's edge.
  run_to(at(1300));
  const Vec3 stand = position(npc);
  EXPECT_NEAR(stand.x, 105.5, 0.51);
  run_to(at(2900));
  EXPECT_EQ(position(npc), stand);
  run_to(at(4000));
  EXPECT_EQ(hits_of(spell).size(), 1U);
  EXPECT_GT(position(npc).x, stand.x + 3);
}

TEST_F(Npcs, AnArcherWalksOnlyAsFarAsItsReachEvenTowardACliff) {
  mind(wolf).reach = 20;
  const SkillId arrow = teach(bolt(1s));
  rules.skills[arrow].range = 20;
  const EntityId npc = spawn(wolf, {.x = 20});
  const EntityId ann = spawn(blue, {.x = -10.5});
  hurt(ann, npc, 1);
  wait(12s);
  EXPECT_NEAR(gap(npc, ann), 19.5, 1.01);
  EXPECT_GE(hits_of(arrow).size(), 9U);
}

TEST_F(Npcs, TacticsGoByPhaseHealthAndTarget) {
  const SkillId volley = teach(bolt(200ms), {.target = Target::random, .phases = {2}});
  const SkillId mend = teach(
      {.aim = Skill::Aim::ally, .range = 20, .steps = {{.amount = Amount{.kind = Amount::Kind::heal, .flat = 100}}}},
      {.target = Target::weakest_ally, .below = 0.5});
  const EntityId npc = spawn(wolf);
  const EntityId rex = spawn(red, {.x = 5});
  const Ids raid{spawn(blue, {.x = 1}), spawn(blue, {.x = 15})};
  hurt(raid[0], npc, 499);
  hurt(raid[1], npc, 0);
  wait(2s);
  EXPECT_TRUE(hits_of(volley).empty());
  EXPECT_TRUE(hits_of(mend).empty());

  hurt({}, npc, 1);
  hurt({}, rex, 60);
  order({}, npc, deed::SetPhase{2});
  wait(10s);
  ASSERT_EQ(hits_of(mend).size(), 2U);
  EXPECT_EQ(hits_of(mend)[0].target, rex);
  EXPECT_EQ(hits_of(mend)[1].target, npc);
  for (const EntityId member : raid) EXPECT_GT(std::ranges::count(hits_of(volley), member, &Hit::target), 10);
}

TEST_F(Npcs, ACleaveWaitsForReachAndAToggleIsLeftOn) {
  const SkillId cleave = teach(
      {.cooldown = 60s,
       .steps = {{.shape = Shape{.kind = Shape::Kind::sector, .radius = 3, .angle = 1}, .amount = Amount{.flat = 1}}}});
  teach({.toggle = curse}, {.target = Target::self});
  const EntityId npc = spawn(wolf);
  spawn(blue, {.z = -9});
  for (int tick = 0; tick < 20; ++tick) {
    wait(200ms);
    ASSERT_EQ(world().effects(npc).size(), 1U);
  }
  EXPECT_EQ(hits_of(cleave).size(), 1U);
}

TEST_F(Npcs, ItTakesUpTheChaseAfterAStunARootAFearOrAKnockback) {
  const std::vector<std::tuple<Deed, Millis, bool>> setbacks{{deed::Apply{stun}, 8s, false},
                                                             {deed::Apply{root}, 8s, false},
                                                             {deed::Apply{fear}, 3s, true},
                                                             {deed::Knockback{6, 1s}, 1s, true}};
  for (const auto& [deed, lasts, thrown_back] : setbacks) {
    const EntityId npc = spawn(hound, {.x = 100, .z = 10});
    const EntityId ann = spawn(blue, {.x = 115, .z = 10});
    hurt(ann, npc, 10);
    wait(1s);
    order(ann, npc, deed);
    wait(lasts - 1ms);
    EXPECT_TRUE(thrown_back ? gap(npc, ann) > 15 : std::abs(gap(npc, ann) - 10) < 1e-6) << gap(npc, ann);

    wait(6s);
    EXPECT_LT(health(ann), 10'000);
    EXPECT_EQ(health(npc), 990);
    world().despawn(npc);
  }
}

TEST_F(Npcs, APatrolOutlastsAStunFromNobody) {
  const EntityId npc = world().spawn({.archetype = wolf, .patrol = {{.x = 10}}});
  wait(1s);
  apply({}, npc, stun);
  wait(7s);
  EXPECT_TRUE(close_to(position(npc), {.x = 2}));
  wait(7s);
  EXPECT_TRUE(close_to(position(npc), {.x = 10}));
}

// ---- Cost and time ----

/// Adds up the cells that are searched.
struct MeteredTerrain final : Terrain {
  explicit MeteredTerrain(const Terrain& terrain) : real(terrain) {}

  Bounds bounds() const override { return real.bounds(); }
  std::optional<double> ground(Vec3 point) const override { return real.ground(point); }
  std::optional<Gap> gap(Vec3 point) const override { return real.gap(point); }
  Sweep sweep(Vec3 from, Vec3 to) const override { return real.sweep(from, to); }
  bool sight(Vec3 from, Vec3 to) const override { return real.sight(from, to); }
  double clearance(Vec3 from, Vec3 to, double limit) const override { return real.clearance(from, to, limit); }
  Route route(Vec3 from, Vec3 to, double max_length, std::uint64_t max_cells) const override {
    Route found = real.route(from, to, max_length, max_cells);
    cells += found.cells;
    return found;
  }

  const Terrain& real;
  mutable std::uint64_t cells = 0;
};

TEST_F(Npcs, ASearchStopsAtItsLimitAndSaysSo) {
  const Route whole = terrain.route({.x = 28}, {.x = 33}, 100, 10'000);
  ASSERT_FALSE(whole.corners.empty());
  EXPECT_EQ(terrain.route({.x = 28}, {.x = 33}, 100, whole.cells).corners, whole.corners);

  const Route part = terrain.route({.x = 28}, {.x = 33}, 100, 10);
  EXPECT_TRUE(part.cut_short && part.corners.empty());
  EXPECT_EQ(part.cells, 10U);

  // The top of the cliff is 10 by 60 cells.
  const Route none = terrain.route({.x = -15}, {}, 1000, 10'000);
  EXPECT_FALSE(none.cut_short);
  EXPECT_EQ(none.cells, 600U);
}

TEST_F(Npcs, HopelessChasersKeepToTheBudgetAndDoNotHoldUpOneWithAWay) {
  const MeteredTerrain metered{terrain};
  World scene{{.rules = rules, .terrain = metered, .space = space, .path_budget = 8000}};
  const auto set_on = [&](EntityId victim, Vec3 from) {
    const EntityId npc = scene.spawn({.archetype = hound, .home = {from}});
    scene.perform({victim, npc, deed::Deal{.amount = 1}});
    return npc;
  };
  const EntityId climber = scene.spawn({.archetype = blue, .home = {{.x = -15}}});
  Ids pack(100);
  for (EntityId& npc : pack) npc = set_on(climber, {.x = 10});

  EntityId late;
  for (Time now; now < at(20'000); now += 50ms) {
    if (now == at(1000))
      late = set_on(scene.spawn({.archetype = blue, .home = {{.x = 33, .z = 6}}}), {.x = 28, .z = 6});
    scene.step(now);
    ASSERT_LE(std::exchange(metered.cells, 0), 8000U);
    ASSERT_TRUE(now != at(1100) || scene.motion(late).state == MotionState::move);
  }
  for (const EntityId npc : pack) EXPECT_EQ(scene.health(npc), 1000) << "each has had its turn, and given up";
}

/// Every hit, and then everyone's place, in a minute of two packs wandering round the wall.
auto brawl(Millis tick) {
  Wilds wilds;
  wilds.mind(wilds.wolf).assist = 6;
  wilds.mind(wilds.wolf).leash = 12;
  for (const Deed& deed :
       {Deed{deed::Knockback{4, 700ms}}, Deed{deed::Apply{wilds.fear}}, Deed{deed::Deal{.amount = 400}}}) {
    Skill skill = bolt(9s, 500ms);
    skill.steps[0].deeds = {deed};
    wilds.teach(skill, {.target = Target::random});
  }
  for (std::uint32_t number = 0; number < 16; ++number) {
    const EntityId npc = wilds.world().spawn({.archetype = wilds.wolf, .home = {{.x = 28}, 18}, .wanders = true});
    wilds.order({}, npc, deed::SetSide{.faction = 1 + number % 2});
  }
  while (wilds.world().now() < at(60'000)) wilds.run_to(std::min(wilds.world().now() + tick, at(60'000)));

  std::vector<std::tuple<std::int64_t, std::uint64_t, double, double>> record;
  record.reserve(wilds.log.hits.size() + wilds.world().entities().size());
  for (const Hit& hit : wilds.log.hits)
    record.emplace_back(hit.time.time_since_epoch().count(), hit.target.value, hit.amount, 0);
  for (const EntityId npc : wilds.world().entities())
    record.emplace_back(0, npc.value, wilds.position(npc).x, wilds.position(npc).z);
  return record;
}

TEST_F(Npcs, ABrawlGoesTheSameWayAtAnyTickRate) {
  const auto expected = brawl(50ms);
  EXPECT_GT(expected.size(), 200U);
  for (const Millis tick : {7ms, 333ms, 60'000ms}) EXPECT_TRUE(brawl(tick) == expected) << tick.count();
}

}  // namespace
}  // namespace fray::testing
