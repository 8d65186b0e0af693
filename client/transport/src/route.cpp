#include "route.hpp"

#include <algorithm>
#include <cctype>
#include <stdexcept>
#include <string>

namespace fray::client {
namespace {

Route route_by_url(std::string_view url) {
  const std::size_t scheme_end = url.find("://");
  std::string scheme{url.substr(0, scheme_end)};
  std::ranges::transform(scheme, scheme.begin(), [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
  if (scheme_end == std::string_view::npos || (scheme != "ws" && scheme != "wss")) {
    throw std::invalid_argument("it is not a ws:// or wss:// URL");
  }

  url.remove_prefix(scheme_end + 3);
  const std::size_t path = std::min(url.find('/'), url.size());
  if (url.substr(path) != "/ws") throw std::invalid_argument("its path is not /ws");

  const bool secure = scheme == "wss";
  std::string authority{url.substr(0, path)};
  if (authority.ends_with(']') || authority.find(':') == std::string::npos) authority += secure ? ":443" : ":80";
  return {net::Address::parse(authority), net::Transport::websocket, secure};
}

}  // namespace

Route route_to(const Destination& destination, const Route& last) {
  if (destination.address.empty() && destination.url.empty()) return last;

  const bool by_url = last.kind == net::Transport::tcp ? destination.address.empty() : !destination.url.empty();
  try {
    if (!by_url) return {net::Address::parse(destination.address), net::Transport::tcp, last.secure};

    Route route = route_by_url(destination.url);
    if (last.secure && !route.secure) throw std::invalid_argument("it has no TLS, and this connection had");
    return route;
  } catch (const std::invalid_argument& error) {
    throw std::invalid_argument("cannot follow the character to \"" + (by_url ? destination.url : destination.address) +
                                "\": " + error.what());
  }
}

}  // namespace fray::client
