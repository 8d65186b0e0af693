#include <list>
#include <stdexcept>

#include <boost/asio/executor_work_guard.hpp>
#include <boost/unordered/unordered_flat_map.hpp>

#include <fray/net/network.hpp>
#include <fray/prefetch/prefetch.hpp>

#include "connection.hpp"

namespace fray::net {
namespace {

using Acceptor = asio::basic_socket_acceptor<asio::ip::tcp, Executor>;

/// The kernel lowers this to net.core.somaxconn.
constexpr int kBacklog = 65535;
constexpr int kAcceptsPerPoll = 128;

/// For a listener whose peers only ever speak HTTP.
class Deaf final : public Handler {
  void opened(ConnectionId /*connection*/) override {}
  void received(ConnectionId /*connection*/, std::string_view /*frame*/) override {}
  void violated(ConnectionId /*connection*/, std::string_view /*reason*/) override {}
  void closed(ConnectionId /*connection*/, std::string_view /*reason*/) override {}
};

struct Listener {
  Acceptor acceptor;
  Handler& handler;
  /// None on a listener for plain TCP.
  std::optional<HttpRoutes> routes;
  std::optional<Tls> tls;
};

Acceptor bind_acceptor(Hub& hub, const Address& address) {
  try {
    const auto found = hub.resolver.resolve(address.host, std::to_string(address.port), Resolver::numeric_service);
    const auto endpoint = found.begin()->endpoint();

    Acceptor acceptor(hub.context.get_executor(), endpoint.protocol());
    acceptor.set_option(Acceptor::reuse_address(true));
    // Without this, Asio answers a connection that was aborted in the backlog by blocking until the next one.
    acceptor.set_option(Acceptor::enable_connection_aborted(true));
    acceptor.non_blocking(true);
    acceptor.bind(endpoint);
    acceptor.listen(kBacklog);
    return acceptor;
  } catch (const boost::system::system_error& error) {
    throw std::runtime_error("cannot listen on " + address.text() + ": " + error.code().message());
  }
}

}  // namespace

struct Network::State {
  explicit State(const Limits& limits) : hub(limits) {}

  Address listen(const Address& address, Handler& handler, std::optional<HttpRoutes> routes,
                 const std::optional<Tls>& tls) {
    listeners.push_back({bind_acceptor(hub, address), handler, std::move(routes), tls});

    const auto bound = listeners.back().acceptor.local_endpoint();
    return {.host = bound.address().to_string(), .port = bound.port()};
  }

  std::pair<ConnectionId, Connection&> add(Handler& handler) {
    const ConnectionId id{++last_id};
    return {id, *(connections[id] = std::make_shared<Connection>(hub, id, handler))};
  }

  Connection* find(ConnectionId id) {
    const auto found = connections.find(id);
    return found == connections.end() ? nullptr : found->second.get();
  }

  void accept_from(Listener& listener) {
    for (int tries = 0; tries < kAcceptsPerPoll; ++tries) {
      Error error;
      Socket socket(hub.context.get_executor());
      asio::ip::tcp::endpoint peer;
      listener.acceptor.accept(socket, peer, error);
      if (error == asio::error::connection_aborted) continue;
      // Nobody is waiting, or descriptors have run out. Then the rest stay in the backlog for a later poll.
      if (error) return;

      const bool for_players = &listener.handler != &deaf;
      auto place = for_players ? hub.census.enter(peer.address()) : std::nullopt;
      if (for_players && !place) continue;

      auto& connection = add(listener.handler).second;
      if (listener.tls) connection.secure(*listener.tls, "");
      connection.accept(
          std::move(socket), std::move(place),
          listener.routes ? make_http_server(connection, *listener.routes, for_players) : make_tcp_frames(connection));
    }
  }

  void take_turns() {
    ++hub.polls;
    for (auto left = hub.busy.size(); left > 0; --left) {
      const std::shared_ptr<Connection> connection = std::move(hub.busy.front());
      hub.busy.pop_front();
      connection->catch_up();
    }
    while (serve(hub.poller.ready())) {
    }
    rewatch();
  }

