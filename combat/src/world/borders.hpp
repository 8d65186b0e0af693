// Who is in which region. It stands between the World and its Space, so it hears of every move, and a scene with no
// regions leaves it out. A move is tested only against the regions of the squares that it passes.
//
// As in the Space, a rider is where its vehicle is. Ground areas are in no region.
#pragma once

#include <deque>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <fray/combat/world.hpp>

#include "world/journal.hpp"

namespace fray {

class Borders final : public Space {
 public:
  /// Throws std::invalid_argument for a region with no size, or a number that is not finite.
  Borders(const World::Definition& definition, const Roster& roster, Journal& journal);

  /// By id.
  std::span<const RegionId> of(EntityId entity) const;
  void set_area(std::optional<ArchetypeId> area) { area_ = area; }

  /// The next time that a body has moved into a portal. Spawning, boarding and getting off are no such moves.
  std::optional<Crossing> take_entrance();
  void forget_entrances(EntityId entity);

  void add(EntityId entity, const Archetype& archetype, Vec3 at) override;
  void remove(EntityId entity) override;
  void move(EntityId entity, Vec3 to) override;
  void teleport(EntityId entity, Vec3 to) override;
  void board(EntityId rider, EntityId vehicle) override;
  void alight(EntityId rider, Vec3 at) override;

  void check_spawn(const Archetype& archetype) const override { space_.check_spawn(archetype); }
  void set_hidden(EntityId entity, bool hidden) override { space_.set_hidden(entity, hidden); }
  void set_party(EntityId entity, std::uint32_t party) override { space_.set_party(entity, party); }
  void observe(EntityId entity) override { space_.observe(entity); }
  void set_target(EntityId observer, EntityId target) override { space_.set_target(observer, target); }
  void near(Vec3 centre, double radius, std::vector<EntityId>& found) override { space_.near(centre, radius, found); }
  bool sees(EntityId observer, EntityId subject) const override { return space_.sees(observer, subject); }
  bool seen_since(EntityId observer, EntityId subject, Time since) const override {
    return space_.seen_since(observer, subject, since);
  }
  Millis screen_age(EntityId observer, EntityId subject) const override { return space_.screen_age(observer, subject); }

  void visit_state(auto& visit) { visit(entries_); }

 private:
  struct Entry {
    Vec3 place;
    std::vector<RegionId> inside;
    EntityId vehicle;
    std::vector<EntityId> riders;
  };
  /// A crossing, and how far along the move it comes.
  struct Passage {
    double part = 0;
    bool entered = false;
    RegionId region{};
  };

  template <class Visit>
  void for_each_square(Vec3 low, Vec3 high, Visit visit);
  /// Takes it and its riders along a straight line, which for a teleport is a point.
  void follow(EntityId entity, Vec3 from, Vec3 to);
  /// The same for a move of its own, which may take it into a portal.
  void advance(EntityId entity, Vec3 from, Vec3 to);
  void list_passages(const Entry& entry, Vec3 from, Vec3 to);
  void report(EntityId entity, RegionId region, bool entered);

  Space& space_;
  std::span<const Region> regions_;
  std::optional<ArchetypeId> area_;
  const Roster& roster_;
  Journal& journal_;
  Vec3 corner_;
  double side_ = 0;
  /// The regions that reach into each square, row by row.
  std::vector<std::vector<RegionId>> squares_;
  PerEntity<Entry> entries_;
  std::vector<RegionId> candidates_;
  std::vector<Passage> passages_;
  std::deque<Crossing> entrances_;
};

}  // namespace fray
