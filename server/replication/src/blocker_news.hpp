// The state of a scene's blockers, as fields of a frame. Every client of the scene is sent the same bytes.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include <fray/combat/world.hpp>
#include <fray/proto/encoding.hpp>
#include <fray/proto/wire.pb.h>

namespace fray {

class BlockerNews {
 public:
  explicit BlockerNews(const World& world) : world_(world), known_(world.terrain().blockers().size()) {}

  /// Once in each tick.
  void update() {
    changes_.clear();
    for (std::uint32_t id = 0; id < known_.size(); ++id) {
      const std::pair now{world_.terrain().closed(BlockerId{id}), world_.keeper(BlockerId{id})};
      if (std::exchange(known_[id], now) != now) write(id, changes_);
    }
  }

  /// Empty unless something changed in this tick.
  const std::string& changes() const { return changes_; }
  void write_all(std::string& frame) const {
    for (std::uint32_t id = 0; id < known_.size(); ++id) write(id, frame);
  }

 private:
  void write(std::uint32_t id, std::string& frame) const {
    wire::BlockerState state;
    state.set_blocker(id);
    state.set_closed(known_[id].first);
    state.set_keeper(known_[id].second.value);
    proto::append_message(frame, wire::ServerFrame::kBlockersFieldNumber, state);
  }

  const World& world_;
  /// Whether each is closed, and its keeper.
  std::vector<std::pair<bool, EntityId>> known_;
  std::string changes_;
};

}  // namespace fray
