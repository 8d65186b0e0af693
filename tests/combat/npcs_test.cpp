// Sides, threat, minds and summons, by the rules of docs/npcs.md.
#include <algorithm>
#include <stdexcept>
#include <string>
#include <tuple>
#include <utility>

#include <fray/combat/random.hpp>

#include "combat/arena.hpp"

namespace fray::test {
namespace {

using Ids = std::vector<EntityId>;
using Target = Mind::Tactic::Target;

/// A wolf is red, has 1,000 health and a speed of 5, and bites for 1 once a second. A hound is a wolf that only
/// fights back.
struct Wilds : Arena {
  Wilds() {
    rules.archetypes[wolf].attributes[kMaxHealth] = rules.archetypes[hound].attributes[kMaxHealth] = 1000;
    rules.archetypes[blue].attributes[kMaxHealth] = 10'000;
  }

  Mind& mind(ArchetypeId archetype) { return *rules.archetypes[archetype].mind; }
  /// It comes before the wolf's other tactics.
  SkillId teach(const Skill& skill, Mind::Tactic tactic = {}) {
    tactic.skill = rules.skills.add(skill);
    rules.archetypes[wolf].skills.push_back(tactic.skill);
    mind(wolf).tactics.insert(mind(wolf).tactics.begin(), tactic);
    return tactic.skill;
  }

  void wait(Millis time) { run_to(world().now() + time); }
  void order(EntityId source, EntityId target, const Deed& deed) { world().perform({source, target, deed}); }
  void hurt(EntityId source, EntityId target, double amount) { order(source, target, deed::Deal{.amount = amount}); }
  void put(EntityId entity, Vec3 place) { world().teleport(entity, {place}); }
  EntityId victim_of(EntityId npc) { return world().victim(npc); }
  double gap(EntityId a, EntityId b) { return flat_distance(position(a), position(b)); }
  Stance stance(EntityId a, EntityId b) { return world().facts().stance(a, b); }

  /// -1 if it is not on the list.
  double threat(EntityId npc, EntityId foe) {
    const auto list = world().threats(npc);
    const auto found = std::ranges::find(list, foe, &Threat::foe);
    return found == list.end() ? -1 : found->amount;
  }
  std::vector<Hit> hits_of(SkillId skill) {
    std::vector<Hit> hits = log.hits;
    std::erase_if(hits, [&](const Hit& hit) { return hit.cause != Cause{skill}; });
    return hits;
  }
  Ids summons_of(EntityId owner) {
    Ids found = world().entities();
    std::erase_if(found, [&](EntityId entity) { return world().owner(entity) != owner; });
    return found;
  }
  EntityId pet_of(EntityId owner) {
    order(owner, owner, deed::Summon{hound});
    return summons_of(owner).at(0);
  }

