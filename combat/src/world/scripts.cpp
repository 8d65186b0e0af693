#include "world/scripts.hpp"

#include <algorithm>

namespace fray {

bool Scripts::run(std::optional<ScriptId> script, Stage stage, Blow& blow, const Release& release) {
  if (!script) return true;

  source_ = &release.source;
  return succeeded(context_.hooks->run(*script, stage, blow, *this, orders_), release.cause);
}

void Scripts::tell(std::optional<ScriptId> script, Moment moment, EntityId entity, EntityId other,
                   const Release& release) {
  if (!script) return;

  source_ = &release.source;
  succeeded(context_.hooks->tell(*script, moment, entity, other, *this, orders_), release.cause);
  post_orders(release);
}

bool Scripts::succeeded(std::optional<ScriptError> error, const Cause& cause) {
  source_ = nullptr;
  if (!error) return true;

  context_.journal.events().script_failures.push_back({std::move(*error), cause});
  return false;
}

void Scripts::post_orders(const Release& release) {
  for (const Order& order : orders_) {
    if (const std::string_view fault = fault_of(order.deed, *context_.rules); fault.empty()) {
      post(order, release);
    } else {
      succeeded(ScriptError{.message = std::string{fault}}, release.cause);
    }
  }
  orders_.clear();
}

void Scripts::post(const Order& order, const Release& release) {
  // It sets off nothing. Left on the agenda, a count that each blow of one step adds to would gain only the last.
  if (const auto* set = std::get_if<deed::SetProperty>(&order.deed); set != nullptr && exists(order.target)) {
    return properties_.set(order.target, set->property, set->value);
  }

  const EntityId origin = exists(order.source) ? order.source : order.target;
  const bool from_the_step = order.source && order.source == release.source.entity;

  context_.agenda.post(Errand{.source = from_the_step ? release.source : sides_.source(order.source),
                              .target = order.target,
                              .deed = order.deed,
                              .at = exists(origin) ? bodies_.footing(origin) : Pose{},
                              .cause = release.cause,
                              .rank = release.rank,
                              .silent = release.silent});
}

std::optional<double> Scripts::attribute(EntityId entity, AttributeId id) const {
  if (source_ != nullptr && entity && entity == source_->entity) return stats_.attribute_or_zero(*source_, id);
  return exists(entity) ? std::optional{stats_.attribute(entity, id)} : std::nullopt;
}

std::optional<Millis> Scripts::remaining(EntityId entity, EffectId effect) const {
  Time ends = context_.now;
  for (const ActiveEffect& active : effects_.on(entity)) {
    if (active.effect == effect) ends = std::max(ends, active.ends);
  }
  if (ends == kNever) return std::nullopt;
  return ends - context_.now;
}

double Scripts::absorb(EntityId entity, std::optional<EffectId> effect) const {
  double left = 0;
  for (const ActiveEffect& active : effects_.on(entity)) {
    if (!active.dormant && active.effect == effect.value_or(active.effect)) left += active.absorb;
  }
  return left;
}

std::uint32_t Scripts::rank(EntityId entity, SkillId skill) const {
  const KnownSkill* known = books_.find(entity, skill);
  return known != nullptr ? known->rank : 0;
}

Millis Scripts::cooldown(EntityId entity, SkillId skill) const {
  const KnownSkill* known = books_.find(entity, skill);
  const Skill& row = known != nullptr ? *known->skill : context_.rules->skills[skill];

  Time ready = std::max(context_.now, books_.cooldowns(entity).own(skill, row));
  if (const EntityId vehicle = ride(entity).vehicle; vehicle && known != nullptr && known->mounted) {
    ready = std::max(ready, books_.cooldowns(vehicle).own(skill, row));
  }
  return ready - context_.now;
}

std::optional<GearId> Scripts::gear(EntityId entity, const std::string& slot) const {
  const auto found = books_.gear(entity).find(slot);
  return found == books_.gear(entity).end() ? std::nullopt : std::optional{found->second};
}

std::vector<EntityId> Scripts::foes(EntityId entity) const {
  std::vector<Threat> list{threats_.list(entity).begin(), threats_.list(entity).end()};
  std::ranges::stable_sort(list, std::greater{}, &Threat::amount);

  std::vector<EntityId> foes(list.size());
  std::ranges::transform(list, foes.begin(), &Threat::foe);
  return foes;
}

double Scripts::threat(EntityId source, EntityId target) const {
  const auto list = threats_.list(target);
  const auto found = std::ranges::find(list, source, &Threat::foe);
  return found == list.end() ? 0 : found->amount;
}

Facts::Ride Scripts::ride(EntityId entity) const {
  const Motion& motion = bodies_[entity].motion;
  return motion.state == MotionState::ride ? Ride{motion.vehicle, motion.seat} : Ride{};
}

}  // namespace fray
