// The two promises of the time error, against seeded clients: lag is not blamed, and no forger outruns the window.
#include <algorithm>
#include <array>
#include <cmath>
#include <deque>

#include <fray/combat/random.hpp>

#include "combat/arena.hpp"

namespace fray::testing {
namespace {

/// One direction of an ordered link, whose delay is now and then as long as `worst`.
template <class Message>
class Link {
 public:
  Link(std::uint64_t seed, Millis worst) : random_(seed), worst_(worst) {}

  void send(Time now, Message message) {
    const Millis delay = random_.chance(0.05) ? worst_ : Millis{random_.below(worst_.count() / 4)};
    last_ = std::max(last_, now + delay);
    queue_.emplace_back(last_, std::move(message));
  }

  std::optional<Message> receive(Time now) {
    if (queue_.empty() || queue_.front().first > now) return std::nullopt;

    Message message = std::move(queue_.front().second);
    queue_.pop_front();
    return message;
  }

 private:
  Random random_;
  Millis worst_;
  Time last_;
  std::deque<std::pair<Time, Message>> queue_;
};

/// Runs east and west and casts, both flat out, over a link whose delays, a tick and a report add up to the window.
class HonestPlay : public Arena {
 public:
  explicit HonestPlay(std::uint64_t seed) : random_(seed), up_(seed * 2, 1200ms), down_(seed * 2 + 1, 650ms) {
    add(Skill{.global_cooldown = 400ms});
    add(Skill{.cooldown = 1500ms});
    add(Skill{.global_cooldown = 400ms, .cast_time = 700ms, .moving_ends = false});
    add(Skill{.cooldown = 2s, .channel_time = 600ms, .moving_ends = false});
    add(Effect{.duration = 1s, .max_stacks = 2, .modifiers = {{kSpeed, 0, 0, -0.5}}});
    add(Effect{.duration = 700ms, .modifiers = {{kSpeed, 1, 0, 0.7}}});
    add(Effect{.tags = tags_of({kStun}), .duration = 330ms});
    hero = spawn(blue, {260.1, 0, 20.1});
  }

  /// `mishap` is the chance, each tick, that the hero is slowed, hastened, stunned or teleported.
  void play(Millis length, double mishap) {
    for (Time now; now < Time{length}; now += 10ms) {
      if (now.time_since_epoch() % 50ms == 0ms) serve(now, mishap);
      while (const auto frame = down_.receive(now)) hear(now, *frame);
      if (control_.epoch != 0) act(now);
    }
  }

  EntityId hero;
  std::vector<Refusal> corrections;
  double walked = 0;

 private:
  using Frame = std::pair<Time, Control>;

  void serve(Time now, double mishap) {
    const Vec3 before = position(hero);
    while (const auto command = up_.receive(now)) world().submit(hero, *command);
    run_to(now);
    walked += flat_distance(before, position(hero));

    if (random_.chance(mishap)) apply({}, hero, static_cast<EffectId>(random_.below(3)));
    if (random_.chance(mishap / 4)) world().teleport(hero, {{random_.between(200, 300), 0, 20}});
    down_.send(now, {now, world().control(hero)});
  }

  void hear(Time now, const Frame& frame) {
    const auto& [sent, control] = frame;
    behind_ = std::min(behind_, now - sent);
    if (control.epoch != control_.epoch) {
      place_ = control.pose.position;
      walked_until_ = now - behind_;
      if (control.correction) corrections.push_back(*control.correction);
    }
    advance(now - behind_);
    control_ = control;
  }

  void advance(Time clock) {
    const double seconds = std::chrono::duration<double>{clock - walked_until_}.count();
    place_.x += heading_ * control_.speed * seconds;
    walked_until_ = clock;
  }

