// Joins the two modules that know nothing of each other: answers combat's questions from aoi, and tells aoi whom
// combat has made important to whom.
#pragma once

#include <string>
#include <vector>

#include <fray/aoi/interest.hpp>
#include <fray/combat/world.hpp>
#include <fray/content/game.hpp>

namespace fray {

/// Why such views cannot hold the archetype with every seat taken; empty if they can.
std::string misfit(const aoi::Settings& views, const Archetype& archetype);

class InterestSpace final : public Space {
 public:
  explicit InterestSpace(const SceneDefinition& scene);

  aoi::Interest& interest() { return interest_; }

  void update(Time now);
  /// Takes targets and attackers from a step's events.
  void note_priorities(const World& world, const Events& events);

  void check_spawn(const Archetype& archetype) const override;
  void add(EntityId entity, const Archetype& archetype, Vec3 at) override;
  void remove(EntityId entity) override;
  void move(EntityId entity, Vec3 to) override;
  void teleport(EntityId entity, Vec3 to) override;
  void board(EntityId rider, EntityId vehicle) override;
  void alight(EntityId rider, Vec3 at) override;
  void set_hidden(EntityId entity, bool hidden) override;
  void set_party(EntityId entity, std::uint32_t party) override;
  void observe(EntityId entity) override { interest_.observe(entity.index()); }
  void set_target(EntityId observer, EntityId target) override;
  void near(Vec3 centre, double radius, std::vector<EntityId>& found) override;
  bool sees(EntityId observer, EntityId subject) const override;
  bool seen_since(EntityId observer, EntityId subject, Time since) const override;
  Millis screen_age(EntityId observer, EntityId subject) const override;

  void visit_state(auto& visit) { visit(entities_, departures_, now_); }

 private:
  struct Departure {
    aoi::Id subject = aoi::kNobody;
    Time time;
  };

  bool holds(EntityId entity) const;

  const SceneDefinition& scene_;
  aoi::Interest interest_;
  /// By index.
  std::vector<EntityId> entities_;
  /// By index: who has lately left its view, oldest first.
  std::vector<std::vector<Departure>> departures_;
  Time now_;
  std::vector<aoi::Id> nearby_;
};

}  // namespace fray
