// The scene's blockers as they stand, and the regions that the client is in.
#pragma once

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include <fray/client/assets.hpp>
#include <fray/client/entity.hpp>
#include <fray/proto/wire.pb.h>

#include "bad_frame.hpp"

namespace fray::client {

class Surroundings {
 public:
  /// Gives the scene an instance of its terrain, if that has blockers, since others may share it through their cache.
  void adopt(SceneInfo& scene) {
    region_count_ = scene.regions.size();
    keepers_.resize(scene.terrain->blockers().size());
    if (!keepers_.empty()) scene.terrain = terrain_ = std::make_shared<GridTerrain>(*scene.terrain);
  }

  /// A frame that `resumes` tells everything again, and only the differences are events. Throws BadFrame.
  void apply(const wire::ServerFrame& frame, EntityId self, bool resumes, Events& events) {
    for (const wire::BlockerState& state : frame.blockers()) {
      if (state.blocker() >= keepers_.size()) throw BadFrame("it names a blocker that the scene lacks");

      const BlockerId blocker{state.blocker()};
      if ((resumes || !frame.has_self()) && terrain_->closed(blocker) != state.closed())
        events.switches.push_back({blocker, state.closed()});
      terrain_->set_closed(blocker, state.closed());
      keepers_[state.blocker()] = {state.keeper()};
    }

    const std::vector<RegionId> before = resumes ? std::exchange(regions_, {}) : std::vector<RegionId>{};
    for (const wire::Crossing& crossing : frame.own().crossings()) {
      if (crossing.region() >= region_count_) throw BadFrame("it names a region that the scene lacks");

      const RegionId region{crossing.region()};
      std::erase(regions_, region);
      if (crossing.entered()) regions_.insert(std::ranges::lower_bound(regions_, region), region);
      if (!std::ranges::binary_search(before, region)) events.crossings.push_back({self, region, crossing.entered()});
    }
    for (const RegionId region : before) {
      if (!std::ranges::binary_search(regions_, region)) events.crossings.push_back({self, region, false});
    }
  }

  void leave(EntityId self, Events& events) {
    for (const RegionId region : std::exchange(regions_, {})) events.crossings.push_back({self, region, false});
  }

  EntityId keeper(BlockerId blocker) const { return keepers_.at(static_cast<std::size_t>(blocker)); }
  std::span<const RegionId> regions() const { return regions_; }

 private:
  std::shared_ptr<GridTerrain> terrain_;
  std::vector<EntityId> keepers_;
  std::size_t region_count_ = 0;
  std::vector<RegionId> regions_;
};

}  // namespace fray::client
