// Connects any number of Clients to shards, on the caller's thread. No call blocks.
// When a connection drops or falls silent, it opens another for the client to resume on. It follows a character to
// another shard in the same way, and never from a connection with TLS to one without.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include <fray/client/client.hpp>
#include <fray/link/link.hpp>
#include <fray/net/network.hpp>

namespace fray::client {

/// The steady clock that a Transport gives its clients. Give Client::update() the same.
Millis local_time();

class Transport {
 public:
  /// With `conditions`, each client has a simulated link of its own on top of the real one.
  /// Throws as link::check() does.
  explicit Transport(link::Conditions conditions = {}, std::uint64_t seed = 0);
  Transport(const Transport&) = delete;
  Transport& operator=(const Transport&) = delete;
  /// Disconnects every client.
  ~Transport();

  /// A failure to log in closes the client. It must last until it is disconnected, a flush() has found it closed, or
  /// the Transport is gone.
  void connect(Client& client, const net::Address& address, net::Transport kind = net::Transport::tcp,
               const std::optional<net::Tls>& tls = {});
  /// Sends what the client still has to say, and logs it out.
  void disconnect(Client& client);

  /// Gives each client the frames that have come for it, and sends its replies. Reconnects those that are due to.
  void poll();
  /// Sends what each client has to say, and hangs up for those that are closed. Call it after acting.
  void flush();
  /// The same for one client, which among thousands is far cheaper.
  void flush(Client& client);

 private:
  class Lines;
  std::unique_ptr<Lines> lines_;
};

}  // namespace fray::client
