// Each client's connection, through drops, redials and any simulated link. Its calls are those of a Transport.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include <fray/transport/transport.hpp>

namespace fray::client {

class Transport::Lines final : private net::Handler {
 public:
  Lines(link::Conditions conditions, std::uint64_t seed);
  Lines(const Lines&) = delete;
  Lines& operator=(const Lines&) = delete;
  ~Lines() override;

  void connect(Client& client, const net::Address& address, net::Transport kind, const std::optional<net::Tls>& tls);
  void disconnect(Client& client);
  void poll();
  void flush();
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
  boost::unordered_flat_map<net::ConnectionId, Line> lines_;
  boost::unordered_flat_map<const Client*, net::ConnectionId> connections_;
  /// Those that wait for their next try.
  std::vector<Line> down_;
  Millis next_watch_{};
  /// Trusts what the system does, for a client without TLS that is sent on to a wss:// URL.
  std::optional<net::Tls> system_tls_;
  net::Network network_;
};

}  // namespace fray::client
