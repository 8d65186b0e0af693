// This World's own instance of its terrain, and who keeps each blocker. What follows from a switch is in gates.cpp.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string_view>
#include <vector>

#include <fray/combat/terrain.hpp>

namespace fray {

class Blockers {
 public:
  explicit Blockers(const Terrain& shared);

  /// The shared terrain itself, if it has no blockers.
  const Terrain& terrain() const { return own_ ? *own_ : shared_; }
  std::optional<BlockerId> find(std::string_view key) const;
  void set_closed(BlockerId blocker, bool closed) { own_->set_closed(blocker, closed); }

  /// Throws std::out_of_range for a blocker that the terrain lacks.
  EntityId keeper(BlockerId blocker) const { return keepers_.at(static_cast<std::size_t>(blocker)); }
  std::optional<BlockerId> kept_by(EntityId entity) const;
  /// Nobody, to leave it without one.
  void set_keeper(BlockerId blocker, EntityId keeper);

  bool shut_in(Vec3 place) const { return own_ && own_->blocker_at(place); }
  /// A place on the ground itself, or if it is shut in, the nearest free one that is not beyond a wall.
  Vec3 beside(Vec3 place) const;
  /// Whether it is a closed blocker, and not the map, that stops a straight walk, or a line of sight.
  bool bar(Vec3 from, Vec3 to, double footprint) const;
  bool hide(Vec3 from, Vec3 to) const { return own_ && !own_->sight(from, to) && open_->sight(from, to); }

  /// Notes the epoch that a client is in as a blocker closes. Its next epoch reaches it with the news, or after.
  void surprise(EntityId entity, std::uint32_t epoch) { surprised_[entity] = epoch; }
  bool surprised(EntityId entity, std::uint32_t epoch) const;
  void forget(EntityId entity) { surprised_.erase(entity); }

  void visit_state(auto& visit) {
    const std::size_t count = keepers_.size();
    std::vector<bool> closed(count);
    for (std::uint32_t id = 0; id < closed.size(); ++id) closed[id] = own_->closed(BlockerId{id});
    visit(closed, keepers_, kept_, surprised_);
    if (closed.size() != count || keepers_.size() != count) {
      throw std::invalid_argument("a checkpoint has other blockers than the scene");
    }

    for (std::uint32_t id = 0; id < closed.size(); ++id) {
      if (closed[id] != own_->closed(BlockerId{id})) set_closed(BlockerId{id}, closed[id]);
    }
  }

 private:
  const Terrain& shared_;
  std::unique_ptr<Terrain> own_;
  /// With every blocker open.
  std::unique_ptr<Terrain> open_;
  std::vector<EntityId> keepers_;
  std::map<EntityId, BlockerId> kept_;
  std::map<EntityId, std::uint32_t> surprised_;
};

}  // namespace fray
