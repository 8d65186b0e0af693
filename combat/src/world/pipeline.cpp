#include "world/pipeline.hpp"

#include <algorithm>
#include <tuple>

namespace fray {
namespace {

/// Keeps an amount from changing sign or overflowing between stages. The room above kMaxAmount lets a huge blow still
/// saturate after it is mitigated.
double bounded_amount(double amount) {
  return amount > 0 ? std::min(amount, 1e100) : 0;
}

double after_armour(double amount, double armour, const DamageRules& rules) {
  if (armour <= 0) return amount;

  const bool flat = rules.armour_form == DamageRules::ArmourForm::flat;
  const double left = flat ? amount - armour : amount * rules.armour_constant / (armour + rules.armour_constant);
  return std::max(left, amount * (1 - rules.armour_cap));
}

}  // namespace

bool Pipeline::deal(const Release& release, const Amount& amount, EntityId target, double scale) {
  if (!stats_.alive(target)) return false;

  const School* school = amount.school ? &context_.rules->schools[*amount.school] : nullptr;
  Passage passage{release, amount, school != nullptr ? school->damage : context_.rules->damage, release.tags};
  if (school != nullptr) passage.tags.set(school->tag);
  passage.tags.set(kDamage, passage.damage());

  const double bonus =
      amount.pure || !passage.damage() ? 0 : stats_.attribute_or_zero(release.source, passage.rules.bonus);
  passage.blow = {.source = release.source.entity,
                  .target = target,
                  .cause = release.cause,
                  .rank = release.rank,
                  .kind = amount.kind,
                  .school = amount.school,
                  .periodic = release.periodic,
                  .amount = bounded_amount(stats_.value(amount, release.source, release.cause_amount) * release.scale *
                                           scale * (1 + bonus))};

  if (passage.damage() && influence_.immune(target, passage.tags)) {
    passage.blow.landed = false;
    commit(passage, true);
    return false;
  }
  if (!resolve(passage)) {
    scripts_.drop_orders();
    return false;
  }

  commit(passage, false);
  const bool landed = passage.blow.landed;

  // The blow is dealt, so one script's failure is no reason to keep it from the other.
  for (const auto script : {passage.rules.script, release.script}) {
    if (release.step) scripts_.run(script, Stage::after, passage.blow, release);
  }
  scripts_.post_orders(release);
  return landed;
}

bool Pipeline::resolve(Passage& passage) {
  if (!hook(passage, Stage::value)) return false;
  passage.stages.value = passage.blow.amount;

  if (!roll_hit(passage)) return false;
  return !passage.blow.landed ||
         (roll_crit(passage) && mitigate(passage) && absorb(passage) && hook(passage, Stage::apply));
}

bool Pipeline::roll_hit(Passage& passage) {
  const DamageRules& rules = passage.rules;
  const bool avoidable = passage.damage() && !passage.amount.pure && !passage.release.periodic && passage.release.step;

  if (avoidable && (rules.miss > 0 || rules.dodge)) {
    const double miss = rules.miss + stats_.attribute_or_zero(passage.blow.target, rules.dodge) -
                        stats_.attribute_or_zero(passage.release.source, rules.accuracy);
    passage.stages.hit_chance = 1 - std::clamp(miss, 0.0, 1.0);
    passage.blow.landed = !context_.random.chance(miss);
  }
  return hook(passage, Stage::hit);
}

bool Pipeline::roll_crit(Passage& passage) {
  const DamageRules& rules = passage.rules;
  const Source& source = passage.release.source;

  if (rules.crit && source.attributes && !passage.amount.pure) {
    passage.stages.crit_chance = std::clamp(stats_.attribute_or_zero(source, rules.crit), 0.0, 1.0);
    passage.blow.crit = context_.random.chance(passage.stages.crit_chance);
  }
  if (!hook(passage, Stage::crit)) return false;

  const double multiplier = rules.crit_multiplier + stats_.attribute_or_zero(source, rules.crit_bonus);
  if (passage.blow.crit) passage.blow.amount = bounded_amount(passage.blow.amount * multiplier);
  passage.stages.after_crit = passage.blow.amount;
  return true;
}

bool Pipeline::mitigate(Passage& passage) {
  const DamageRules& rules = passage.rules;
  double& amount = passage.blow.amount;
  const auto of_target = [&](std::optional<AttributeId> id) {
    return stats_.attribute_or_zero(passage.blow.target, id);
  };

  if (!passage.amount.pure && passage.damage()) {
    const double armour = of_target(rules.armour) - stats_.attribute_or_zero(passage.release.source, rules.penetration);
    amount = after_armour(amount, armour, rules);
    amount = bounded_amount(amount * (1 - std::min(of_target(rules.resistance), rules.resistance_cap)));
  }
  if (!passage.amount.pure)
    amount = bounded_amount(amount * (1 + of_target(passage.damage() ? rules.damage_taken : rules.healing_taken)));

  if (!hook(passage, Stage::mitigate)) return false;
  passage.stages.after_mitigation = amount;
  return true;
}

bool Pipeline::absorb(Passage& passage) {
  Blow& blow = passage.blow;
  blow.absorbed = passage.damage() ? std::min(blow.amount, effects_.shielding(blow.target, passage.tags)) : 0;
  if (!hook(passage, Stage::absorb)) return false;

  blow.absorbed = std::clamp(blow.absorbed, 0.0, blow.amount);
  blow.amount -= blow.absorbed;
  return true;
}

bool Pipeline::hook(Passage& passage, Stage stage) {
  const Release& release = passage.release;
  if (!release.step || (!passage.rules.script && !release.script)) return true;

  Blow& blow = passage.blow;
  const auto result = [&] { return std::tuple{blow.amount, blow.absorbed, blow.landed, blow.crit}; };
  const auto native = result();

  for (const auto script : {passage.rules.script, release.script}) {
    if (!scripts_.run(script, stage, blow, release)) return false;
    blow.amount = bounded_amount(blow.amount);
  }
  if (result() != native) passage.stages.scripted |= static_cast<std::uint8_t>(1U << static_cast<unsigned>(stage));
  return true;
}

void Pipeline::commit(Passage& passage, bool immune) {
  Blow& blow = passage.blow;
  passage.stages.applied = blow.landed ? blow.amount : 0;
  const std::int64_t before = stats_.health(blow.target);
  const std::int64_t amount = whole_amount(passage.stages.applied);

  stats_.set_health(blow.target, passage.damage() ? before - amount : before + amount);
  const std::int64_t change = std::abs(stats_.health(blow.target) - before);
  if (passage.damage() && blow.absorbed > 0) {
    effects_.drain_shields(blow.target, passage.tags, blow.absorbed, passage.release.silent);
  }

  blow.amount = static_cast<double>(change);
  blow.killed = !stats_.alive(blow.target);

  const Hit hit{.time = context_.now,
                .source = blow.source,
                .target = blow.target,
                .cause = blow.cause,
                .kind = blow.kind,
                .amount = change,
                .absorbed = whole_amount(blow.absorbed),
                .missed = !blow.landed,
                .immune = immune,
                .crit = blow.crit,
                .killed = blow.killed,
                .school = blow.school,
                .stages = passage.stages};

  context_.journal.events().hits.push_back(hit);
  if (hit.killed) context_.journal.events().deaths.push_back({context_.now, hit.target, hit.source});
  threats_.note_hit(hit, passage.release.source, passage.amount.threat);
  if (!immune) announce(passage, hit);
}

void Pipeline::announce(const Passage& passage, const Hit& hit) {
  using enum Trigger::On;
  const auto post = [&](Trigger::On on, EntityId bearer, EntityId other) {
    if (!context_.roster.exists(bearer) || !influence_.awaits(bearer, on)) return;

    // One who hurts itself is no attacker to strike back at.
    context_.agenda.post(Happening{.on = on,
                                   .bearer = bearer,
                                   .other = passage.damage() && other == bearer ? EntityId{} : other,
                                   .tags = passage.tags,
                                   .amount = static_cast<double>(hit.amount),
                                   .periodic = passage.release.periodic && on != kill && on != death,
                                   .newest = effects_.newest(bearer),
                                   .silent = passage.release.silent});
  };

  if (hit.missed) return post(dodge, hit.target, hit.source);

  if (hit.amount + hit.absorbed > 0) {
    post(passage.damage() ? take_damage : take_heal, hit.target, hit.source);
    post(passage.damage() ? deal_damage : deal_heal, hit.source, hit.target);
  }
  if (hit.crit) post(crit, hit.source, hit.target);
  if (!hit.killed) return;

  post(death, hit.target, hit.source);
  post(kill, hit.source, hit.target);
}

}  // namespace fray
