// Whom a summon follows and fights, and when it goes.
#include <utility>

#include "combat/wilds.hpp"

namespace fray::testing {
namespace {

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

}  // namespace
}  // namespace fray::testing
