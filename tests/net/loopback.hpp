// A Network on loopback, and peers that write bytes by hand, so that it is not tested only against itself.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <fray/net/network.hpp>

namespace fray::testing {

/// Notes what happens to each connection, and fails the test at a call that is out of order.
class Recorder final : public net::Handler {
 public:
  struct Story {
    bool opened = false;
    std::vector<std::string> frames;
    std::vector<std::string> violations;
    bool closed = false;
    std::string reason;
  };

  void opened(net::ConnectionId connection) override;
  void received(net::ConnectionId connection, std::string_view frame) override;
  void violated(net::ConnectionId connection, std::string_view reason) override;
  void closed(net::ConnectionId connection, std::string_view reason) override;

  Story& operator[](net::ConnectionId connection) { return stories[connection]; }

  std::map<net::ConnectionId, Story> stories;
  /// In the order they opened, and closed.
  std::vector<net::ConnectionId> ids;
  std::vector<net::ConnectionId> closed_ids;
  std::function<void(net::ConnectionId, std::string_view)> on_frame;
  std::function<void(net::ConnectionId, std::string_view)> on_violation;
};

/// Longer than any test, so that only those about the handshake time depend on it.
inline constexpr std::chrono::hours kEndlessPatience{1};

struct Server {
  explicit Server(const net::Limits& limits = {.handshake_time = kEndlessPatience});

  /// Polls until `done`. Throws if that plainly will never be.
  void until(const std::function<bool()>& done);
  /// Polls a few more times, for what should not happen to have its chance.
  void settle();
  net::Address address(net::Transport transport) const { return transport == net::Transport::tcp ? tcp : http; }

  Recorder heard;
  /// For the connections that `network` itself makes.
  Recorder client;
  net::HttpRoutes routes = [](const net::HttpRequest& request) { return net::HttpResponse{.body = request.path}; };
  net::Network network;
  net::Address tcp;
  net::Address http;
};

/// A plain socket. Whenever it must wait, it polls the server.
class Peer {
 public:
  Peer(Server& server, const net::Address& address);
  Peer(const Peer&) = delete;
  Peer& operator=(const Peer&) = delete;
  ~Peer() { close(); }

  void write(std::string_view bytes);
  /// Writes what the socket takes at once, and returns how much that was.
  std::size_t offer(std::string_view bytes) const;
  std::string read(std::size_t size);
  std::string read_through(std::string_view ending);
  /// Throws if the connection ends in a reset.
  std::string read_to_end();

  void stop_writing() const;
  void close();
  void reset();

 private:
  void pull();

  Server& server_;
  int socket_;
  std::string input_;
  bool over_ = false;
};

/// The first byte of a WebSocket frame (RFC 6455, section 5.2).
namespace ws {
inline constexpr int kContinuation = 0;
inline constexpr int kText = 1;
inline constexpr int kBinary = 2;
inline constexpr int kClose = 8;
inline constexpr int kPing = 9;
inline constexpr int kPong = 10;
inline constexpr int kFinal = 0x80;

std::string from_client(int first_byte, std::string_view payload);
std::string from_server(int first_byte, std::string_view payload);
std::string close_code(int code);

/// With the key of the RFC's own example.
inline constexpr std::string_view kUpgrade =
    "GET /ws HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\nConnection: keep-alive, Upgrade\r\n"
    "Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\nSec-WebSocket-Version: 13\r\n\r\n";
}  // namespace ws

/// A peer whose connection has opened.
class Player : public Peer {
 public:
  Player(Server& server, net::Transport transport);

  /// A frame's bytes on the way to the server, and on the way back.
  std::string outgoing(std::string_view frame) const;
  std::string incoming(std::string_view frame) const;
  /// What the server sends last: on WebSocket, a close frame with this code.
  std::string goodbye(int code) const;

  net::ConnectionId id{};

 private:
  net::Transport transport_;
};

/// Bytes of every value, in an order that shows a piece lost or out of place.
std::string noise(std::size_t size);

}  // namespace fray::testing
