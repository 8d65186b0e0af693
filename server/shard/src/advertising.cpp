#include "advertising.hpp"

#include <algorithm>
#include <stdexcept>

#include <fmt/core.h>

namespace fray {
namespace {

/// As 0.0.0.0 and :: are, however they are written.
bool every_address(const net::Address& address) {
  return address.host.find_first_not_of("0.:") == std::string::npos;
}

bool websocket_url(std::string_view url) {
  if (!url.starts_with("ws://") && !url.starts_with("wss://")) return false;

  const std::string_view rest = url.substr(url.find("//") + 2);
  const auto visible = [](char letter) { return letter > ' ' && letter <= '~'; };
  return !rest.empty() && rest.front() != '/' && rest.front() != ':' && std::ranges::all_of(rest, visible);
}

}  // namespace

Advertisement advertisement(const Shard::Settings& settings, const net::Address& listen, const net::Address& http) {
  const net::Address address = settings.advertise.value_or(listen);
  if (every_address(address) || address.port == 0) {
    throw std::invalid_argument(fmt::format(
        "other shards cannot send players to {}: give --advertise the HOST:PORT that clients dial", address.text()));
  }

  if (!settings.advertise_url && every_address(http)) {
    throw std::invalid_argument(fmt::format(
        "other shards cannot send players to {}: give --advertise-url the ws:// or wss:// URL that clients open",
        http.text()));
  }
  const std::string url =
      settings.advertise_url.value_or(fmt::format("{}://{}/ws", settings.tls ? "wss" : "ws", http.text()));
  if (!websocket_url(url)) {
    throw std::invalid_argument(fmt::format("--advertise-url {:?} is no URL like wss://play.example.com/ws", url));
  }
  return {address.text(), url};
}

}  // namespace fray
