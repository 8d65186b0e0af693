#include "reader/toml.hpp"

#include <algorithm>
#include <cctype>

#include <fmt/core.h>
#include <toml++/toml.h>

#include "reader/spelling.hpp"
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

/// The parser counts columns in characters, not in bytes.
std::size_t offset_of(std::string_view text, toml::source_position position) {
  std::size_t at = 0;
  for (toml::source_position here{1, 1}; at < text.size() && here < position; ++at) {
    if (text[at] == '\n') {
      here = {here.line + 1, 1};
    } else if ((static_cast<unsigned char>(text[at]) & 0xc0U) != 0x80) {
      ++here.column;
    }
  }
  return at;
}

/// Whether it is such as 2s, 120% or enemy. Quotes would not mend a number or a flag that is badly written.
bool is_bare_text(std::string_view word) {
  const auto telling = [](unsigned char each) { return std::isalpha(each) != 0 || each == '%'; };
  const auto plain = [&](unsigned char each) {
    return telling(each) ||
           std::string_view{"0123456789_-+./ "}.find(static_cast<char>(each)) != std::string_view::npos;
  };
  if (!std::ranges::all_of(word, plain) || std::ranges::none_of(word, telling)) return false;

  try {
    return toml::parse("value = " + lower_case(word)).empty();
  } catch (const toml::parse_error&) {
    return true;
  }
}

/// What to say if the fault at `at` is in a field's value, or an item of its list, that only lacks quotes.
std::optional<std::string> missing_quotes(std::string_view text, std::size_t at) {
  const std::size_t equals = text.substr(0, at).rfind('=');
  if (equals == std::string_view::npos) return std::nullopt;

  const std::size_t start = text.substr(0, at).find_last_of("=[,\n") + 1;
  const auto between = text.substr(equals + 1, start - equals - 1);
  const bool in_list = trimmed(between).starts_with('[') && between.find(']') == std::string_view::npos;
  const std::size_t end = text.find_first_of(",]}#\n", start);
  const auto word = trimmed(text.substr(start, end - start));
  if ((!between.empty() && !in_list) || end < at || !is_bare_text(word)) return std::nullopt;

  const auto before = text.substr(0, equals);
  const auto field = trimmed(before.substr(before.find_last_of("{,\n") + 1));
  if (field.empty() || field.find_first_of("=#") != std::string_view::npos) return std::nullopt;
  return fmt::format(R"({0}: {1} must be in quotes: write "{1}")", shortened(field), shortened(word));
}

/// The parser's own words, unless they are about a line that ends within braces, which looks right to most people.
std::string reworded_fault(std::string_view fault) {
  const bool line_ended =
      fault.ends_with(R"(saw '\n')") || fault.ends_with(R"(saw '\r')") || fault.ends_with("saw '#'");
  if (!line_ended || fault.find("inline table") == std::string_view::npos) return std::string{fault};
  return "a table in { } must end on the line where it starts: close it there, or write each part as field.part = 1";
}

}  // namespace

Value parse_toml(std::string_view text) {
  try {
    guard_toml(text);
    return convert(toml::parse(text), 0);
  } catch (const toml::parse_error& error) {
    const toml::source_position position = error.source().begin;
    throw TomlFault(static_cast<int>(position.line),
                    missing_quotes(text, offset_of(text, position)).value_or(reworded_fault(error.description())));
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
