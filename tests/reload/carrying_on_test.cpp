// What is under way when a reload comes.
#include "reload/live.hpp"

namespace fray::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

class CarryingOnTest : public Live {
 protected:
  /// Case S1, up to 2.5 s.
  void begin_a_scripted_curse() {
    draft.edit("attributes.toml", "1000", "500");
    draft.set("effects.toml", "curse", "duration = '4s'\nperiod = '1s'\ndamage = 1\nscript = 'curse'");
    draft.write("scripts/curse.lua", "return { value = function() return 10 end }");
    start();
    play->apply("curse", wolf);
    play->run(2500ms);
  }
};

TEST_F(CarryingOnTest, S1ARunningEffectUsesTheNewestScriptAndLosesNoTick) {
  begin_a_scripted_curse();
  draft.edit("scripts/curse.lua", "10", "20");
  reload();
  reload();
  play->run(5s);

  EXPECT_THAT(hits_on(wolf), ElementsAre(10, 10, 20, 20));
  EXPECT_EQ(seen(wolf).health, 440);
}

TEST_F(CarryingOnTest, S1AScriptWithASyntaxErrorRefusesTheTablesToo) {
  begin_a_scripted_curse();
  draft.edit("scripts/curse.lua", "10 end", "20");
  draft.edit("attributes.toml", "500", "100");
  EXPECT_THAT(refusal(), HasSubstr("scripts/curse.lua:1:"));
  play->run(5s);

  EXPECT_THAT(hits_on(wolf), ElementsAre(10, 10, 10, 10));
  EXPECT_EQ(seen(wolf).health, 460);
}

TEST_F(CarryingOnTest, ACastInProgressEndsAsItBeganAndTheNextIsNew) {
  start();
  cast("bolt", wolf);
  play->run(1s);
  draft.set("skills.toml", "bolt", "aim = 'enemy'\nrange = 50\ncast_time = 200\nsteps = [{damage = 3}, {damage = 4}]");
  reload();
  play->run(800ms);
  EXPECT_THAT(hits_on(wolf), IsEmpty());

  play->run(500ms);
  cast("bolt", wolf);
  play->run(500ms);
  EXPECT_THAT(hits_on(wolf), ElementsAre(50, 3, 4));
}

TEST_F(CarryingOnTest, AProjectileLandsThoughItsSkillScriptAndEffectAreGone) {
  draft.set("skills.toml", "dart",
            "aim = 'enemy'\nrange = 50\ncooldown = 100\nprojectile = { speed = 1 }\ndamage = 7\n"
            "effects = ['venom']\nscript = 'dart'");
  draft.set("effects.toml", "venom", "duration = '1min'");
  draft.write("scripts/dart.lua", "return { value = function() return 99 end }");
  draft.edit("archetypes.toml", "\"jab\"", "'dart', 'jab'");
  start();
  cast("dart", wolf);
  play->run(200ms);

  draft.drop("skills.toml", "dart");
  draft.drop("effects.toml", "venom");
  draft.remove("scripts/dart.lua");
  draft.edit("archetypes.toml", "'dart', ", "");
  reload();
  play->run(3s);

  EXPECT_THAT(hits_on(wolf), ElementsAre(7));
  EXPECT_THAT(seen(wolf).effects, IsEmpty());
  EXPECT_EQ(cast("dart", wolf).refusal, Refusal::unknown_skill);
}

TEST_F(CarryingOnTest, AGroundAreaTicksOnAfterTheGamesLastIsRemoved) {
  draft.set("skills.toml", "patch",
            "cooldown = 100\nshape = { kind = 'sphere', radius = 5 }\narea = { duration = '3s', period = '1s' }\n"
            "damage = 5");
  draft.edit("archetypes.toml", "\"jab\"", "'patch', 'jab'");
  start();
  cast("patch");
  play->run(1500ms);

  draft.drop("skills.toml", "patch");
  draft.edit("archetypes.toml", "'patch', ", "");
  reload();
  play->run(3s);
  EXPECT_THAT(hits_on(wolf), ElementsAre(5, 5, 5));
}

TEST_F(CarryingOnTest, ARemovedEffectEndsAndTakesItsModifiersAlong) {
  draft.set("effects.toml", "mire", "duration = false\nslow = '50%'");
  start();
  play->apply("mire", hero->id());
  play->run(200ms);
  ASSERT_EQ(hero->client.attribute(kSpeed), 2.5);

  draft.drop("effects.toml", "mire");
  reload();
  play->run(200ms);
  EXPECT_THAT(hero->client.self().effects, IsEmpty());
  EXPECT_EQ(hero->client.attribute(kSpeed), 5);
}

