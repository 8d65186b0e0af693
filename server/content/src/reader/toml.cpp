#include "reader/toml.hpp"

#include <algorithm>

#include <toml++/toml.h>

#include "reader/toml_guard.hpp"

namespace fray::content {
namespace {

Value convert(const toml::node& node, int depth);

std::vector<Value> members(const toml::table& table, int depth) {
  // A toml::table is sorted by key.
  std::vector<std::pair<const toml::key*, const toml::node*>> written;
  for (const auto& [key, node] : table) written.emplace_back(&key, &node);
  std::ranges::sort(written, [](auto a, auto b) { return a.first->source().begin < b.first->source().begin; });

  std::vector<Value> result;
  for (const auto& [key, node] : written) {
    result.push_back(convert(*node, depth + 1));
    result.back().key = key->str();
  }
  return result;
}

Value convert(const toml::node& node, int depth) {
  const int line = static_cast<int>(node.source().begin.line);
  if (depth > kMaxDepth) throw too_deep(line);

  if (const auto* table = node.as_table()) {
    return {.kind = Value::Kind::table, .line = line, .items = members(*table, depth)};
  }
  if (const auto* array = node.as_array()) {
    Value list{.kind = Value::Kind::list, .line = line};
    for (const auto& item : *array) list.items.push_back(convert(item, depth + 1));
    return list;
  }
  if (const auto* whole = node.as_integer()) {
    const std::int64_t number = whole->get();
    return {.kind = Value::Kind::number,
            .line = line,
            .number = static_cast<double>(number),
            .text = std::to_string(number)};
  }
  if (const auto* real = node.as_floating_point()) {
    return {.kind = Value::Kind::number, .line = line, .number = real->get()};
  }
  if (const auto* text = node.as_string()) return {.kind = Value::Kind::text, .line = line, .text = text->get()};
  if (const auto* flag = node.as_boolean()) return {.kind = Value::Kind::flag, .line = line, .flag = flag->get()};
  return {.kind = Value::Kind::date, .line = line};
}

}  // namespace

Value parse_toml(std::string_view text) {
  try {
    guard_toml(text);
    return convert(toml::parse(text), 0);
  } catch (const toml::parse_error& error) {
    throw TomlFault(static_cast<int>(error.source().begin.line), std::string{error.description()});
  }
}

std::optional<Value> parse_toml(std::string_view text, std::string_view file, Problems& problems) {
  try {
    return parse_toml(text);
  } catch (const TomlFault& error) {
    problems.add(file, error.line, error.what());
  }
  return std::nullopt;
}

}  // namespace fray::content
