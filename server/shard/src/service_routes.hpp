// The HTTP routes by which a service on this machine sends notices and grants. docs/services.md has their JSON.
#pragma once

#include <string>
#include <string_view>

#include "exchange.hpp"

namespace fray {

inline constexpr std::string_view kServiceRoutes = "/services/";

/// For a path under kServiceRoutes, on the ticking thread.
net::HttpResponse answer_service(const net::HttpRequest& request, Host& host, Exchange& exchange);

}  // namespace fray
