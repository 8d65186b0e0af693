// Each entity's attributes, and the health and pools whose limits they set.
#pragma once

#include <span>
#include <vector>

#include <fray/combat/attributes.hpp>

#include "world/context.hpp"

namespace fray {

/// Rounds to the nearest whole amount, from 0 to kMaxAmount.
std::int64_t whole_amount(double value);

class Stats {
 public:
  enum class Origin : std::uint8_t { archetype, effect, host };

  explicit Stats(Context& context) : context_(context) {}

  void add(EntityId entity);
  /// A lower maximum cuts health and pools down to it. A higher one gives nothing.
  void set_source(EntityId entity, Origin origin, std::uint32_t source, std::span<const Modifier> modifiers,
                  double times = 1);

  double attribute(EntityId entity, AttributeId attribute) const { return entries_[entity].sheet[attribute]; }
  /// What an amount comes to for a source, which need not exist.
  double value(const Amount& amount, EntityId source) const;

  std::int64_t health(EntityId entity) const { return entries_[entity].health; }
  std::int64_t max_health(EntityId entity) const { return entries_[entity].max_health; }
  bool alive(EntityId entity) const { return context_.roster.exists(entity) && health(entity) > 0; }
  /// Within 0 and the maximum.
  void set_health(EntityId entity, std::int64_t health);

  std::span<const Pool> pools(EntityId entity) const { return entries_[entity].pools; }
  void set_pool(EntityId entity, ResourceId resource, double value);
  /// Pays all of the costs, or none.
  bool pay(EntityId entity, std::span<const Skill::Cost> costs);

  /// Fills health and every pool.
  void refill(EntityId entity);

 private:
  struct Entry {
    AttributeSheet sheet;
    std::int64_t health = 0;
    std::int64_t max_health = 0;
    std::vector<Pool> pools;
  };

  double derive(ScriptId script, std::span<const double> values);
  void fit_limits(EntityId entity);

  Context& context_;
  PerEntity<Entry> entries_;
};

}  // namespace fray
