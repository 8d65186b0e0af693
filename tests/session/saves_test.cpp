#include <iterator>
#include <limits>

#include "hosted.hpp"
#include "support/read_file.hpp"

namespace fray::testing {
namespace {

using ::testing::Contains;
using ::testing::Each;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::Property;
using wire::Goodbye;

constexpr Vec3 kStart{10, 0, 10};
constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
constexpr double kInfinity = std::numeric_limits<double>::infinity();

Vec3 position(const stored::Character& record) {
  return {record.x(), record.y(), record.z()};
}

/// A hero at (20, 30) in the yard, with 60 health.
stored::Character veteran() {
  stored::Character record;
  record.set_version(1);
  record.set_archetype("hero");
  record.set_scene("yard");
  record.set_x(20);
  record.set_z(30);
  record.set_health(60);
  return record;
}

class Saves : public Hosted {
 protected:
  /// A wolf 2 m toward -x casts at the guest. It takes one tick.
  void suffer(const Guest& guest, std::string_view skill) {
    const EntityId wolf = host->scene(0).spawn("wolf", world().pose(guest.entity).position - Vec3{.x = 2});
    world().submit(wolf, Cast{.skill = game.skill(skill), .target = guest.entity});
    tick();
  }

  Millis left_of(const Guest& guest, std::string_view skill) {
    const SkillId id = game.skill(skill);
    return world().cooldowns(guest.entity).ready_at(id, game.rules->skills[id]) - now;
  }

