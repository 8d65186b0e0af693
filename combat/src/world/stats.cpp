#include "world/stats.hpp"

#include <algorithm>
#include <cmath>

namespace fray {

std::int64_t whole_amount(double value) {
  return value > 0 ? std::llround(std::min(value, static_cast<double>(kMaxAmount))) : 0;
}

void Stats::add(EntityId entity) {
  entries_.add(entity).pools.resize(context_.rules.resources.size());
  set_source(entity, Origin::archetype, 0, context_.archetype(entity).modifiers);
  refill(entity);
}

void Stats::set_source(EntityId entity, Origin origin, std::uint32_t source, std::span<const Modifier> modifiers,
                       double times) {
  AttributeSheet& sheet = entries_[entity].sheet;
  sheet.set(static_cast<std::uint64_t>(origin) << 32U | source, modifiers, times);
  sheet.recompute(context_.rules, context_.archetype(entity),
                  [this](ScriptId script, std::span<const double> values) { return derive(script, values); });

  context_.journal.changed(entity, Change::kAttributes);
  fit_limits(entity);
}

double Stats::derive(ScriptId script, std::span<const double> values) {
  auto result = context_.hooks->derive(script, values);
  if (const auto* value = std::get_if<double>(&result)) return *value;

  context_.journal.events().script_failures.push_back({std::get<ScriptError>(std::move(result))});
  return 0;
}

void Stats::fit_limits(EntityId entity) {
  Entry& entry = entries_[entity];

  const std::int64_t max_health = std::max<std::int64_t>(1, whole_amount(entry.sheet[kMaxHealth]));
  if (max_health != entry.max_health) {
    entry.max_health = max_health;
    context_.journal.changed(entity, Change::kMaxHealth);
    set_health(entity, entry.health);
  }

  auto pool = entry.pools.begin();
  for (const Resource& resource : context_.rules.resources) {
    const double max = std::max(0.0, entry.sheet[resource.max]);
    const double regen = resource.regen ? entry.sheet[*resource.regen] : 0;
    if (max != pool->max || regen != pool->regen) {
      *pool = {std::min(pool->value_at(context_.now), max), max, regen, context_.now};
      context_.journal.changed(entity, Change::kPools);
    }
    ++pool;
  }
}

double Stats::value(const Amount& amount, EntityId source) const {
  const double power = amount.power && context_.roster.exists(source) ? attribute(source, *amount.power) : 0;
  return power * amount.percent + amount.flat;
}

void Stats::set_health(EntityId entity, std::int64_t health) {
  Entry& entry = entries_[entity];
  health = std::clamp<std::int64_t>(health, 0, entry.max_health);
  if (health == entry.health) return;

  entry.health = health;
  context_.journal.changed(entity, Change::kHealth);
}

void Stats::set_pool(EntityId entity, ResourceId resource, double value) {
  Pool& pool = entries_[entity].pools[static_cast<std::size_t>(resource)];
  pool.value = std::clamp(value, 0.0, pool.max);
  pool.at = context_.now;
  context_.journal.changed(entity, Change::kPools);
}

bool Stats::pay(EntityId entity, std::span<const Skill::Cost> costs) {
  const auto left_after = [&](const Skill::Cost& cost) {
    return pools(entity)[static_cast<std::size_t>(cost.resource)].value_at(context_.now) - cost.amount;
  };
  if (std::ranges::any_of(costs, [&](const Skill::Cost& cost) { return left_after(cost) < 0; })) return false;

  for (const Skill::Cost& cost : costs) set_pool(entity, cost.resource, left_after(cost));
  return true;
}

void Stats::refill(EntityId entity) {
  set_health(entity, max_health(entity));
  for (std::size_t index = 0; index < pools(entity).size(); ++index) {
    set_pool(entity, static_cast<ResourceId>(index), pools(entity)[index].max);
  }
}

}  // namespace fray
