// Moves frames over TCP and WebSocket, and answers HTTP, each with or without TLS. It knows nothing of what a frame
// holds.
//
// On TCP a frame is its length as a varint, then its bytes; on WebSocket it is one binary message. A Network has no
// thread: everything happens inside its caller's calls, handlers run only inside poll(), and no call blocks. The
// exception is a host name: connect() has it looked up in the background, and listening waits for the answer.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include <fray/net/tls.hpp>

namespace fray::net {

/// Never used twice by one Network. Calls with the id of a connection that has ended do nothing.
enum class ConnectionId : std::uint64_t {};

enum class Transport : std::uint8_t { tcp, websocket };

struct Address {
  std::string host = "127.0.0.1";
  std::uint16_t port = 0;

  /// Reads `host:port`, `[v6]:port`, or `:port` or `port` for loopback. Throws std::invalid_argument saying why not.
  static Address parse(std::string_view text);
  std::string text() const;
  bool loopback() const;
};

struct Limits {
  std::size_t max_frame = std::size_t{16} * 1024;
  /// Output that the socket has not taken. Past this the peer is dropped, so it should exceed the longest frame sent.
  std::size_t max_queued = std::size_t{1024} * 1024;
  /// Of an HTTP request.
  std::size_t max_body = std::size_t{512} * 1024;
  /// For connecting, an HTTP request or a WebSocket handshake to finish, and for a closing connection to take its
  /// last frames. An open connection may be silent for ever: that is for its handler to judge.
  std::chrono::milliseconds handshake_time{5000};

  /// Of connections that were accepted, in all and from one address, or one /64 of IPv6.
  std::size_t max_connections = std::numeric_limits<std::size_t>::max();
  std::size_t max_per_address = std::numeric_limits<std::size_t>::max();
  /// Whether `max_per_address` also holds for loopback, where a proxy or a load test would be.
  bool count_loopback = false;
};

/// How many connections past the limits may be open at once, while they are told so. Any more are closed unanswered.
inline constexpr std::size_t kMostRefused = 128;

/// Begins the reason that closed() gives for a peer past `max_queued`.
inline constexpr std::string_view kTooSlow = "the peer is too slow";

class Handler {
 public:
  virtual ~Handler() = default;

  virtual void opened(ConnectionId connection) = 0;
  /// `frame` lasts only for the call.
  virtual void received(ConnectionId connection, std::string_view frame) = 0;
  /// The peer sent something that is no frame, or too long a one. The handler may send a last frame to say so;
  /// the connection then closes. (A peer that breaks WebSocket's own framing gets only WebSocket's close code.)
  virtual void violated(ConnectionId connection, std::string_view reason) = 0;
  /// It has opened, but is past a limit on connections. Likewise, it closes after any last frame.
  virtual void turned_away(ConnectionId connection, std::string_view reason) { violated(connection, reason); }
  /// Comes once for every connection that opened or was asked for with connect(), and is the last call about it.
  virtual void closed(ConnectionId connection, std::string_view reason) = 0;
};

struct HttpRequest {
  /// Percent-decoded, like the query, and otherwise as the peer sent it: it may hold `..`.
  std::string path;
  std::map<std::string, std::string, std::less<>> query;
  /// The Host header.
  std::string host;
  /// By name, in lower case. Of a repeated one, the first.
  std::map<std::string, std::string, std::less<>> headers;
  /// Only a POST has a body.
  bool post = false;
  std::string body;
  Address peer;
};

struct HttpResponse {
  unsigned status = 200;
  std::string content_type = "text/plain; charset=utf-8";
  std::string body;
  /// For a 405.
  std::string allow = "GET, HEAD";
  /// With its quotes; empty for none.
  std::string etag;
  std::string cache_control = "no-store";
  /// Any others, by name.
  std::map<std::string, std::string> headers;
  /// If set, it stands for the response: each poll asks it until it gives one, or for `handshake_time`. It must not
  /// throw.
  std::function<std::optional<HttpResponse>()> later;
};

/// Answers GET, HEAD and POST. An exception from it becomes a 500 that does not give its message.
using HttpRoutes = std::function<HttpResponse(const HttpRequest&)>;

struct Outgoing {
  ConnectionId connection{};
  std::string_view frame;
};

/// Handlers must outlive the Network, and may call anything on it but poll().
class Network {
 public:
  explicit Network(const Limits& limits = {});
  Network(const Network&) = delete;
  Network& operator=(const Network&) = delete;
  /// Drops whatever is open, without calling handlers.
  ~Network();

  /// Each returns the address bound, which has the port chosen for port 0, or throws std::runtime_error.
  Address listen_tcp(const Address& address, Handler& handler, const std::optional<Tls>& tls = {});
  /// Requests to upgrade on the path /ws become connections of `handler`.
  Address listen_http(const Address& address, HttpRoutes routes, Handler& handler, const std::optional<Tls>& tls = {});
  /// With no WebSocket: /ws is a path like any other. It is for operators, so its connections count against no limit.
  Address listen_http(const Address& address, HttpRoutes routes, const std::optional<Tls>& tls = {});

  /// Ends in opened() or closed(). Frames sent before it opens wait for it.
  ConnectionId connect(const Address& address, Transport transport, Handler& handler,
                       const std::optional<Tls>& tls = {});

  /// This is one system call, and copies into a queue only what the socket would not take.
  void send(ConnectionId connection, std::string_view frame);
  /// The same for each in turn, at less cost.
  void send(std::span<const Outgoing> frames);
  /// Delivers no more of its frames, sends what is queued, then closes. closed() comes once the peer has closed too,
  /// or after `handshake_time`.
  void close(ConnectionId connection);
  /// Accepts nothing more; open connections go on.
  void stop_listening();

  /// Does what is ready and returns. A peer that sends without pause cannot keep it from returning: a poll takes
  /// at most twice `max_frame` from it (but 64 KiB at least, and 4 MiB at most). Nor can newcomers: a poll
  /// accepts at most 128 at each address, and begins no TLS handshake once it has spent 5 ms on them. An exception from
  /// a handler ends that connection and comes out of here; the next poll goes on with the others.
  /// Returns whether its time for handshakes ran out, so that another poll soon would get more of them done.
  bool poll();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

std::uint64_t descriptor_limit();
/// Raises the process's limit on open files as far as it may, and returns the new limit.
std::uint64_t raise_descriptor_limit();

}  // namespace fray::net
