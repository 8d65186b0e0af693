#include <algorithm>
#include <cmath>
#include <tuple>

#include <fray/combat/limits.hpp>
#include <fray/combat/rules/skill.hpp>

namespace fray {
namespace {

/// Tweaks that would leave a skill less waiting than this lengthen its cooldown to make it up.
constexpr Millis kLeastWait{100};

/// The sum of the tweaks of one field.
struct Adjustment {
  double flat = 0;
  double percent = 0;

  double operator()(double value, double min, double max) const {
    if (flat == 0 && percent == 0) return value;
    return std::clamp((value + flat) * std::max(0.0, 1 + percent), min, max);
  }
  Millis operator()(Millis time) const {
    return Millis{std::llround((*this)(static_cast<double>(time.count()), 0, 1e12))};
  }
  std::uint32_t count(std::uint32_t value, double max) const {
    return static_cast<std::uint32_t>(std::lround((*this)(value, 1, std::max<double>(max, value))));
  }
};

using Adjustments = std::map<Tweak::Field, Adjustment>;

void adjust(Step& step, Adjustments& by) {
  using enum Tweak::Field;
  step.max_targets = by[max_targets].count(step.max_targets, 64);
  if (step.chain) step.chain->jumps = by[jumps].count(step.chain->jumps, 64);
  if (step.projectile && !step.projectile->homing)
    step.projectile->range = by[range](step.projectile->range, 0.1, kLargestScene);

  if (step.amount) {
    const Adjustment& change = by[step.amount->kind == Amount::Kind::heal ? heal : damage];
    const double factor = std::max(0.0, 1 + change.percent);
    step.amount->flat = (step.amount->flat + change.flat) * factor;
    step.amount->percent *= factor;
  }
  if (step.shape) {
    double& extent = step.shape->kind == Shape::Kind::rectangle ? step.shape->length : step.shape->radius;
    extent = by[size](extent, step.shape->inner_radius, std::max(step.shape->inner_radius, kLargestScene));
  }
}

/// How far apart two casts must be. A channel does not count, since it can be cut short.
Millis waiting(const Skill& skill) {
  return std::max(
      {skill.cooldown, skill.global_cooldown, skill.cast_time, skill.group ? skill.group->cooldown : Millis{0}});
}

void adjust(Skill& skill, Adjustments& by) {
  using enum Tweak::Field;
  const Millis least_wait = std::min(waiting(skill), kLeastWait);

  skill.cooldown = by[cooldown](skill.cooldown);
  if (skill.global_cooldown > Millis{0}) skill.global_cooldown = by[global_cooldown](skill.global_cooldown);
  skill.cast_time = by[cast_time](skill.cast_time);
  skill.charges = by[charges].count(skill.charges, 1000);
  if (skill.aim != Skill::Aim::self) skill.range = by[range](skill.range, 0, kLargestScene);
  for (Cost& each : skill.costs) each.amount = by[cost](each.amount, 0, static_cast<double>(kMaxAmount));
  for (Step& step : skill.steps) adjust(step, by);

  if (waiting(skill) < least_wait) skill.cooldown = least_wait;
}

}  // namespace

bool Skill::timed_by_events() const {
  return std::ranges::any_of(steps, [](const Step& step) { return !step.event.empty(); });
}

bool Skill::moves_caster() const {
  const auto moves = [](const Deed& deed) {
    return std::holds_alternative<deed::Dash>(deed) || std::holds_alternative<deed::Rush>(deed) ||
           std::holds_alternative<deed::Blink>(deed);
  };
  return std::ranges::any_of(steps, [&](const Step& step) { return std::ranges::any_of(step.own_deeds, moves); });
}

const Step* Skill::listed_step() const {
  if (steps.empty() || cast_time > Millis{0}) return nullptr;

  const Step& first = steps.front();
  const bool at_once = first.at == Millis{0} && first.event.empty() && !first.projectile && !first.area;
  return at_once && first.shape && first.select == Step::Select::client ? &first : nullptr;
}

std::optional<Skill> tweaked(SkillId id, const Skill& skill, std::span<const Tweak> tweaks) {
  std::vector<const Tweak*> picked;
  for (const Tweak& tweak : tweaks) {
    if (std::ranges::count(tweak.skills, id) > 0 || (tweak.tags & skill.tags).any()) picked.push_back(&tweak);
  }
  if (picked.empty()) return std::nullopt;

  // So that neither the rounding of sums nor the order of effects depends on which slot holds what.
  std::ranges::sort(picked, {},
                    [](const Tweak* tweak) { return std::tuple{tweak->flat, tweak->percent, tweak->effect}; });

  Skill result = skill;
  result.higher_ranks.clear();
  Adjustments by;
  for (const Tweak* tweak : picked) {
    by[tweak->field].flat += tweak->flat;
    by[tweak->field].percent += tweak->percent;
    if (tweak->field == Tweak::Field::effect && !result.steps.empty()) {
      result.steps.front().deeds.emplace_back(deed::Apply{tweak->effect});
    }
  }

  adjust(result, by);
  return result;
}

}  // namespace fray
