// The World as a whole: ids, snapshots, rules that cannot work, and what holds whatever it is told.
#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <sstream>
#include <stdexcept>
#include <string>

#include <fray/combat/random.hpp>

#include "combat/arena.hpp"

namespace fray::testing {
namespace {

using Entities = ArenaTest;

TEST_F(Entities, StaleIdIsNeverTakenForTheEntityThatReusesItsIndex) {
  const SkillId spell = add(Skill{.costs = {{mana, 10}}});
  const EffectId poison = add(Effect{.duration = 9s, .period = 1s, .tick = Step{.amount = Amount{.flat = 10}}});
  const EntityId old = spawn(blue);
  apply({}, old, poison);
  world().submit(old, Cast{.skill = spell});
  world().despawn(old);
  const EntityId heir = spawn(blue);
  run_to(at(9000));

  EXPECT_EQ(world().at_index(old.index()), heir);
  EXPECT_EQ(health(heir), 100);
  EXPECT_EQ(mana_of(heir), 100);
  EXPECT_FALSE(world().exists(old));
  EXPECT_THROW(world().pose(old), std::invalid_argument);
  EXPECT_THROW(world().despawn(old), std::invalid_argument);
  EXPECT_THROW(world().teleport(old, {}), std::invalid_argument);
}

TEST_F(Entities, NobodyIsPutWhereThereIsNoGround) {
  EXPECT_THROW(spawn(blue, {.x = 30.5}), std::invalid_argument);
  EXPECT_THROW(world().teleport(spawn(blue), {{.x = std::nan("")}}), std::invalid_argument);

  for (int count = 0; count < 200; ++count) {
    const Vec3 place = position(world().spawn({.archetype = blue, .home = {{.x = 29.5}, 2}}));
    ASSERT_TRUE(terrain.ground(place));
    ASSERT_TRUE(close_to(place, {.x = 29.5}, 2));
  }
}

TEST_F(Entities, StepListsEachChangedEntityOnceAndNothingWhenAllIsStill) {
  const SkillId hit = add_damage(10);
  const EntityId hero = spawn(blue);
  const EntityId foe = spawn(red, {.z = 2});
  run_to(at(50));
  world().submit(hero, Cast{.skill = hit, .target = foe});
  send(hero, Cast{.skill = hit, .target = foe});

  ASSERT_EQ(log.changes.size(), 2);
  for (const Change& change : log.changes)
    EXPECT_EQ(change.parts, change.entity == foe ? Change::kHealth : Change::kCooldowns);
  run_to(at(100));
  EXPECT_TRUE(log.changes.empty());
}

TEST(HandMadeRules, RowThatWouldHangOrCrashAStepIsRefusedByName) {
  const auto complaint = [](const auto& row) -> std::string {
    Arena arena;
    arena.add(row);
    try {
      const World world{{arena.rules, arena.terrain, arena.space}};
    } catch (const std::invalid_argument& error) {
      return error.what();
    }
    return {};
  };

  EXPECT_TRUE(complaint(Effect{.key = "burn", .duration = 1s, .tick = Step{}}).starts_with("burn.period: "));
  EXPECT_TRUE(complaint(Skill{.key = "beam", .steps = {{.at = 1s}}}).starts_with("beam.steps: "));
  EXPECT_TRUE(complaint(Skill{.key = "rain", .steps = {{.area = GroundArea{}}}}).starts_with("rain.area: "));
  EXPECT_TRUE(
      complaint(Skill{.key = "hex", .steps = {{.deeds = {deed::Apply{EffectId{3}}}}}}).starts_with("hex.deeds: "));
  EXPECT_TRUE(complaint(Skill{.key = "odd", .script = ScriptId{}}).starts_with("odd.script: "));
}

struct Keep : Arena {
  SkillId smash = add(Skill{.cooldown = 120s, .global_cooldown = 3s, .costs = {{mana, 30}}});
  SkillId heal = add_heal(45);
  EffectId poison =
      add(Effect{.duration = 9s, .max_stacks = 2, .period = 3s, .tick = Step{.amount = Amount{.flat = 5}}});
  EffectId fortitude = add(Effect{.duration = 60s, .modifiers = {{kMaxHealth, 0, 50, 0}}});
};

TEST(Snapshots, CharacterGoesOnInAnotherSceneFromWhereItsClocksStood) {
  Keep first;
  const EntityId hero = first.spawn(first.blue);
  first.run_to(at(50'000));
  for (const EffectId effect : {first.poison, first.poison, first.fortitude}) first.apply({}, hero, effect);
  first.send(hero, Cast{.skill = first.heal, .target = hero});
  first.send(hero, Cast{.skill = first.smash});
  first.run_to(at(54'000));

  Keep second;
  second.run_to(at(1000));
  const EntityId heir = second.spawn(second.blue);
  second.world().restore(heir, first.world().snapshot(hero));
  EXPECT_EQ(second.health(heir), 135);
  EXPECT_EQ(second.mana_of(heir), 70);
  EXPECT_EQ(second.send(heir, Cast{.skill = second.smash}), "cooldown");
  EXPECT_EQ(second.log.verdicts.back().wait, 116s);

  second.run_to(at(20'000));
  ASSERT_EQ(second.log.hits.size(), 2);
  EXPECT_EQ(second.log.hits[0].time, at(3000));
  EXPECT_FALSE(second.log.hits[0].source);
  EXPECT_EQ(second.health(heir), 115);
}

TEST(Snapshots, OneSavedDeadComesBackDeadWithoutDyingAgainAndThenRespawns) {
  Keep keep;
  const EntityId hero = keep.spawn(keep.blue);
  keep.world().restore(hero, {.health = 0});
  EXPECT_EQ(keep.motion(hero), MotionState::dead);
  EXPECT_THROW(keep.world().restore(hero, {.health = 9}), std::invalid_argument);

  keep.run_to(at(5000));
  EXPECT_EQ(keep.health(hero), 100);
  EXPECT_TRUE(keep.log.deaths.empty());
}

TEST(Snapshots, ValuesThatTheRulesNoLongerAllowAreBroughtWithinThem) {
  Keep keep;
  const EntityId hero = keep.spawn(keep.blue);
  const double nan = std::nan("");
  const ActiveEffect wild{.effect = keep.poison, .stacks = 9, .ends = Time{1h}, .absorb = nan};
  keep.world().restore(hero, {.health = 999, .resources = {nan, 5}, .effects = {wild, wild}});

  EXPECT_EQ(keep.health(hero), 100);
  EXPECT_EQ(keep.mana_of(hero), 100);
  ASSERT_EQ(keep.world().effects(hero).size(), 1);
  const ActiveEffect active = keep.world().effects(hero)[0];
  EXPECT_EQ(active.stacks, 2);
  EXPECT_EQ(active.ends, at(9000));
  EXPECT_EQ(active.absorb, 0);
}

/// A crowd beside the wall and one beside the cliff, given random orders every 200 ms. Any id ever seen may be named.
class Brawl : public Arena {
 public:
  explicit Brawl(std::uint64_t seed, LagRules lag_rules = {}) : random_(seed) {
    using enum Skill::Aim;
    lag = lag_rules;
    const Amount blow{.flat = 30};
    const Shape ball{.radius = 4};
    rules.damage.crit = rules.damage.dodge = rules.attributes.add({.key = "luck", .base = 0.2});
    rules.archetypes[blue].respawn = rules.archetypes[red].respawn = 730ms;

    const EffectId stun = add(Effect{.tags = tags_of({kStun}), .duration = 130ms});
    const EffectId burn =
        add(Effect{.duration = 900ms, .max_stacks = 2, .period = 170ms, .tick = Step{.amount = Amount{.flat = 4}}});
    const EffectId chill = add(Effect{.duration = 450ms, .modifiers = {{kSpeed, 0, 0, -0.5}}});
    const EffectId cloak = add(Effect{.duration = 610ms, .hidden = true, .shield = Effect::Shield{{.flat = 20}}});
    const EffectId daze = add(Effect{.tags = tags_of({kStun}), .duration = 290ms});
    const auto aimed = [&](Skill::Aim aim, Millis cast_time, const Step& step) {
      add(Skill{.cast_time = cast_time, .aim = aim, .range = 20, .steps = {step}});
    };

    aimed(enemy, 230ms, {.amount = blow, .deeds = {deed::Apply{stun}, deed::Apply{burn}}});
    aimed(point, 70ms, {.shape = ball, .deeds = {deed::KnockUp{2, 270ms}}});
    aimed(enemy, 30ms,
          {.projectile = Projectile{.speed = 9}, .chain = Chain{.jumps = 2}, .deeds = {deed::Pull{1, 140ms}}});
    aimed(point, 0ms,
          {.projectile = Projectile{.homing = false, .range = 9, .pierce = 1},
           .deeds = {deed::Interrupt{}},
           .own_deeds = {deed::Blink{-2}}});
    aimed(point, 90ms,
          {.area = GroundArea{500ms, 130ms}, .shape = ball, .amount = Amount{.flat = 3}, .own_deeds = {deed::Rush{}}});
    aimed(corpse, 0ms, {.deeds = {deed::Revive{0.5}}});
    add(Skill{.channel_time = 500ms,
              .aim = enemy,
              .range = 20,
              .steps = {{.every = 110ms, .deeds = {deed::Apply{burn}, deed::Apply{chill}}}}});
    add(Skill{.cooldown = 900ms,
              .steps = {{.shape = ball, .select = Step::Select::client, .deeds = {deed::Knockback{5, 330ms}}}}});
    add(Skill{.cooldown = 900ms, .steps = {{.shape = ball, .affects = Step::Affects::all, .amount = blow}}});
    add(Skill{.cast_time = 250ms,
              .channel_time = 300ms,
              .moving_ends = false,
              .steps = {{.at = 300ms, .deeds = {deed::Apply{cloak}}}}});
    add(Skill{.cooldown = 2s, .steps = {{.shape = ball, .deeds = {deed::Apply{daze}}}}});
    add(Clip{410ms, {{0ms, {}}, {150ms, {1, 1, 2}}, {410ms, {-1, 0, 5}}}});
    for (int count = 0; count < 16; ++count) recruit();
  }

  void play_round(Millis tick) {
    for (int count = 0; count < 12; ++count) world().submit(anyone(), order());
    if (const EntityId entity = anyone(); world().exists(entity)) meddle(entity);

    // Orders are carried out at the start of the round, so they fall on the same times whatever the tick.
    run_to(world().now());
    for (const Time end = world().now() + 200ms; world().now() < end;) run_to(std::min(world().now() + tick, end));
  }

 private:
  Vec3 somewhere() { return {(random_.chance(0.7) ? 30 : -9) + random_.between(-4, 4), 0, random_.between(6, 13)}; }
  EntityId anyone() { return known_[known_.size() - 1 - random_.below(std::min<std::size_t>(known_.size(), 24))]; }

  void recruit() {
    const std::array kinds{blue, blue, red, red, wagon};
    const ArchetypeId kind = kinds.at(random_.below(kinds.size()));
    known_.push_back(world().spawn({.archetype = kind, .home = {{random_.chance(0.7) ? 29.0 : -9.0, 0, 9}, 3}}));
  }

  Command order() {
    const auto age = Millis{random_.below(300)};
    const auto stamp = random_.chance(0.5) ? std::optional{world().now() - age} : std::nullopt;
    const auto skill = static_cast<SkillId>(random_.below(rules.skills.size()));

    if (random_.chance(0.05)) return Alight{};
    if (random_.chance(0.4)) return Board{.vehicle = anyone()};
    return Cast{skill, anyone(), somewhere(), random_.between(-4, 4), {anyone(), anyone()}, stamp};
  }

  void meddle(EntityId entity) {
    const Vec3 place = somewhere();
    if (random_.chance(0.15)) {
      world().despawn(entity);
      recruit();
    } else if (random_.chance(0.2) && terrain.ground(place)) {
      world().teleport(entity, {place});
    }

    for (const EntityId walker : world().entities()) {
      const EntityId body = world().control(walker).body;
      if (!body || random_.chance(0.7)) continue;
      const Vec3 step{random_.between(-1, 1), 0, random_.between(-1, 1)};
      world().submit(walker, move_of(walker, position(body) + step, world().now()));
    }
  }

  Random random_;
  std::vector<EntityId> known_;
};

void expect_sound_body(Arena& arena, EntityId entity) {
  const World& world = arena.world();
  const Motion& motion = world.motion(entity);
  const Vec3 footing = world.footing(entity).position;

  EXPECT_TRUE(may_pair(motion.state, arena.action(entity)));
  EXPECT_EQ(arena.terrain.ground(footing), footing.y);
  EXPECT_EQ(motion.state == MotionState::dead, world.health(entity) == 0);
  EXPECT_EQ(arena.space.carrier(entity).place, arena.position(motion.vehicle ? motion.vehicle : entity));
  EXPECT_EQ(arena.space.carrier(entity).hidden, world.hidden(entity));
  EXPECT_TRUE(motion.curve() || motion.vehicle || arena.position(entity) == footing);
  EXPECT_TRUE(!motion.curve() || world.now() < motion.start + motion.duration);
}

void expect_sound_ties(Arena& arena, EntityId entity) {
  const World& world = arena.world();
  const Motion& motion = world.motion(entity);
  const auto stuns = [&](const ActiveEffect& active) { return arena.rules.effects[active.effect].tags.test(kStun); };
  const EntityId body = world.control(entity).body;

  EXPECT_EQ(arena.action(entity) == ActionState::stun, std::ranges::any_of(world.effects(entity), stuns));
  EXPECT_TRUE(!body || body == entity || body == motion.vehicle);
  EXPECT_TRUE(!body || world.control(entity).speed == world.attribute(body, kSpeed));
  EXPECT_TRUE(!motion.vehicle ||
              (world.riders(motion.vehicle)[motion.seat] == entity && world.health(motion.vehicle) > 0));
  for (const EntityId rider : world.riders(entity)) EXPECT_TRUE(!rider || world.motion(rider).vehicle == entity);
}

TEST(Brawls, NoOrdersBreakTheStateTableLeaveABodyWithoutGroundOrFollowAStaleId) {
  std::set<std::pair<MotionState, ActionState>> pairs;
  for (std::uint64_t seed = 1; seed <= 30; ++seed) {
    Brawl brawl{seed};
    for (int round = 0; round < 300; ++round) {
      brawl.play_round(50ms);
      for (const EntityId entity : brawl.world().entities()) {
        expect_sound_body(brawl, entity);
        expect_sound_ties(brawl, entity);
        pairs.emplace(brawl.motion(entity), brawl.action(entity));
      }
      ASSERT_FALSE(HasFailure()) << "seed " << seed << ", round " << round;
    }
  }

  // Every pair that the table allows on the ground. Nobody jumps, and only a few are knocked off the cliff.
  EXPECT_GT(std::erase_if(pairs, [](const auto& pair) { return pair.first == MotionState::fall; }), 0);
  EXPECT_EQ(pairs.size(), 17);
}

std::string transcript(std::uint64_t seed, Millis tick) {
  // What a target is rewound to is what the ticks showed of it.
  Brawl brawl{seed, {.max_hit_age = 0ms}};
  std::ostringstream text;
  text << std::hexfloat;

  for (int round = 0; round < 150; ++round) {
    brawl.play_round(tick);
    for (const EntityId entity : brawl.world().entities()) {
      const auto [x, y, z] = brawl.position(entity);
      text << x << y << z << ' ' << brawl.health(entity) << ' ' << brawl.world().control(entity).epoch << '\n';
    }
  }
  for (const Hit& hit : brawl.log.hits) {
    text << hit.time.time_since_epoch().count() << ' ' << hit.target.value << ' ' << hit.amount << '\n';
  }
  for (const Verdict& verdict : brawl.log.verdicts) text << (verdict.refusal ? name(*verdict.refusal) : "+");
  return text.str();
}

TEST(Brawls, SameOrdersGiveTheSameFightAtAnyTickRate) {
  for (std::uint64_t seed = 1; seed <= 5; ++seed) {
    const std::string usual = transcript(seed, 50ms);
    for (const Millis tick : {1ms, 33ms, 200ms}) {
      EXPECT_TRUE(transcript(seed, tick) == usual) << "seed " << seed << ", tick " << tick.count();
    }
    EXPECT_FALSE(transcript(seed + 1, 50ms) == usual);
  }
}

}  // namespace
}  // namespace fray::testing