  SkillId bite = rules.skills.add(
      {.cooldown = 1s, .aim = Skill::Aim::enemy, .range = 2, .facing = 1, .steps = {{.amount = Amount{.flat = 1}}}});
  ArchetypeId wolf = rules.archetypes.add(
      {.key = "wolf", .faction = 2, .skills = {bite}, .respawn = 5s, .mind = Mind{.tactics = {{bite}}}});
  ArchetypeId hound = rules.archetypes.add(
      {.key = "hound", .faction = 2, .skills = {bite}, .mind = Mind{.aggro = 0, .tactics = {{bite}}}});
  EffectId stealth = add(Effect{.hidden = true});
  EffectId stun = add(Effect{.tags = tags_of({kStun}), .duration = 8s});
  EffectId root = add(Effect{.tags = tags_of({kRoot}), .duration = 8s});
  EffectId fear = add(Effect{.tags = tags_of({kFear}), .duration = 3s});
  EffectId curse = add(Effect{});
};

struct Npcs : testing::Test, Wilds {};

/// A harmless skill that shows in the hits.
Skill bolt(Millis cooldown, Millis cast_time = {}) {
  return {.cooldown = cooldown,
          .cast_time = cast_time,
          .aim = Skill::Aim::enemy,
          .range = 30,
          .steps = {{.amount = Amount{.flat = 1}}}};
}

// ---- Sides ----

TEST_F(Npcs, AFactionIsFriendlyToItselfAndHostileToOthersUntilItsStanceChanges) {
  const SkillId strike = add_damage(10);
  const SkillId mend = add_heal(10);
  const EntityId ann = spawn(blue);
  const EntityId rex = spawn(red);
  const auto answers = [&](EntityId target) {
    const bool harms = send(ann, Cast{strike, target}) == "accepted";
    return std::pair{harms, send(ann, Cast{mend, target}) == "accepted"};
  };
  EXPECT_EQ(answers(spawn(blue)), std::pair(false, true));
  EXPECT_EQ(answers(rex), std::pair(true, false));

  order({}, {}, deed::SetStance{2, 1, Stance::neutral});
  EXPECT_EQ(answers(rex), std::pair(false, false));
  order({}, {}, deed::SetStance{1, 2, Stance::friendly});
  EXPECT_EQ(answers(rex), std::pair(false, true));
}

TEST_F(Npcs, ADuelOutranksAPartyWhichOutranksAWarWhichOutranksAFaction) {
  const EntityId ann = spawn(blue);
  const EntityId bob = spawn(blue);
  const EntityId pet = pet_of(bob);
  order({}, ann, deed::Join{.guild = 1});
  order({}, bob, deed::Join{.guild = 2});

  const std::vector<std::tuple<EntityId, Deed, Stance>> story{{ann, deed::SetWar{2, 1}, Stance::hostile},
                                                              {ann, deed::Join{.party = 7}, Stance::hostile},
                                                              {bob, deed::Join{.party = 7}, Stance::friendly},
                                                              {ann, deed::Duel{bob}, Stance::hostile},
                                                              {bob, deed::Duel{}, Stance::friendly},
                                                              {bob, deed::Join{.party = 0}, Stance::hostile},
                                                              {ann, deed::SetWar{1, 2, false}, Stance::friendly}};
  for (const auto& [target, deed, expected] : story) {
    order({}, target, deed);
    EXPECT_EQ(stance(ann, bob), expected);
    EXPECT_EQ(stance(pet, ann), expected);
  }
}

TEST_F(Npcs, ADuelConcernsOnlyItsTwoAndEndsWhenOneDiesOrLeaves) {
  const EntityId ann = spawn(blue);
  const EntityId bob = spawn(blue);
  const EntityId cat = spawn(blue);
  order({}, ann, deed::Duel{bob});
  EXPECT_EQ(stance(ann, cat), Stance::friendly);

  hurt(ann, bob, 1e6);
  EXPECT_EQ(stance(ann, bob), Stance::friendly);
  order({}, bob, deed::Duel{ann});
  EXPECT_EQ(stance(ann, bob), Stance::friendly) << "the dead cannot duel";

  order({}, ann, deed::Duel{cat});
  world().despawn(cat);
  EXPECT_EQ(world().side(ann).duel, 0U);
}

TEST_F(Npcs, FriendlyFireHurtsFriendsInPartAndSparesTheCasterItsSummonsAndTheNeutral) {
  rules.friendly_fire = 0.25;
  rules.factions.emplace_back("grey");
  rules.diplomacy.factions[{1, 3}] = Stance::neutral;
  const SkillId nova = add(Skill{.steps = {{.shape = Shape{.radius = 8}, .amount = Amount{.flat = 40}}}});
  const EntityId ann = spawn(blue);
  const EntityId bob = spawn(blue, {.x = 1});
  const EntityId rex = spawn(red, {.x = 2});
  const EntityId monk = spawn(red, {.x = 3});
  const EntityId pet = pet_of(ann);
  order({}, monk, deed::Join{.faction = 3});

  send(ann, Cast{nova});
  EXPECT_EQ(health(rex), 60);
  EXPECT_EQ(health(bob), 9990);
  EXPECT_EQ(health(ann), 10'000);
  EXPECT_EQ(health(pet), 1000);
  EXPECT_EQ(health(monk), 100);
}

// ---- Threat ----

TEST_F(Npcs, ThreatIsTakenPast110PercentInMeleeAnd130AtRange) {
  for (const auto& [metres, bar] : {std::pair{3.0, 110.0}, {20.0, 130.0}}) {
    const EntityId npc = spawn(hound, {.x = 100});
    const EntityId tank = spawn(blue, {.x = 101});
    const EntityId rival = spawn(blue, {.x = 100 + metres});
    hurt(tank, npc, 100);
    hurt(rival, npc, bar);
    EXPECT_EQ(victim_of(npc), tank);
    hurt(rival, npc, 1);
    EXPECT_EQ(victim_of(npc), rival);
  }
}

TEST_F(Npcs, AHealOf5000AtHalfThreatGivesTwoEnemies1250Each) {
  const EntityId tank = spawn(blue);
  const EntityId healer = spawn(blue);
  const Ids pack{spawn(hound), spawn(hound), spawn(hound)};
  hurt(tank, pack[0], 1);
  hurt(tank, pack[1], 1);
  hurt({}, tank, 5000);

  order(healer, tank, deed::Deal{Amount::Kind::heal, 5000});
  order(healer, tank, deed::Deal{Amount::Kind::heal, 5000});
  EXPECT_EQ(threat(pack[0], healer), 1250) << "healing the whole makes none";
  EXPECT_EQ(threat(pack[1], healer), 1250);
  EXPECT_EQ(threat(pack[2], healer), -1);
}

TEST_F(Npcs, ATauntMatchesTheHighestThreatAndHoldsForItsTime) {
  const EntityId npc = spawn(hound);
  const EntityId tank = spawn(blue, {.x = 1});
  const EntityId rogue = spawn(blue, {.x = -1});
  hurt(rogue, npc, 100);
  order(tank, npc, deed::Taunt{3s});
  EXPECT_EQ(threat(npc, tank), 100);

  hurt(rogue, npc, 500);
  wait(2999ms);
  EXPECT_EQ(victim_of(npc), tank);
  wait(201ms);
  EXPECT_EQ(victim_of(npc), rogue);

  order(rogue, npc, deed::Threaten{.percent = -1});
  EXPECT_EQ(victim_of(npc), tank);
}

TEST_F(Npcs, OneImmuneToTauntsKeepsItsVictim) {
  rules.archetypes[hound].immune = tags_of({kTaunt});
  const EntityId npc = spawn(hound);
  const EntityId rogue = spawn(blue);
  hurt(rogue, npc, 100);
  order(spawn(blue), npc, deed::Taunt{3s});
  EXPECT_EQ(victim_of(npc), rogue);
}

TEST_F(Npcs, ThreatFromAClosedSeatFallsOnTheVehicleUntilItIsWrecked) {
  rules.archetypes[wagon].seats[0].exposed = false;
  const EntityId npc = spawn(hound, {.x = 8});
  const EntityId cart = spawn(wagon);
  const EntityId ann = spawn(blue);
  ASSERT_EQ(send(ann, Board{cart}), "accepted");

  hurt(ann, npc, 50);
  wait(3s);
  EXPECT_EQ(victim_of(npc), cart);
  EXPECT_LT(health(cart), 100);
  EXPECT_EQ(health(ann), 10'000);

  hurt(npc, cart, 100);
  wait(1s);
  EXPECT_EQ(victim_of(npc), ann);
  EXPECT_EQ(health(npc), 950);
}

TEST_F(Npcs, AVehicleWithAMindCanRetreatWhileItsShelteredRiderIsHunted) {
  rules.archetypes[wagon].seats[0].exposed = false;
  rules.archetypes[wagon].mind = Mind{.aggro = 0};
  const EntityId npc = spawn(hound, {.x = 8});
  const EntityId cart = spawn(wagon);
  const EntityId ann = spawn(blue);
  const EntityId foe = spawn(red, {.z = 8});
  ASSERT_EQ(send(ann, Board{cart}), "accepted");

  hurt(ann, npc, 50);
  hurt(foe, cart, 1);
  wait(500ms);
  ASSERT_EQ(victim_of(cart), foe);

  world().despawn(foe);
  wait(1s);
  EXPECT_EQ(victim_of(cart), EntityId{});
}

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
  order({}, monk, deed::Join{.faction = 0});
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

// ---- Leash, reset and respawn ----

TEST_F(Npcs, PastItsLeashItWalksBackUntouchableAndIsReset) {
  mind(wolf).leash = 20;
  Skill costly = bolt(600s);
  costly.costs = {{mana, 60}};
  teach(costly);
  const EffectId frenzy = add(Effect{});
  const EntityId npc = world().spawn({.archetype = wolf, .home = {{.x = 100}}, .yaw = 1});
  const EntityId ann = spawn(blue, {.x = 130});
  hurt(ann, npc, 300);
  apply(ann, npc, curse);
  apply(npc, npc, frenzy);
  order({}, npc, deed::SetPhase{2});
  order({}, npc, deed::Remember{"adds", 1});
  const EntityId add = pet_of(npc);

  wait(5s);
  EXPECT_EQ(mana_of(npc), 40);
  hurt(ann, npc, 300);
  apply(ann, npc, stun);
  order(ann, npc, deed::Knockback{5, 1s});
  order(ann, npc, deed::Taunt{3s});
  EXPECT_EQ(health(npc), 700);
  EXPECT_EQ(motion(npc), MotionState::move);
  EXPECT_TRUE(world().threats(npc).empty());

  wait(5s);
  EXPECT_TRUE(close_to(position(npc), {.x = 100}));
  EXPECT_EQ(world().pose(npc).yaw, 1);
  EXPECT_EQ(health(npc), 1000);
  EXPECT_EQ(mana_of(npc), 100);
  EXPECT_TRUE(world().effects(npc).empty());
  EXPECT_TRUE(world().cooldowns(npc).skills.empty());
  EXPECT_EQ(world().phase(npc), 1U);
  EXPECT_FALSE(world().facts().recall(npc, "adds"));
  EXPECT_FALSE(world().exists(add));

  hurt(ann, npc, 300);
  EXPECT_EQ(health(npc), 700);
  EXPECT_EQ(victim_of(npc), ann);
}

TEST_F(Npcs, ItGivesUpAfterFiveSecondsOnAVictimThatIsOutOfReachOrHiddenOrOutOfATurretsLeash) {
  const Ids pack{spawn(hound), spawn(hound, {.x = 100}), spawn(hound, {.x = 200})};
  const Ids raid{spawn(blue, {.x = -15}), spawn(blue, {.x = 110}), spawn(blue, {.x = 250})};
  apply(raid[1], raid[1], stealth);
  give(pack[2], kSpeed, -5);
  for (std::size_t index = 0; index < pack.size(); ++index) hurt(raid[index], pack[index], 10);

  wait(4900ms);
  for (const EntityId npc : pack) EXPECT_EQ(health(npc), 990);
  wait(2s);
  for (const EntityId npc : pack) EXPECT_EQ(health(npc), 1000);
}

TEST_F(Npcs, WithNobodyLeftItReturnsToItsPatrol) {
  const EntityId npc = world().spawn({.archetype = wolf, .home = {{.x = 100}}, .patrol = {{.x = 120}}});
  const EntityId ann = spawn(blue, {.x = 110, .z = 9});
  wait(8s);
  ASSERT_EQ(victim_of(npc), ann);
  hurt(ann, npc, 10);
  world().despawn(ann);
  wait(12s);
  EXPECT_EQ(health(npc), 1000);
  EXPECT_TRUE(close_to(position(npc), {.x = 120}));
}

TEST_F(Npcs, WhenItsVictimDiesItTurnsToAnEnemyNearbyWithoutAReset) {
  const EntityId npc = spawn(wolf);
  const EntityId ann = spawn(blue, {.x = 2});
  const EntityId bob = spawn(blue, {.x = 6});
  hurt(ann, npc, 10);
  wait(1s);
  hurt(npc, ann, 1e6);
  wait(1s);
  EXPECT_EQ(victim_of(npc), bob);
  EXPECT_EQ(health(npc), 990);
}

TEST_F(Npcs, OneWithNoWayBackIsPutHome) {
  const EntityId npc = spawn(hound);
  const EntityId ann = spawn(blue, {.x = 5});
  hurt(ann, npc, 10);
  wait(1s);
  put(npc, {.x = -15});
  world().despawn(ann);
  wait(1s);
  EXPECT_TRUE(close_to(position(npc), {}));
  EXPECT_EQ(health(npc), 1000);
}

TEST_F(Npcs, ItRespawnsAtHomeWithNoGrudgeAndPatrolsAndFightsAgain) {
  const EntityId npc = world().spawn({.archetype = wolf, .home = {{.x = 100}}, .patrol = {{.x = 96}}});
  const EntityId ann = spawn(blue, {.x = 120});
  hurt(ann, npc, 10);
  wait(2s);
  hurt(ann, npc, 1e6);
  wait(5s);
  EXPECT_TRUE(close_to(position(npc), {.x = 100}));
  wait(3s);
  EXPECT_TRUE(close_to(position(npc), {.x = 96}));
  put(ann, {.x = 90});
  wait(200ms);
  EXPECT_EQ(victim_of(npc), ann);
}

TEST_F(Npcs, AScriptHearsEachMomentAndItsPhaseCountsBeforeTheNextCast) {
  mind(wolf).script = ScriptId{};
  mind(wolf).tactics[0].phases = {1};
  const SkillId nova = teach(bolt(60s), {.phases = {2}});
  std::vector<std::pair<Moment, EntityId>> told;
  hooks.on_moment = [&](Moment moment, EntityId npc, EntityId other, Facts& facts, std::vector<Order>& orders) {
    if (told.empty() || told.back().first != moment) told.emplace_back(moment, other);
    if (moment == Moment::think && facts.health(npc) <= 500) orders.push_back({npc, npc, deed::SetPhase{2}});
    return true;
  };
  const EntityId npc = spawn(wolf);
  const EntityId ann = spawn(blue, {.x = 2});
  hurt(ann, npc, 500);
  wait(1s);
  EXPECT_EQ(hits_of(nova).size(), 1U);
  EXPECT_TRUE(hits_of(bite).empty());

  hurt(npc, ann, 1e6);
  wait(1s);
  const EntityId bob = spawn(blue, {.x = 20});
  hurt(bob, npc, 1e6);
  using enum Moment;
  EXPECT_EQ(told, (std::vector<std::pair<Moment, EntityId>>{{engage, ann}, {think, ann}, {reset, {}}, {die, bob}}));
}

TEST_F(Npcs, WhateverIsDoneToAPackItEndsWholeAndReadyToFightOnceLeftAlone) {
  mind(wolf).leash = 12;
  mind(wolf).assist = 5;
  teach(bolt(4s, 1s), {.target = Target::random});
  const std::vector<Deed> deeds{
      deed::Apply{stun},       deed::Apply{root},          deed::Apply{fear}, deed::Knockback{9, 900ms},
      deed::KnockUp{2, 600ms}, deed::Deal{.amount = 400},  deed::Taunt{2s},   deed::Summon{hound},
      deed::Revive{},          deed::Teleport{{{.x = 33}}}};
  Random random{5};
  for (int round = 0; round < 20; ++round) {
    Ids cast(8);
    for (std::size_t index = 0; index < cast.size(); ++index)
      cast[index] =
          world().spawn({.archetype = index < 5 ? wolf : blue, .home = {{.x = 20}, 20}, .wanders = index < 2});
    for (int turn = 0; turn < 150; ++turn) {
      const EntityId source = cast[5 + random.below(3)];
      const EntityId target = cast[random.below(8)];
      order(source, target, deeds[random.below(deeds.size())]);
      wait(Millis{random.below(400)});
    }

    for (const EntityId player : std::span{cast}.subspan(5)) world().despawn(player);
    wait(30s);
    for (const EntityId npc : std::span{cast}.first(5)) {
      EXPECT_EQ(health(npc), 1000) << round;
      const EntityId ann = spawn(blue, position(npc));
      wait(200ms);
      EXPECT_EQ(victim_of(npc), ann) << round;
      world().despawn(ann);
      world().despawn(npc);
      wait(10s);
    }
  }
}

// ---- Summons ----

TEST_F(Npcs, SummonsTakeTheirOwnersSideUpToALimitAndForATime) {
  const EntityId ann = spawn(blue);
  const deed::Summon pair{.archetype = hound, .count = 2, .duration = 10s, .limit = 3};
  order(ann, ann, pair);
  const Ids first = summons_of(ann);
  EXPECT_EQ(stance(first.at(0), spawn(blue)), Stance::friendly);
  EXPECT_EQ(stance(first.at(0), spawn(red)), Stance::hostile);

  wait(4s);
  order(ann, ann, pair);
  order(first[1], first[1], pair);
  EXPECT_EQ(summons_of(ann).size(), 3U);
  EXPECT_FALSE(world().exists(first[0]));
  EXPECT_TRUE(summons_of(first[1]).empty());
  run_to(at(10'000));
  EXPECT_EQ(summons_of(ann).size(), 2U);
  run_to(at(14'000));
  EXPECT_TRUE(summons_of(ann).empty());
}

TEST_F(Npcs, ADeadSummonTakesNoLivingOnesPlace) {
  const EntityId ann = spawn(blue);
  order(ann, ann, deed::Summon{.archetype = hound, .count = 2, .limit = 2});
  const Ids first = summons_of(ann);
  hurt({}, first.at(1), 1e6);
  order(ann, ann, deed::Summon{.archetype = hound, .limit = 2});
  wait(2s);
  EXPECT_TRUE(world().exists(first[0]));
  EXPECT_FALSE(world().exists(first[1]));
}

TEST_F(Npcs, ASummonGoesWhenItsOwnerDiesOrLeaves) {
  const Ids owners{spawn(blue), spawn(blue)};
  const Ids pets{pet_of(owners[0]), pet_of(owners[1])};
  hurt({}, owners[0], 1e6);
  world().despawn(owners[1]);
  for (const EntityId pet : pets) EXPECT_FALSE(world().exists(pet));
}

TEST_F(Npcs, ASummonFollowsItsOwnerAndIsBroughtAlongWhereItCannotWalk) {
  const EntityId ann = spawn(blue, {.x = 25});
  const EntityId pet = pet_of(ann);
  for (const auto& [place, time] : {std::pair{Vec3{.x = 36}, 6s}, {{.x = 400}, 1s}, {{}, 1s}, {{.x = -18}, 1s}}) {
    put(ann, place);
    wait(time);
    EXPECT_LE(gap(pet, ann), 4) << place.x;
  }
}

TEST_F(Npcs, ASummonFightsWhomItsOwnerAttacksOrIsAttackedByAndDoesNotHealByLeashing) {
  const EntityId ann = spawn(blue, {.x = 100});
  const EntityId pet = pet_of(ann);
  const Ids foes{spawn(red, {.x = 110}), spawn(red, {.x = 90})};
  hurt(foes[0], ann, 1);
  wait(3s);
  EXPECT_LT(health(foes[0]), 100);
  hurt(ann, foes[1], 10);
  wait(5s);
  EXPECT_LT(health(foes[1]), 90);

  put(ann, {.x = 150});
  wait(1s);
  hurt(foes[1], pet, 100);
  wait(13s);
  EXPECT_FALSE(victim_of(pet));
  EXPECT_LE(gap(pet, ann), 4);
  EXPECT_EQ(health(pet), 900);
}

TEST_F(Npcs, ANewSummonJoinsItsOwnersFightAndOneThatStartsAFightDrawsItsOwnerIn) {
  const EntityId ann = spawn(blue);
  const Ids pack{spawn(hound, {.x = 10}), spawn(hound, {.x = 20})};
  hurt(ann, pack[0], 1);
  const EntityId pet = pet_of(ann);
  wait(1ms);
  EXPECT_EQ(victim_of(pet), pack[0]);

  hurt(pet, pack[1], 5);
  EXPECT_EQ(victim_of(pack[1]), pet);
  EXPECT_EQ(threat(pack[1], ann), 0);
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
    wilds.order({}, npc, deed::Join{.faction = 1 + number % 2});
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
}  // namespace fray::test