  void expect_refused_and_untouched(const std::string& bytes, std::string_view part) {
    disk.write("ann", bytes);
    const Guest& ann = greet(hello("ann"));
    say(ann, join());
    restart();

    EXPECT_TRUE(ann.told(Goodbye::REASON_STORE, part));
    EXPECT_EQ(records().at("ann"), bytes);
  }
};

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

TEST_F(Saves, WhatTheGameHasNoRowForIsKept) {
  stored::Character record = veteran();
  auto& rage = *record.add_resources();
  rage.set_key("rage");
  rage.set_value(7);
  auto& blink = *record.add_cooldowns();
  blink.set_key("blink");
  blink.set_ready_date(1'800'000'000'000);
  auto& curse = *record.add_effects();
  curse.set_key("curse");
  curse.set_ends_in(5000);
  // Field 100, of three bytes, which no build has yet.
  const std::string unknown_field = "\xa2\x06\x03new";
  disk.write("ann", record.SerializeAsString() + unknown_field);

  for (int visits = 0; visits < 2; ++visits) log_out(log_in("ann"));

  const stored::Character after = saved("ann");
  ASSERT_EQ(after.resources_size(), 2);
  ASSERT_EQ(after.cooldowns_size(), 1);
  ASSERT_EQ(after.effects_size(), 1);
  EXPECT_THAT(after.resources(), Contains(Property(&stored::Character::Number::value, 7)));
  EXPECT_EQ(after.cooldowns(0).SerializeAsString(), blink.SerializeAsString());
  EXPECT_EQ(after.effects(0).SerializeAsString(), curse.SerializeAsString());
  EXPECT_THAT(records().at("ann"), HasSubstr(unknown_field));
}

TEST_F(Saves, RenamedRowsAreFoundByTheirFormerKeysAndSavedByTheirNewOnes) {
  disk.write("ann", veteran().SerializeAsString());
  const Guest& before = log_in("ann");
  cast(before, "drink");
  pass(1s);
  cast(before, "recall");
  suffer(before, "sting");

  edit("archetypes.toml", "[hero]", "[champion]\nformerly = ['hero']");
  edit("resources.toml", "[potions]", "[flasks]\nformerly = ['potions']");
  edit("skills.toml", "[recall]", "[hearth]\nformerly = ['recall']");
  edit("effects.toml", "[poison]", "[venom]\nformerly = ['poison']");
  edit("scenes.toml", "[yard]", "[gate]\nsize = [9, 9]\n[court]\nformerly = ['yard']");
  restart();
  log_out(log_in("ann"));

  const stored::Character after = saved("ann");
  EXPECT_EQ(after.archetype(), "champion");
  EXPECT_EQ(after.scene(), "court");
  EXPECT_EQ(position(after), (Vec3{20, 0, 30}));
  ASSERT_TRUE(after.resources_size() == 1 && after.cooldowns_size() == 1 && after.effects_size() == 1);
  EXPECT_EQ(after.resources(0).key(), "flasks");
  EXPECT_EQ(after.resources(0).value(), 4);
  EXPECT_EQ(after.cooldowns(0).key(), "hearth");
  EXPECT_EQ(after.effects(0).key(), "venom");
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

TEST_F(Saves, GearTalentsAndLearnedSkillsComeBackEvenAfterTheirRowsWereAway) {
  const Guest& before = log_in("ann");
  for (const Deed& deed :
       {Deed{deed::Equip{"neck", game.rules->gear.find("amulet")}},
        Deed{deed::SetTalent{*game.rules->talents.find("homesick")}}, Deed{deed::Learn{game.skill("slay")}},
        Deed{deed::Learn{game.skill("drink"), 0}}, Deed{deed::Deal{Amount::Kind::heal, 50}}}) {
    world().perform({.target = before.entity, .deed = deed});
  }
  restart();
  EXPECT_EQ(world().health(log_in("ann").entity), 150);

  edit("gear.toml", "[amulet]", "[locket]");
  edit("talents.toml", "[homesick]", "[restless]");
  restart();
  EXPECT_EQ(world().max_health(log_in("ann").entity), 100);

  edit("gear.toml", "[locket]", "[amulet]");
  edit("talents.toml", "[restless]", "[homesick]");
  restart();
  const EntityId ann = log_in("ann").entity;

  std::map<std::string, Millis> cooldowns;
  for (const KnownSkill& known : world().skills(ann)) cooldowns[known.skill->key] = known.skill->cooldown;
  EXPECT_EQ(cooldowns, (std::map<std::string, Millis>{{"recall", 60s}, {"slay", 0s}, {"wish", 120s}}));
  EXPECT_EQ(world().max_health(ann), 150);
}

TEST_F(Saves, SchoolStaysLockedUnderItsNewName) {
  stored::Character record = veteran();
  auto& lockout = *record.add_lockouts();
  lockout.set_key("fire");
  lockout.set_ready_date((kFirstDate + 60s).time_since_epoch().count());
  disk.write("ann", record.SerializeAsString());
  edit("schools.toml", "[fire]", "[flame]\nformerly = ['fire']");
  restart();
  log_out(log_in("ann"));

  lockout.set_key("flame");
  ASSERT_EQ(saved("ann").lockouts_size(), 1);
  EXPECT_EQ(saved("ann").lockouts(0).SerializeAsString(), lockout.SerializeAsString());
}

TEST_F(Saves, TwoSkillsMadeOneKeepTheLongerCooldown) {
  stored::Character record = veteran();
  for (const auto& [key, left] : {std::pair{"blink", 10s}, {"recall", 60s}}) {
    auto& cooldown = *record.add_cooldowns();
    cooldown.set_key(key);
    cooldown.set_ready_date((kFirstDate + left).time_since_epoch().count());
  }
  disk.write("ann", record.SerializeAsString());
  edit("skills.toml", "[recall]", "[recall]\nformerly = ['blink']");
  restart();

  EXPECT_EQ(left_of(log_in("ann"), "recall"), 60s - 100ms);
}

// The file was encoded by the schema of format 1.
TEST_F(Saves, RecordOfTheFirstFormatOpensWhole) {
  disk.write("ann", read_file(FRAY_SOURCE_DIR "/tests/session/format_1.character"));

  const Guest& ann = log_in("ann");
  const World& cellar = host->scene(1).world();
  EXPECT_EQ(cellar.pose(ann.entity), (Pose{{20, 0, 30}, 1.5}));
  EXPECT_EQ(cellar.health(ann.entity), 130);
  EXPECT_EQ(cellar.pools(ann.entity)[0].value, 2);
  EXPECT_EQ(cellar.level(ann.entity), 1U);
  log_out(ann);

  const stored::Character record = saved("ann");
  EXPECT_EQ(record.version(), 3U);
  EXPECT_EQ(record.effects().at(0).key(), "poison");
  EXPECT_EQ(record.effects().at(0).ends_in(), 6900);
  EXPECT_EQ(record.cooldowns().at(0).ready_date(), 1'700'000'100'000);
  EXPECT_EQ(record.groups().at(0).ready_date(), 1'700'000'040'000);
  EXPECT_EQ(record.lockouts().at(0).ready_date(), 1'700'000'004'000);
  EXPECT_EQ(record.gear().at(0).key(), "amulet");
  EXPECT_EQ(record.talents().at(0).key(), "homesick");
  EXPECT_EQ(record.skills().at(0).key(), "sting");
}

TEST_F(Saves, RecordOfALaterFormatIsRefusedAndLeftUntouched) {
  stored::Character record = veteran();
  record.set_version(4);

  expect_refused_and_untouched(record.SerializeAsString(), "format 4, by a later fray");
}

TEST_F(Saves, DamagedRecordIsRefusedAndLeftUntouched) {
  const std::string whole = veteran().SerializeAsString();
  for (const std::string& bytes : {std::string{}, std::string{"not a record"}, whole.substr(0, whole.size() - 1)}) {
    expect_refused_and_untouched(bytes, "its record is damaged");
  }

  const std::vector<void (*)(stored::Character&)> damages{
      [](auto& record) { record.clear_version(); },
      [](auto& record) { record.clear_archetype(); },
      [](auto& record) { record.set_x(kNan); },
      [](auto& record) { record.set_y(1e300); },
      [](auto& record) { record.set_yaw(kInfinity); },
      [](auto& record) { record.set_global_ready_date(INT64_MIN); },
      [](auto& record) { record.add_resources()->set_value(kNan); },
      [](auto& record) { record.add_cooldowns()->set_ready_date(INT64_MAX); },
      [](auto& record) { record.add_effects()->set_ends_in(INT64_MAX); },
      [](auto& record) { record.add_effects()->add_attributes()->set_value(kInfinity); },
  };
  for (const auto damage : damages) {
    stored::Character record = veteran();
    damage(record);
    expect_refused_and_untouched(record.SerializeAsString(), "its record is damaged");
  }
}

TEST_F(Saves, CharacterWhoseArchetypeCanNoLongerBePlayedIsRefusedAndLeftUntouched) {
  for (const std::string archetype : {"dragon", "wolf"}) {
    stored::Character record = veteran();
    record.set_archetype(archetype);
    expect_refused_and_untouched(record.SerializeAsString(), "no longer has its archetype \"" + archetype + '"');
  }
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
