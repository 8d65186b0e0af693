// Who fights whom, and whom an NPC turns on.
#include <tuple>
#include <utility>

#include "combat/wilds.hpp"

namespace fray::testing {
namespace {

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
  order({}, ann, deed::SetSide{.guild = 1});
  order({}, bob, deed::SetSide{.guild = 2});

  const std::vector<std::tuple<EntityId, Deed, Stance>> story{{ann, deed::SetWar{2, 1}, Stance::hostile},
                                                              {ann, deed::SetSide{.party = 7}, Stance::hostile},
                                                              {bob, deed::SetSide{.party = 7}, Stance::friendly},
                                                              {ann, deed::Duel{bob}, Stance::hostile},
                                                              {bob, deed::Duel{}, Stance::friendly},
                                                              {bob, deed::SetSide{.party = 0}, Stance::hostile},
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
  order({}, monk, deed::SetSide{.faction = 3});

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

}  // namespace
}  // namespace fray::testing
