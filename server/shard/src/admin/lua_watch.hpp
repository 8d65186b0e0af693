// Each scene's Lua: its profile, which runs only while somebody asks for it, and its heap with what has been done to
// it.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <utility>

#include "admin/request.hpp"

namespace fray::admin {

class LuaWatch {
 public:
  explicit LuaWatch(Host& host) : host_(host) {}

  /// Each `now` is the shard's time.
  void stepped(std::size_t scene, Time now);
  void forget(std::size_t scene) { scenes_.erase(scene); }

  /// Begins a profile, unless one is running.
  json::object profile(std::size_t scene, Time now);
  json::object heap(std::size_t scene, Time now);

 private:
  struct OfScene {
    Time profiled_since;
    /// Of the game at the latest step. A reload begins the profile again.
    std::uint32_t edition = 0;
    /// None unless the profile was switched on from here.
    std::optional<Time> profiled_until;
    /// The latest first.
    std::deque<std::pair<Time, lua::HeapEvent>> events;
  };

  Host& host_;
  std::map<std::size_t, OfScene> scenes_;
};

}  // namespace fray::admin
