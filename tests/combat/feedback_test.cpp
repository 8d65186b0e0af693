// Content that feeds itself, which must always come to an end.
#include <algorithm>
#include <cstdint>
#include <map>
#include <stdexcept>
#include <utility>
#include <vector>

#include <fray/combat/random.hpp>

#include "combat/blows.hpp"

namespace fray::testing {
namespace {

TEST_F(Procs, SkillThatOrdersMoreThan32CastsAtOnceIsCutShortAndReported) {
  const SkillId echo = add(Skill{.steps = {dealing(1)}});
  const SkillId tap = add(Skill{.steps = {dealing(1)}});
  step_of(echo).deeds.assign(40, deed::Cast{tap});
  face_off();
  send(hero, Cast{.skill = echo});

  EXPECT_EQ(health(hero), 1000 - 33);
  ASSERT_EQ(log.script_failures.size(), 1);
  EXPECT_EQ(log.script_failures[0].cause, Cause{echo});
}

TEST_F(Procs, SkillThatQueuesItselfBehindACastThatItInterruptsStillLetsTheStepEnd) {
  const SkillId slow = add(Skill{.cast_time = 1s});
  const SkillId loop = add(Skill{.steps = {dealing(1)}});
  step_of(loop).deeds = {deed::Cast{slow}, deed::Cast{loop}, deed::Interrupt{}};
  face_off();
  send(hero, Cast{.skill = loop});

  EXPECT_EQ(health(hero), 1000 - 2);
}

TEST_F(Procs, SummonThatHasItsMasterSummonAnotherIsCutShortAndTheNextBlowIsWhole) {
  const ArchetypeId imp = rules.archetypes.add({.key = "imp"});
  const Step call{.shape = Shape{.radius = 1000}, .affects = Step::Affects::allies, .deeds = {deed::Summon{imp}}};
  rules.archetypes[imp].passives = {proc({.on = On::start, .step = call})};
  rules.archetypes[red].passives = {proc({.on = On::take_damage, .step = dealing(10)})};
  hero = spawn(blue, {.x = 200, .z = 10});
  foe = spawn(red, {.x = 202, .z = 10});
  world().perform({hero, hero, deed::Summon{imp}});
  hit(strike);

  EXPECT_EQ(world().entities().size(), 3);
  EXPECT_EQ(log.script_failures.size(), 1);
  EXPECT_EQ(health(hero), 990);
}

TEST_F(Procs, OneWhoDiesAsItRespawnsAtOnceDiesOnceAMillisecond) {
  rules.archetypes[red].respawn = 0ms;
  rules.archetypes[red].passives = {proc({.on = On::start, .step = dealing(1000)})};
  face_off();
  run_to(at(9));

  EXPECT_EQ(log.deaths.size(), 10);
}

TEST_F(Procs, NpcWhoseScriptRaisesItAndKillsItAgainAsItWakesStillLetsTheStepEnd) {
  rules.archetypes[red].mind = Mind{.aggro = 0, .script = ScriptId{}};
  hooks.on_moment = [&](Moment moment, EntityId npc, EntityId, Facts&, Orders& orders) {
    if (moment == Moment::engage) orders.push_back({hero, npc, deed::Deal{.amount = 1000}});
    if (moment != Moment::die) return true;

    orders.push_back({npc, npc, deed::Revive{}});
    orders.push_back({hero, npc, deed::Threaten{1}});
    return true;
  };
  face_off();
  hit(strike);

  EXPECT_EQ(log.script_failures.size(), 1);
}

TEST_F(Procs, NpcKilledAgainAfterItsLastStandNamesTheSecondKiller) {
  rules.archetypes[red].mind = Mind{.aggro = 0, .script = ScriptId{}};
  rules.archetypes[red].passives = {proc({.on = On::death, .step = doing(deed::Revive{0.05})}, 1),
                                    proc({.on = On::death, .step = doing(deed::Deal{.amount = 50})})};
  std::vector<EntityId> killers;
  hooks.on_moment = [&](Moment moment, EntityId, EntityId other, Facts&, Orders&) {
    if (moment == Moment::die) killers.push_back(other);
    return true;
  };
  face_off();
  hurt(hero, foe, 1000);

  EXPECT_EQ(killers, std::vector{foe});
}

TEST_F(Procs, NpcThatResetsHasItsLastStandAgain) {
  const EffectId last_stand = proc({.on = On::death, .step = doing(deed::Revive{0.05})}, 1);
  rules.archetypes[red].mind = Mind{.aggro = 0};
  rules.archetypes[red].passives = {last_stand};
  face_off();
  hit(strike);
  hurt(hero, foe, 1000);
  EXPECT_EQ(stacks(foe, last_stand), 0);

  world().despawn(hero);
  run_to(at(5000));
  EXPECT_EQ(health(foe), 1000);
  EXPECT_EQ(stacks(foe, last_stand), 1);
}

TEST_F(Procs, AreasThatCouldOpenAreasAreRefused) {
  rules.area = rules.archetypes.add({.key = "area", .passives = {add(Effect{})}});

  EXPECT_THROW(world(), std::invalid_argument);
}

/// Effects whose triggers set each other off at random, borne by a crowd.
struct Web : BlowRules {
  static constexpr std::uint32_t kEffects = 8;

