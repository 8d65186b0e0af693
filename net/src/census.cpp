#include "census.hpp"

#include <algorithm>

namespace fray::net {
namespace {

namespace ip = boost::asio::ip;

constexpr std::size_t kRefusedFromOneSource = 4;

/// One subscriber has a whole /64 of IPv6.
ip::address source_of(const ip::address& peer) {
  if (peer.is_v4()) return peer;
  if (peer.to_v6().is_v4_mapped()) return ip::make_address_v4(ip::v4_mapped, peer.to_v6());
  if (peer.is_loopback()) return peer;

  auto bytes = peer.to_v6().to_bytes();
  std::fill(bytes.begin() + 8, bytes.end(), 0);
  return ip::address_v6{bytes};
}

}  // namespace

std::optional<Census::Place> Census::enter(const ip::address& peer) {
  Place place{source_of(peer)};
  if (place.source->is_loopback() && !limits_.count_loopback) place.source.reset();

  const auto found = place.source ? by_source_.find(*place.source) : by_source_.end();
  const Count there = found != by_source_.end() ? found->second : Count{};
  if (there.staying >= limits_.max_per_address) {
    place.refusal = "this address has its " + std::to_string(limits_.max_per_address) + " connections already";
  } else if (all_.staying >= limits_.max_connections) {
    place.refusal = "the server has its " + std::to_string(limits_.max_connections) + " connections already";
  }

  const bool stays = place.refusal.empty();
  if (!stays && (all_.refused >= kMostRefused || there.refused >= kRefusedFromOneSource)) return std::nullopt;

  const auto kind = stays ? &Count::staying : &Count::refused;
  ++(all_.*kind);
  if (place.source) ++(by_source_[*place.source].*kind);
  return place;
}

void Census::leave(const Place& place) {
  const auto kind = place.refusal.empty() ? &Count::staying : &Count::refused;
  --(all_.*kind);
  if (!place.source) return;

  Count& there = by_source_.at(*place.source);
  --(there.*kind);
  if (there.staying + there.refused == 0) by_source_.erase(*place.source);
}

}  // namespace fray::net
