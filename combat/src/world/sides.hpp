// Each entity's side, and what the scene's factions and guilds think of each other. All can change at any time.
#pragma once

#include <vector>

#include "world/stats.hpp"

namespace fray {

class Sides {
 public:
  Sides(Context& context, const Stats& stats)
      : context_(context), stats_(stats), diplomacy_(context.rules->diplomacy) {}

  void add(EntityId entity);
  void remove(EntityId entity);
  /// Each takes up what a reload has changed: of the stances that scenes begin with, or of the entity's archetype.
  void reload(const Diplomacy& before);
  void reload(EntityId entity, const Archetype& before);

  const Side& operator[](EntityId entity) const { return entries_[entity].side; }
  const Diplomacy& diplomacy() const { return diplomacy_; }
  /// Rises whenever the diplomacy changes.
  std::uint32_t revision() const { return revision_; }
  Stance stance(const Side& side, EntityId other) const { return diplomacy_.stance(side, (*this)[other]); }
  Stance stance(EntityId entity, EntityId other) const { return stance((*this)[entity], other); }

  /// The entity as it is now, with the attributes of `powered_by` or else its own. Nobody, if it does not exist.
  Source source(EntityId entity, EntityId powered_by = {}) const;
  /// Brings up to date what can be: the side, and if asked the attributes.
  void refresh(Source& source, bool attributes) const;

  void set_side(EntityId entity, const deed::SetSide& side);
  /// With nobody for `opponent`, only ends the entity's duel.
  void duel(EntityId entity, EntityId opponent);
  void set_war(const deed::SetWar& war);
  void set_stance(const deed::SetStance& stance);

  /// From now on it takes the leader's side, or with nobody its own again.
  void follow(EntityId entity, EntityId leader);
  void set_crew(EntityId entity, EntityId crew);

  void visit_state(auto& visit) { visit(diplomacy_, entries_, duels_, revision_); }

 private:
  struct Entry {
    /// What it would be with no leader.
    Side own;
    Side side;
    EntityId opponent;
    EntityId leader;
    std::vector<EntityId> followers;
  };

  void set_duel(EntityId entity, EntityId opponent, std::uint32_t number);
  void note_diplomacy();
  void update(EntityId entity);

  Context& context_;
  const Stats& stats_;
  Diplomacy diplomacy_;
  PerEntity<Entry> entries_;
  std::uint32_t duels_ = 0;
  std::uint32_t revision_ = 0;
};

}  // namespace fray
