#include <cstdint>
#include <limits>
#include <stdexcept>

#include <boost/json/parser.hpp>
#include <boost/json/serialize.hpp>

#include <fray/shard/json.hpp>

namespace fray {
namespace {

namespace json = boost::json;

json::value encode(const Value& value) {
  if (const auto* truth = std::get_if<bool>(&value.held)) return *truth;
  if (const auto* whole = std::get_if<std::int64_t>(&value.held)) return *whole;
  if (const auto* real = std::get_if<double>(&value.held)) return *real;
  if (const auto* text = std::get_if<std::string>(&value.held)) return json::string(*text);

  if (const auto* list = std::get_if<Value::List>(&value.held)) {
    json::array items;
    for (const Value& item : *list) items.push_back(encode(item));
    return items;
  }
  if (value.nothing()) return nullptr;

  json::object fields;
  for (const auto& [key, field] : value.map()) fields[key] = encode(field);
  return fields;
}

Value decode(const json::value& value) {
  switch (value.kind()) {
    case json::kind::null: return {};
    case json::kind::bool_: return value.get_bool();
    case json::kind::int64: return value.get_int64();
    // Too great either way, and this is a fault where a rounded number would pass.
    case json::kind::uint64: return std::numeric_limits<std::int64_t>::max();
    case json::kind::double_: return value.get_double();
    case json::kind::string: return std::string_view{value.get_string()};
    case json::kind::array: {
      Value::List list;
      for (const json::value& item : value.get_array()) list.push_back(decode(item));
      return list;
    }
    case json::kind::object: break;
  }

  Value::Map map;
  for (const auto& field : value.get_object()) map.emplace(field.key(), decode(field.value()));
  return map;
}

}  // namespace

std::string to_json(const Value& value) {
  return json::serialize(encode(value));
}

Value from_json(std::string_view text) {
  constexpr std::string_view kBom = "\xef\xbb\xbf";
  if (text.starts_with(kBom)) text.remove_prefix(kBom.size());

  // The parser's own limit of 32 levels leaves the lower one of a Value to be reported by its name.
  json::parser parser;
  json::error_code error;
  const std::size_t used = parser.write(text, error);
  if (error) throw std::invalid_argument("it is not JSON: " + error.message() + " at byte " + std::to_string(used));
  return decode(parser.release());
}

}  // namespace fray
