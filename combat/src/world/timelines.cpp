#include "world/timelines.hpp"

#include <algorithm>

namespace fray {

void Timelines::begin(EntityId caster, Cast cast, const KnownSkill& known, double haste,
                      std::optional<std::uint64_t> chain) {
  const Skill& skill = *known.skill;
  const Millis cast_time = hasted(skill, skill.cast_time, haste);
  const Time stamp = cast.stamp.value_or(context_.now);
  if (bodies_[caster].able()) bodies_.turn(caster, targeting_.aim(caster, cast, skill).yaw);

  const Schedule clips = schedule(caster, skill);
  if (auto gesture = gesture_of(skill, clips, context_.now, haste)) {
    gesture->led = cast.stamp.has_value();
    actors_.begin_gesture(caster, *gesture);
  } else if (!skill.instant()) {
    actors_.end_gesture(caster);
  }

  Run& run = runs_[caster];
  run = {.cast = std::move(cast),
         .known = known,
         .schedule = clips,
         .haste = haste,
         .powered_by = known.mounted ? bodies_[caster].motion.vehicle : caster,
         .chain = chain,
         .released = false,
         .ends = stamp + cast_time + hasted(skill, clips.channel_time, haste),
         .free_at = run.free_at};

  if (cast_time == Millis{0}) return release(caster);
  enter(caster, ActionState::cast, cast_time);
  context_.timers.set({context_.now + cast_time, Timer::Kind::cast, caster, bodies_[caster].actions});
}

void Timelines::cut_short(EntityId caster) {
  actors_.end_gesture(caster);
  bodies_.enter(caster, Action{});
}

void Timelines::on_timer(const Timer& timer) {
  const EntityId caster = timer.entity;
  const Body& body = bodies_[caster];
  if (body.actions != timer.token) return;

  const Run& run = runs_[caster];
  const bool lost_mount =
      run.known.mounted && (body.motion.vehicle != run.powered_by || bodies_[run.powered_by].restrained());
  if (lost_mount || lost_aim(caster)) return cut_short(caster);

  if (body.action.state == ActionState::cast) {
    release(caster);
  } else {
    play_beat(caster);
  }
}

bool Timelines::lost_aim(EntityId caster) const {
  const Run& run = runs_[caster];
  const Skill& skill = *run.known.skill;
  // A channel may well carry its caster away from a point.
  if (!skill.targeted() && run.released) return false;

  // The client's view and stamp were judged when it began. What counts now is only where the two are.
  return targeting_.check_aim(caster, {.target = run.cast.target, .point = run.cast.point}, skill, true).has_value();
}

void Timelines::release(EntityId caster) {
  Run& run = runs_[caster];
  const Skill& skill = *run.known.skill;
  run.released = true;

  if (!silent(run) && influence_.awaits(caster, Trigger::On::cast)) {
    context_.agenda.post(
        Happening{Trigger::On::cast, caster, skill.targeted() ? run.cast.target : EntityId{}, skill.tags});
  }
  if (skill.toggle) {
    context_.agenda.post(Errand{.source = sides_.source(caster, run.powered_by),
                                .target = caster,
                                .deed = deed::Apply{*skill.toggle},
                                .cause = run.cast.skill,
                                .rank = run.known.rank,
                                .silent = silent(run)});
  }

  const Millis channel_time = run.schedule.channel_time;
  if (channel_time > Millis{0}) enter(caster, ActionState::channel, hasted(skill, channel_time, run.haste));
  play_beat(caster);
}

Millis Timelines::following_beat(const Run& run) const {
  Millis next = run.schedule.channel_time;
  for (const Step& step : run.known.skill->steps) {
    if (const auto beat = next_beat(step, run.schedule, run.beat + Millis{1}, context_.rules->clips)) {
      next = std::min(next, beat->at);
    }
  }
  return next;
}

void Timelines::play_beat(EntityId caster) {
  Run& run = runs_[caster];
  const Skill& skill = *run.known.skill;
  const Millis beat = run.beat;

  // A client must wait for each moment that it was given, however early it says that it walked off. A host's cast must
  // not make the client's own, stamped a moment before, look too early.
  if (run.cast.stamp) {
    run.free_at = *run.cast.stamp + hasted(skill, skill.cast_time, run.haste) + hasted(skill, beat, run.haste);
  }

  if (beat >= run.schedule.channel_time) {
    if (bodies_[caster].action.casting()) bodies_.enter(caster, Action{});
  } else {
    run.beat = following_beat(run);
    const Time due = bodies_[caster].action.start + hasted(skill, run.beat, run.haste);
    context_.timers.set({due, Timer::Kind::cast, caster, bodies_[caster].actions});
  }

  // Later steps go the way that the caster faces by then.
  if (beat > Millis{0}) run.cast.yaw.reset();
  const EntityId target = skill.aim == Skill::Aim::self ? caster : run.cast.target;

  for (std::uint32_t number = 0; number < skill.steps.size(); ++number) {
    const Step& step = skill.steps[number];
    const auto due = next_beat(step, run.schedule, beat, context_.rules->clips);
    if (!due || due->at != beat) continue;

    const Release aimed{.source = sides_.source(caster, run.powered_by),
                        .cause = run.cast.skill,
                        .rank = run.known.rank,
                        .script = skill.script,
                        .tags = skill.tags,
                        .step = {run.known.skill, &step},
                        .step_number = number,
                        .self = caster,
                        .target = skill.aim == Skill::Aim::point ? EntityId{} : target,
                        .at = targeting_.aim(caster, run.cast, skill),
                        .pace = pace_of(skill, run.haste),
                        .triggered = run.chain.has_value(),
                        .silent = silent(run)};
    const Cast* listed = beat == Millis{0} && &step == skill.listed_step() ? &run.cast : nullptr;
    for (std::uint32_t time = 0; time < due->times; ++time) steps_.run(aimed, listed);
  }
}

void Timelines::enter(EntityId caster, ActionState state, Millis duration) {
  const Run& run = runs_[caster];
  const EntityId target = run.known.skill->targeted() ? run.cast.target : EntityId{};
  bodies_.enter(caster, Action{.state = state, .duration = duration, .skill = run.cast.skill, .target = target});
}

}  // namespace fray
