#include "world/pipeline.hpp"

#include <algorithm>

namespace fray {
namespace {

std::optional<ScriptId> script_of(const Rules& rules, const Cause& cause) {
  if (const auto* skill = std::get_if<SkillId>(&cause)) return rules.skills[*skill].script;
  return rules.effects[std::get<EffectId>(cause)].script;
}

/// Keeps an amount from changing sign or overflowing between stages. The room above kMaxAmount lets a huge blow still
/// saturate after it is mitigated.
double bounded(double amount) {
  return std::clamp(amount, 0.0, 1e100);
}

}  // namespace

bool Pipeline::deal(const Blow& blow) {
  follow_ups_.clear();
  const bool landed = run(blow, script_of(context_.rules, blow.cause));

  // Follow-ups run no scripts, so they cannot ask for more and a chain always ends.
  for (const auto& [source, target, action] : follow_ups_) {
    if (const auto* dealt = std::get_if<FollowUp::Deal>(&action)) {
      run({.source = source, .target = target, .cause = blow.cause, .kind = dealt->kind, .amount = dealt->amount}, {});
    } else {
      effects_.apply(source, target, std::get<EffectId>(action));
    }
  }
  return landed;
}

bool Pipeline::run(Blow blow, std::optional<ScriptId> script) {
  if (!stats_.alive(blow.target)) return false;

  if (!resolve(blow, script)) {
    follow_ups_.clear();
    return false;
  }
  commit(blow);
  hook(script, Stage::after, blow);
  return blow.landed;
}

bool Pipeline::resolve(Blow& blow, std::optional<ScriptId> script) {
  const DamageRules& rules = context_.rules.damage;
  const bool damage = blow.kind == Amount::Kind::damage;

  if (!hook(script, Stage::value, blow)) return false;

  blow.landed = !(damage && std::holds_alternative<SkillId>(blow.cause) && roll(rules.dodge, blow.target));
  if (!hook(script, Stage::hit, blow)) return false;
  if (!blow.landed) return true;

  blow.crit = roll(rules.crit, blow.source);
  if (!hook(script, Stage::crit, blow)) return false;
  if (blow.crit) blow.amount *= rules.crit_multiplier;

  if (damage) blow.amount *= share_after_armour(blow.target);
  if (!hook(script, Stage::mitigate, blow)) return false;

  blow.absorbed = damage ? std::min(blow.amount, effects_.shielding(blow.target)) : 0;
  if (!hook(script, Stage::absorb, blow)) return false;
  blow.absorbed = std::clamp(blow.absorbed, 0.0, blow.amount);
  blow.amount -= blow.absorbed;

  return hook(script, Stage::apply, blow);
}

void Pipeline::commit(Blow& blow) {
  const bool damage = blow.kind == Amount::Kind::damage;
  const std::int64_t before = stats_.health(blow.target);
  const std::int64_t amount = blow.landed ? whole_amount(blow.amount) : 0;

  stats_.set_health(blow.target, damage ? before - amount : before + amount);
  const std::int64_t change = std::abs(stats_.health(blow.target) - before);
  if (damage && blow.absorbed > 0) effects_.drain_shields(blow.target, blow.absorbed);

  blow.amount = static_cast<double>(change);
  blow.killed = !stats_.alive(blow.target);

  Events& events = context_.journal.events();
  events.hits.push_back({.time = context_.now,
                         .source = blow.source,
                         .target = blow.target,
                         .cause = blow.cause,
                         .kind = blow.kind,
                         .amount = change,
                         .absorbed = whole_amount(blow.absorbed),
                         .missed = !blow.landed,
                         .crit = blow.crit,
                         .killed = blow.killed});
  if (blow.killed) events.deaths.push_back({context_.now, blow.target, blow.source});
}

bool Pipeline::hook(std::optional<ScriptId> script, Stage stage, Blow& blow) {
  if (script) {
    if (auto error = context_.hooks->run(*script, stage, blow, *this, follow_ups_)) {
      context_.journal.events().script_failures.push_back({std::move(*error), blow.cause});
      return false;
    }
  }
  blow.amount = bounded(blow.amount);
  return true;
}

bool Pipeline::roll(std::optional<AttributeId> chance, EntityId entity) {
  return chance && exists(entity) && context_.random.chance(attribute(entity, *chance));
}

double Pipeline::share_after_armour(EntityId target) const {
  const DamageRules& rules = context_.rules.damage;
  const double armour = rules.armour ? attribute(target, *rules.armour) : 0;
  return armour > 0 ? rules.armour_constant / (armour + rules.armour_constant) : 1;
}

}  // namespace fray
