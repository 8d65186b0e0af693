// The frames of one step, kept until the thread that owns the sockets takes them. It reuses its memory.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <fray/combat/world.hpp>

namespace fray {

class Outbox {
 public:
  void put(EntityId player, std::string_view frame) {
    sizes_.emplace_back(player, frame.size());
    bytes_ += frame;
  }

  /// Calls `send(player, frame)` for each, in order.
  template <class Send>
  void drain(Send send) {
    std::string_view rest = bytes_;
    for (const auto& [player, size] : sizes_) {
      send(player, rest.substr(0, size));
      rest.remove_prefix(size);
    }
    sizes_.clear();
    bytes_.clear();
  }

 private:
  std::vector<std::pair<EntityId, std::size_t>> sizes_;
  std::string bytes_;
};

}  // namespace fray
