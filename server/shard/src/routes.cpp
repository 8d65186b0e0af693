#include "routes.hpp"

#include "asset_routes.hpp"
#include "service_routes.hpp"

namespace fray {
namespace {

using Callers = Routes::Callers;

Callers callers_of(std::string_view path) {
  if (path == "/healthz" || path == "/readyz" || path == "/icon.svg") return Callers::both;

  const bool operators = path == "/metrics" || path.starts_with(admin::kRoutes) || path.starts_with(kDashboard);
  return operators ? Callers::operators : Callers::players;
}

}  // namespace

net::HttpResponse Routes::answer(const net::HttpRequest& request, Callers callers) const {
  const std::string_view path = request.path;
  const Callers meant = callers_of(path);
  if (callers != Callers::both && meant != Callers::both && meant != callers) {
    return {.status = 404, .body = "no such page at this address\n"};
  }

  if (path.starts_with(admin::kRoutes)) return admin != nullptr ? admin->answer(request) : admin::turned_off();
  if (path.starts_with(kServiceRoutes)) return answer_service(request, host, exchange);
  if (request.post) return {.status = 405, .body = "only GET and HEAD are answered here\n"};

  if (path == "/healthz") return {.body = "ok\n"};
  if (path == "/readyz") {
    if (store_status().error.empty()) return {.body = "ready\n"};
    return {.status = 503, .body = "the store cannot save\n"};
  }
  if (path == "/metrics") {
    return {.content_type = "text/plain; version=0.0.4; charset=utf-8", .body = metrics.render(host, store_status())};
  }
  if (path.starts_with("/assets/")) return serve_asset(host, path.substr(path.find('/', 1) + 1), request);
  if (path == "/animations") return serve_animation_index(host, request);
  if (path == "/catalog") return serve_catalog(host, request);
  if (path == "/inspect" && inspectable && admin != nullptr) return admin->inspect(request);
  return pages.answer(request.path);
}

}  // namespace fray
