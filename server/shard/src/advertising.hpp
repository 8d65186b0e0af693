// Where the other shards of a world send players to reach this one.
#pragma once

#include <string>

#include <fray/shard/shard.hpp>

namespace fray {

struct Advertisement {
  /// As host:port.
  std::string address;
  std::string url;
};

/// `listen` and `http` are as bound. Throws std::invalid_argument, naming the flag, if no client could dial the result.
Advertisement advertisement(const Shard::Settings& settings, const net::Address& listen, const net::Address& http);

}  // namespace fray
