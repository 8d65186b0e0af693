#include "asset_routes.hpp"

#include <charconv>

namespace fray {
namespace {

net::HttpResponse hashed_response(std::uint64_t hash, std::string body) {
  return {.content_type = "application/x-protobuf",
          .body = std::move(body),
          .etag = '"' + anim::hash_text(hash) + '"',
          .cache_control = "public, max-age=31536000, immutable"};
}

/// A 304 if the request's If-None-Match lists the hash, weakly or not.
std::optional<net::HttpResponse> not_modified(std::uint64_t hash, const net::HttpRequest& request) {
  const auto known = request.headers.find("if-none-match");
  if (known == request.headers.end()) return std::nullopt;

  net::HttpResponse response = hashed_response(hash, {});
  if (known->second != "*" && known->second.find(response.etag) == std::string::npos) return std::nullopt;

  response.status = 304;
  return response;
}

net::HttpResponse serve_hash(Host& host, std::uint64_t hash, const net::HttpRequest& request) {
  const std::string* asset = host.asset(hash);
  if (asset == nullptr && host.animations().find(hash) == nullptr) return {.status = 404, .body = "no such asset\n"};
  if (auto response = not_modified(hash, request)) return *std::move(response);
  if (asset != nullptr) return hashed_response(hash, *asset);

  return {.later = [hash, lease = host.animations().request(hash)]() -> std::optional<net::HttpResponse> {
    if (lease.waiting()) return std::nullopt;
    if (lease.action() != nullptr) return hashed_response(hash, lease.action()->bytes);
    return net::HttpResponse{.status = 503, .body = "the shard cannot load that action now\n"};
  }};
}

}  // namespace

net::HttpResponse serve_asset(Host& host, std::string_view hex, const net::HttpRequest& request) {
  std::uint64_t hash = 0;
  const auto [end, error] = std::from_chars(hex.data(), hex.data() + hex.size(), hash, 16);
  if (error != std::errc{} || end != hex.data() + hex.size()) return {.status = 404, .body = "no such asset\n"};
  return serve_hash(host, hash, request);
}

net::HttpResponse serve_animation_index(Host& host, const net::HttpRequest& request) {
  net::HttpResponse response = serve_hash(host, host.animations().library().hash, request);
  response.cache_control = "no-cache";
  return response;
}

net::HttpResponse serve_catalog(Host& host, const net::HttpRequest& request) {
  net::HttpResponse response = serve_hash(host, host.catalog_hash(), request);
  response.cache_control = "no-cache";
  return response;
}

}  // namespace fray
