// Stored records that do not match the game or the build: renamed rows, other formats, and damage.
#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include <gmock/gmock.h>

#include "saves.hpp"
#include "support/read_file.hpp"

namespace fray::testing {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::Property;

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

}  // namespace
}  // namespace fray::testing
