#include "reader/problems.hpp"

#include <algorithm>
#include <set>
#include <tuple>

#include <fmt/core.h>

#include <fray/lua_ext/nearest.hpp>

#include "reader/unicode.hpp"

namespace fray {
namespace {

/// Pairs of letters that all suggestions together may compare: a second or two.
constexpr std::size_t kMaxCompared = 500'000'000;
constexpr std::size_t kMaxListed = 10'000;
constexpr std::size_t kMaxShown = 80;
constexpr std::size_t kMaxMessage = 1000;

std::string cut_short(std::string_view text, std::size_t limit) {
  if (text.size() <= limit) return std::string{text};

  // Cutting inside a character would leave invalid UTF-8.
  std::size_t end = limit;
  while (end > 0 && (static_cast<unsigned char>(text[end]) & 0xc0) == 0x80) --end;
  return std::string{text.substr(0, end)} + "...";
}

/// The start of a message that names a workbook's sheet, as Source::report writes it.
std::string_view sheet_of(std::string_view message) {
  constexpr std::string_view kStart = "sheet \"";
  return message.substr(0, message.starts_with(kStart) ? message.find('"', kStart.size()) : 0);
}

/// Scenes that use one faulty map each find the same problem, which is listed once.
std::vector<Problem> in_order(const std::vector<Problem>& problems) {
  std::vector<Problem> result;
  std::set<std::tuple<std::string_view, int, std::string_view>> seen;
  for (const auto& each : problems) {
    if (seen.emplace(each.file, each.line, each.message).second) result.push_back(each);
  }
  std::ranges::stable_sort(result, {}, [](const Problem& each) {
    return std::tuple{std::string_view{each.file}, sheet_of(each.message), each.line};
  });
  return result;
}

std::string listing(const std::vector<Problem>& problems) {
  std::string text;
  for (const auto& [file, line, message] : problems) {
    if (!text.empty()) text += '\n';
    text += line == 0 ? fmt::format("{}: {}", file, message) : fmt::format("{}:{}: {}", file, line, message);
  }
  return text;
}

}  // namespace

ContentError::ContentError(std::vector<Problem> problems)
    : std::runtime_error(listing(problems = in_order(problems))), problems_(std::move(problems)) {}

namespace content {

std::string printable(std::string_view whole) {
  const std::string text = cut_short(whole, kMaxMessage);
  const std::size_t valid = utf8_length(text);

  std::string result;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const auto byte = static_cast<unsigned char>(text[at]);
    if (byte < 0x20 || byte == 0x7f || (byte >= 0x80 && at >= valid)) {
      result += fmt::format("\\x{:02x}", byte);
    } else {
      result += text[at];
    }
  }
  return result;
}

void Problems::add(std::string_view file, int line, std::string_view message) {
  if (rereading_ != nullptr && !rereading_->seen_.emplace(line, message).second) {
    ++repeats_;
    return;
  }

  found_.push_back({.file = printable(file), .line = line, .message = printable(message)});
  if (rereading_ != nullptr) found_.back().message += rereading_->suffix;
  if (found_.size() <= kMaxListed) return;

  found_.back().message = fmt::format("checking stopped here, after {} problems", kMaxListed);
  raise();
}

bool Problems::first_about(const std::string& subject) {
  const bool first = subjects_.insert(subject).second;
  if (!first) ++repeats_;
  return first;
}

std::string Problems::suggest(std::string_view word, std::span<const std::string_view> known) const {
  if (compared_ > kMaxCompared) return "";

  for (const auto name : known) compared_ += name.size() * word.size();
  return suggestion(word, known);
}

void Problems::raise() const {
  if (!found_.empty()) throw ContentError(found_);
}

std::string shortened(std::string_view text) {
  return cut_short(text, kMaxShown);
}

std::string_view meant(std::string_view word, std::span<const std::string_view> known) {
  if (word.size() > kMaxShown) return {};

  const std::string best = suggestion(word, known);
  if (best.empty()) return {};
  return *std::ranges::find_if(known, [&](std::string_view name) { return suggestion(word, {&name, 1}) == best; });
}

}  // namespace content
}  // namespace fray
