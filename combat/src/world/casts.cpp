#include "world/casts.hpp"

#include <algorithm>
#include <numbers>

#include "world/sanity.hpp"

namespace fray {
namespace {

/// An honest client fills this only after a stall, with a window's worth of its quickest casts.
constexpr std::size_t kMaxWaiting = 32;

bool needs_stillness(const Skill& skill) {
  return skill.moving_ends && skill.cast_time + skill.channel_time > Millis{0};
}

}  // namespace

void Casts::request(EntityId caster, Cast cast) {
  auto& queue = casters_[caster].queue;
  const auto& known = context_.archetype(caster).skills;
  const auto refuse = [&](Refusal refusal) { report(cast, {caster, cast.request, refusal}); };

  if (!context_.rules.skills.contains(cast.skill)) return refuse(Refusal::bad_value);
  if (!sane(cast.stamp) || !sane_yaw(cast.yaw.value_or(0))) return refuse(Refusal::bad_value);
  if (cast.point != Vec3{} && !sane(cast.point, context_.terrain)) return refuse(Refusal::bad_value);
  if (std::ranges::find(known, cast.skill) == known.end()) return refuse(Refusal::unknown_skill);
  if (queue.size() == kMaxWaiting) return refuse(Refusal::busy);

  if (cast.yaw) cast.yaw = std::remainder(*cast.yaw, 2 * std::numbers::pi);

  // Otherwise a client could run without pause, and stamp each cast so long ago that it seems over.
  const bool walked_since = cast.stamp && *cast.stamp < casters_[caster].walked_until;
  const bool interrupted = walked_since && needs_stillness(context_.rules.skills[cast.skill]);
  queue.push_back({std::move(cast), context_.now, interrupted});
  start_waiting(caster);
}

void Casts::start_waiting(EntityId caster) {
  auto& queue = casters_[caster].queue;
  while (!queue.empty() && !bodies_[caster].action.casting()) {
    Waiting next = std::move(queue.front());
    queue.erase(queue.begin());

    const Verdict verdict = judge(caster, next);
    report(next.cast, verdict);
    if (!verdict.refusal) begin(caster, std::move(next.cast));
  }
}

/// If the verdict is to accept, the cost is paid and the time error is charged.
Verdict Casts::judge(EntityId caster, const Waiting& waiting) {
  Caster& self = casters_[caster];
  const Cast& cast = waiting.cast;
  const Skill& skill = context_.rules.skills[cast.skill];
  const Body& body = bodies_[caster];
  const auto verdict = [&](std::optional<Refusal> refusal, Millis wait = {}) {
    return Verdict{caster, cast.request, refusal, wait};
  };

  const Time stamp = cast.stamp.value_or(context_.now);
  const Time ready = self.cooldowns.ready_at(cast.skill, skill);
  const TimeError::Claim claim{stamp, waiting.arrival, std::max(ready, self.free_at) - self.time.last_stamp()};
  if (cast.stamp) {
    if (const auto refusal = self.time.check(claim, context_.lag.window)) return verdict(refusal);
  }

  if (stamp < self.cooldowns.own(cast.skill)) return verdict(Refusal::cooldown, ready - stamp);
  if (stamp < ready) return verdict(Refusal::global_cooldown, ready - stamp);
  if (stamp < self.free_at) return verdict(Refusal::busy, self.free_at - stamp);
  if (waiting.interrupted) return verdict(Refusal::interrupted);

  if (!stats_.alive(caster) || !body.able() || stamp < body.able_since) return verdict(Refusal::unable);
  if (!skill.dash.empty() && !may_enter(body.motion.state, MotionState::dash)) return verdict(Refusal::unable);
  if (const auto refusal = targeting_.check_aim(caster, cast)) return verdict(refusal);
  if (!stats_.pay(caster, skill.costs)) return verdict(Refusal::cost);

  if (cast.stamp) self.time.accept(claim);
  return verdict(std::nullopt);
}

void Casts::report(const Cast& cast, const Verdict& verdict) {
  context_.journal.events().verdicts.push_back(verdict);
  if (!cast.stamp || !verdict.refusal) return;

  const Refusal refusal = *verdict.refusal;
  const bool too_soon = refusal == Refusal::cooldown || refusal == Refusal::global_cooldown;
  const bool impossible = refusal == Refusal::bad_value || refusal == Refusal::bad_stamp ||
                          refusal == Refusal::time_error || refusal == Refusal::unknown_skill;
  if (impossible || (too_soon && *cast.stamp >= casters_[verdict.entity].excused_until)) {
    suspects_.blame(verdict.entity, refusal);
  }
}

void Casts::begin(EntityId caster, Cast cast) {
  Caster& self = casters_[caster];
  const Skill& skill = context_.rules.skills[cast.skill];
  const Time stamp = cast.stamp.value_or(context_.now);

  self.cooldowns.start(cast.skill, skill, stamp);
  if (!cast.stamp) self.excused_until = std::max(self.excused_until, self.cooldowns.ready_at(cast.skill, skill));
  if (!bodies_[caster].riding()) bodies_.walk(caster, {bodies_[caster].pose.position, strikes_.aim(caster, cast).yaw});

  self.running = std::move(cast);
  self.running_ends = stamp + skill.cast_time + skill.channel_time;
  if (skill.cast_time > Millis{0}) {
    enter(caster, ActionState::cast, skill.cast_time, skill.cast_time);
  } else {
    release(caster);
  }
}

void Casts::release(EntityId caster) {
  const Cast& cast = casters_[caster].running;
  const Skill& skill = context_.rules.skills[cast.skill];

  if (skill.channel_time > Millis{0}) {
    enter(caster, ActionState::channel, skill.channel_time, std::min(skill.channel_period, skill.channel_time));
  } else {
    finish(caster);
    strikes_.land(caster, cast);
  }
}

void Casts::enter(EntityId caster, ActionState state, Millis duration, Millis first_timer) {
  const Cast& cast = casters_[caster].running;
  const EntityId target = context_.rules.skills[cast.skill].targeted() ? cast.target : EntityId{};

  bodies_.enter(caster, Action{.state = state, .duration = duration, .skill = cast.skill, .target = target});
  context_.timers.set({context_.now + first_timer, Timer::Kind::cast, caster, bodies_[caster].actions});
}

void Casts::finish(EntityId caster) {
  // A host's cast must not make the client's own, stamped a moment before, look too early.
  Caster& self = casters_[caster];
  if (self.running.stamp) self.free_at = self.running_ends;
  if (bodies_[caster].action.casting()) bodies_.enter(caster, Action{});
}

void Casts::on_timer(const Timer& timer) {
  const EntityId caster = timer.entity;
  const Body& body = bodies_[caster];

  if (body.actions == timer.token && body.action.state == ActionState::cast) {
    release(caster);
  } else if (body.actions == timer.token) {
    const Cast& cast = casters_[caster].running;
    const Millis period = context_.rules.skills[cast.skill].channel_period;
    const Time ends = body.action.start + body.action.duration;
    const bool beat = (context_.now - body.action.start) % period == Millis{0};

    if (context_.now >= ends) {
      finish(caster);
    } else {
      context_.timers.set({std::min(context_.now + period, ends), timer.kind, caster, timer.token});
    }
    if (beat && !strikes_.land(caster, cast) && body.action.casting()) bodies_.enter(caster, Action{});
  }
  start_waiting(caster);
}

void Casts::moved(EntityId caster, Time set_out, Time arrived) {
  Caster& self = casters_[caster];
  self.walked_until = arrived;

  for (Waiting& waiting : self.queue) {
    const Skill& skill = context_.rules.skills[waiting.cast.skill];
    const Time ends = waiting.cast.stamp.value_or(waiting.arrival) + skill.cast_time + skill.channel_time;
    if (needs_stillness(skill) && set_out < ends) waiting.interrupted = true;
  }

  if (!bodies_[caster].action.casting()) return;
  if (context_.rules.skills[self.running.skill].moving_ends && set_out < self.running_ends) {
    bodies_.enter(caster, Action{});
    start_waiting(caster);
  }
}

}  // namespace fray