TEST_F(CarryingOnTest, AnEffectThatGainsATickAndAnEndAndLosesItsShieldFollowsItsRow) {
  draft.set("effects.toml", "ward", "duration = false\nabsorb = 500");
  start();
  play->apply("ward", wolf);
  play->run(10s);

  draft.set("effects.toml", "ward", "duration = '3s'\nperiod = '1s'\ndamage = 2");
  reload();
  play->run(10s);
  EXPECT_THAT(hits_on(wolf), ElementsAre(2, 2, 2));
  EXPECT_THAT(seen(wolf).effects, IsEmpty());
}

TEST_F(CarryingOnTest, AnEffectMayScaleByAnAttributeThatItsSourceNeverHad) {
  start();
  play->order(wolf, deed::Apply{play->game.effect("burn")}, hero->id());
  play->run(2200ms);

  draft.set("attributes.toml", "attack", "base = 40");
  draft.edit("effects.toml", "damage = 1", "damage = { percent = '50%' }");
  reload();
  play->run(2s);
  EXPECT_THAT(hits_on(wolf), ElementsAre(1, 1, 1, 1, 20, 20));
}

TEST_F(CarryingOnTest, RenamedRowsKeepTheirCooldownsAndTicks) {
  start();
  cast("blast", wolf);
  play->apply("burn", wolf);
  play->run(1200ms);
  const Time ready = hero->client.ready_at(play->game.skill("blast"));

  draft.edit("skills.toml", "[blast]", "[zap]\nformerly = ['blast']");
  draft.edit("archetypes.toml", "\"blast\"", "'zap'");
  draft.edit("effects.toml", "[burn]", "[scorch]\nformerly = ['burn']");
  reload();
  play->run(2s);

  EXPECT_EQ(hero->client.ready_at(hero->client.rules().skills.find("zap").value()), ready);
  EXPECT_EQ(cast("zap", wolf).refusal, Refusal::cooldown);
  EXPECT_EQ(seen(wolf).health, 1000 - 100 - 6);
}

TEST_F(CarryingOnTest, TheUnhurtStayFullAndTheHurtKeepTheirHealth) {
  start();
  cast("blast", wolf);
  play->run(200ms);

  draft.edit("attributes.toml", "base = 1000", "base = 2000");
  draft.set("attributes.toml", "max_energy", "base = 70");
  draft.set("resources.toml", "energy", "max = 'max_energy'");
  reload();
  play->run(200ms);

  const Rules& rules = hero->client.rules();
  EXPECT_EQ(hero->client.self().health, 2000);
  EXPECT_EQ(seen(wolf).health, 900);
  EXPECT_EQ(seen(wolf).max_health, 2000);
  EXPECT_EQ(hero->client.resource(rules.resources.find("mana").value()), 70);
  EXPECT_EQ(hero->client.resource(rules.resources.find("energy").value()), 70);
  EXPECT_EQ(hero->client.attribute(rules.attributes.find("max_energy").value()), 70);
}

TEST_F(CarryingOnTest, HealthThatMovesFromTheArchetypeToItsGearIsNotCutOnTheWay) {
  const std::string bonus = "modifiers = [{ attribute = 'max_health', flat = 1000 }]";
  draft.edit("archetypes.toml", "[wolf]", "[wolf]\n" + bonus);
  start();
  cast("jab", wolf);
  play->run(200ms);

  draft.set("gear.toml", "collar", bonus);
  draft.edit("archetypes.toml", bonus, "gear = { neck = 'collar' }");
  reload();
  play->run(200ms);
  EXPECT_EQ(seen(wolf).health, 1990);
}

TEST_F(CarryingOnTest, RemovedGearGivesNothingUntilItsRowIsBack) {
  const std::string boots = "modifiers = [{ attribute = 'speed', flat = 3 }]";
  draft.set("gear.toml", "boots", boots);
  start();
  play->order(hero->id(), deed::Equip{"feet", play->game.rules->gear.find("boots")});

  draft.remove("gear.toml");
  reload();
  play->run(200ms);
  EXPECT_EQ(hero->client.attribute(kSpeed), 5);

  draft.set("gear.toml", "boots", boots);
  reload();
  play->run(200ms);
  EXPECT_EQ(hero->client.attribute(kSpeed), 8);
}

TEST_F(CarryingOnTest, AResourceThatIsRemovedAndPutBackIsNeitherEmptiedNorFilled) {
  start();
  cast("blast", wolf);
  play->run(200ms);

  const std::string attributes = draft.read("attributes.toml");
  draft.drop("attributes.toml", "max_mana");
  draft.drop("resources.toml", "mana");
  draft.edit("skills.toml", "cost = { mana = 30 }", "");
  reload();
  draft.write("attributes.toml", attributes);
  draft.set("resources.toml", "mana", "max = 'max_mana'");
  reload();
  play->run(200ms);
  EXPECT_EQ(hero->client.resource(hero->client.rules().resources.find("mana").value()), 70);
}

