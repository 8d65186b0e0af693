// Carries calls out of the scenes and their answers back, and holds a grant's receipt until its key is on disk.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <tuple>

#include "room.hpp"

namespace fray {

class Services {
 public:
  Services(std::deque<Room>& rooms, Host::Handler& handler, StoreQueue* store)
      : rooms_(rooms), handler_(handler), store_(store) {}

  void reply(Reply reply);
  bool notify(const Notice& notice);
  void grant(std::uint64_t ticket, Grant grant);

  /// Acts on the calls and receipts of a room that has just stepped, before anyone leaves it.
  void hear(Room& room, const Events& events);
  /// Hands over the receipts that are safe.
  void step();

 private:
  struct Owed {
    std::uint64_t ticket = 0;
    Receipt receipt;
  };

  std::deque<Room>& rooms_;
  Host::Handler& handler_;
  StoreQueue* store_;

  /// The tickets of grants that wait for a step, by room, character and key, and then in order.
  std::multimap<std::tuple<std::size_t, std::string, std::string>, std::uint64_t> posted_;
  /// By the number of the save that each waits for, or 0.
  std::multimap<std::uint64_t, Owed> owed_;
};

}  // namespace fray
