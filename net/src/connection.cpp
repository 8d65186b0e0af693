#include "connection.hpp"

#include <algorithm>

#include <boost/asio/bind_allocator.hpp>
#include <sys/socket.h>

#include <fray/prefetch/prefetch.hpp>

namespace fray::net {
namespace {

using Endpoint = asio::ip::tcp::endpoint;

/// A poll takes one read from a peer: room for a couple of the longest frames, within these bounds.
constexpr std::size_t kLeastShare = std::size_t{64} * 1024;
constexpr std::size_t kGreatestShare = std::size_t{4} * 1024 * 1024;

/// Discarding is cheap, and a peer stuck in a long write reads its last frame only once that write is over.
constexpr int kDiscardsPerPoll = 16;

/// A handshake costs as much as hundreds of frames. Those that would pass this wait for a later poll.
constexpr std::chrono::milliseconds kHandshakesPerPoll{5};

constexpr std::string_view kClosedHere = "closed by this side";

}  // namespace

Hub::Hub(const Limits& chosen)
    : limits(chosen),
      input_size(2 * std::clamp(chosen.max_frame, kLeastShare / 2, kGreatestShare / 2)),
      input(std::make_unique_for_overwrite<char[]>(input_size)) {}

bool Hub::handshakes_must_wait() const {
  return spent_on_handshakes >= kHandshakesPerPoll;
}

Connection::Connection(Hub& hub, ConnectionId id, Handler& handler)
    : hub_(hub), id_(id), handler_(handler), socket_(hub.context.get_executor()) {}

template <typename Call>
void Connection::tell_handler(const Call& call) {
  try {
    call();
  } catch (...) {
    // The input after this point is lost with the stack, so the stream cannot go on.
    end("its handler threw an exception");
    throw;
  }
}

template <typename Step>
auto Connection::then(Step step) {
  return asio::bind_allocator(std::pmr::polymorphic_allocator<>(&hub_.pool),
                              [self = shared_from_this(), step = std::move(step)](const auto&... results) mutable {
                                if (self->phase_ != Phase::ended) step(results...);
                              });
}

// Opening

void Connection::accept(Socket socket, std::optional<Census::Place> place, std::unique_ptr<Protocol> protocol) {
  socket_ = std::move(socket);
  place_ = std::move(place);
  protocol_ = std::move(protocol);
  start();
}

void Connection::connect(const Address& address, std::unique_ptr<Protocol> protocol) {
  protocol_ = std::move(protocol);
  handler_knows_ = true;
  set_deadline();

  reason_prefix_ = "cannot connect to " + address.text() + ": ";
  Error not_numeric;
  const auto ip = asio::ip::make_address(address.host, not_numeric);
  if (!not_numeric) return try_endpoints({{ip, address.port}});

  hub_.resolver.async_resolve(address.host, std::to_string(address.port), Resolver::numeric_service,
                              [self = shared_from_this()](Error error, const Resolver::results_type& found) {
                                if (error) return self->end(error.message());
                                if (self->live()) self->try_endpoints({found.begin(), found.end()});
                              });
}

void Connection::try_endpoints(std::vector<Endpoint> endpoints) {
  const auto first = endpoints.front();
  endpoints.erase(endpoints.begin());

  socket_.async_connect(first, then([this, others = std::move(endpoints)](Error error) {
                          if (!error) return start();
                          if (others.empty()) return end(error.message());

                          socket_.close(error);
                          try_endpoints(others);
                        }));
}

void Connection::start() {
  Error error;
  // A peer that has gone already is found out by the first read, after whatever it sent.
  remote_ = socket_.remote_endpoint(error);
  const int descriptor = socket_.release(error);
  if (error) return end(error.message());
  if (const std::error_code failure = channel_.open(descriptor)) return end(failure.message());

  shaking_hands_ = cipher_.has_value();
  if (!shaking_hands_) protocol_->start();
  if (shaking_hands_ && handler_knows_) unseal({});
  if (phase_ == Phase::opening) set_deadline();
}

void Connection::open() {
  if (phase_ != Phase::opening) return;

  phase_ = Phase::open;
  handler_knows_ = true;
  deadline_.reset();
  reason_prefix_.clear();
  for (const auto& frame : std::exchange(early_frames_, {})) send(frame);

  if (close_once_open_) close(kClosedHere);
  if (live()) tell_handler([&] { handler_.opened(id_); });
  if (!live() || !place_ || place_->refusal.empty()) return;

  note_reason(place_->refusal);
  tell_handler([&] { handler_.turned_away(id_, reason_); });
  close(reason_);
}

Address Connection::peer() const {
  return remote_.port() == 0 ? Address{.host = ""} : Address{remote_.address().to_string(), remote_.port()};
}

// Reading

void Connection::catch_up() {
  listed_busy_ = false;
  if (!busy()) return;

  last_turn_ = hub_.polls;
  note_if_busy();
  feed({});
}

void Connection::note_if_busy() {
  if (busy() && !std::exchange(listed_busy_, true)) hub_.busy.push_back(shared_from_this());
}

void Connection::prefetch() const {
  fray::prefetch(*this);
  __builtin_prefetch(protocol_.get());
}

bool Connection::serve(std::uint32_t epoll_events) {
  if (std::exchange(last_served_, hub_.polls) == hub_.polls) {
    hub_.unfinished.push_back(this);
    return false;
  }

  // An error or a hang-up is for whichever of the two finds it.
  if (phase_ != Phase::ended && (epoll_events & ~EPOLLIN) != 0 && !drained()) write_queue();
  if (phase_ == Phase::ended || input_over_ || epoll_events == EPOLLOUT) return true;

  const bool emptied = last_turn_ != hub_.polls && !busy() && read();
  note_if_busy();

  // A hang-up may wait behind the bytes just read.
  const bool hung_up = (epoll_events & ~(EPOLLIN | EPOLLOUT)) != 0;
  if ((!emptied || hung_up) && !input_over_) hub_.unfinished.push_back(this);
  return true;
}

void Connection::rewatch() {
  if (phase_ != Phase::ended) channel_.watch(!drained());
}

bool Connection::read() {
  if (live() && shaking_hands_ && hub_.handshakes_must_wait()) return false;

  const std::span buffer{hub_.input.get(), hub_.input_size};
  Channel::Moved got = channel_.read(buffer);
  if (live() && got.size > 0) {
    cipher_ ? unseal({buffer.data(), got.size}) : feed({buffer.data(), got.size});
    return got.size < buffer.size();
  }
  for (int reads = 1; reads < kDiscardsPerPoll && got.size > 0; ++reads) got = channel_.read(buffer);

  if (got.error) end(got.error.message());
  if (got.finished) {
    // The peer may have shut only its own half, and still want what is queued.
    input_over_ = true;
    close(kPeerClosed);
    continue_closing();
  }
  return got.size == 0;
}

void Connection::unseal(std::string_view bytes) {
  const auto began = shaking_hands_ ? Clock::now() : Clock::time_point{};
  std::string failure;
  hub_.plain.clear();
  try {
    cipher_->open(bytes, hub_.plain);
  } catch (const CipherError& error) {
    failure = error.what();
  }
  if (shaking_hands_) hub_.spent_on_handshakes += Clock::now() - began;

  write_sealed();
  if (!failure.empty()) return end(failure);
  if (!cipher_->ready()) return;

  // A handler may connect, but that reads nothing until a later poll.
  if (std::exchange(shaking_hands_, false)) protocol_->start();
  if (live() && !hub_.plain.empty()) feed(hub_.plain);
  if (cipher_->peer_finished() && !protocol_->busy()) close(kPeerClosed);
}

void Connection::feed(std::string_view bytes) {
  protocol_->feed(bytes);
  if (!next_protocol_) return;

  protocol_ = std::move(next_protocol_);
  protocol_->start();
}

void Connection::deliver(std::string_view frame) {
  tell_handler([&] { handler_.received(id_, frame); });
}

void Connection::violate(std::string_view reason) {
  note_reason(reason);
  tell_handler([&] { handler_.violated(id_, reason); });
  close(reason);
}

// Writing

void Connection::send(std::string_view frame) {
  if (phase_ == Phase::open) {
    protocol_->encode(frame);
    flush();
  } else if (phase_ == Phase::opening && handler_knows_ && !close_once_open_) {
    early_frames_.emplace_back(frame);
    early_bytes_ += frame.size() + 1;
    drop_if_behind(early_bytes_);
  }
}

void Connection::flush() {
  try {
    if (live() && !hub_.staged.empty()) cipher_ ? cipher_->seal(hub_.staged) : write(hub_.staged);
    write_sealed();
  } catch (const CipherError& error) {
    end(error.what());
  }
  hub_.staged.clear();
}

void Connection::write_sealed() {
  if (!cipher_ || !live()) return;

  cipher_->take_output(hub_.sealed);
  if (!hub_.sealed.empty()) write(hub_.sealed);
}

void Connection::write(std::string_view bytes) {
  if (drained()) {
    bytes.remove_prefix(write_some(bytes));
    if (bytes.empty()) return;
    channel_.watch(true);
  }

  // HTTP needs no limit: it holds one response at a time, which may well be a large file.
  if (handler_knows_) drop_if_behind(queue_.size() - written_ + bytes.size());
  if (live()) queue_ += bytes;
}

/// Returns how many bytes are dealt with.
std::size_t Connection::write_some(std::string_view bytes) {
  const Channel::Moved sent = channel_.write(bytes);
  if (!sent.error) return sent.size;

  // The reader ends the connection, after it has delivered the peer's last frames, which often say why it left.
  channel_.shut(SHUT_RDWR);
  return bytes.size();
}

void Connection::write_queue() {
  const auto size = write_some(std::string_view(queue_).substr(written_));
  if (size > 0 && !handler_knows_) set_deadline();  // A download may take as long as it keeps moving.

  written_ += size;
  if (written_ > queue_.size() / 2) queue_.erase(0, std::exchange(written_, 0));
  if (!drained()) return;

  channel_.watch(false);
  recycle(queue_);
  continue_closing();
}

void Connection::drop_if_behind(std::size_t waiting) {
  if (waiting <= limits().max_queued) return;
  end(std::string{kTooSlow} + ": more than " + std::to_string(limits().max_queued) + " bytes wait for it");
}

// Closing

void Connection::finish() {
  if (phase_ != Phase::opening) return close(kClosedHere);
  if (!handler_knows_) return;

  close_once_open_ = true;
  if (!early_frames_.empty()) return;

  reason_prefix_.clear();
  end(kClosedHere);
}

void Connection::close(std::string_view reason) {
  if (!live()) return;

  note_reason(reason);
  if (!shaking_hands_) protocol_->say_goodbye();
  flush();
  if (cipher_ && live()) cipher_->finish();
  write_sealed();
  if (!live()) return;

  phase_ = Phase::closing;
  set_deadline();
  continue_closing();
}

/// Closing a socket with input unread resets it, and the peer may lose our last frames. So we shut our half, discard
/// input, and let the peer close first.
void Connection::continue_closing() {
  if (phase_ != Phase::closing || !drained()) return;
  if (input_over_) return end(kPeerClosed);

  channel_.shut(SHUT_WR);
}

void Connection::set_deadline() {
  deadline_ = Clock::now() + limits().handshake_time;
  hub_.deadlines.emplace_back(*deadline_, id_);
}

void Connection::check_deadline(Clock::time_point now) {
  if (!deadline_ || *deadline_ > now) return;
  end("the peer did not answer within " + std::to_string(limits().handshake_time.count()) + " ms");
}

void Connection::end(std::string_view reason) {
  if (phase_ == Phase::ended) return;

  note_reason(reason);
  phase_ = Phase::ended;
  hub_.ended.push_back(id_);
  if (place_) hub_.census.leave(*place_);

  // Otherwise the kernel goes on holding megabytes for a peer that does not read.
  drained() ? channel_.close() : channel_.reset();
  Error ignored;
  socket_.close(ignored);
}

/// The first cause is the one worth reporting: the rest follow from it.
void Connection::note_reason(std::string_view reason) {
  if (reason_.empty()) reason_ = reason_prefix_ + std::string(reason);
}

void Connection::report_closed() {
  if (handler_knows_) handler_.closed(id_, reason_);
}

}  // namespace fray::net
