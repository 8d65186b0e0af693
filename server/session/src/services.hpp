// Carries calls out of the scenes and their answers back, and holds receipts until what they vouch for is on disk.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <span>
#include <string>
#include <tuple>
#include <vector>

#include "rooms.hpp"

namespace fray {

class Services {
 public:
  using OnSaved = std::function<void(bool written)>;

  Services(Rooms& rooms, Host::Handler& handler, StoreQueue* store) : rooms_(rooms), handler_(handler), store_(store) {}

  void reply(Reply reply);
  bool notify(const Notice& notice);
  void grant(std::uint64_t request, Grant grant);
  bool save(const std::vector<std::string>& characters, OnSaved on_saved);
  void save_all(OnSaved on_saved);

  /// Acts on the calls and receipts of the rooms that have just stepped, before anyone leaves them.
  void hear(std::span<Room* const> stepped);
  /// Hands over the receipts that are safe.
  void step();

 private:
  /// Characters to be written as one, and who waits for that.
  struct Batch {
    std::set<std::string> characters;
    std::vector<OnSaved> waiting;
  };

  bool present(const std::string& character) const;
  void add_call(const Room& room, ServiceCall call, Batch& batch);
  void add_save_call(const ServiceCall& call, Batch& batch);
  void add_receipt(const Room& room, const Receipt& receipt, Batch& batch);
  void owe_now(std::uint64_t request, Receipt receipt);
  void submit(Batch batch);

  Rooms& rooms_;
  Host::Handler& handler_;
  StoreQueue* store_;

  /// The requests of grants that wait for a step, by room, character and key, and then in order.
  std::multimap<std::tuple<std::size_t, std::string, std::string>, std::uint64_t> posted_;
  /// By the number of the save that each waits for, or 0.
  std::multimap<std::uint64_t, OnSaved> owed_;
};

}  // namespace fray
