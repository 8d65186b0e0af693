#include "admin/access.hpp"

#include <algorithm>
#include <cctype>
#include <utility>

#include "admin/request.hpp"

namespace fray::admin {
namespace {

std::optional<std::string_view> header(const net::HttpRequest& request, std::string_view name) {
  const auto found = request.headers.find(name);
  return found == request.headers.end() ? std::nullopt : std::optional<std::string_view>{found->second};
}

bool same_but_for_case(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, [](unsigned char x, unsigned char y) { return std::tolower(x) == std::tolower(y); });
}

std::string_view bearer_of(const net::HttpRequest& request) {
  constexpr std::string_view kScheme = "Bearer ";
  const std::string_view value = header(request, "authorization").value_or("");
  if (!same_but_for_case(value.substr(0, kScheme.size()), kScheme)) return {};

  return value.substr(std::min(value.find_first_not_of(' ', kScheme.size()), value.size()));
}

}  // namespace

/// A browser's own word comes first, since it holds behind a proxy that rewrites the Host.
bool from_another_origin(const net::HttpRequest& request) {
  if (const auto site = header(request, "sec-fetch-site")) return *site != "same-origin" && *site != "none";

  const auto origin = header(request, "origin");
  return origin && !same_but_for_case(*origin, "http://" + request.host) &&
         !same_but_for_case(*origin, "https://" + request.host);
}

Access::Access(std::string token) : token_(std::move(token)) {
  const bool visible = std::ranges::all_of(token_, [](char letter) { return letter >= '!' && letter <= '~'; });
  if (token_.size() < 16 || token_.size() > 512 || !visible)
    throw std::invalid_argument("the admin token must be 16 to 512 visible ASCII characters, with no spaces");
}

std::optional<net::HttpResponse> Access::refusal_of(const net::HttpRequest& request) const {
  if (from_another_origin(request)) return refusal(403, "a page of another origin may not use the admin routes");

  const std::string_view shown = bearer_of(request);
  if (is_token(shown)) return std::nullopt;

  net::HttpResponse response =
      refusal(401, shown.empty() ? "send the admin token in the header Authorization: Bearer TOKEN"
                                 : "that is not this shard's admin token");
  response.headers["WWW-Authenticate"] = "Bearer realm=\"fray\"";
  return response;
}

/// It takes as long however much of a guess is right.
bool Access::is_token(std::string_view shown) const {
  volatile std::size_t difference = shown.size() ^ token_.size();
  for (std::size_t index = 0; index < shown.size(); ++index) {
    difference = difference | static_cast<unsigned char>(shown[index] ^ token_[index % token_.size()]);
  }
  return difference == 0;
}

}  // namespace fray::admin
