// Counts the connections that were accepted, in all and by where they came from.
//
// Past a limit a few more are let in, only to be told so or to have one request answered: a shard that is full must
// still pass its health checks.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>

#include <boost/asio/ip/address.hpp>

#include <fray/net/network.hpp>

namespace fray::net {

class Census {
 public:
  struct Place {
    /// None for a peer that only counts in the total.
    std::optional<boost::asio::ip::address> source;
    /// Why it may not stay; empty if it may.
    std::string refusal;
  };

  explicit Census(const Limits& limits) : limits_(limits) {}

  /// None if there is no room even to refuse it.
  std::optional<Place> enter(const boost::asio::ip::address& peer);
  void leave(const Place& place);

 private:
  struct Count {
    std::size_t staying = 0;
    std::size_t refused = 0;
  };

  const Limits& limits_;
  Count all_;
  std::map<boost::asio::ip::address, Count> by_source_;
};

}  // namespace fray::net
