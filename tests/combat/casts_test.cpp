// Cooldowns, costs, cast times and channels; each refusal and who is blamed; the accumulated time error.
#include <algorithm>
#include <array>
#include <cmath>

#include "combat/arena.hpp"

namespace fray::testing {
namespace {

using Reasons = std::vector<std::string_view>;

struct Casting : ArenaTest {
  std::vector<Time> strike_times() const {
    std::vector<Time> times;
    times.reserve(log.strikes.size());
    for (const Strike& strike : log.strikes) times.push_back(strike.time);
    return times;
  }

  SkillId jab = add(Skill{.global_cooldown = 1s, .costs = {{mana, 10}}});
  SkillId hook = add(Skill{.global_cooldown = 1s, .costs = {{mana, 10}}});
  SkillId chant = add(Skill{.cast_time = 1s, .steps = {Step{}}});
  EffectId stun = add(Effect{.tags = tags_of({kStun}), .duration = 300ms});
};

TEST(Cooldowns, AnEarlierCastNeverShortensTheGlobalCooldown) {
  const Skill skill{.global_cooldown = 1s};
  Cooldowns cooldowns;
  cooldowns.start(SkillId{0}, skill, Time{500ms}, 0);
  cooldowns.start(SkillId{1}, skill, Time{200ms}, 0);
  EXPECT_EQ(cooldowns.ready_at(SkillId{2}, skill), Time{1500ms});
}

TEST_F(Casting, ANewClientIsNotBlamedForTheCooldownOfACastThatTheLastLeftWaiting) {
  for (const bool halted : {true, false}) {
    const EntityId hero = spawn(blue);
    const Time start = world().now();

    // The chant arrives 900 ms late, so the jab waits for it until 1,900 ms.
    run_to(start + 900ms);
    send(hero, Cast{.skill = chant, .stamp = start, .heard = start});
    run_to(start + 1s);
    send(hero, Cast{.skill = jab, .stamp = start + 1s, .heard = start + 900ms});
    if (halted) world().submit(hero, Halt{});
    run_to(start + 1100ms);

    run_to(start + 1500ms);
    send(hero, Cast{.skill = hook, .stamp = start + 1500ms, .heard = start + 1400ms});
    run_to(start + 2s);
    EXPECT_EQ(blames(), halted ? Reasons{} : Reasons{"global_cooldown"});
  }
}

// Case T1. The first stamp is as old as the window allows, which gains the most.
TEST_F(Casting, CastsThatKeepArrivingEarlyUseUpTheWindow) {
  lag.window = 300ms;
  for (const SkillId second : {jab, hook}) {
    const EntityId cheat = spawn(blue);
    const Time start = world().now() + 10s;

    for (int index = 0; index < 5; ++index) {
      run_to(start + index * 900ms);
      const Cast cast{.skill = index % 2 == 0 ? jab : second, .stamp = start - 300ms + index * 1s};
      EXPECT_EQ(send(cheat, cast), index < 4 ? "accepted" : "time_error");
      EXPECT_EQ(world().conduct(cheat).cast_error, std::min(index, 3) * 100ms);
    }
    EXPECT_EQ(mana_of(cheat), 60);
  }
  EXPECT_EQ(blames(), Reasons(2, "time_error"));
}

// Case T1.
TEST_F(Casting, NoStampsGetAllFiveEarlyCastsOrTwoSimultaneousOnesAccepted) {
  lag.window = 300ms;
  for (const auto& [apart, most] : {std::pair{900ms, 4}, {0ms, 1}}) {
    int best = 0;
    // Each of the five casts is stamped in one of five ways: the digits of `plan`.
    for (int plan = 0; plan < 3125; ++plan) {
      const EntityId cheat = spawn(blue);
      run_to(world().now() + 10s);

      int accepted = 0;
      Time ready = world().now() - 300ms;
      for (int index = 0, digits = plan; index < 5; ++index, digits /= 5) {
        const Time now = world().now();
        const std::array stamps{ready, now, now - 300ms, now - 1300ms, now + 1s};
        const Time stamp = stamps.at(digits % 5);
        if (send(cheat, Cast{.skill = jab, .stamp = stamp}) == "accepted") {
          ++accepted;
          ready = stamp + 1s;
        }
        run_to(now + apart);
      }
      best = std::max(best, accepted);
      world().despawn(cheat);
    }
    EXPECT_EQ(best, most);
  }
}

// Case T2.
TEST_F(Casting, LateArrivalsPayBackTheEarlyOnes) {
  lag.window = 300ms;
  const SkillId strike = add(Skill{.cooldown = 1s});
  const EntityId hero = spawn(blue);

  for (int index = 0; index < 100; ++index) {
    const bool late = index % 2 == 0;
    const Time stamp{index * 1s};
    run_to(stamp + (late ? 150ms : 50ms));
    ASSERT_EQ(send(hero, Cast{.skill = strike, .stamp = stamp}), "accepted");
    ASSERT_EQ(world().conduct(hero).cast_error, late ? 0ms : 100ms);
  }
  EXPECT_EQ(blames(), Reasons{});
}

TEST_F(Casting, TwoHonestCastsThatArriveTogetherAreBothAccepted) {
  const EntityId hero = spawn(blue);
  run_to(at(1500));

  EXPECT_EQ(send(hero, Cast{.skill = jab, .stamp = at(400)}), "accepted");
  EXPECT_EQ(send(hero, Cast{.skill = hook, .stamp = at(1400)}), "accepted");
  EXPECT_EQ(world().conduct(hero).cast_error, 1s);
  EXPECT_EQ(world().conduct(hero).move_error, 0s);
}

TEST_F(Casting, StaleCastIsDroppedWithoutBlameButImpossibleStampsAreBlamed) {
  const SkillId shout = add(Skill{});
  const EntityId hero = spawn(blue);
  run_to(at(5000));

  EXPECT_EQ(send(hero, Cast{.skill = shout, .stamp = at(2999)}), "stale");
  EXPECT_EQ(send(hero, Cast{.skill = shout, .stamp = at(3000)}), "accepted");
  EXPECT_EQ(send(hero, Cast{.skill = shout, .stamp = at(4000)}), "accepted");
  EXPECT_EQ(blames(), Reasons{});

  EXPECT_EQ(send(hero, Cast{.skill = shout, .stamp = at(3999)}), "bad_stamp");
  EXPECT_EQ(send(hero, Cast{.skill = shout, .stamp = at(5001)}), "bad_stamp");
  EXPECT_EQ(blames(), Reasons(2, "bad_stamp"));
}

TEST_F(Casting, CooldownsRunBetweenStampsAndARefusalSaysHowLongIsLeft) {
  const SkillId smash = add(Skill{.cooldown = 5s, .global_cooldown = 1s});
  const SkillId parry = add(Skill{.cooldown = 5s});
  const EntityId hero = spawn(blue);
  run_to(at(1500));
  send(hero, Cast{.skill = smash, .stamp = at(100)});

  EXPECT_EQ(send(hero, Cast{.skill = parry, .stamp = at(100)}), "accepted");
  EXPECT_EQ(send(hero, Cast{.skill = jab, .stamp = at(1099), .request = 8}), "global_cooldown");
  EXPECT_EQ(log.verdicts.back().wait, 1ms);
  EXPECT_EQ(log.verdicts.back().request, 8);
  EXPECT_EQ(send(hero, Cast{.skill = smash, .stamp = at(1100)}), "cooldown");
  EXPECT_EQ(log.verdicts.back().wait, 4s);
  EXPECT_EQ(send(hero, Cast{.skill = jab, .stamp = at(1100)}), "accepted");
  EXPECT_EQ(blames(), (Reasons{"global_cooldown", "cooldown"}));
}

TEST_F(Casting, HostIsNeverBlamedNorIsAClientForTheHostsCooldowns) {
  const EntityId hero = spawn(blue);
  run_to(at(500));

  EXPECT_EQ(send(hero, Cast{.skill = jab}), "accepted");
  EXPECT_EQ(send(hero, Cast{.skill = jab}), "global_cooldown");
  EXPECT_EQ(send(hero, Cast{.skill = hook, .stamp = at(400)}), "global_cooldown");
  EXPECT_EQ(blames(), Reasons{});
}

TEST_F(Casting, CastThatCannotPayEveryCostPaysNoneAndStartsNoCooldown) {
  const ResourceId rage = rules.resources.add({.key = "rage", .max = attack});
  const SkillId fury = add(Skill{.global_cooldown = 1s, .costs = {{mana, 10}, {rage, 1}}});
  const SkillId nova = add(Skill{.global_cooldown = 1s, .costs = {{mana, 100}}});
  const EntityId hero = spawn(blue);

  EXPECT_EQ(send(hero, Cast{.skill = fury, .stamp = at(0)}), "cost");
  EXPECT_EQ(send(hero, Cast{.skill = nova, .stamp = at(0)}), "accepted");
  EXPECT_EQ(mana_of(hero), 0);
  EXPECT_EQ(blames(), Reasons{});
}

TEST_F(Casting, NonsenseIsRefusedAndBlamedAndSuspicionHalvesEachMinute) {
  const SkillId secret = rules.skills.add({});
  const EntityId cheat = spawn(blue);

  EXPECT_EQ(send(cheat, Cast{.skill = secret, .stamp = at(0)}), "unknown_skill");
  EXPECT_EQ(send(cheat, Cast{.skill = SkillId{999}, .stamp = at(0)}), "bad_value");
  EXPECT_EQ(send(cheat, Cast{.skill = jab, .point = {.x = std::nan("")}, .stamp = at(0)}), "bad_value");
  EXPECT_EQ(send(cheat, Cast{.skill = jab, .yaw = std::nan(""), .stamp = at(0)}), "bad_value");
  EXPECT_EQ(send(cheat, Cast{.skill = jab, .stamp = Time::max()}), "bad_value");
  EXPECT_EQ(log.suspicions.back().score, 5);

  run_to(at(120'000));
  EXPECT_DOUBLE_EQ(world().conduct(cheat).suspicion, 1.25);
}

TEST_F(Casting, BadAimIsRefusedWithItsReasonAndNoBlame) {
  const SkillId bolt = add(Skill{.aim = Skill::Aim::enemy, .range = 10});
  const SkillId rain = add(Skill{.aim = Skill::Aim::point, .range = 10, .steps = {{.shape = Shape{.radius = 1}}}});
  const EffectId stealth = add(Effect{.duration = 9s, .hidden = true});
  const EntityId hero = spawn(blue, {.x = 25});
  const EntityId rogue = spawn(red, {.x = 25});
  const EntityId gone = spawn(red, {.x = 25});
  apply(rogue, rogue, stealth);
  world().despawn(gone);
  run_to(at(1000));
  const auto at_target = [&](EntityId id) { return send(hero, Cast{.skill = bolt, .target = id, .stamp = at(1000)}); };
  const auto at_point = [&](double x) { return send(hero, Cast{.skill = rain, .point = {x}, .stamp = at(1000)}); };

  EXPECT_EQ(at_target(spawn(red, {.x = 14.5})), "accepted");
  EXPECT_EQ(at_target(spawn(red, {.x = 14.3})), "out_of_range");
  EXPECT_EQ(at_target(spawn(red, {.x = 33})), "out_of_sight");
  for (const EntityId target : {hero, spawn(blue, {.x = 25}), rogue, gone, EntityId{}}) {
    EXPECT_EQ(at_target(target), "no_target");
  }
  EXPECT_EQ(at_point(15), "accepted");
  EXPECT_EQ(at_point(14.8), "out_of_range");
  EXPECT_EQ(at_point(30.5), "out_of_sight");
  EXPECT_EQ(at_point(33), "out_of_sight");
  EXPECT_EQ(blames(), Reasons{});
}

TEST_F(Casting, CasterMustBeAbleBothAtTheStampAndOnArrival) {
  const EntityId hero = spawn(blue);
  run_to(at(100));
  apply({}, hero, stun);

  EXPECT_EQ(send(hero, Cast{.skill = jab, .stamp = at(50)}), "unable");
  run_to(at(500));
  EXPECT_EQ(send(hero, Cast{.skill = jab, .stamp = at(399)}), "unable");
  EXPECT_EQ(send(hero, Cast{.skill = jab, .stamp = at(400)}), "accepted");
  EXPECT_EQ(blames(), Reasons{});
}

TEST_F(Casting, CastTimeRunsFromArrivalAndACastThatArrivesMeanwhileWaits) {
  const EntityId hero = spawn(blue);
  run_to(at(400));
  EXPECT_EQ(send(hero, Cast{.skill = chant, .stamp = at(0)}), "accepted");
  EXPECT_EQ(action(hero), ActionState::cast);
  run_to(at(1050));
  EXPECT_EQ(send(hero, Cast{.skill = chant, .stamp = at(1000)}), "unanswered");

  run_to(at(9000));
  EXPECT_EQ(strike_times(), (std::vector{at(1400), at(2400)}));
  EXPECT_EQ(log.verdicts.size(), 2);
  EXPECT_EQ(action(hero), ActionState::none);
}

TEST_F(Casting, CastsStampedInsideTheLastOneOrPastAFullQueueAreBusy) {
  const EntityId hero = spawn(blue);
  send(hero, Cast{.skill = chant, .stamp = at(0)});
  run_to(at(999));
  for (int count = 0; count < 32; ++count) EXPECT_EQ(send(hero, Cast{.skill = jab, .stamp = at(999)}), "unanswered");
  EXPECT_EQ(send(hero, Cast{.skill = jab, .stamp = at(999)}), "busy");

  run_to(at(1000));
  EXPECT_EQ(std::ranges::count(log.verdicts, std::optional{Refusal::busy}, &Verdict::refusal), 33);
  EXPECT_EQ(blames(), Reasons{});
}

TEST_F(Casting, WalkingEndsACastOnlyIfTheSkillSaysSoAndTurningNeverDoes) {
  const SkillId hum = add(Skill{.cast_time = 1s, .moving_ends = false, .steps = {Step{}}});
  const EntityId chanter = spawn(blue);
  const EntityId hummer = spawn(blue);
  send(chanter, Cast{.skill = chant, .stamp = at(0)});
  send(hummer, Cast{.skill = hum, .stamp = at(0)});
  run_to(at(500));

  walk(chanter, {}, at(400));
  EXPECT_EQ(action(chanter), ActionState::cast);
  walk(chanter, {.x = 0.5}, at(500));
  walk(hummer, {.x = 0.5}, at(500));

  run_to(at(2000));
  ASSERT_EQ(log.strikes.size(), 1);
  EXPECT_EQ(log.strikes[0].caster, hummer);
}

TEST_F(Casting, WalkingOffOnceTheCastIsOverOnOnesOwnScreenDoesNotEndIt) {
  const EntityId hero = spawn(blue);
  run_to(at(600));
  send(hero, Cast{.skill = chant, .stamp = at(0)});
  run_to(at(1150));
  walk(hero, {.x = 0.5}, at(1100));

  run_to(at(2000));
  EXPECT_EQ(strike_times(), std::vector{at(1600)});
}

TEST_F(Casting, WalkingOffDuringACastThatStillWaitsInterruptsIt) {
  const EntityId hero = spawn(blue);
  run_to(at(1300));
  send(hero, Cast{.skill = chant, .stamp = at(0)});
  send(hero, Cast{.skill = chant, .stamp = at(1000)});
  walk(hero, {.x = 0.5}, at(1300));

  run_to(at(9000));
  EXPECT_EQ(strike_times(), std::vector{at(2300)});
  EXPECT_EQ(log.verdicts.back().refusal, Refusal::interrupted);
  EXPECT_EQ(blames(), Reasons{});
}

TEST_F(Casting, BackdatedCastCannotBeMadeOnTheRun) {
  const EntityId cheat = spawn(blue);
  run_to(at(2000));
  walk(cheat, {.x = 10}, at(2000));

  EXPECT_EQ(send(cheat, Cast{.skill = chant, .stamp = at(500)}), "interrupted");
  EXPECT_EQ(send(cheat, Cast{.skill = chant, .stamp = at(2000)}), "accepted");
}

TEST_F(Casting, StunKnockOrDeathEndsACastAndItsCostStaysSpent) {
  const SkillId prayer = add(Skill{.cast_time = 2s, .costs = {{mana, 10}}, .steps = {Step{}}});
  const SkillId daze = add(Skill{.aim = Skill::Aim::enemy, .range = 9, .steps = {{.deeds = {deed::Apply{stun}}}}});
  const SkillId toss =
      add(Skill{.aim = Skill::Aim::enemy, .range = 9, .steps = {{.deeds = {deed::KnockUp{1, 100ms}}}}});

  for (const SkillId interruption : {daze, toss, add_damage(100)}) {
    const EntityId hero = spawn(blue);
    send(hero, Cast{.skill = prayer});
    run_to(world().now() + 1500ms);
    send(spawn(red), Cast{.skill = interruption, .target = hero});
    run_to(world().now() + 1s);

    EXPECT_EQ(log.strikes.back().cause, Cause{interruption});
    EXPECT_EQ(mana_of(hero), 90);
  }
}

TEST_F(Casting, ChannelFollowsTheCastTimeAndLandsOnEachWholeBeat) {
  const SkillId storm = add(Skill{.cast_time = 200ms, .channel_time = 1s, .steps = {{.at = 300ms, .every = 300ms}}});
  const EntityId hero = spawn(blue);
  send(hero, Cast{.skill = storm});

  run_to(at(1199));
  EXPECT_EQ(action(hero), ActionState::channel);
  run_to(at(1200));
  EXPECT_EQ(action(hero), ActionState::none);
  EXPECT_EQ(strike_times(), (std::vector{at(500), at(800), at(1100)}));
}

TEST_F(Casting, ChannelEndsAtTheFirstBeatAfterItsTargetDies) {
  const SkillId beam = add(Skill{.channel_time = 5s,
                                 .aim = Skill::Aim::enemy,
                                 .range = 9,
                                 .steps = {{.at = 500ms, .every = 500ms, .amount = Amount{.flat = 50}}}});
  const EntityId hero = spawn(blue);
  send(hero, Cast{.skill = beam, .target = spawn(red)});

  run_to(at(1500));
  EXPECT_EQ(strike_times(), (std::vector{at(500), at(1000)}));
  EXPECT_EQ(action(hero), ActionState::none);
}

TEST_F(Casting, CastWhoseTargetWasDespawnedDoesNotLandOnWhoeverTookItsIndex) {
  const SkillId bolt =
      add(Skill{.cast_time = 1s, .aim = Skill::Aim::enemy, .range = 9, .steps = {{.amount = Amount{.flat = 5}}}});
  const EntityId hero = spawn(blue);
  const EntityId foe = spawn(red);
  send(hero, Cast{.skill = bolt, .target = foe});
  world().despawn(foe);
  ASSERT_EQ(spawn(red).index(), foe.index());

  run_to(at(2000));
  EXPECT_TRUE(log.hits.empty());
}

}  // namespace
}  // namespace fray::testing
