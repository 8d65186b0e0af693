// Which path leads where, and at which of the shard's addresses. docs/shard.md lists them.
#pragma once

#include <functional>

#include "admin/admin.hpp"
#include "exchange.hpp"
#include "metrics.hpp"
#include "pages.hpp"

namespace fray {

struct Routes {
  /// Whom an address is for.
  enum class Callers : std::uint8_t { players, operators, both };

  net::HttpResponse answer(const net::HttpRequest& request, Callers callers) const;

  Host& host;
  Exchange& exchange;
  Metrics& metrics;
  /// Null without a token.
  admin::Admin* admin;
  bool inspectable = false;
  std::function<StoreStatus()> store_status;
  Pages pages;
};

}  // namespace fray
