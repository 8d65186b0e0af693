// How an NPC at rest notices enemies.
//
// A watcher does nothing by itself. It asks the Space who is near only after it, or an enemy within its aggro range,
// has moved or changed. So one with nobody near costs nothing, however many there are.
#pragma once

#include <unordered_map>
#include <vector>

#include "world/targeting.hpp"
#include "world/threats.hpp"

namespace fray {

class Senses {
 public:
  Senses(Context& context, const Bodies& bodies, const Sides& sides, const Targeting& targeting, Threats& threats);

  void add(EntityId entity) { watches_.add(entity); }
  /// Fits its squares to new ranges, and has every watcher look again.
  void reload();

  /// It looks now, and from now on whenever there may be something new to see.
  void watch(EntityId npc);
  void unwatch(EntityId npc);
  /// Puts the nearest enemy that it notices on its threat list.
  void look(EntityId npc);
  /// Its friends in sight and within `assist` who have minds and are in no fight, by id. They last until the next call.
  std::span<const EntityId> helpers(EntityId npc);

  /// Something that stopped sight has gone, so every watcher looks again.
  void clear_view() { view_cleared_ = true; }

  void on_timer();

  void visit_state(auto& visit) {
    visit(watches_, watchers_, watcher_count_, diplomacy_seen_, timer_set_, alerted_, view_cleared_);
  }

 private:
  /// The squares that a watcher's range overlaps. The default has none.
  struct Patch {
    std::int64_t west = 0;
    std::int64_t east = -1;
    std::int64_t south = 0;
    std::int64_t north = -1;

    friend bool operator==(Patch, Patch) = default;
  };

  bool watching(EntityId entity) const { return watches_[entity] != Patch{}; }
  void measure();
  std::int64_t square(double metres) const;
  Patch patch_around(EntityId npc) const;
  void set_patch(EntityId npc, Patch patch);
  /// Adds to `alerted_` those who should look because this entity has changed.
  void alert_to(EntityId entity);
  void set_timer();

  Context& context_;
  const Bodies& bodies_;
  const Sides& sides_;
  const Targeting& targeting_;
  Threats& threats_;
  /// Of a square. No range is longer, so a patch has at most nine.
  double side_ = 0;
  PerEntity<Patch> watches_;
  std::unordered_map<std::int64_t, std::vector<EntityId>> watchers_;
  std::size_t watcher_count_ = 0;
  std::uint32_t diplomacy_seen_ = 0;
  bool view_cleared_ = false;
  bool timer_set_ = false;
  std::vector<EntityId> alerted_;
  std::vector<EntityId> nearby_;
};

}  // namespace fray
