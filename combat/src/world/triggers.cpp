#include "world/triggers.hpp"

#include <algorithm>

namespace fray {

void Triggers::handle(const Happening& happening) {
  if (!context_.roster.exists(happening.bearer)) return;
  if (chain_ != context_.agenda.chain()) fired_.clear();
  chain_ = context_.agenda.chain();

  if (happening.effect) return try_triggers(happening, *happening.effect);

  // A step can use up a shield, and so change the list.
  serials_.clear();
  for (const ActiveEffect& active : effects_.on(happening.bearer)) {
    if (std::ranges::count(effects_.row(active).triggers, happening.on, &Trigger::on) > 0)
      serials_.push_back(active.serial);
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
  if (fired_.contains({happening.bearer, active.effect, number})) return false;

  const auto own = [&](const Cooldowns::Proc& proc) { return proc.effect == active.effect && proc.trigger == number; };
  const auto& procs = books_.cooldowns(happening.bearer).procs;
  if (const auto proc = std::ranges::find_if(procs, own); proc != procs.end() && context_.now < proc->ready)
    return false;
  if (trigger.chance < 1 && !context_.random.chance(trigger.chance)) return false;

  fired_.insert({happening.bearer, active.effect, number});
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

  // What is meant for the other party must not fall on the bearer for want of one, nor reach into a closed seat.
  const bool has_other = context_.roster.exists(happening.other);
  const bool on_other = step.on == Step::On::target && !happening.effect;
  if (on_other && happening.on != Trigger::On::cast && (!has_other || targeting_.sheltered(happening.other))) return;

  Source source = happening.effect ? active.source : sides_.source(happening.bearer);
  sides_.refresh(source, !effect.snapshot);
  steps_.run_aimed({.source = std::move(source),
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
                    .triggered = true});
}

}  // namespace fray
