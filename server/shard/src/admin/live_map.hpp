// Everyone in a scene, one player's view, and the latest hits and strikes.
#pragma once

#include <deque>
#include <map>

#include "admin/clerk.hpp"

namespace fray::admin {

class LiveMap {
 public:
  struct Asked {
    std::size_t scene = 0;
    /// The first player is watched, unless this is one.
    EntityId watch;
    /// Hits and strikes up to this time are left out.
    Time after;
  };

  /// Keeps the hits and strikes, but only of a scene that somebody is looking at.
  void stepped(std::size_t scene, Time now, const Events& events);
  Clerk::Draft look(const Host& host, const Asked& asked);
  void forget(std::size_t scene) { recent_.erase(scene); }

 private:
  struct Recent {
    Time wanted_until;
    std::deque<Hit> hits;
    std::deque<Strike> strikes;
  };

  /// By scene.
  std::map<std::size_t, Recent> recent_;
};

}  // namespace fray::admin
