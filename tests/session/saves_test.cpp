// When a character is saved, and how it comes back.
#include "saves.hpp"

#include <vector>

#include <gmock/gmock.h>

namespace fray::testing {
namespace {

using ::testing::Each;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::Property;
using wire::Goodbye;

constexpr Vec3 kStart{10, 0, 10};

TEST_F(Saves, ReputationComesBackWholeAndSuspicionHalvedForEachMinuteAway) {
  stored::Character record = veteran();
  record.set_saved_date((date - 2min).time_since_epoch().count());
  record.set_suspicion(8);
  record.set_reputation(0.7);
  disk.write("ann", record.SerializeAsString());

  const Guest& ann = log_in("ann");
  EXPECT_NEAR(world().conduct(ann.entity).suspicion, 2, 0.01);
  EXPECT_EQ(world().conduct(ann.entity).reputation, 0.7);

  log_out(ann);
  EXPECT_NEAR(saved("ann").suspicion(), 2, 0.01);
  EXPECT_EQ(saved("ann").reputation(), 0.7);
}

TEST_F(Saves, CharacterComesBackAsItLeftWhateverArchetypeItAsksFor) {
  const Guest& before = log_in("ann");
  pass(1s);
  move(before, {{12, 0, 13}, 1.5});
  cast(before, "drink");
  tick();
  restart(1h);

  const Guest& ann = log_in("ann", "squire");

  EXPECT_EQ(world().archetype(ann.entity), game.archetype("hero"));
  EXPECT_EQ(world().pose(ann.entity), (Pose{{12, 0, 13}, 1.5}));
  EXPECT_EQ(potions(ann), 4);
}

TEST_F(Saves, P2NewerLoginWinsAndTheOlderCanNeitherSpendNorLogItOut) {
  log_out(log_in("ann"));
  const Guest& first = log_in("ann");
  for (int drinks = 0; drinks < 2; ++drinks) {
    cast(first, "drink");
    pass(1s);
  }
  ASSERT_EQ(saved("ann").resources(0).value(), 5);

  const Guest& second = connect();
  say(second, hello("ann"));
  tick();
  EXPECT_TRUE(first.told(Goodbye::REASON_REPLACED, "logged in again"));
  cast(first, "drink");
  tick();
  await_answer(second);
  say(second, join());
  tick();
  EXPECT_EQ(world().entities(), std::vector{second.entity});

  cast(first, "drink");
  log_out(first);
  EXPECT_FALSE(second.goodbye);
  EXPECT_EQ(world().entities(), std::vector{second.entity});
  EXPECT_EQ(potions(second), 3);

  log_out(log_in("ann"));
  EXPECT_TRUE(second.told(Goodbye::REASON_REPLACED, "logged in again"));
  EXPECT_EQ(saved("ann").resources(0).value(), 3);
}

TEST_F(Saves, NewerLoginWaitsUntilASlowerSceneHasLetGoOfTheCharacter) {
  edit("scenes.toml", "[cellar]", "[cellar]\ntick = '1s'");
  restart();
  const Guest& first = connect();
  say(first, hello("ann", "", "cellar"));
  pass(1s);
  await_answer(first);
  say(first, join());
  pass(1s);
  cast(first, "drink");

  const Guest& second = connect();
  say(second, hello("ann", "", "yard"));
  pass(950ms);
  EXPECT_FALSE(second.welcome);

  tick();
  await_answer(second);
  say(second, join());
  tick();
  EXPECT_EQ(host->player_count(1), 0U);
  EXPECT_EQ(potions(second), 4);
}

TEST_F(Saves, LastCommandsBeforeADisconnectCount) {
  const Guest& ann = log_in("ann");
  pass(1s);
  const std::size_t frames = ann.frames.size();

  move(ann, {{13, 0, 10}});
  cast(ann, "drink");
  log_out(ann);

  EXPECT_EQ(position(saved("ann")), (Vec3{13, 0, 10}));
  EXPECT_EQ(saved("ann").resources(0).value(), 4);
  EXPECT_EQ(ann.frames.size(), frames);
  EXPECT_THAT(world().entities(), IsEmpty());
}

TEST_F(Saves, M4BadMovesReachNeitherAnObserverNorASave) {
  settings.save_every = 50ms;
  restart();
  const Guest& ann = log_in("ann");
  Guest& observer = log_in("bob");
  pass(1s);
  observer.frames.clear();

  std::vector<Pose> bad{{kStart, kNan}};
  for (const double value : {kNan, kInfinity, -kInfinity, 1e30}) {
    bad.insert(bad.end(), {{{value, 0, 10}}, {{10, value, 10}}, {{10, 0, value}}});
  }
  for (const Pose& pose : bad) {
    move(ann, pose);
    tick();
    EXPECT_EQ(position(saved("ann")), kStart);
    EXPECT_EQ(saved("ann").yaw(), 0);
  }

  EXPECT_EQ(ann.verdicts.size(), 13U);
  EXPECT_THAT(ann.verdicts, Each(Property(&wire::Verdict::refusal, wire::REFUSAL_BAD_VALUE)));
  EXPECT_EQ(suspicions.size(), 13U);
  for (const auto& frame : observer.frames) EXPECT_TRUE(frame.moves().empty() && frame.updates().empty());

  move(ann, {{10.5, 0, 10}});
  tick();
  EXPECT_EQ(position(saved("ann")), (Vec3{10.5, 0, 10}));
}

TEST_F(Saves, PlayerIsSavedEveryThirtySecondsWhileItPlays) {
  const Guest& ann = log_in("ann");
  pass(29s);
  EXPECT_THAT(records(), IsEmpty());
  pass(1s);
  EXPECT_EQ(saved("ann").resources(0).value(), 5);

  cast(ann, "drink");
  pass(29s);
  EXPECT_EQ(saved("ann").resources(0).value(), 5);
  pass(1s);
  EXPECT_EQ(saved("ann").resources(0).value(), 4);
  EXPECT_EQ(store->status().saved, 2U);
}

TEST_F(Saves, CooldownRunsOnWhileItsOwnerIsAway) {
  const Guest& before = log_in("ann");
  cast(before, "recall");
  pass(20s);
  restart(20s);
  const Guest& ann = log_in("ann");

  pass(900ms);
  cast(ann, "recall");
  pass(79s);
  cast(ann, "recall");
  tick();

  ASSERT_EQ(ann.verdicts.size(), 2U);
  EXPECT_EQ(ann.verdicts[0].refusal(), wire::REFUSAL_COOLDOWN);
  EXPECT_EQ(ann.verdicts[0].wait(), 79'000);
  EXPECT_EQ(ann.verdicts[1].refusal(), wire::REFUSAL_NONE);
}

TEST_F(Saves, LoggingInAgainDoesNotSkipTheGlobalCooldown) {
  cast(log_in("ann"), "drink");
  const Guest& ann = log_in("ann");

  EXPECT_EQ(left_of(ann, "drink"), 900ms);
}

TEST_F(Saves, DateThatGoesBackLeavesNoCooldownLongerThanItsSkills) {
  cast(log_in("ann"), "recall");
  restart(-24h);
  const Guest& ann = log_in("ann");

  EXPECT_LE(left_of(ann, "recall"), 120s);
  EXPECT_GT(left_of(ann, "recall"), 119s);
  EXPECT_LE(left_of(ann, "drink"), 1s);
}

TEST_F(Saves, EffectWaitsForItsBearerAndKeepsItsRhythm) {
  suffer(log_in("ann"), "sting");
  pass(4s);
  restart(1h);

  // It joins with 4 s of 9 gone, one tick before log_in() returns.
  const Guest& ann = log_in("ann");
  pass(1900ms);
  EXPECT_EQ(world().health(ann.entity), 90);
  tick();
  EXPECT_EQ(world().health(ann.entity), 80);

  pass(3s);
  EXPECT_EQ(world().health(ann.entity), 70);
  EXPECT_THAT(world().effects(ann.entity), IsEmpty());
}

TEST_F(Saves, RiderIsSavedOnTheGroundBelowItsSeatAndFreesIt) {
  const EntityId wagon = host->scene(0).spawn("wagon", {12, 0, 10});
  const Guest& before = log_in("ann");
  wire::ClientFrame board;
  board.add_commands()->mutable_board()->set_vehicle(wagon.value);
  say(before, board);
  tick();
  ASSERT_EQ(world().pose(before.entity).position, (Vec3{13, 2, 10}));

  log_out(before);

  EXPECT_EQ(position(saved("ann")), (Vec3{13, 0, 10}));
  EXPECT_FALSE(world().riders(wagon)[0]);
}

TEST_F(Saves, CharacterSavedInMidAirComesBackOnTheGround) {
  const Guest& before = log_in("ann");
  suffer(before, "toss");
  pass(500ms);
  ASSERT_NEAR(world().pose(before.entity).position.y, 3, 1e-9);

  log_out(before);
  const Guest& ann = log_in("ann");

  EXPECT_EQ(position(saved("ann")), kStart);
  EXPECT_EQ(world().motion(ann.entity).state, MotionState::idle);
}

TEST_F(Saves, CharacterSavedInAKnockbackIsWhereTheCurveHadTakenIt) {
  const Guest& ann = log_in("ann");
  suffer(ann, "shove");
  pass(500ms);
  const Vec3 reached = world().pose(ann.entity).position;
  ASSERT_TRUE(reached.x > 10 && reached.x < 18);

  restart();

  EXPECT_EQ(position(saved("ann")), reached);
}

TEST_F(Saves, DeadCharacterComesBackDeadAndThenRespawns) {
  disk.write("ann", veteran().SerializeAsString());
  suffer(log_in("ann"), "slay");
  restart(1h);

  const Guest& ann = log_in("ann");
  pass(4900ms);
  EXPECT_EQ(world().motion(ann.entity).state, MotionState::dead);
  EXPECT_EQ(world().pose(ann.entity).position, (Vec3{20, 0, 30}));

  tick();
  EXPECT_EQ(world().health(ann.entity), 100);
  EXPECT_EQ(world().pose(ann.entity).position, kStart);
}

TEST_F(Saves, CharacterReturnsToItsSceneAndStartsAfreshInAnother) {
  const auto place = [&](const Guest& guest, std::size_t scene) {
    return host->scene(scene).world().pose(guest.entity).position;
  };
  disk.write("ann", veteran().SerializeAsString());

  const Guest& below = log_in("ann", "", "cellar");
  EXPECT_EQ(place(below, 1), (Vec3{30, 0, 30}));
  EXPECT_EQ(host->scene(1).world().health(below.entity), 60);
  EXPECT_EQ(log_in("ann").welcome->scene(), "cellar");

  edit("scenes.toml", "[cellar]", "[attic]");
  restart();
  EXPECT_EQ(place(log_in("ann"), 0), kStart);
}

TEST_F(Saves, SavedPlaceFollowsTheGroundOrGivesWayToTheStart) {
  disk.write("ann", veteran().SerializeAsString());

  edit("scenes.toml", "[60, 40]", "[60, 40]\norigin = [0, 50000, 0]");
  restart();
  EXPECT_EQ(world().pose(log_in("ann").entity).position, (Vec3{20, 50000, 30}));

  edit("scenes.toml", "[60, 40]", "[15, 15]");
  restart();
  EXPECT_EQ(world().pose(log_in("ann").entity).position, (Vec3{10, 50000, 10}));
}

TEST_F(Saves, T3ItemsCooldownOutlastsASwapASecondCopyAndARelog) {
  const auto wear = [&](const Guest& guest, const char* slot, const char* key) {
    world().perform({.target = guest.entity, .deed = deed::Equip{slot, game.rules->gear.find(key)}});
  };
  const Guest& before = log_in("ann");
  wear(before, "neck", "amulet");
  cast(before, "wish");
  const Date used = date;
  pass(10s);
  wear(before, "neck", "");
  pass(1s);
  wear(before, "neck", "amulet");
  pass(9s);
  restart(20s);

  const Guest& ann = log_in("ann");
  wear(ann, "pocket", "amulet");
  pass(used + 41s - date);
  cast(ann, "wish");
  tick();
  ASSERT_EQ(ann.verdicts.size(), 1U);
  EXPECT_EQ(ann.verdicts[0].refusal(), wire::REFUSAL_COOLDOWN);
  EXPECT_EQ(ann.verdicts[0].wait(), 79'000);
  EXPECT_EQ(world().cooldowns(ann.entity).groups.at(0).until - now, 19s - 50ms);

  pass(used + 120s - date);
  cast(ann, "wish");
  tick();
  EXPECT_EQ(ann.verdicts.at(1).refusal(), wire::REFUSAL_NONE);
}

TEST_F(Saves, FailedLoadNeverMakesAFreshCharacter) {
  disk.set_loads(Disk::Calls::fail);
  expect_refused_and_untouched(veteran().SerializeAsString(), "the store failed");

  disk.set_loads(Disk::Calls::work);
  EXPECT_EQ(world().health(log_in("ann").entity), 60);
}

TEST_F(Saves, OperatorAloneLearnsWhyALoadFailed) {
  disk.set_loads(Disk::Calls::fail);
  const Guest& ann = greet(hello("ann"));

  ASSERT_TRUE(ann.goodbye);
  EXPECT_THAT(ann.goodbye->message(), Not(HasSubstr("/srv/saves")));
  EXPECT_THAT(*ann.dismissed, HasSubstr("/srv/saves"));
}

TEST_F(Saves, HostWithNoStoreMakesACharacterAnewEachTime) {
  settings.store = nullptr;
  restart();
  const Guest& before = log_in("ann");
  cast(before, "drink");
  log_out(before);

  EXPECT_EQ(potions(log_in("ann")), 5);
}

TEST_F(Saves, PlayerThatTheGameDespawnedKeepsItsLastSaveAndCanLogInAgain) {
  disk.write("ann", veteran().SerializeAsString());
  world().despawn(log_in("ann").entity);
  const Guest& bob = log_in("bob");
  const Guest& ann = log_in("ann");

  EXPECT_EQ(world().health(ann.entity), 60);
  EXPECT_EQ(host->character(0, bob.entity), "bob");
  EXPECT_EQ(host->player_count(0), 2U);
}

}  // namespace
}  // namespace fray::testing
