// One entity in full: its attributes by layer, its effects, and its explained combat log.
//
// A log is kept only for the few entities that were asked about in the last seconds, and begins with the first request.
#pragma once

#include <deque>
#include <vector>

#include "admin/request.hpp"

namespace fray::admin {

class Inspector {
 public:
  /// Each `now` is the shard's time.
  void stepped(const Host& host, std::size_t scene, const Events& events, Time now);
  json::object look(const Host& host, std::size_t scene, EntityId entity, Time now);

 private:
  struct Log {
    std::size_t scene = 0;
    EntityId entity;
    Time asked;
    std::deque<std::string> lines;
  };

  Log& log_of(std::size_t scene, EntityId entity);

  std::vector<Log> logs_;
};

}  // namespace fray::admin
