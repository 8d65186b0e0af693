// How a Transport reaches the shard that a client has been sent on to.
#pragma once

#include <fray/transport/transport.hpp>

namespace fray::client {

struct Route {
  net::Address address;
  net::Transport kind = net::Transport::tcp;
  bool secure = false;
};

/// It keeps to the kind of the `last`, if the destination has that, and is never less secure.
/// Throws std::invalid_argument saying why there is no such route.
Route route_to(const Destination& destination, const Route& last);

}  // namespace fray::client
