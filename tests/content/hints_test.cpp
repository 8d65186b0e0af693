// Mistakes that are no slips of the pen, and what each is told.
#include "game_folder.hpp"

namespace fray::testing {
namespace {

TEST_F(Content, HealthIsPointedToMaxHealth) {
  const std::string hero = "[hero]\nplayer = true\n";
  expect_each_alone(
      "archetypes.toml",
      {
          {hero + "health = 5", "3: hero.health: ", R"(did you mean "attributes.max_health"?)"},
          {hero + "max_health = 5", "3: hero.max_health: ", R"(did you mean "attributes.max_health"?)"},
          {hero + "attributes.health = 5", "3: hero.attributes.health: ", R"(did you mean "max_health"?)"},
      });
}

TEST_F(Content, TheDeedKnockbackAndTheTagKnockArePointedToEachOther) {
  write("skills.toml", "[a]\nknock = { distance = 1, duration = '1s' }");
  EXPECT_TRUE(only_problem("skills.toml:2: a.knock: ", R"(did you mean "knockback"?)"));

  write("skills.toml", "");
  write("archetypes.toml", "[hero]\nplayer = true\nimmune = ['knockback']");
  EXPECT_TRUE(only_problem("archetypes.toml:3: hero.immune[1]: ", R"(did you mean "knock"?)"));
}

TEST_F(Content, ATableInBracesIsToldToKeepToOneLine) {
  constexpr std::string_view kTold = "2: a table in { } must end on the line where it starts";
  expect_each_alone("skills.toml", {
                                       {"[a]\ndamage = {\n  base = 1 }", kTold},
                                       {"[a]\ndamage = { base = 1,\r\n  percent = 2 }", kTold},
                                       {"[a]\ndamage = { base = 1 # flat\n}", kTold},
                                   });
}

TEST_F(Content, AColumnOfDescriptionsIsToldHowToBeAComment) {
  write("skills.csv", "key,Description,cooldown\na,Burns,1s\nb,Chills,1s\n");
  EXPECT_TRUE(only_problem("skills.csv:2: cell B2: a.Description: unknown field", "start its header with #"));

  write("skills.csv", "key,# Description,cooldown\na,Burns,1s\nb,Chills,1s\n");
  EXPECT_TRUE(problems().empty());
}

TEST_F(Content, ATalentCannotChangeTheHealOfASkillThatOnlyHarms) {
  write("skills.toml", "jab = { aim = 'enemy', range = 2, damage = 5 }\nmend = { heal = 5 }");
  expect_each_alone(
      "talents.toml",
      {
          {"[a]\nchanges = [{ skill = 'jab', heal = 1 }]", "2: a.changes[1].heal: has no effect", R"("jab")"},
          {"[a]\nchanges = [{ skill = 'mend', damage = 1 }]", "2: a.changes[1].damage: has no effect", R"("mend")"},
      });
}

TEST_F(Content, ASkillDoesNotHurtItsCasterForWantOfAnAim) {
  write("effects.toml", "[burn]\nduration = '2s'\nperiod = '1s'\ndamage = 1\n");
  constexpr std::string_view kTold = "1: a.aim: is required, or the skill would damage its own caster";
  expect_each_alone("skills.toml", {
                                       {"[a]\ndamage = 10", kTold},
                                       {"[a]\ndamage = 10\nchain = { jumps = 2 }", kTold},
                                       {"[a]\nsteps = [{ heal = 1 }, { damage = 10 }]", kTold},
                                       {"[a]\nranks = [{ damage = 10 }, { damage = 20 }]", kTold},
                                       {"[a]\neffects = ['burn']", kTold},
                                   });
}

TEST_F(Content, ASkillMayHurtItsCasterOnPurposeAndOthersWithNoAim) {
  write("effects.toml", "[burn]\nduration = '2s'\nperiod = '1s'\ndamage = 1\n");
  write("skills.toml", R"(
    bleed = { aim = "self", damage = 10 }
    pay = { on = "self", damage = 10 }
    smoulder = { own_effects = ["burn"] }
    nova = { shape = { kind = "sphere", radius = 3 }, damage = 10, effects = ["burn"] }
    dart = { projectile = { homing = false, range = 9 }, damage = 10 })");
  EXPECT_TRUE(problems().empty());
}

TEST_F(Content, HealthAndSpeedAreNeverPercentages) {
  constexpr std::string_view kTold = "not a percentage";
  expect_each_alone("attributes.toml", {
                                           {"[max_health]\nbase = '50%'", "2: max_health.base: ", kTold},
                                           {"[speed]\nmin = '50%'", "2: speed.min: ", kTold},
                                           {"[speed]\nmax = '200%'", "2: speed.max: ", kTold},
                                       });

  write("attributes.toml", "[crit]\nbase = '5%'");
  const std::string hero = "[a]\nplayer = true\n";
  expect_each_alone(
      "archetypes.toml",
      {
          {hero + "attributes.max_health = '50%'", "3: a.attributes.max_health: ", kTold},
          {hero + "modifiers = [{ attribute = 'speed', flat = '20%' }]", "3: a.modifiers[1].flat: ", kTold},
          {hero + "modifiers = [{ attribute = 'crti', flat = '20%' }]", "3: a.modifiers[1].attribute: "},
      });

  write("archetypes.toml", hero + "modifiers = [{ attribute = 'crit', flat = '20%' }]");
  EXPECT_EQ(load().rules->archetypes[ArchetypeId{0}].modifiers.at(0).flat, 0.2);
}

TEST_F(Content, ATriggerOnDyingIsPointedToDeath) {
  write("effects.toml", "[a]\nduration = '1s'\ntriggers = [{ when = 'die', heal = 1 }]");
  EXPECT_TRUE(only_problem("effects.toml:3: a.triggers[1].when: ", R"(did you mean "death"?)"));
}

}  // namespace
}  // namespace fray::testing
