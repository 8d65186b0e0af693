#include <algorithm>

#include <fray/transport/transport.hpp>

namespace fray::client {
namespace {

/// Room for the first frame of the largest view that a scene can have.
constexpr std::size_t kMaxFrame = std::size_t{16} * 1024 * 1024;

}  // namespace

Millis local_time() {
  return std::chrono::floor<Millis>(std::chrono::steady_clock::now().time_since_epoch());
}

Transport::Transport() : network_({.max_frame = kMaxFrame}) {}

void Transport::connect(Client& client, const net::Address& address, net::Transport kind) {
  const net::ConnectionId connection = network_.connect(address, kind, *this);
  clients_.emplace(connection, &client);
  send(connection, client);
}

void Transport::disconnect(Client& client) {
  const auto found = std::ranges::find_if(clients_, [&](const auto& entry) { return entry.second == &client; });
  if (found == clients_.end()) return;

  send(found->first, client);
  end(found->first, "disconnected");
}

void Transport::poll() {
  network_.poll();
}

void Transport::flush() {
  for (auto next = clients_.begin(); next != clients_.end();) {
    const auto [connection, client] = *next++;
    send(connection, *client);
    if (client->status() == Status::closed) end(connection, {});
  }
}

void Transport::opened(net::ConnectionId /*connection*/) {}

void Transport::received(net::ConnectionId connection, std::string_view frame) {
  const auto found = clients_.find(connection);
  if (found == clients_.end()) return;

  Client& client = *found->second;
  client.receive(frame, local_time());
  send(connection, client);
  if (client.status() == Status::closed) end(connection, {});
}

void Transport::violated(net::ConnectionId connection, std::string_view reason) {
  end(connection, reason);
}

void Transport::closed(net::ConnectionId connection, std::string_view reason) {
  end(connection, reason);
}

void Transport::send(net::ConnectionId connection, Client& client) {
  if (const std::string_view frame = client.take_frame(); !frame.empty()) network_.send(connection, frame);
}

void Transport::end(net::ConnectionId connection, std::string_view reason) {
  if (const auto entry = clients_.extract(connection)) entry.mapped()->close(reason);
  network_.close(connection);
}

}  // namespace fray::client