  /// Returns whether any may be waiting behind these. None is destroyed before report_closed().
  bool serve(std::span<const epoll_event> ready) {
    const auto owner = [](const epoll_event& event) { return static_cast<Connection*>(event.data.ptr); };
    for (const epoll_event& event : ready) owner(event)->prefetch();

    // One that comes round again is behind all that were ready when the poll began.
    bool all_new = true;
    try {
      for (const epoll_event& event : ready) all_new &= owner(event)->serve(event.events);
    } catch (...) {
      for (const epoll_event& event : ready) hub.unfinished.push_back(owner(event));
      rewatch();
      throw;
    }
    return all_new && ready.size() == Poller::kBatch;
  }

  void rewatch() {
    for (Connection* connection : hub.unfinished) connection->rewatch();
    hub.unfinished.clear();
  }

  void check_deadlines(Clock::time_point now) {
    for (; !hub.deadlines.empty() && hub.deadlines.front().first <= now; hub.deadlines.pop_front()) {
      if (auto* connection = find(hub.deadlines.front().second)) connection->check_deadline(now);
    }
  }

  /// Those that end meanwhile wait for the next poll, so a handler that always reconnects cannot hold this one.
  void report_closed() {
    for (auto left = hub.ended.size(); left > 0; --left) {
      const std::shared_ptr<Connection> connection = connections.at(hub.ended.front());
      connections.erase(hub.ended.front());
      hub.ended.pop_front();
      connection->report_closed();
    }
  }

  Deaf deaf;
  Hub hub;
  /// Keeps the context from stopping whenever it has nothing to wait for.
  asio::executor_work_guard<Executor> work{hub.context.get_executor()};
  /// Never shrinks: connections refer to their listener's routes.
  std::list<Listener> listeners;
  boost::unordered_flat_map<ConnectionId, std::shared_ptr<Connection>> connections;
  std::uint64_t last_id = 0;
};

Network::Network(const Limits& limits) : state_(std::make_unique<State>(limits)) {}

Network::~Network() = default;

Address Network::listen_tcp(const Address& address, Handler& handler, const std::optional<Tls>& tls) {
  return state_->listen(address, handler, std::nullopt, tls);
}

Address Network::listen_http(const Address& address, HttpRoutes routes, Handler& handler,
                             const std::optional<Tls>& tls) {
  return state_->listen(address, handler, std::move(routes), tls);
}

Address Network::listen_http(const Address& address, HttpRoutes routes, const std::optional<Tls>& tls) {
  return state_->listen(address, state_->deaf, std::move(routes), tls);
}

ConnectionId Network::connect(const Address& address, Transport transport, Handler& handler,
                              const std::optional<Tls>& tls) {
  const auto [id, connection] = state_->add(handler);
  if (tls) connection.secure(*tls, address.host);
  connection.connect(address, transport == Transport::tcp ? make_tcp_frames(connection)
                                                          : make_websocket_client(connection, address.text()));
  return id;
}

void Network::send(ConnectionId connection, std::string_view frame) {
  Connection* found = state_->find(connection);
  if (found == nullptr) return;

  found->prefetch();
  found->send(frame);
}

void Network::send(std::span<const Outgoing> frames) {
  for_each_prefetched(
      frames,
      [&](const Outgoing& each) {
        if (const Connection* found = state_->find(each.connection)) found->prefetch();
      },
      [&](const Outgoing& each) {
        if (Connection* found = state_->find(each.connection)) found->send(each.frame);
      });
}

void Network::close(ConnectionId connection) {
  if (auto* found = state_->find(connection)) found->finish();
}

void Network::stop_listening() {
  Error ignored;
  for (auto& listener : state_->listeners) listener.acceptor.close(ignored);
}

bool Network::poll() {
  // Deadlines are judged as of now but after reading, so a stall of our own is never held against a peer.
  const auto now = Clock::now();

  state_->hub.spent_on_handshakes = {};
  for (auto& listener : state_->listeners) state_->accept_from(listener);
  // Asio has connects and host names before the turns, and after them what WebSockets have put off.
  state_->hub.context.poll();
  state_->take_turns();
  state_->hub.context.poll();
  state_->check_deadlines(now);
  state_->report_closed();
  return state_->hub.handshakes_must_wait();
}

}  // namespace fray::net
