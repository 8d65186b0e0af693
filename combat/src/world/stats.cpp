#include "world/stats.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace fray {

std::int64_t whole_amount(double value) {
  return value > 0 ? std::llround(std::min(value, static_cast<double>(kMaxAmount))) : 0;
}

void Stats::add(EntityId entity) {
  entries_.add(entity);
  add_pools(entity);
  set_source(entity, Origin::archetype, 0, context_.archetype(entity).modifiers);
  refill(entity);
}

void Stats::set_source(EntityId entity, Origin origin, std::uint32_t source, std::span<const Modifier> modifiers) {
  entries_[entity].sheet.set(source_id(origin, source), modifiers);
  recompute(entity);
}

void Stats::set_sources(EntityId entity, Origin origin, std::span<const Contribution> contributions) {
  AttributeSheet& sheet = entries_[entity].sheet;
  sheet.remove(source_id(origin, 0), source_id(origin, UINT32_MAX));

  std::uint32_t position = 0;
  for (const auto& [modifiers, times] : contributions) sheet.set(source_id(origin, position++), modifiers, times);
  recompute(entity);
}

void Stats::recompute(EntityId entity) {
  AttributeSheet& sheet = entries_[entity].sheet;
  sheet.recompute(*context_.rules, context_.archetype(entity),
                  [this](ScriptId script, std::span<const double> values) { return derive(script, values); });

  const double haste = attribute_or_zero(entity, context_.rules->haste);
  if (std::exchange(entries_[entity].haste, haste) != haste) entries_[entity].haste_changed = context_.now;

  context_.journal.changed(entity, Change::kAttributes);
  if (!entries_[entity].changing) fit_limits(entity);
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
  for (const Resource& resource : context_.rules->resources) {
    const double max = std::max(0.0, entry.sheet[resource.max]);
    const double regen = resource.regen ? entry.sheet[*resource.regen] : 0;
    if (max != pool->max || regen != pool->regen) {
      *pool = {std::min(pool->value_at(context_.now), max), max, regen, context_.now};
      context_.journal.changed(entity, Change::kPools);
    }
    ++pool;
  }
}

double Stats::attribute_or_zero(const Source& source, std::optional<AttributeId> id) const {
  if (!id) return 0;
  return source.attributes ? (*source.attributes)[static_cast<std::size_t>(*id)] : context_.rules->attributes[*id].base;
}

double Stats::value(const Amount& amount, const Source& source, double cause) const {
  return attribute_or_zero(source, amount.power) * amount.percent + amount.flat + cause * amount.share;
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

bool Stats::affords(EntityId entity, std::span<const Cost> costs) const {
  return std::ranges::all_of(costs, [&](const Cost& cost) { return level(entity, cost.resource) >= cost.amount; });
}

bool Stats::pay(EntityId entity, std::span<const Cost> costs) {
  if (!affords(entity, costs)) return false;

  for (const Cost& cost : costs) set_pool(entity, cost.resource, level(entity, cost.resource) - cost.amount);
  return true;
}

void Stats::refill(EntityId entity, double part) {
  set_health(entity, std::max<std::int64_t>(1, whole_amount(static_cast<double>(max_health(entity)) * part)));
  for (std::size_t index = 0; index < pools(entity).size(); ++index) {
    set_pool(entity, static_cast<ResourceId>(index), pools(entity)[index].max * part);
  }
}

}  // namespace fray
