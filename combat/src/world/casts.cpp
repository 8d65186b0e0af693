#include "world/casts.hpp"

#include <algorithm>
#include <numbers>

#include "world/sanity.hpp"

namespace fray {
namespace {

/// An honest client fills this only after a stall, with a window's worth of its quickest casts.
constexpr std::size_t kMaxWaiting = 32;

}  // namespace

void Casts::order(EntityId caster, Cast cast) {
  if (chain_ != context_.agenda.chain()) ordered_.clear();
  chain_ = context_.agenda.chain();

  if (ordered_.emplace(caster, cast.skill).second) enqueue(caster, {.cast = std::move(cast), .chain = chain_});
}

void Casts::enqueue(EntityId caster, Waiting waiting) {
  auto& queue = casters_[caster].queue;
  Cast& cast = waiting.cast;
  const auto skill = context_.rules->skills.contains(cast.skill) ? std::optional{cast.skill} : std::nullopt;
  const auto refuse = [&](Refusal refusal) { report(cast, {caster, cast.request, refusal, {}, skill}); };

  if (!skill) return refuse(Refusal::bad_value);
  if (!sane(cast.stamp) || !sane_yaw(cast.yaw.value_or(0))) return refuse(Refusal::bad_value);
  if (cast.point != Vec3{} && !sane(cast.point, context_.terrain)) return refuse(Refusal::bad_value);
  if (queue.size() == kMaxWaiting) return refuse(Refusal::busy);

  if (cast.yaw) cast.yaw = std::remainder(*cast.yaw, 2 * std::numbers::pi);

  // Otherwise a client could run without pause, and stamp each cast so long ago that it seems over.
  const bool walked_since = cast.stamp.value_or(context_.now) < casters_[caster].walked_until;
  waiting.interrupted = walked_since && stillness(caster, cast.skill) > Millis{0};
  waiting.arrival = context_.now;
  queue.push_back(std::move(waiting));
  start_waiting(caster);
}

std::optional<Refusal> Casts::check(EntityId caster, const Cast& cast) const {
  const KnownSkill* known = books_.find(caster, cast.skill);
  if (known == nullptr) return Refusal::unknown_skill;
  if (bodies_[caster].action.casting()) return Refusal::busy;

  Millis wait{};
  const auto refusal = check_timing(caster, *known, context_.now, wait);
  return refusal ? refusal : check_state(caster, cast, *known->skill);
}

void Casts::start_waiting(EntityId caster) {
  auto& queue = casters_[caster].queue;
  while (!queue.empty() && !bodies_[caster].action.casting()) {
    Waiting next = std::move(queue.front());
    queue.erase(queue.begin());

    const Verdict verdict = judge(caster, next);
    report(next.cast, verdict);
    if (verdict.refusal) continue;

    begin(caster, std::move(next));
    return call_next(caster);
  }
}

void Casts::call_next(EntityId caster) {
  if (!casters_[caster].queue.empty()) context_.timers.set({context_.now, Timer::Kind::next_cast, caster});
}

/// If the verdict is to accept, the time error is charged.
Verdict Casts::judge(EntityId caster, const Waiting& waiting) {
  TimeError& time = casters_[caster].time;
  const Cast& cast = waiting.cast;
  Verdict verdict{.entity = caster, .request = cast.request, .skill = cast.skill};
  if (cast.stamp) books_.acknowledge(caster, cast.heard);

  const KnownSkill* known = books_.find(caster, cast.skill);
  if (known == nullptr) {
    verdict.refusal = Refusal::unknown_skill;
    return verdict;
  }

  const Time stamp = cast.stamp.value_or(context_.now);
  const Time ready = std::max(books_.cooldowns(caster).ready_at(cast.skill, *known->skill), timelines_.free_at(caster));
  const TimeError::Claim claim{stamp, waiting.arrival, ready - time.last_stamp()};

  if (cast.stamp) verdict.refusal = time.check(claim, context_.lag.window);
  // Otherwise casts could be saved up behind a long one, and all let loose by cutting it short.
  if (!verdict.refusal && context_.now - stamp > context_.lag.window) verdict.refusal = Refusal::stale;
  if (!verdict.refusal) verdict.refusal = check_timing(caster, *known, stamp, verdict.wait);
  if (!verdict.refusal && waiting.interrupted) verdict.refusal = Refusal::interrupted;
  if (!verdict.refusal) verdict.refusal = check_state(caster, cast, *known->skill);

  if (!verdict.refusal && cast.stamp) time.accept(claim);
  return verdict;
}

std::optional<Refusal> Casts::check_timing(EntityId caster, const KnownSkill& known, Time stamp, Millis& wait) const {
  const Cooldowns& cooldowns = books_.cooldowns(caster);
  const Skill& skill = *known.skill;
  const Time ready = cooldowns.ready_at(known.id, skill);

  const auto early = [&](Time until) {
    wait = std::max(Millis{0}, until - stamp);
    return stamp < until;
  };
  if (early(ready)) return stamp < cooldowns.own(known.id, skill) ? Refusal::cooldown : Refusal::global_cooldown;
  if (early(timelines_.free_at(caster))) return Refusal::busy;
  if (early(cooldowns.locked_out_until(skill))) return Refusal::locked_out;
  if (known.mounted && early(books_.cooldowns(bodies_[caster].motion.vehicle).own(known.id, skill)))
    return Refusal::busy;
  if (!cooldowns.combo_open(skill, stamp)) return Refusal::combo;
  return skill.combo && timelines_.fizzled(caster, cooldowns.latest->skill) ? std::optional{Refusal::combo}
                                                                            : std::nullopt;
}

std::optional<Refusal> Casts::check_state(EntityId caster, const Cast& cast, const Skill& skill) const {
  const Body& body = bodies_[caster];
  const Time stamp = cast.stamp.value_or(context_.now);
  const bool unstoppable = skill.unstoppable && skill.instant();

  if (disabled_.contains(cast.skill) && !switches_off(caster, skill)) return Refusal::disabled;
  if (!stats_.alive(caster)) return Refusal::unable;
  if (!unstoppable && (!body.able() || stamp < body.able_since)) return Refusal::unable;
  if (!unstoppable && books_.find(caster, cast.skill)->mounted && bodies_[body.motion.vehicle].restrained()) {
    return Refusal::unable;
  }
  if (skill.moves_caster() && (!body.on_foot() || body.rooted)) return Refusal::unable;
  if (skill.spell && influence_.silenced_since(caster, stamp)) return Refusal::silenced;

  if (const auto refusal = targeting_.check_aim(caster, cast, skill)) return refusal;
  if (!targeting_.facing(caster, cast, skill)) return Refusal::not_facing;
  return switches_off(caster, skill) || stats_.affords(caster, skill.costs) ? std::nullopt
                                                                            : std::optional{Refusal::cost};
}

void Casts::begin(EntityId caster, Waiting waiting) {
  const Cast& cast = waiting.cast;
  const KnownSkill known = *books_.find(caster, cast.skill);
  const Skill& skill = *known.skill;

  if (cast.stamp) {
    books_.note_accepted(caster);
  } else {
    books_.surprise(caster);
  }
  books_.start_cooldowns(caster, known, cast.stamp.value_or(context_.now), haste(caster));
  if (switches_off(caster, skill)) return effects_.remove(caster, *skill.toggle);

  stats_.pay(caster, skill.costs);
  check_hit_list(caster, cast, skill);
  timelines_.begin(caster, std::move(waiting.cast), known, haste(caster), waiting.chain);
}

void Casts::report(const Cast& cast, const Verdict& verdict) {
  context_.journal.events().verdicts.push_back(verdict);
  if (cast.stamp && verdict.refusal && blameworthy(verdict.entity, *verdict.refusal, *cast.stamp)) {
    suspects_.blame(verdict.entity, *verdict.refusal);
  }
}

bool Casts::blameworthy(EntityId caster, Refusal refusal, Time stamp) const {
  switch (refusal) {
    case Refusal::bad_value:
    case Refusal::bad_stamp:
    case Refusal::time_error: return true;
    case Refusal::unknown_skill:
    case Refusal::cooldown: return !books_.excused(caster, stamp);
    case Refusal::global_cooldown: return !books_.excused(caster, stamp) && !books_.excused_by_haste(caster, stamp);
    default: return false;
  }
}

void Casts::check_hit_list(EntityId caster, const Cast& cast, const Skill& skill) {
  const Step* step = skill.listed_step();
  if (step == nullptr || !cast.stamp) return;

  const auto& hits = cast.hits;
  bool forged = hits.size() > step->max_targets && !books_.excused(caster, *cast.stamp);
  for (auto entry = hits.begin(); !forged && entry != hits.end() && entry - hits.begin() < step->max_targets; ++entry) {
    forged = std::find(hits.begin(), entry, *entry) != entry;
  }
  if (forged) suspects_.blame(caster, Refusal::bad_hit_list);
}

void Casts::moved(EntityId caster, Time set_out, Time arrived) {
  Caster& self = casters_[caster];
  self.walked_until = arrived;

  for (Waiting& waiting : self.queue) {
    const Millis still = stillness(caster, waiting.cast.skill);
    if (still > Millis{0} && set_out < waiting.cast.stamp.value_or(waiting.arrival) + still) waiting.interrupted = true;
  }

  const Skill* running = timelines_.running(caster);
  if (running == nullptr || !running->moving_ends || set_out >= timelines_.ends(caster)) return;

  timelines_.cut_short(caster);
  start_waiting(caster);
}

void Casts::interrupt(EntityId source, EntityId caster, Millis lockout) {
  const Skill* running = timelines_.running(caster);
  if (running == nullptr || !running->interruptible || influence_.immune(caster, tags_of({kInterrupt}))) return;

  context_.journal.events().interruptions.push_back({context_.now, source, caster, bodies_[caster].action.skill});
  if (running->school && lockout > Millis{0}) {
    books_.edit_cooldowns(caster).lock_out(context_.rules->schools[*running->school].tag, context_.now + lockout);
  }
  timelines_.cut_short(caster);
  call_next(caster);
}

bool Casts::switches_off(EntityId caster, const Skill& skill) const {
  return skill.toggle && effects_.stacks(caster, *skill.toggle) > 0;
}

Millis Casts::stillness(EntityId caster, SkillId id) const {
  const KnownSkill* known = books_.find(caster, id);
  if (known == nullptr || !known->skill->moving_ends) return {};

  const Skill& skill = *known->skill;
  const Millis channel_time = timelines_.schedule(caster, skill).channel_time;
  return hasted(skill, skill.cast_time, haste(caster)) + hasted(skill, channel_time, haste(caster));
}

}  // namespace fray
