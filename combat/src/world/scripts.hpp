// Calls the game's hooks: shows them the facts, reports their failures, and puts their orders on the agenda.
#pragma once

#include <optional>
#include <vector>

#include "world/books.hpp"
#include "world/notes.hpp"
#include "world/players.hpp"
#include "world/properties.hpp"
#include "world/threats.hpp"

namespace fray {

class Scripts final : public Facts {
 public:
  Scripts(Context& context, const Stats& stats, const Bodies& bodies, const Sides& sides, const Influence& influence,
          const Effects& effects, const Books& books, const Threats& threats, const Notes& notes,
          Properties& properties, const Players& players)
      : context_(context),
        stats_(stats),
        bodies_(bodies),
        sides_(sides),
        influence_(influence),
        effects_(effects),
        books_(books),
        threats_(threats),
        notes_(notes),
        properties_(properties),
        players_(players) {}

  /// Returns whether it succeeded. Its orders are held until they are posted or dropped.
  bool run(std::optional<ScriptId> script, Stage stage, Blow& blow, const Release& release);
  void post_orders(const Release& release);
  void drop_orders() { orders_.clear(); }

  /// Posts the hook's orders. `release` is the step in hand, if there is one.
  void tell(std::optional<ScriptId> script, Moment moment, EntityId entity, EntityId other,
            const Release& release = {});
  /// The deed must have no fault.
  void post(const Order& order, const Release& release = {});

  bool exists(EntityId entity) const override { return context_.roster.exists(entity); }
  std::optional<double> attribute(EntityId entity, AttributeId id) const override;
  ArchetypeId archetype(EntityId entity) const override { return context_.roster.archetype(entity); }
  std::int64_t health(EntityId entity) const override { return stats_.health(entity); }
  double resource(EntityId entity, ResourceId id) const override { return stats_.level(entity, id); }
  Pose pose(EntityId entity) const override { return bodies_.pose(entity); }
  std::uint32_t stacks(EntityId entity, EffectId effect) const override { return effects_.stacks(entity, effect); }
  std::optional<Millis> remaining(EntityId entity, EffectId effect) const override;
  double absorb(EntityId entity, std::optional<EffectId> effect) const override;
  bool tagged(EntityId entity, Tag tag) const override { return influence_.tags(entity).test(tag); }
  Side side(EntityId entity) const override { return sides_[entity]; }
  Stance stance(EntityId entity, EntityId other) const override { return sides_.stance(entity, other); }
  std::vector<EntityId> foes(EntityId entity) const override;
  EntityId victim(EntityId entity) const override { return threats_.victim(entity); }
  double threat(EntityId source, EntityId target) const override;
  Ride ride(EntityId entity) const override;
  std::uint32_t phase(EntityId entity) const override { return notes_.phase(entity); }
  std::optional<double> recall(EntityId entity, std::string_view key) const override {
    return notes_.recall(entity, key);
  }
  std::uint32_t level(EntityId entity) const override { return books_.level(entity); }
  std::uint32_t rank(EntityId entity, SkillId skill) const override;
  Millis cooldown(EntityId entity, SkillId skill) const override;
  std::optional<GearId> gear(EntityId entity, const std::string& slot) const override;
  const Value& property(EntityId entity, PropertyId id) const override { return properties_.get(entity, id); }
  std::string_view character(EntityId entity) const override { return players_.character(entity); }
  EntityId player(std::string_view character) const override { return players_.named(character); }
  std::vector<EntityId> players() const override { return players_.all(); }
  const Terrain& terrain() const override { return context_.terrain; }
  EntityId keeper(BlockerId blocker) const override { return context_.blockers.keeper(blocker); }
  std::span<const Region> regions() const override { return context_.regions; }
  std::span<const RegionId> regions_of(EntityId entity) const override { return context_.borders.of(entity); }
  std::string_view scene() const override { return context_.scene; }
  std::string_view instance() const override { return context_.instance; }
  Time now() const override { return context_.now; }
  double random() override { return context_.random.unit(); }

 private:
  bool succeeded(std::optional<ScriptError> error, const Cause& cause);

  Context& context_;
  const Stats& stats_;
  const Bodies& bodies_;
  const Sides& sides_;
  const Influence& influence_;
  const Effects& effects_;
  const Books& books_;
  const Threats& threats_;
  const Notes& notes_;
  Properties& properties_;
  const Players& players_;
  /// Of the step in hand, during a call.
  const Source* source_ = nullptr;
  std::vector<Order> orders_;
};

}  // namespace fray
