#include "service_routes.hpp"

#include <algorithm>
#include <cctype>
#include <chrono>
#include <memory>
#include <optional>
#include <stdexcept>

#include <fray/combat/names.hpp>
#include <fray/shard/json.hpp>

#include "local_request.hpp"

namespace fray {
namespace {

/// Less than the handshake time, so that a slow disk is reported and not just hung up on.
constexpr std::chrono::seconds kTimeForReceipt{4};

net::HttpResponse json_response(unsigned status, const std::string& field, std::string_view text) {
  return {.status = status,
          .content_type = "application/json",
          .body = to_json(Value::Map{{field, text}}) + '\n',
          .allow = "POST"};
}

net::HttpResponse failure(unsigned status, std::string_view why) {
  return json_response(status, "error", why);
}

/// Only one that the service need not send again is a success.
net::HttpResponse response_for(Receipt::Outcome outcome) {
  using enum Receipt::Outcome;
  const unsigned failed = outcome == declined ? 422 : 409;
  return json_response(outcome == given || outcome == repeated ? 200 : failed, "outcome", name(outcome));
}

bool says_json(const net::HttpRequest& request) {
  const auto found = request.headers.find("content-type");
  if (found == request.headers.end()) return false;

  const std::string_view type = std::string_view{found->second}.substr(0, found->second.find_first_of("; \t"));
  return std::ranges::equal(type, std::string_view{"application/json"},
                            [](unsigned char a, unsigned char b) { return std::tolower(a) == b; });
}

std::optional<net::HttpResponse> refusal_of(const net::HttpRequest& request) {
  if (const std::string_view why = why_not_local(request); !why.empty()) return failure(403, why);
  if (request.headers.contains("origin"))
    return failure(403, "a web page may not use this route: the request has an Origin header");
  if (!request.post) return failure(405, "this route takes a POST");
  if (!says_json(request)) return failure(415, "the Content-Type must be application/json");
  return std::nullopt;
}

/// The object must have the text `label`, and may have `character` and `body`.
Value read_fields(const std::string& json, const std::string& label) {
  Value fields = from_json(json);
  const std::string known = label + ", character and body";
  if (!std::holds_alternative<Value::Map>(fields.held)) throw std::invalid_argument("it must be an object of " + known);

  for (const auto& [key, value] : fields.map()) {
    if (key == "body") continue;
    if (key != label && key != "character") {
      const bool quotable = key.size() <= 64;
      throw std::invalid_argument((quotable ? key : "one of its keys") + ": no such field; there are " + known);
    }
    if (!value.is(Value::Type::text)) throw std::invalid_argument(key + ": it must be a string");
  }
  if (fields[label].nothing()) throw std::invalid_argument(label + ": it is missing");
  return fields;
}

net::HttpResponse take_notice(const std::string& json, Host& host) {
  const Value fields = read_fields(json, "name");
  const bool posted = host.notify({fields["name"].text(), fields["body"], fields["character"].text()});
  return posted ? json_response(202, "outcome", "posted") : response_for(Receipt::Outcome::absent);
}

net::HttpResponse take_grant(const std::string& json, Exchange& exchange) {
  const Value fields = read_fields(json, "key");
  const auto response = std::make_shared<std::optional<net::HttpResponse>>();

  const bool taken = exchange.put(
      Exchange::AwaitedGrant{{fields["character"].text(), fields["key"].text(), fields["body"]},
                             [response](const Receipt& receipt) { *response = response_for(receipt.outcome); }});
  if (!taken) return failure(503, "the shard takes no grant just now: send it again");

  return {.later = [response, deadline = std::chrono::steady_clock::now() + kTimeForReceipt] {
    if (*response || std::chrono::steady_clock::now() < deadline) return *response;
    return std::optional{failure(503, "the grant is not on disk yet: send it again")};
  }};
}

}  // namespace

net::HttpResponse answer_service(const net::HttpRequest& request, Host& host, Exchange& exchange) {
  const std::string_view route = std::string_view{request.path}.substr(kServiceRoutes.size());
  if (route != "notices" && route != "grants")
    return failure(404, "the routes are /services/notices and /services/grants");
  if (auto refusal = refusal_of(request)) return std::move(*refusal);

  try {
    return route == "grants" ? take_grant(request.body, exchange) : take_notice(request.body, host);
  } catch (const std::invalid_argument& error) {
    return failure(400, error.what());
  }
}

}  // namespace fray