TEST_F(CarryingOnTest, ARiderKeepsItsSeatAndGetsTheSkillOfAPartThatItsVehicleGains) {
  draft.set("gear.toml", "sling", "skills = ['toss']");
  draft.edit("archetypes.toml", "[wagon]", "[wagon]\nslots = { turret = { seat = 1, parts = ['sling'] } }");
  start();
  const EntityId wagon = play->scene().spawn("wagon", {.x = 52, .z = 50});
  play->run(500ms);
  hero->client.board(wagon, 0);
  play->run(500ms);
  ASSERT_EQ(hero->client.skill(play->game.skill("toss")), nullptr);

  draft.edit("archetypes.toml", "[wagon]", "[wagon]\ngear = { turret = 'sling' }");
  reload();
  play->run(200ms);
  EXPECT_EQ(hero->client.self().motion.vehicle, wagon);
  EXPECT_THAT(seen(wagon).parts, ElementsAre(play->game.rules->gear.find("sling")));
  EXPECT_NE(hero->client.skill(play->game.skill("toss")), nullptr);
}

TEST_F(CarryingOnTest, ABossKeepsItsPhaseAndItsVictimAndTakesUpNewTactics) {
  draft.set("archetypes.toml", "ogre",
            "faction = 'wild'\nskills = ['jab']\nmind = { tactics = [{ skill = 'jab', phases = [3] }] }");
  start();
  const EntityId ogre = play->scene().spawn("ogre", {.x = 51, .z = 50});
  play->run(1s);
  play->order(ogre, deed::SetPhase{2});
  play->run(1s);
  ASSERT_THAT(hits_on(hero->id()), IsEmpty());

  draft.edit("archetypes.toml", "phases = [3]", "phases = [2]");
  reload();
  EXPECT_EQ(play->world().victim(ogre), hero->id());
  play->run(1s);
  EXPECT_EQ(seen(ogre).phase, 2);
  EXPECT_THAT(hits_on(hero->id()), ::testing::Contains(10));
}

TEST_F(CarryingOnTest, AnNpcThatGainsAMindOrFartherSightNoticesWhoStandsStill) {
  draft.set("archetypes.toml", "ogre", "faction = 'wild'\nskills = ['jab']\nmind = { aggro = 0 }");
  draft.set("archetypes.toml", "troll", "faction = 'wild'\nskills = ['jab']\nmind = { aggro = 5, leash = 99 }");
  start();
  const EntityId ogre = play->scene().spawn("ogre", {.x = 55, .z = 50});
  const EntityId troll = play->scene().spawn("troll", {.x = 95, .z = 50});
  play->run(1s);

  draft.edit("archetypes.toml", "aggro = 0", "aggro = 9");
  draft.edit("archetypes.toml", "aggro = 5", "aggro = 60");
  draft.edit("archetypes.toml", "[wolf]", "[wolf]\nmind = true");
  reload();
  play->run(1s);
  for (const EntityId npc : {ogre, troll, wolf}) EXPECT_EQ(play->world().victim(npc), hero->id());
}

TEST_F(CarryingOnTest, ThoseOfARemovedArchetypeLiveOnButNobodyNewMayPlayIt) {
  start();
  draft.drop("archetypes.toml", "hero");
  draft.drop("archetypes.toml", "wolf");
  reload();
  play->run(200ms);
  cast("jab", wolf);
  Player& late = play->connect("hero");
  play->run(500ms);

  EXPECT_THAT(hits_on(wolf), ElementsAre(10));
  EXPECT_THAT(std::string{late.client.close_reason()}, HasSubstr("\"hero\" has been removed"));
}

TEST_F(CarryingOnTest, AnEntityFollowsItsArchetypeIntoANewFaction) {
  start();
  draft.edit("archetypes.toml", "[wolf]\nfaction = \"wild\"", "[wolf]\nfaction = 'allies'");
  draft.append("game.toml", "[stances]\nblue = { allies = 'friendly' }");
  reload();
  play->run(200ms);

  EXPECT_EQ(hero->client.rules().factions[seen(wolf).side.faction], "allies");
  EXPECT_EQ(hero->client.rules().factions[hero->client.self().side.faction], "blue");
  EXPECT_EQ(hero->client.stance(seen(wolf)), Stance::friendly);
}

}  // namespace
}  // namespace fray::testing
