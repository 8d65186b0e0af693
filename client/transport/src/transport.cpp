#include <utility>

#include "lines.hpp"

namespace fray::client {

Millis local_time() {
  return std::chrono::floor<Millis>(std::chrono::steady_clock::now().time_since_epoch());
}

Transport::Transport(link::Conditions conditions, std::uint64_t seed)
    : lines_(std::make_unique<Lines>(std::move(conditions), seed)) {}

Transport::~Transport() = default;

void Transport::connect(Client& client, const net::Address& address, net::Transport kind,
                        const std::optional<net::Tls>& tls) {
  lines_->connect(client, address, kind, tls);
}

void Transport::disconnect(Client& client) {
  lines_->disconnect(client);
}

void Transport::poll() {
  lines_->poll();
}

void Transport::flush() {
  lines_->flush();
}

void Transport::flush(Client& client) {
  lines_->flush(client);
}

}  // namespace fray::client
