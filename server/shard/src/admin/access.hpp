// Who may use the admin routes: whoever shows the token, unless a page of another origin made the request.
//
// The token travels only in a header, which no browser adds by itself, and no response grants another origin anything.
// So being on loopback counts for nothing, and neither does the Host, which a page can choose by way of its own DNS.
#pragma once

#include <optional>
#include <string>

#include <fray/net/network.hpp>

namespace fray::admin {

bool from_another_origin(const net::HttpRequest& request);

class Access {
 public:
  /// Throws std::invalid_argument, without quoting it, for a token that is too short or could not be sent.
  explicit Access(std::string token);

  /// None for a request that may go on.
  std::optional<net::HttpResponse> refusal_of(const net::HttpRequest& request) const;

 private:
  bool is_token(std::string_view shown) const;

  std::string token_;
};

}  // namespace fray::admin
