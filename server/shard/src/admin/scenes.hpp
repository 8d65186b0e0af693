// Opening and ending instances, and sending a character to a scene. Each throws Refused, naming the field at fault.
#pragma once

#include "admin/request.hpp"

namespace fray::admin {

/// Its `scene` and `instance`, as a request names them.
json::object identify(const Host& host, std::size_t scene);

net::HttpResponse open_instance(Host& host, const Request& request);
net::HttpResponse end_instance(Host& host, const Request& request);
net::HttpResponse order_travel(Host& host, const Request& request);

}  // namespace fray::admin
