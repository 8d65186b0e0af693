#include "admin/request.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include <boost/json/serialize.hpp>

#include <fray/combat/utf8.hpp>
#include <fray/shard/json.hpp>

namespace fray::admin {
namespace {

Value fields_of(const net::HttpRequest& request) {
  if (!request.post) return Value::Map(request.query.begin(), request.query.end());
  if (!request.query.empty()) throw Refused(400, "a POST takes its fields in its body, not in the query");
  if (request.body.empty()) return Value::Map{};

  // Parsing happens on the tick.
  constexpr std::size_t kLongestBody = 8192;
  if (request.body.size() > kLongestBody) throw Refused(413, "the body may take 8192 bytes");

  try {
    Value fields = from_json(request.body);
    if (!std::holds_alternative<Value::Map>(fields.held)) throw Refused(400, "the body must be a JSON object");
    return fields;
  } catch (const std::invalid_argument& error) {
    throw Refused(400, std::string{"the body: "} + error.what());
  }
}

}  // namespace

Request::Request(const net::HttpRequest& request, std::string_view known)
    : fields_(fields_of(request)), peer_(request.peer.host) {
  const std::string listed = ' ' + std::string{known} + ' ';
  for (const auto& [field, value] : fields_.map()) {
    if (!field.empty() && field.find(' ') == std::string::npos && listed.find(' ' + field + ' ') != std::string::npos)
      continue;
    throw Refused(400, field.substr(0, 64) + ": no such field; this route takes " +
                           (known.empty() ? "none" : std::string{known}));
  }
}

std::string Request::text(const std::string& field) const {
  const Value& value = fields_[field];
  if (!value.nothing() && !value.is(Value::Type::text)) throw Refused(400, field + ": it must be a string");
  return value.text();
}

std::string Request::required(const std::string& field) const {
  std::string given = text(field);
  if (given.empty()) throw Refused(400, field + ": it is missing");
  return given;
}

std::uint64_t Request::number(const std::string& field) const {
  const std::string digits = text(field);
  if (digits.empty()) return 0;

  // Ids and times are both below 2^53.
  std::uint64_t value = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
  if (error != std::errc{} || end != digits.data() + digits.size() || value > std::uint64_t{1} << 53U)
    throw Refused(400, field + ": it must be a whole number from 0 to 2^53");
  return value;
}

std::optional<bool> Request::flag(const std::string& field) const {
  const Value& value = fields_[field];
  if (value.nothing()) return std::nullopt;
  if (const auto* truth = std::get_if<bool>(&value.held)) return *truth;
  throw Refused(400, field + ": it must be true or false");
}

std::vector<std::string> Request::texts(const std::string& field) const {
  const Value& value = fields_[field];
  if (value.nothing()) return {};

  const auto* list = std::get_if<Value::List>(&value.held);
  const auto is_text = [](const Value& item) { return item.is(Value::Type::text); };
  if (list == nullptr || list->empty() || !std::ranges::all_of(*list, is_text))
    throw Refused(400, field + ": it must be a list of one string or more");

  std::vector<std::string> given;
  for (const Value& item : *list) given.push_back(item.text());
  return given;
}

std::size_t Request::scene(const Host& host) const {
  const std::string key = text("scene");
  const std::string instance = text("instance");
  if (key.empty() && instance.empty()) return 0;
  if (const auto found = host.find_scene(required("scene"), instance)) return *found;

  const auto known = std::ranges::find(host.game().scenes, key, &SceneDefinition::key);
  if (known == host.game().scenes.end()) throw Refused(404, "scene: there is no " + in_quotes(key));
  if (!instance.empty())
    throw Refused(404, "instance: " + in_quotes(key) + " has no " + in_quotes(instance) + " running here");
  if (known->instanced) throw Refused(400, "instance: it is missing");
  throw Refused(404, "scene: this shard does not run " + in_quotes(key));
}

Refused absent(const std::string& character) {
  return {404, "character: " + in_quotes(character) + " is in no scene"};
}

std::string in_quotes(const std::string& text) {
  return '"' + text.substr(0, 128) + '"';
}

net::HttpResponse reply(const json::value& body, unsigned status) {
  return {.status = status, .content_type = "application/json", .body = json::serialize(body) + '\n'};
}

net::HttpResponse refusal(unsigned status, std::string_view why) {
  return reply(json::object{{"error", printable(why)}}, status);
}

json::value finite(double number) {
  return std::isfinite(number) ? json::value(number) : json::value();
}

std::string printable(std::string_view text) {
  std::string copy{text};
  if (!is_utf8(text)) std::ranges::replace_if(copy, [](unsigned char byte) { return byte > 127; }, '?');
  return copy;
}

double brief(double number) {
  return std::round(number * 100) / 100;
}

}  // namespace fray::admin
