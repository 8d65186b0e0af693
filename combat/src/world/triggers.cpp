#include "world/triggers.hpp"

#include <algorithm>

namespace fray {
namespace {

/// A late proc must still break a sleep or a shield, and meet a last stand. None may launch anything, or procs could
/// multiply.
bool hears_silent(const Trigger& trigger) {
  const bool last = trigger.ends || trigger.on == Trigger::On::death || trigger.on == Trigger::On::deplete;
  return last && !trigger.step.projectile && !trigger.step.area;
}

}  // namespace

void Triggers::handle(const Happening& happening) {
  if (!context_.roster.exists(happening.bearer)) return;
  if (chain_ != context_.agenda.chain()) fired_.clear();
  chain_ = context_.agenda.chain();
  ++happenings_;

  if (happening.effect) return try_triggers(happening, *happening.effect);

  // A step can use up a shield, and so change the list.
  serials_.clear();
  for (const ActiveEffect& active : effects_.on(happening.bearer)) {
    const bool waits = std::ranges::count(effects_.row(active).triggers, happening.on, &Trigger::on) > 0;
    if (waits && active.serial <= happening.newest) serials_.push_back(active.serial);
  }
  for (const std::uint32_t serial : serials_) {
    const ActiveEffect* active = effects_.find(happening.bearer, serial);
    if (active != nullptr && !active->dormant) try_triggers(happening, ActiveEffect{*active});
  }
}

void Triggers::try_triggers(const Happening& happening, const ActiveEffect& active) {
  const auto& triggers = effects_.row(active).triggers;
  for (std::uint32_t number = 0; number < triggers.size(); ++number) {
    if (!may_fire(happening, active, number)) continue;

    fire(happening, active, number);
    if (happening.effect && !triggers[number].ends) continue;

    effects_.spend(happening.bearer, active.serial, triggers[number].ends);
    if (!happening.effect && effects_.find(happening.bearer, active.serial) == nullptr) return;
  }
}

bool Triggers::may_fire(const Happening& happening, const ActiveEffect& active, std::uint32_t number) {
  const Trigger& trigger = effects_.row(active).triggers[number];
  if (trigger.on != happening.on || (happening.periodic && !trigger.periodic)) return false;
  if (!happening.effect && trigger.tags.any() && (trigger.tags & happening.tags).none()) return false;
  if (happening.silent && !hears_silent(trigger)) return false;

  const std::tuple key{happening.bearer, active.effect, number};
  if (const auto fired = fired_.find(key); fired != fired_.end() && fired->second != happenings_) return false;

  const auto own = [&](const Cooldowns::Proc& proc) { return proc.effect == active.effect && proc.trigger == number; };
  const auto& procs = books_.cooldowns(happening.bearer).procs;
  if (const auto proc = std::ranges::find_if(procs, own); proc != procs.end() && context_.now < proc->ready)
    return false;
  if (trigger.chance < 1 && !context_.random.chance(trigger.chance)) return false;

  fired_.emplace(key, happenings_);
  if (trigger.cooldown > Millis{0}) {
    auto& edited = books_.edit_cooldowns(happening.bearer).procs;
    std::erase_if(edited, own);
    edited.push_back({active.effect, number, context_.now + trigger.cooldown});
  }
  return true;
}

void Triggers::fire(const Happening& happening, const ActiveEffect& active, std::uint32_t number) {
  const Effect& effect = effects_.row(active);
  const Step& step = effect.triggers[number].step;
  const bool has_other = context_.roster.exists(happening.other);

  Release release{.source = happening.effect ? active.source : sides_.source(happening.bearer),
                  .cause = active.effect,
                  .rank = active.rank,
                  .script = effect.script,
                  .tags = effect.tags,
                  .step = unowned(step),
                  .step_number = number,
                  .self = happening.bearer,
                  .target = has_other ? happening.other : happening.bearer,
                  .scale = static_cast<double>(active.stacks),
                  .cause_amount = happening.amount,
                  .triggered = true,
                  .silent = happening.silent};
  sides_.refresh(release.source, !effect.snapshot);

  // What is meant for the other party must not fall on the bearer for want of one, nor reach into a closed seat.
  const bool on_other = step.on == Step::On::target && !happening.effect && happening.on != Trigger::On::cast;
  const bool shut_out = has_other && bodies_.sheltered(happening.other) &&
                        sides_.stance(happening.bearer, happening.other) != Stance::friendly;
  if (on_other && (!has_other || shut_out)) {
    steps_.run_own_deeds(std::move(release));
  } else {
    steps_.run_aimed(std::move(release));
  }
}

}  // namespace fray
