#include "local_request.hpp"

#include <stdexcept>

namespace fray {
namespace {

/// Another site's page can make a browser reach loopback, but not make it send loopback's name as the Host.
bool names_loopback(const std::string& host_header) {
  // An address with no host would stand for loopback.
  if (host_header.empty() || host_header.starts_with(':')) return false;

  try {
    const bool has_port = host_header.find(':') != std::string::npos && !host_header.ends_with(']');
    return net::Address::parse(has_port ? host_header : host_header + ":80").loopback();
  } catch (const std::invalid_argument&) {
    return false;
  }
}

}  // namespace

std::string_view why_not_local(const net::HttpRequest& request) {
  const auto has = [&](const char* header) { return request.headers.contains(header); };

  const bool relayed = has("forwarded") || has("x-forwarded-for") || has("x-real-ip");
  if (!request.peer.loopback() || relayed) return "only programs on this machine may use this route";
  if (!names_loopback(request.host)) return "the Host header must be localhost or a loopback address";
  return {};
}

}  // namespace fray
