#include <algorithm>
#include <charconv>
#include <stdexcept>

#include <arpa/inet.h>
#include <strings.h>

#include <fray/net/network.hpp>

namespace fray::net {
namespace {

constexpr unsigned kLoopbackNetwork = 127;

[[noreturn]] void refuse(std::string_view text, std::string_view why) {
  throw std::invalid_argument("'" + std::string(text) + "' is not an address: " + std::string(why));
}

bool is_name_character(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '.' || c == '-' || c == '_';
}

/// A zone, as in fe80::1%eth0, is left for the system to judge.
bool read_v6(std::string_view host, in6_addr& address) {
  return inet_pton(AF_INET6, std::string(host.substr(0, host.find('%'))).c_str(), &address) == 1;
}

std::string_view read_host(std::string_view text, std::string_view host) {
  if (host.starts_with('[') && host.ends_with(']')) {
    host = host.substr(1, host.size() - 2);
    in6_addr ignored{};
    if (!read_v6(host, ignored)) refuse(text, "the brackets hold no IPv6 address");
    return host;
  }

  if (host.find(':') != std::string_view::npos) refuse(text, "an IPv6 host goes in brackets, as in [::1]:7000");
  if (!std::ranges::all_of(host, is_name_character)) refuse(text, "a host has only letters, digits, '.', '-' and '_'");
  return host;
}

}  // namespace

Address Address::parse(std::string_view text) {
  if (text.find("://") != std::string_view::npos) refuse(text, "write host:port, with no scheme");

  const auto colon = text.rfind(':');
  const bool has_host = colon != std::string_view::npos;
  const auto port = has_host ? text.substr(colon + 1) : text;

  Address address;
  const auto [end, error] = std::from_chars(port.data(), port.data() + port.size(), address.port);
  if (error != std::errc{} || end != port.data() + port.size()) {
    refuse(text, "it must end in a port from 0 to 65535, as in 127.0.0.1:7000");
  }

  if (has_host && colon > 0) address.host = read_host(text, text.substr(0, colon));
  return address;
}

std::string Address::text() const {
  const bool v6 = host.find(':') != std::string::npos;
  return (v6 ? "[" + host + "]" : host) + ":" + std::to_string(port);
}

bool Address::loopback() const {
  if (in_addr v4{}; inet_pton(AF_INET, host.c_str(), &v4) == 1) return ntohl(v4.s_addr) >> 24 == kLoopbackNetwork;
  if (in6_addr v6{}; read_v6(host, v6)) {
    return IN6_IS_ADDR_LOOPBACK(&v6) || (IN6_IS_ADDR_V4MAPPED(&v6) && v6.s6_addr[12] == kLoopbackNetwork);
  }
  return strcasecmp(host.c_str(), "localhost") == 0;
}

}  // namespace fray::net
