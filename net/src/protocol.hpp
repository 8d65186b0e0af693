// The seam between a socket and what is spoken on it.
//
// A Protocol turns bytes into frames and back, and touches no socket. TLS, queues, deadlines and closing are the
// Link's, so they are the same for every protocol.
#pragma once

#include <memory>
#include <memory_resource>
#include <string>
#include <string_view>

#include <fray/net/network.hpp>

namespace boost::asio {
class io_context;  // NOLINT(readability-identifier-naming)
}

namespace fray::net {

inline constexpr std::string_view kPeerClosed = "the peer closed the connection";

class Protocol {
 public:
  virtual ~Protocol() = default;

  /// The socket is connected.
  virtual void start() {}
  /// `bytes` lasts only for the call.
  virtual void feed(std::string_view bytes) = 0;
  /// While this holds the socket is not read, and each poll feeds no bytes instead.
  virtual bool busy() const { return false; }

  /// These two stage bytes, which the link then flushes.
  virtual void encode(std::string_view /*frame*/) {}
  virtual void say_goodbye() {}
};

/// What a protocol may ask of its connection. It is destroyed only while context() has nothing ready to run.
class Link {
 public:
  virtual ~Link() = default;

  virtual const Limits& limits() const = 0;
  /// With no host, if the peer had gone before it was accepted.
  virtual Address peer() const = 0;
  /// It is past a limit on connections, and is only to be answered once.
  virtual bool unwelcome() const = 0;
  virtual boost::asio::io_context& context() = 0;
  /// For pending operations, so that a steady tick stays off the heap.
  virtual std::pmr::memory_resource& pool() = 0;

  /// Gathers output for one write. All links share the place, so flush before a handler can run.
  virtual void stage(std::string_view bytes) = 0;
  virtual void flush() = 0;
  /// Whether the socket has taken all output.
  virtual bool drained() const = 0;

  /// False once closing has begun; input is then of no interest.
  virtual bool live() const = 0;
  /// Any handshake is over: frames can flow.
  virtual void open() = 0;
  virtual void deliver(std::string_view frame) = 0;
  virtual void violate(std::string_view reason) = 0;
  virtual void close(std::string_view reason) = 0;

  /// Gives the peer `handshake_time` from now.
  virtual void set_deadline() = 0;
  /// `next` takes over when the current feed() returns.
  virtual void switch_to(std::unique_ptr<Protocol> next) = 0;
};

std::unique_ptr<Protocol> make_tcp_frames(Link& link);
/// `upgrades` is whether a request may become a WebSocket.
std::unique_ptr<Protocol> make_http_server(Link& link, const HttpRoutes& routes, bool upgrades);
std::unique_ptr<Protocol> make_websocket_client(Link& link, std::string host);

inline std::string oversize_reason(const Limits& limits) {
  return "a frame is longer than the limit of " + std::to_string(limits.max_frame) + " bytes";
}

/// Empties a connection's buffer. A large one is given back, so that one burst does not cost memory for good.
inline void recycle(std::string& buffer) {
  constexpr std::size_t kWorthKeeping = 4096;

  buffer.clear();
  if (buffer.capacity() > kWorthKeeping) buffer.shrink_to_fit();
}

}  // namespace fray::net
