// What every admin route shares: reading a request's fields, and answering in JSON.
#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include <boost/json/value.hpp>

#include <fray/net/network.hpp>
#include <fray/session/host.hpp>

namespace fray::admin {

namespace json = boost::json;

/// Thrown by a route, and answered with its status and message.
struct Refused : std::runtime_error {
  Refused(unsigned http_status, const std::string& why) : std::runtime_error(why), status(http_status) {}

  unsigned status;
};

/// The fields of a GET's query or of a POST's JSON object. Whatever is wrong with one throws Refused, naming it.
class Request {
 public:
  /// `known` lists the route's fields, with spaces between.
  Request(const net::HttpRequest& request, std::string_view known);

  /// Each gives an empty one, or 0, for a field that is absent.
  std::string text(const std::string& field) const;
  std::uint64_t number(const std::string& field) const;
  std::optional<bool> flag(const std::string& field) const;
  /// Refuses an empty list.
  std::vector<std::string> texts(const std::string& field) const;
  /// Refuses an absent one.
  std::string required(const std::string& field) const;
  /// The number of the running one that `scene` and `instance` name, or of the shard's first.
  std::size_t scene(const Host& host) const;

  /// For the log.
  const std::string& peer() const { return peer_; }

 private:
  Value fields_;
  std::string peer_;
};

Refused absent(const std::string& character);
/// The start of what a request said, for a refusal.
std::string in_quotes(const std::string& text);

net::HttpResponse reply(const json::value& body, unsigned status = 200);
net::HttpResponse refusal(unsigned status, std::string_view why);

/// JSON has only finite numbers, so any other is null.
json::value finite(double number);
/// And only UTF-8, which a script's message need not be.
std::string printable(std::string_view text);
/// To two decimals: enough for a picture, in a third of the digits.
double brief(double number);

inline std::int64_t millis(Time time) {
  return time.time_since_epoch().count();
}

}  // namespace fray::admin
