// How ranks, talents and gear change a skill.
#include <algorithm>
#include <utility>

#include "combat/skills.hpp"

namespace fray::testing {
namespace {

TEST_F(Skills, HighestRankCountsAndIsPassedOnToEffects) {
  const auto burning = [](double amount) {
    return Effect{.duration = 1s, .period = 1s, .tick = Step{.amount = Amount{.flat = amount}}};
  };
  const EffectId burn = add(burning(1));
  rules.effects[burn].higher_ranks = {burning(2)};
  const SkillId bolt = add_step(enemy, {.amount = kTen, .deeds = {deed::Apply{burn}}});
  for (const double amount : {20, 30}) {
    Skill rank = rules.skills[bolt];
    rank.steps[0].amount->flat = amount;
    rules.skills[bolt].higher_ranks.push_back(rank);
  }
  const GearId staff = rules.gear.add({.skills = {{bolt, 9}}});
  face_off();

  cast(bolt);
  order(hero, deed::Learn{bolt, 2});
  cast_at(2000, bolt);
  order(hero, deed::Equip{"hand", staff});
  cast_at(4000, bolt);
  run_to(at(6000));
  EXPECT_EQ(amounts(), (Numbers{10, 1, 20, 2, 30, 2}));
}

TEST_F(Skills, TalentChangesASkillForOneCharacterUntilItIsDropped) {
  const SkillId bolt = add_step(enemy, {.amount = kTen});
  const TalentId mastery = rules.talents.add({.tweaks = {{.skills = {bolt}, .flat = 10, .percent = 0.5}}});
  face_off();

  order(hero, deed::SetTalent{mastery});
  cast(bolt);
  send(foe, Cast{.skill = bolt, .target = hero});
  order(hero, deed::SetTalent{mastery, false});
  cast(bolt);
  EXPECT_EQ(amounts(), (Numbers{30, 10, 10}));
}

Tweak fire_tweak(Field field, double flat, double percent = 0, EffectId effect = {}) {
  return {.tags = tags_of({kFire}), .field = field, .flat = flat, .percent = percent, .effect = effect};
}

TEST(Tweaks, EachFieldAddsItsFlatAndThenMultiplies) {
  const Skill plain{.tags = tags_of({kFire}),
                    .cooldown = 8s,
                    .global_cooldown = 1s,
                    .cast_time = 2s,
                    .costs = {{{}, 40}},
                    .aim = enemy,
                    .range = 20,
                    .steps = {{.shape = kBall, .max_targets = 4}, {.chain = Chain{.jumps = 3}}}};
  std::vector<Tweak> tweaks;
  for (const Field field : {Field::cooldown, Field::global_cooldown, Field::cast_time})
    tweaks.push_back(fire_tweak(field, -200, -0.5));
  for (const Field field : {Field::charges, Field::cost, Field::range, Field::size, Field::max_targets, Field::jumps})
    tweaks.push_back(fire_tweak(field, 1, 1));
  const Skill skill = tweaked({}, plain, tweaks).value();

  EXPECT_EQ((std::vector{skill.cooldown, skill.global_cooldown, skill.cast_time}), (std::vector{3900ms, 400ms, 900ms}));
  EXPECT_EQ((std::vector{skill.costs[0].amount, skill.range, skill.steps[0].shape->radius}),
            (std::vector<double>{82, 42, 8}));
  EXPECT_EQ((Numbers{skill.charges, skill.steps[0].max_targets, skill.steps[1].chain->jumps}), (Numbers{4, 10, 8}));
  EXPECT_FALSE(tweaked({}, Skill{}, tweaks));
}

TEST(Tweaks, AnyOrderGivesExactlyTheSameSkill) {
  const Skill plain{.tags = tags_of({kFire}), .steps = {{.amount = Amount{.flat = 1}}}};
  std::vector tweaks{fire_tweak(Field::damage, 0.1, 0.1), fire_tweak(Field::damage, 0.2, 0.3),
                     fire_tweak(Field::damage, 0.3, 0.7), fire_tweak(Field::effect, 0, 0, EffectId{1}),
                     fire_tweak(Field::effect, 0, 0, EffectId{2})};
  const Step first = tweaked({}, plain, tweaks).value().steps[0];
  EXPECT_NEAR(first.amount->flat, 1.6 * 2.1, 1e-12);

  const auto place = [](const Tweak& tweak) { return std::pair{tweak.effect, tweak.flat}; };
  while (std::ranges::next_permutation(tweaks, {}, place).found) {
    const Step step = tweaked({}, plain, tweaks).value().steps[0];
    ASSERT_EQ(step.amount->flat, first.amount->flat);
    ASSERT_EQ(std::get<deed::Apply>(step.deeds.at(0)).effect, std::get<deed::Apply>(first.deeds.at(0)).effect);
  }
}

TEST(Tweaks, SkillKeepsATenthOfASecondOfWaitingIfItHadAny) {
  const auto cooldown_of = [](Skill skill, double percent) {
    skill.tags.set(kFire);
    return tweaked({}, skill, std::vector{fire_tweak(Field::cooldown, 0, percent)}).value().cooldown;
  };

  EXPECT_EQ(cooldown_of({.cooldown = 5s}, -0.999), 100ms);
  EXPECT_EQ(cooldown_of({.cooldown = 5s, .group = Skill::Group{}, .channel_time = 1s}, -2), 100ms);
  EXPECT_EQ(cooldown_of({.cooldown = 5s, .global_cooldown = 1s}, -2), 0ms);
  EXPECT_EQ(cooldown_of({}, -2), 0ms);
}

// Case T3. A snapshot's clocks stand still, so the host takes off the time spent away.
TEST_F(Skills, ItemsCooldownSurvivesASwapASecondCopyAndALogout) {
  const SkillId wish = rules.skills.add({.cooldown = 120s});
  const GearId lamp = rules.gear.add({.skills = {{wish, 1}}});
  face_off();
  order(hero, deed::Equip{"trinket", lamp});
  EXPECT_EQ(cast(wish), "accepted");
  run_to(at(10'000));
  order(hero, deed::Equip{"trinket"});
  EXPECT_EQ(cast(wish), "unknown_skill");
  run_to(at(11'000));
  order(hero, deed::Equip{"trinket", lamp});

  run_to(at(20'000));
  Snapshot saved = world().snapshot(hero);
  world().despawn(hero);
  run_to(at(40'000));
  saved.cooldowns.skills.at(0).ready -= 20s;
  hero = spawn(blue);
  world().restore(hero, saved);

  EXPECT_EQ(cast_at(41'000, wish), "cooldown");
  EXPECT_EQ(wait(), 79s);
  order(hero, deed::Equip{"belt", lamp});
  EXPECT_EQ(cast(wish), "cooldown");
  EXPECT_EQ(wait(), 79s);
  EXPECT_EQ(cast_at(120'000, wish), "accepted");
}

TEST_F(Skills, ToggleGoesWithTheGearThatGaveItsSkill) {
  const SkillId glow = rules.skills.add({.toggle = add(Effect{})});
  const GearId lantern = rules.gear.add({.skills = {{glow, 1}}});
  face_off();
  order(hero, deed::Equip{"left", lantern});
  order(hero, deed::Equip{"right", lantern});
  cast(glow);

  order(hero, deed::Equip{"left"});
  EXPECT_EQ(world().effects(hero).size(), 1);
  order(hero, deed::Equip{"right"});
  EXPECT_TRUE(world().effects(hero).empty());
}

}  // namespace
}  // namespace fray::testing
