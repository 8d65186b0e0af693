// Connects any number of Clients to shards, on the caller's thread. No call blocks.
// When a connection drops or falls silent, it opens another for the client to resume on. It follows a character to
// another shard in the same way, and never from a connection with TLS to one without.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include <fray/client/client.hpp>
#include <fray/link/link.hpp>
#include <fray/net/network.hpp>

namespace fray::client {

/// The steady clock that a Transport gives its clients. Give Client::update() the same.
Millis local_time();

class Transport final : private net::Handler {
 public:
  /// With `conditions`, each client has a simulated link of its own on top of the real one.
  /// Throws as link::check() does.
  explicit Transport(link::Conditions conditions = {}, std::uint64_t seed = 0);
  Transport(const Transport&) = delete;
  Transport& operator=(const Transport&) = delete;
  /// Disconnects every client.
  ~Transport() override;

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
  void opened(net::ConnectionId connection) override;
  void received(net::ConnectionId connection, std::string_view frame) override;
  void violated(net::ConnectionId connection, std::string_view reason) override;
  void closed(net::ConnectionId connection, std::string_view reason) override;

  struct Lag {
    link::Link link;
    link::Pipe up;
    link::Pipe down;
    /// Why the connection ended, while that news is on its way.
    std::string ending;
  };

  struct Line {
    Client* client = nullptr;
    net::Address address;
    net::Transport kind = net::Transport::tcp;
    std::optional<net::Tls> tls;
    /// Null with no simulated link.
    std::shared_ptr<Lag> lag;
  };

  void dial(const Line& line);
  /// To wherever the client now belongs. Closes the client if there is no way there.
  void redial(Line line);
  /// Also hangs up, if the client is closed.
  void send(net::ConnectionId connection, Client& client);
  void drop(net::ConnectionId connection, std::string_view reason);
  void tend(Millis now);
  /// Passes on what a simulated link has held for long enough.
  void release(net::ConnectionId connection, Millis now);

  link::Conditions conditions_;
  Random seeds_;
  std::unordered_map<net::ConnectionId, Line> lines_;
  std::unordered_map<const Client*, net::ConnectionId> connections_;
  /// Those that wait for their next try.
  std::vector<Line> down_;
  Millis next_watch_{};
  /// Trusts what the system does, for a client without TLS that is sent on to a wss:// URL.
  std::optional<net::Tls> system_tls_;
  net::Network network_;
};

}  // namespace fray::client
