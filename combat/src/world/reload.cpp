// Takes up new rules between two steps. docs/reload.md says what carries on, and what follows the new numbers.
//
// Ids mean the same under both, so state needs no translating. What is under way takes a copy of its part of the old
// rules, and whatever was worked out from them is worked out again.

#include <unordered_map>

#include <fray/checkpoint/walk.hpp>

#include "world/check_rules.hpp"
#include "world/systems.hpp"

namespace fray {
namespace {

/// Leaves nothing that points into the old rules, not even in what an entity that is gone has left behind.
class Weaning {
 public:
  explicit Weaning(const Rules& rules) : rules_(rules) {}

  void operator()(std::shared_ptr<const Skill>& skill) { own(skill); }
  void operator()(std::shared_ptr<const Step>& step) { own(step); }
  /// These are found again when their bearer's effects settle.
  void operator()(const Effect*& effect) const { effect = nullptr; }
  void operator()(std::vector<const Effect*>& effects) const { effects.clear(); }

  /// It had each new attribute at its base value.
  void operator()(Source& source) const {
    if (!source.attributes || source.attributes->size() >= rules_.attributes.size()) return;

    auto values = std::make_shared<std::vector<double>>(*source.attributes);
    while (values->size() < rules_.attributes.size()) {
      values->push_back(rules_.attributes[static_cast<AttributeId>(values->size())].base);
    }
    source.attributes = std::move(values);
  }

 private:
  template <class Part>
  void own(std::shared_ptr<const Part>& part) {
    if (!part || part.use_count() > 0) return;

    std::shared_ptr<const void>& copy = copies_[part.get()];
    if (!copy) copy = std::make_shared<const Part>(*part);
    part = std::static_pointer_cast<const Part>(copy);
  }

  const Rules& rules_;
  std::unordered_map<const void*, std::shared_ptr<const void>> copies_;
};

/// Health and pools meet only their final limits, and those that were full stay so.
void renew_numbers(Systems& s, EntityId entity, const Rules& before) {
  s.stats.add_pools(entity);
  const bool unhurt = s.stats.health(entity) == s.stats.max_health(entity);
  std::vector<ResourceId> full;
  for (std::uint32_t index = 0; const Pool& pool : s.stats.pools(entity)) {
    const ResourceId id{index++};
    const bool brimming = pool.max > 0 && pool.value_at(s.context.now) >= pool.max;
    if (brimming || !before.resources.contains(id)) full.push_back(id);
  }

  s.stats.together(entity, [&] {
    s.stats.set_source(entity, Stats::Origin::archetype, 0, s.context.archetype(entity).modifiers);
    s.influence.forget(entity);
    s.effects.reload(entity, before);
    s.books.rebuild(entity);
  });
  s.books.surprise(entity);

  if (unhurt) s.stats.set_health(entity, kMaxAmount);
  for (const ResourceId resource : full) s.stats.set_pool(entity, resource, static_cast<double>(kMaxAmount));
}

/// What it took from its archetype at its spawn follows the new row, unless the game has changed it since.
void renew_traits(Systems& s, EntityId entity, const Archetype& before) {
  const Archetype& archetype = s.context.archetype(entity);
  s.sides.reload(entity, before);
  if (archetype.level != before.level) s.context.journal.changed(entity, Change::kLevel);

  auto& respawn = s.lives.home(entity).respawn;
  if (respawn == before.respawn && !s.summons.owner(entity) && !s.visits.visiting(entity)) respawn = archetype.respawn;

  const bool drives_alike = archetype.handling.acceleration == before.handling.acceleration &&
                            archetype.handling.turn_rate == before.handling.turn_rate;
  if (drives_alike) return;

  s.steering.restart(entity);
  if (const EntityId driver = s.vehicles.driver(entity)) s.steering.restart(driver);
}

void renew_properties(Systems& s, EntityId entity, const Rules& before) {
  const Rules& rules = *s.context.rules;
  const ArchetypeId archetype = s.context.roster.archetype(entity);

  for (std::uint32_t index = 0; index < rules.properties.size(); ++index) {
    const PropertyId id{index};
    const Value& initial = initial_value(rules, archetype, id);
    const bool same =
        before.properties.contains(id) ? initial == initial_value(before, archetype, id) : initial.nothing();
    if (!same && !s.properties.of(entity).contains(id)) s.context.journal.events().properties.push_back({entity, id});
  }

  // A character may have been saved with a property that only now has a row again.
  Players::Player* player = s.players.find(entity);
  if (player == nullptr) return;

  std::erase_if(player->kept, [&](const auto& kept) {
    const auto id = rules.properties.find(kept.first);
    const bool fits = id && rules.properties[*id].saved && !s.properties.of(entity).contains(*id) &&
                      fault_of(deed::SetProperty{*id, kept.second}, rules).empty();
    if (fits) s.properties.set(entity, *id, kept.second);
    return fits;
  });
}

}  // namespace

void World::reload(const Rules& rules, Hooks* hooks, Logic* logic) {
  check_rules(rules, hooks != nullptr);

  Systems& s = *systems_;
  Weaning weaning{rules};
  checkpoint::walk(s, weaning);

  const Rules& before = *std::exchange(s.context.rules, &rules);
  s.context.hooks = hooks;
  s.context.logic = logic;
  s.context.reloaded = s.context.now;
  s.context.borders.set_area(rules.area);
  s.targeting.measure();
  s.senses.reload();
  s.sides.reload(before.diplomacy);

  const std::vector<EntityId> everyone = entities();
  for (const EntityId entity : everyone) renew_numbers(s, entity, before);
  for (const EntityId entity : everyone) {
    s.vehicles.refit(entity);
    renew_traits(s, entity, before.archetypes[s.context.roster.archetype(entity)]);
    renew_properties(s, entity, before);
  }
  for (const EntityId entity : everyone) s.minds.reload(entity);
  s.settle();
}

}  // namespace fray
