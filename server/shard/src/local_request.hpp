// The rule of the routes that take no token, and so are only for this machine.
#pragma once

#include <string_view>

#include <fray/net/network.hpp>

namespace fray {

/// Empty for a request that came from this machine, through no proxy, and was addressed to loopback by name.
std::string_view why_not_local(const net::HttpRequest& request);

}  // namespace fray
