#include "lines.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "route.hpp"

namespace fray::client {
namespace {

/// Room for the first frame of the largest view that a scene can have.
constexpr std::size_t kMaxFrame = std::size_t{16} * 1024 * 1024;
/// Thousands of bots are polled far more often than their silence needs looking at.
constexpr Millis kWatchEvery{250};

}  // namespace

Transport::Lines::Lines(link::Conditions conditions, std::uint64_t seed)
    : conditions_(std::move(conditions)), seeds_(seed), network_({.max_frame = kMaxFrame}) {
  link::check(conditions_);
}

Transport::Lines::~Lines() {
  for (const Line& line : down_) line.client->close("disconnected");
  for (const auto& [connection, line] : lines_) line.client->close("disconnected");
  flush();
}

void Transport::Lines::connect(Client& client, const net::Address& address, net::Transport kind,
                               const std::optional<net::Tls>& tls) {
  Line line{&client, address, kind, tls};
  if (!conditions_.perfect())
    line.lag = std::make_shared<Lag>(Lag{link::Link{conditions_, seeds_.next(), local_time()}});
  dial(line);
}

void Transport::Lines::disconnect(Client& client) {
  const auto found = connections_.find(&client);
  const bool was_down = std::erase_if(down_, [&](const Line& line) { return line.client == &client; }) > 0;

  if (was_down || found != connections_.end()) client.close("disconnected");
  if (found != connections_.end()) send(found->second, client);
}

void Transport::Lines::poll() {
  // Read first, so that a pause of the caller's own is not taken for the shard's silence.
  const Millis now = local_time();
  network_.poll();
  for (auto next = lines_.begin(); !conditions_.perfect() && next != lines_.end();) release((next++)->first, now);
  tend(now);
}

void Transport::Lines::flush() {
  std::erase_if(down_, [](const Line& line) { return line.client->status() == Status::closed; });
  for (auto next = lines_.begin(); next != lines_.end();) {
    const auto entry = next++;
    send(entry->first, *entry->second.client);
  }
}

void Transport::Lines::flush(Client& client) {
  if (const auto found = connections_.find(&client); found != connections_.end()) return send(found->second, client);
  if (client.status() == Status::closed) std::erase_if(down_, [&](const Line& line) { return line.client == &client; });
}

void Transport::Lines::tend(Millis now) {
  if (now >= next_watch_) {
    next_watch_ = now + kWatchEvery;
    for (auto next = lines_.begin(); next != lines_.end();) {
      const auto entry = next++;
      if (entry->second.client->link_dead(now)) drop(entry->first, "the shard has fallen silent");
    }
  }

  for (Line& line : std::exchange(down_, {})) {
    if (line.client->redial(local_time())) {
      redial(std::move(line));
    } else {
      down_.push_back(std::move(line));
    }
  }
}

void Transport::Lines::release(net::ConnectionId connection, Millis now) {
  Client& client = *lines_.at(connection).client;
  Lag& lag = *lines_.at(connection).lag;
  if (lag.link.drops(now)) return drop(connection, "the simulated link dropped the connection");

  while (const auto packet = lag.up.pop(now)) network_.send(connection, *packet->frame);
  while (const auto packet = lag.down.pop(now)) {
    if (!packet->frame) return drop(connection, lag.ending);
    client.receive(*packet->frame, local_time());
  }
  send(connection, client);
}

void Transport::Lines::opened(net::ConnectionId /*connection*/) {}

void Transport::Lines::received(net::ConnectionId connection, std::string_view frame) {
  const auto found = lines_.find(connection);
  if (found == lines_.end()) return;

  if (const auto& lag = found->second.lag) {
    return lag->down.push({std::string{frame}, local_time(), lag->link.arrival(link::Way::down, local_time())});
  }

  Client& client = *found->second.client;
  client.receive(frame, local_time());
  send(connection, client);
}

void Transport::Lines::violated(net::ConnectionId connection, std::string_view reason) {
  const auto found = lines_.find(connection);
  if (found == lines_.end()) return;

  Client& client = *found->second.client;
  client.close(reason);
  send(connection, client);
}

void Transport::Lines::closed(net::ConnectionId connection, std::string_view reason) {
  const auto found = lines_.find(connection);
  if (found == lines_.end() || !found->second.lag) return drop(connection, reason);

  // What the shard said last is still on its way.
  found->second.lag->ending = reason;
  found->second.lag->down.push({std::nullopt});
}

void Transport::Lines::dial(const Line& line) {
  if (line.lag) {
    line.lag->up.clear();
    line.lag->down.clear();
  }
  const net::ConnectionId connection = network_.connect(line.address, line.kind, *this, line.tls);
  lines_.emplace(connection, line);
  connections_[line.client] = connection;
  send(connection, *line.client);
}

void Transport::Lines::redial(Line line) {
  try {
    const Route route = route_to(line.client->destination(), {line.address, line.kind, line.tls.has_value()});
    line.address = route.address;
    line.kind = route.kind;
    if (route.secure && !line.tls) {
      if (!system_tls_) system_tls_ = net::Tls::client();
      line.tls = system_tls_;
    }
  } catch (const std::exception& error) {
    return line.client->close(error.what());
  }
  dial(line);
}

void Transport::Lines::send(net::ConnectionId connection, Client& client) {
  Lag* lag = conditions_.perfect() ? nullptr : lines_.at(connection).lag.get();
  for (auto frame = client.take_frame(); !frame.empty(); frame = client.take_frame()) {
    if (lag != nullptr) {
      lag->up.push({std::string{frame}, local_time(), lag->link.arrival(link::Way::up, local_time())});
    } else {
      network_.send(connection, frame);
    }
    if (client.status() != Status::closed) return;
  }
  if (client.status() != Status::closed) return;

  // A logout does not wait for a simulated link, since the program may be ending.
  while (lag != nullptr && !lag->up.empty()) network_.send(connection, *lag->up.pop(Millis::max())->frame);
  drop(connection, {});
}

void Transport::Lines::drop(net::ConnectionId connection, std::string_view reason) {
  network_.close(connection);
  const auto found = lines_.find(connection);
  if (found == lines_.end()) return;

  Line line = std::move(found->second);
  Client& client = *line.client;
  lines_.erase(found);
  connections_.erase(&client);
  client.dropped(reason, local_time());
  if (client.status() != Status::closed) down_.push_back(std::move(line));
}

}  // namespace fray::client
