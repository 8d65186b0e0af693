// The admin routes. docs/admin.md is their reference.
//
// They run between steps, on the ticking thread, and a tick begins no more of them once they have had 2 ms of it. Long
// answers are only copied there, and written by the Clerk.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include <fray/net/network.hpp>
#include <fray/session/host.hpp>

#include "incident_log.hpp"
#include "overload.hpp"
#include "reloader.hpp"
#include "tick_times.hpp"

namespace fray::admin {

inline constexpr std::string_view kRoutes = "/admin/";

/// The answer of a shard that has no token.
net::HttpResponse turned_off();

class Admin {
 public:
  /// All must outlive it.
  struct Subjects {
    Host& host;
    Reloader& reloader;
    TickTimes& times;
    const Overload& overload;
    IncidentLog& log;
    bool has_store = false;
  };

  /// Throws std::invalid_argument for a token that will not do.
  Admin(const Subjects& subjects, std::string token);
  Admin(const Admin&) = delete;
  Admin& operator=(const Admin&) = delete;
  ~Admin();

  /// For a path under kRoutes.
  net::HttpResponse answer(const net::HttpRequest& request);
  /// For the demo's page, which has no token. It changes nothing, and answers only this machine's own pages.
  net::HttpResponse inspect(const net::HttpRequest& request);

  void tick(Time now);
  void sent(std::string_view frame);
  void received(std::string_view frame);
  void stepped(std::size_t scene, const Events& events);
  void ended(std::size_t scene);

 private:
  class Desk;
  std::unique_ptr<Desk> desk_;
};

}  // namespace fray::admin
