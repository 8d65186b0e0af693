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
  enum class Origin : std::uint8_t { archetype, kit, effect, host };

  /// One source of modifiers, each counted `times` over.
  struct Contribution {
    std::span<const Modifier> modifiers;
    double times = 1;
  };

  static AttributeSheet::Source source_id(Origin origin, std::uint32_t source) {
    return static_cast<std::uint64_t>(origin) << 32U | source;
  }

  explicit Stats(Context& context) : context_(context) {}

  void add(EntityId entity);
  void prefetch(EntityId entity) const { prefetch_all(entries_[entity].sheet.values()); }
  /// For resources that a reload has brought. Each is empty and has no room until its attributes are next worked out.
  void add_pools(EntityId entity) { entries_[entity].pools.resize(context_.rules->resources.size()); }
  /// A lower maximum cuts health and pools down to it. A higher one gives nothing.
  void set_source(EntityId entity, Origin origin, std::uint32_t source, std::span<const Modifier> modifiers);
  /// Replaces every source of an origin in one go, so that no limit dips on the way. Each is numbered by its position.
  void set_sources(EntityId entity, Origin origin, std::span<const Contribution> contributions);

  /// Makes the changes as one: health and pools meet only the limits that they end with.
  template <class Changes>
  void together(EntityId entity, Changes changes) {
    const bool nested = std::exchange(entries_[entity].changing, true);
    changes();
    entries_[entity].changing = nested;
    if (!nested) fit_limits(entity);
  }

  double attribute(EntityId entity, AttributeId attribute) const { return entries_[entity].sheet[attribute]; }
  const AttributeSheet& sheet(EntityId entity) const { return entries_[entity].sheet; }
  /// These two are 0 for an attribute that the rules do not name.
  double attribute_or_zero(EntityId entity, std::optional<AttributeId> id) const {
    return id ? attribute(entity, *id) : 0;
  }
  double attribute_or_zero(const Source& source, std::optional<AttributeId> id) const;
  /// `cause` is the amount of the hit that fired a trigger.
  double value(const Amount& amount, const Source& source, double cause = 0) const;

  Time haste_changed(EntityId entity) const { return entries_[entity].haste_changed; }

  std::int64_t health(EntityId entity) const { return entries_[entity].health; }
  std::int64_t max_health(EntityId entity) const { return entries_[entity].max_health; }
  bool alive(EntityId entity) const { return context_.roster.exists(entity) && health(entity) > 0; }
  /// Within 0 and the maximum.
  void set_health(EntityId entity, std::int64_t health);

  std::span<const Pool> pools(EntityId entity) const { return entries_[entity].pools; }
  double level(EntityId entity, ResourceId resource) const {
    return pools(entity)[static_cast<std::size_t>(resource)].value_at(context_.now);
  }
  void set_pool(EntityId entity, ResourceId resource, double value);
  bool affords(EntityId entity, std::span<const Cost> costs) const;
  /// Pays all of the costs, or none.
  bool pay(EntityId entity, std::span<const Cost> costs);

  /// Sets health and every pool to a part of its maximum.
  void refill(EntityId entity, double part = 1);

  void visit_state(auto& visit) { visit(entries_); }

 private:
  struct Entry {
    AttributeSheet sheet;
    std::int64_t health = 0;
    std::int64_t max_health = 0;
    std::vector<Pool> pools;
    double haste = 0;
    Time haste_changed = Time::min();
    bool changing = false;
  };

  double derive(ScriptId script, std::span<const double> values);
  void recompute(EntityId entity);
  void fit_limits(EntityId entity);

  Context& context_;
  PerEntity<Entry> entries_;
};

}  // namespace fray
