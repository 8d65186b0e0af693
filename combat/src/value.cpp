#include <cmath>

#include <fray/combat/names.hpp>
#include <fray/combat/units.hpp>
#include <fray/combat/utf8.hpp>
#include <fray/combat/value.hpp>

namespace fray {
namespace {

template <class Kind>
const Kind& held_or_empty(const Value& value) {
  static const Kind kEmpty{};
  const auto* held = std::get_if<Kind>(&value.held);
  return held != nullptr ? *held : kEmpty;
}

/// Stops at the first fault, so it costs no more than the limits allow.
class Inspection {
 public:
  std::string_view check(const Value& value, std::string_view key, int depth) {
    bytes_ += 8 + key.size() + value.text().size();
    if (bytes_ > Value::kMaxBytes) return "a value is at most 256 KiB";
    if (value.is(Value::Type::table) && depth == Value::kMaxDepth) return "tables nest at most 16 deep";
    if (!std::isfinite(value.number())) return "a number must be finite";
    if (value.integer() < -kMaxAmount || value.integer() > kMaxAmount) return "a whole number must be within 2^53";
    if (!is_utf8(key) || !is_utf8(value.text())) return "text must be UTF-8";

    for (const Value& item : value.list()) {
      if (const auto fault = check(item, {}, depth + 1); !fault.empty()) return fault;
    }
    for (const auto& [field, item] : value.map()) {
      if (const auto fault = check(item, field, depth + 1); !fault.empty()) return fault;
    }
    return {};
  }

 private:
  std::size_t bytes_ = 0;
};

}  // namespace

bool Value::is(Type type) const {
  switch (type) {
    case Type::boolean: return std::holds_alternative<bool>(held);
    case Type::integer: return std::holds_alternative<std::int64_t>(held);
    case Type::number: return std::holds_alternative<double>(held) || is(Type::integer);
    case Type::text: return std::holds_alternative<std::string>(held);
    default: return std::holds_alternative<List>(held) || std::holds_alternative<Map>(held);
  }
}

bool Value::boolean() const {
  return held_or_empty<bool>(*this);
}

std::int64_t Value::integer() const {
  return held_or_empty<std::int64_t>(*this);
}

double Value::number() const {
  return is(Type::integer) ? static_cast<double>(integer()) : held_or_empty<double>(*this);
}

const std::string& Value::text() const {
  return held_or_empty<std::string>(*this);
}

const Value::List& Value::list() const {
  return held_or_empty<List>(*this);
}

const Value::Map& Value::map() const {
  return held_or_empty<Map>(*this);
}

const Value& Value::operator[](std::string_view key) const {
  static const Value kNothing;
  const auto found = map().find(key);
  return found == map().end() ? kNothing : found->second;
}

bool operator==(const Value& a, const Value& b) {
  return a.held == b.held;
}

std::string_view name(Value::Type type) {
  return kValueTypeNames.at(static_cast<std::size_t>(type));
}

std::string_view fault_of(const Value& value) {
  return Inspection{}.check(value, {}, 0);
}

}  // namespace fray
