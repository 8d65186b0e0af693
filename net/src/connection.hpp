// One socket, from accept or connect to the last call of its handler.
//
// It is read once a poll, into a buffer that all connections share: that bounds a flooder's share, and leaves an idle
// connection with no buffer of its own.
#pragma once

#include <chrono>
#include <deque>
#include <memory>
#include <memory_resource>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>

#include "census.hpp"
#include "cipher.hpp"
#include "poller.hpp"
#include "protocol.hpp"

namespace fray::net {

namespace asio = boost::asio;

using Clock = std::chrono::steady_clock;
using Error = boost::system::error_code;
using Executor = asio::io_context::executor_type;
using Socket = asio::basic_stream_socket<asio::ip::tcp, Executor>;
using Resolver = asio::ip::basic_resolver<asio::ip::tcp, Executor>;

class Connection;

/// What the connections of one Network share, and the lists through which they ask for its attention.
struct Hub {
  explicit Hub(const Limits& chosen);

  bool handshakes_must_wait() const;

  Limits limits;
  Census census{limits};
  std::pmr::unsynchronized_pool_resource pool;
  Poller poller;
  std::uint64_t polls = 0;
  /// Sockets take no locks. The scheduler keeps its own, as Asio looks up host names on a private thread.
  asio::io_context context{BOOST_ASIO_CONCURRENCY_HINT_UNSAFE_IO};
  Resolver resolver{context.get_executor()};

  std::size_t input_size;
  std::unique_ptr<char[]> input;
  std::string staged;
  /// Either side of a Cipher.
  std::string plain;
  std::string sealed;
  Clock::duration spent_on_handshakes{};

  /// Connections whose protocols may have work left over from their last turn.
  std::deque<std::shared_ptr<Connection>> busy;
  /// Those whose sockets may still hold input. They are watched again only once all have had their turn, which keeps
  /// their order.
  std::vector<Connection*> unfinished;
  /// In order, since all are `handshake_time` after they were set. One may have been lifted or put off since.
  std::deque<std::pair<Clock::time_point, ConnectionId>> deadlines;
  std::deque<ConnectionId> ended;
};

class Connection final : public Link, public std::enable_shared_from_this<Connection> {
 public:
  Connection(Hub& hub, ConnectionId id, Handler& handler);

  /// Before accept() or connect(). `host` is as for a Cipher.
  void secure(const Tls& tls, const std::string& host) { cipher_.emplace(tls, host); }
  void accept(Socket socket, std::optional<Census::Place> place, std::unique_ptr<Protocol> protocol);
  void connect(const Address& address, std::unique_ptr<Protocol> protocol);

  void send(std::string_view frame);
  /// Unlike close(), lets a connection that is still opening send the frames that wait.
  void finish();

  /// A poll gives it one turn: to go on with what it has, if it was among the hub's busy, or else to read.
  void catch_up();
  void prefetch() const;
  /// Returns false, and waits for the next poll, if it has been served in this one.
  bool serve(std::uint32_t epoll_events);
  /// A socket is not reported twice for the same bytes, unless this is called.
  void rewatch();
  void check_deadline(Clock::time_point now);
  void report_closed();

  const Limits& limits() const override { return hub_.limits; }
  Address peer() const override;
  bool unwelcome() const override { return place_ && !place_->refusal.empty(); }
  asio::io_context& context() override { return hub_.context; }
  std::pmr::memory_resource& pool() override { return hub_.pool; }

  void stage(std::string_view bytes) override { hub_.staged += bytes; }
  void flush() override;
  bool drained() const override { return queue_.empty(); }

  bool live() const override { return phase_ < Phase::closing; }
  void open() override;
  void deliver(std::string_view frame) override;
  void violate(std::string_view reason) override;
  void close(std::string_view reason) override;

  void set_deadline() override;
  void switch_to(std::unique_ptr<Protocol> next) override { next_protocol_ = std::move(next); }

 private:
  enum class Phase : std::uint8_t { opening, open, closing, ended };

  void try_endpoints(std::vector<asio::ip::tcp::endpoint> endpoints);
  /// Takes the connected socket out of Asio's hands.
  void start();

  bool busy() const { return live() && !shaking_hands_ && protocol_->busy(); }
  void note_if_busy();
  /// Returns whether it has left the socket empty.
  bool read();
  void unseal(std::string_view bytes);
  void feed(std::string_view bytes);

  void write_sealed();
  void write(std::string_view bytes);
  std::size_t write_some(std::string_view bytes);
  void write_queue();
  void drop_if_behind(std::size_t waiting);

  void continue_closing();
  void end(std::string_view reason);
  void note_reason(std::string_view reason);

  template <typename Call>
  void tell_handler(const Call& call);
  /// Makes a completion handler that keeps this connection alive, and does nothing once it has ended.
  template <typename Step>
  auto then(Step step);

  Hub& hub_;
  ConnectionId id_;
  Handler& handler_;
  /// Only until it is connected.
  Socket socket_;
  Channel channel_{hub_.poller, this};
  asio::ip::tcp::endpoint remote_;
  std::optional<Census::Place> place_;
  std::optional<Cipher> cipher_;
  std::unique_ptr<Protocol> protocol_;
  std::unique_ptr<Protocol> next_protocol_;

  Phase phase_ = Phase::opening;
  /// False for a peer that has only spoken HTTP.
  bool handler_knows_ = false;
  bool shaking_hands_ = false;
  bool close_once_open_ = false;
  bool input_over_ = false;
  bool listed_busy_ = false;
  /// The polls in which it last caught up, and was last served.
  std::uint64_t last_turn_ = 0;
  std::uint64_t last_served_ = 0;
  std::optional<Clock::time_point> deadline_;
  std::string reason_;
  /// Names the address, for whatever stops connect() from opening.
  std::string reason_prefix_;

  /// Frames sent before it opened.
  std::vector<std::string> early_frames_;
  std::size_t early_bytes_ = 0;
  /// Output that the socket would not take, of which the first `written_` bytes have gone since.
  std::string queue_;
  std::size_t written_ = 0;
};

}  // namespace fray::net