  void act(Time now) {
    const Time clock = now - behind_;
    if (control_.body && now.time_since_epoch() % 100ms == 0ms) {
      advance(clock);
      const Vec3 rounded{static_cast<float>(place_.x), 0, static_cast<float>(place_.z)};
      up_.send(now,
               Move{.to = {rounded}, .stamp = clock, .epoch = control_.epoch, .speed_serial = control_.speed_serial});
      if (std::abs(place_.x - 260) > 100) heading_ = place_.x > 260 ? -1 : 1;
    }

    const auto id = static_cast<SkillId>(random_.below(rules.skills.size()));
    const Skill& skill = rules.skills[id];
    if (clock < std::max(free_at_, cooldowns_.ready_at(id, skill))) return;

    cooldowns_.start(id, skill, clock);
    free_at_ = clock + skill.cast_time + skill.channel_time;
    up_.send(now, Cast{.skill = id, .stamp = clock});
  }

  Random random_;
  Link<Command> up_;
  Link<Frame> down_;

  /// The client's clock is this far behind the scene's.
  Millis behind_{1h};
  Control control_;
  Vec3 place_;
  Time walked_until_;
  double heading_ = 1;
  Cooldowns cooldowns_;
  Time free_at_;
};

TEST(TimeError, HonestClientIsNeverRefusedOrCorrectedWhileItsDelayIsInsideTheWindow) {
  for (std::uint64_t seed = 1; seed <= 30; ++seed) {
    SCOPED_TRACE(seed);
    HonestPlay game{seed};
    game.play(120s, 0);

    for (const Verdict& verdict : game.log.verdicts) ASSERT_FALSE(verdict.refusal) << name(*verdict.refusal);
    EXPECT_GE(game.log.verdicts.size(), 120s / 700ms);
    EXPECT_GE(game.walked, 5 * 117);
    EXPECT_TRUE(game.corrections.empty());
    EXPECT_TRUE(game.blames().empty());
  }
}

TEST(TimeError, HonestClientIsNeverBlamedThroughSlowsHastesStunsAndTeleports) {
  for (std::uint64_t seed = 1; seed <= 30; ++seed) {
    SCOPED_TRACE(seed);
    HonestPlay game{seed};
    game.play(120s, 0.04);

    EXPECT_EQ(game.blames(), std::vector<std::string_view>{});
    for (const Verdict& verdict : game.log.verdicts) {
      ASSERT_EQ(name(verdict.refusal.value_or(Refusal::unable)), "unable");
    }
    for (const Refusal correction : game.corrections) ASSERT_EQ(name(correction), "slowed");
    EXPECT_GT(game.walked, 100);
  }
}

TEST(TimeError, ItArrivesWithACharacterAndIsPaidBackOnlyFromThen) {
  Arena here;
  const SkillId jab = here.add(Skill{.global_cooldown = 100ms});
  const EntityId cheat = here.spawn(here.blue);
  here.run_to(at(2000));
  for (int burst = 0; burst < 10; ++burst) {
    ASSERT_EQ(here.send(cheat, Cast{.skill = jab, .stamp = at(1000 + 100 * burst)}), "accepted");
    ASSERT_EQ(here.walk(cheat, {.x = 0.25 * (burst + 1)}, at(1000 + 100 * burst)), "accepted");
  }

  // Nine casts of 100 ms, and nine steps of 50 ms, came in no time.
  const Snapshot saved = here.world().snapshot(cheat);
  EXPECT_EQ(saved.cast_error, 900ms);
  EXPECT_EQ(saved.move_error, 450ms);

  Arena there;
  there.add(Skill{.global_cooldown = 100ms});
  there.lag.window = 800ms;
  there.run_to(at(50'000));
  const EntityId arrived = there.spawn(there.blue);
  there.world().restore(arrived, saved);
  EXPECT_EQ(there.world().conduct(arrived).cast_error, 800ms);
  EXPECT_EQ(there.world().conduct(arrived).move_error, 450ms);

  there.run_to(at(50'300));
  EXPECT_EQ(there.send(arrived, Cast{.skill = jab, .stamp = at(50'300)}), "accepted");
  EXPECT_EQ(there.world().conduct(arrived).cast_error, 500ms);
}

/// Sends bursts and pauses, stamped in any way, and measures how far its accepted play gets ahead of real time.
class Forger : public Arena {
 public:
  explicit Forger(std::uint64_t seed) : random_(seed) { lag.window = Millis{300 + random_.below(2000)}; }

  /// Lets some time pass, often none.
  void wait() {
    const std::array pauses{0, 0, 0, 0, 1, 50, 200, 3000};
    const Millis pause{random_.below(pauses.at(random_.below(pauses.size())) + 1)};
    run_to(world().now() + pause);
    lead_ = std::max(0.0, lead_ - static_cast<double>(pause.count()));
  }

  /// `lawful` is the earliest stamp that the spacing allows.
  Time forge(Time lawful) {
    const Time now = world().now();
    const Time oldest = std::max(lawful, now - lag.window);
    const std::array stamps{oldest, oldest, oldest, lawful, now, now + 1s - Millis{random_.below(5000)}};
    return stamps.at(random_.below(stamps.size()));
  }

  double roll(double low, double high) { return random_.between(low, high); }

  /// Milliseconds of accepted play that real time has not yet paid for.
  double lead() const { return lead_; }
  void gain(double milliseconds) { lead_ += milliseconds; }
  double window() const { return static_cast<double>(lag.window.count()); }

 private:
  Random random_;
  double lead_ = 0;
};

TEST(TimeError, NoWayOfStampingCastsLeadsRealTimeByMoreThanTheWindow) {
  for (std::uint64_t seed = 1; seed <= 40; ++seed) {
    Forger forger{seed};
    const SkillId jab = forger.add(Skill{.global_cooldown = 100ms});
    const EntityId cheat = forger.spawn(forger.blue);
    double best = 0;

    for (int count = 0; count < 3000; ++count) {
      forger.wait();
      const Time stamp = forger.forge(forger.world().cooldowns(cheat).global);
      if (forger.send(cheat, Cast{.skill = jab, .stamp = stamp}) != "accepted") continue;

      best = std::max(best, forger.lead());
      forger.gain(100);
    }
    EXPECT_LE(best, forger.window()) << "seed " << seed;
    EXPECT_GE(best, forger.window() / 4) << "the forger of seed " << seed << " hardly tried";
  }
}

TEST(TimeError, NoWayOfStampingMovesLeadsRealTimeByMoreThanTheWindow) {
  for (std::uint64_t seed = 1; seed <= 40; ++seed) {
    Forger forger{seed};
    const EntityId cheat = forger.spawn(forger.blue, {250, 0, 20});
    Time last;
    double best = 0;

    for (int count = 0; count < 3000; ++count) {
      forger.wait();
      const Millis length{static_cast<int>(forger.roll(0, forger.window() / 2))};
      const double metres = static_cast<double>(length.count()) / 200 + forger.roll(-0.01, 0.03);
      const Time stamp = forger.forge(std::max(last, forger.world().now() - forger.lag.window) + length);
      const Vec3 from = forger.position(cheat);

      Move move = forger.move_of(cheat, from + Vec3{.x = from.x < 250 ? metres : -metres}, stamp);
      if (forger.roll(0, 1) < 0.3) --move.speed_serial;
      forger.send(cheat, move);
      last = forger.world().control(cheat).epoch == move.epoch ? stamp : forger.world().now();

      forger.gain(flat_distance(from, forger.position(cheat)) * 200);
      best = std::max(best, forger.lead());
    }
    // The overdraft for the rounding of floats is 10 ms, and stamps are whole milliseconds.
    EXPECT_LE(best, forger.window() + 11) << "seed " << seed;
    EXPECT_GE(best, forger.window() * 0.75) << "the forger of seed " << seed << " hardly tried";
  }
}

}  // namespace
}  // namespace fray::testing