  explicit Web(std::uint64_t seed) : random(seed), revives(seed % 2 == 0) {
    rules.attributes[kMaxHealth].base = 150;
    rules.damage = {.miss = 0.1, .crit = stat(0.3)};
    rules.area = rules.archetypes.add({.key = "area"});
    rules.skills[strike].script = ScriptId{};
    for (std::uint32_t count = 0; count < kEffects; ++count) add(any_effect());
    for (const ArchetypeId each : {blue, red, imp}) {
      rules.archetypes[each].passives = {any<EffectId>(kEffects), any<EffectId>(kEffects), any<EffectId>(kEffects)};
      rules.archetypes[each].respawn = 300ms;
    }

    hooks.on_stage = [this](Stage stage, Blow& blow, Facts&, Orders& orders) {
      if (random.chance(0.02)) return false;
      if (stage == Stage::after) orders.push_back({blow.target, blow.source, any_deed()});
      return true;
    };
    for (int place = 0; place < 6; ++place) crowd.push_back(spawn(place % 2 == 0 ? blue : red, {.x = 1.0 * place}));
  }

  template <class Value = std::uint32_t>
  Value any(std::size_t count) {
    return static_cast<Value>(random.below(count));
  }

  Deed any_deed() {
    switch (any(8)) {
      case 0: return revives ? Deed{deed::Revive{0.5}} : deed::SetPhase{};
      case 1: return deed::Summon{imp, 1, 500ms, 2};
      case 2: return deed::Deal{any<Amount::Kind>(2), 80};
      case 3: return deed::Remove{any<EffectId>(kEffects)};
      case 4: return deed::Cast{strike, crowd.empty() ? EntityId{} : crowd.at(any(crowd.size()))};
      default: return deed::Apply{any<EffectId>(kEffects)};
    }
  }

  Step any_step() {
    Step step{.on = any<Step::On>(2), .affects = any<Step::Affects>(5), .max_targets = 3, .deeds = {any_deed()}};
    if (random.chance(0.7)) step.amount = Amount{.kind = any<Amount::Kind>(2), .flat = 40, .share = random.unit()};
    if (random.chance(0.4)) step.shape = Shape{.radius = 5};
    if (step.shape && random.chance(0.3)) step.area = {400ms, 200ms};
    if (random.chance(0.2)) step.projectile = Projectile{.homing = random.chance(0.5), .range = 6};
    if (random.chance(0.3)) step.own_deeds = {any_deed()};
    return step;
  }

  Effect any_effect() {
    Effect effect{.duration = Millis{100 + any(900)}, .stacking = any<Effect::Stacking>(5), .max_stacks = 2};
    if (random.chance(0.3)) effect.script = ScriptId{};
    for (int count = 0; count < 3; ++count)
      effect.triggers.push_back({.on = any<On>(11), .periodic = true, .ends = random.chance(0.1), .step = any_step()});
    return effect;
  }

  /// A life ends with the one blow that takes its last health, and the dead are laid down by the end of the step.
  void check_deaths() {
    ASSERT_EQ(std::ranges::count(log.hits, true, &Hit::killed), log.deaths.size());
    ASSERT_TRUE(std::ranges::none_of(log.hits, [](const Hit& hit) { return hit.killed && hit.amount == 0; }));
    for (const Death& death : log.deaths) {
      // With no revival, the next life begins only at the respawn.
      ASSERT_TRUE(revives || !died.contains(death.entity) || death.time >= died[death.entity] + 300ms);
      died[death.entity] = death.time;
    }
    for (const EntityId entity : world().entities()) {
      ASSERT_EQ(health(entity) == 0, motion(entity) == MotionState::dead);
      ASSERT_TRUE(health(entity) > 0 || world().effects(entity).empty());
    }
  }

  Random random;
  bool revives;
  std::map<EntityId, Time> died;
  ArchetypeId imp = rules.archetypes.add({.key = "imp"});
  std::vector<EntityId> crowd;
};

TEST(RandomProcs, AlwaysFinishTheirStepWithOneDeathALife) {
  std::size_t deaths = 0;
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    SCOPED_TRACE(seed);
    Web web{seed};
    for (std::int64_t time = 50; time <= 2000; time += 50) {
      EntityId& one = web.crowd.at(web.any(web.crowd.size()));
      web.world().submit(one, Cast{.skill = web.strike, .target = web.crowd.at(web.any(web.crowd.size()))});
      web.log = {};
      web.run_to(at(time));
      ASSERT_NO_FATAL_FAILURE(web.check_deaths());
      deaths += web.log.deaths.size();

      if (web.random.chance(0.1)) web.world().despawn(std::exchange(one, web.spawn(web.world().archetype(one))));
    }
  }
  EXPECT_GT(deaths, 500) << "the webs must be deadly to show anything";
}

}  // namespace
}  // namespace fray::testing
