// The frames of one step, kept until the thread that owns the sockets takes them. It reuses its memory.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <fray/session/host.hpp>

namespace fray {

class Outbox {
 public:
  void put(PeerId peer, std::string_view frame) {
    frames_.push_back({.peer = peer});
    sizes_.push_back(frame.size());
    bytes_ += frame;
  }

  /// In order. They last until the next put() or clear().
  std::span<const Host::Outgoing> frames() {
    std::string_view rest = bytes_;
    for (std::size_t index = 0; index < frames_.size(); ++index) {
      frames_[index].frame = rest.substr(0, sizes_[index]);
      rest.remove_prefix(sizes_[index]);
    }
    return frames_;
  }

  void clear() {
    frames_.clear();
    sizes_.clear();
    bytes_.clear();
  }

 private:
  std::vector<Host::Outgoing> frames_;
  std::vector<std::size_t> sizes_;
  std::string bytes_;
};

}  // namespace fray
