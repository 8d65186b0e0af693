#include "gate.hpp"

#include <algorithm>
#include <stdexcept>

#include <spdlog/spdlog.h>

namespace fray {
namespace {

ticket::Date in_seconds(Date date) {
  return std::chrono::floor<std::chrono::seconds>(date);
}

std::vector<ticket::Key> keys_of(const Shard::Tickets& settings) {
  return settings.keys.empty() ? std::vector{ticket::Key{settings.key, "FRAY_TICKET_KEY"}}
                               : ticket::read_keys(settings.keys);
}

}  // namespace

Gate::Gate(const Shard::Settings& settings, Date date) : settings_(settings.tickets), tls_(settings.tls) {
  if (settings_) tickets_.emplace(keys_of(*settings_), settings_->audience, in_seconds(date));
  if (settings_ || settings.public_without_tickets) return;

  for (const net::Address& address : {settings.listen, settings.http}) {
    if (address.loopback()) continue;
    throw std::invalid_argument(address.text() +
                                " is beyond loopback, where anyone could play any character: give --ticket-keys, or "
                                "--public-without-tickets if the game's logic checks logins");
  }
}

std::optional<std::string> Gate::vet(Host::Claimant& claimant, Date date) {
  if (!tickets_) return std::nullopt;

  try {
    const ticket::Claims claims = tickets_->take(claimant.credential, in_seconds(date));
    if (claims.character != claimant.character) return "the ticket is for another character";
    if (!claimant.scene.empty() && claimant.scene != claims.scene) return "the ticket does not name that scene";

    claimant.scene = claims.scene;
    claimant.ticket = {claims.id, claims.expires};
    if (!claims.archetype.empty()) claimant.archetype = claims.archetype;
    return std::nullopt;
  } catch (const ticket::Refusal& refusal) {
    return refusal.what();
  }
}

void Gate::renew() {
  const auto attempt = [](const char* what, const auto& read) {
    try {
      read();
      spdlog::info("read the {} again", what);
    } catch (const std::runtime_error& error) {
      spdlog::error("kept the old {}: {}", what, error.what());
    }
  };
  if (tickets_ && settings_) attempt("ticket keys", [&] { tickets_->set_keys(keys_of(*settings_)); });
  if (tls_) attempt("certificate", [&] { tls_->renew(); });
}

net::Limits within_descriptors(net::Limits limits) {
  constexpr std::uint64_t kSpare = 384 + net::kMostRefused;

  const std::uint64_t descriptors = net::descriptor_limit();
  const std::uint64_t most = descriptors - std::min(descriptors / 2, kSpare);
  if (most < limits.max_connections) {
    spdlog::warn("only {} connections fit the limit of {} open files: raise `ulimit -n`", most, descriptors);
    limits.max_connections = most;
  }
  return limits;
}

}  // namespace fray
