#include "pattern.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "errors.hpp"
#include "sandbox.hpp"

namespace fray::lua {
namespace {

constexpr std::size_t kMaxCaptures = 32;

/// Each takes a level of the C++ stack.
constexpr std::ptrdiff_t kMaxRepeats = 200;

std::size_t byte_of(char c) {
  return static_cast<unsigned char>(c);
}

std::bitset<256> bytes_between(char first, char last) {
  if (byte_of(last) < byte_of(first)) return {};
  return (~std::bitset<256>{} >> (255 - (byte_of(last) - byte_of(first)))) << byte_of(first);
}

/// What `%c` stands for. The classes are those of ASCII, whatever the host's locale.
std::bitset<256> bytes_of_escape(char c) {
  struct Class {
    char name;
    /// The first and the last of each range.
    std::string_view ranges;
  };
  static constexpr auto kClasses = std::to_array<Class>({{'a', "azAZ"},
                                                         {'c', {"\0\x1F\x7F\x7F", 4}},
                                                         {'d', "09"},
                                                         {'g', "!~"},
                                                         {'l', "az"},
                                                         {'p', "!/:@[`{~"},
                                                         {'s', "\t\r  "},
                                                         {'u', "AZ"},
                                                         {'w', "azAZ09"},
                                                         {'x', "09afAF"}});

  const bool inverse = c >= 'A' && c <= 'Z';
  const auto* found = std::ranges::find(kClasses, inverse ? static_cast<char>(c - 'A' + 'a') : c, &Class::name);
  if (found == kClasses.end()) return bytes_between(c, c);

  std::bitset<256> bytes;
  for (auto ranges = found->ranges; !ranges.empty(); ranges.remove_prefix(2))
    bytes |= bytes_between(ranges[0], ranges[1]);
  return inverse ? ~bytes : bytes;
}

bool skip(std::string_view& text, char c) {
  if (!text.starts_with(c)) return false;
  text.remove_prefix(1);
  return true;
}

}  // namespace

// ---- Reading a pattern ----

Pattern::Pattern(lua_State* lua, std::string_view pattern, bool may_anchor) : lua_(lua), unread_(pattern) {
  step(2 * pattern.size());
  anchored_ = may_anchor && skip(unread_, '^');
  while (!unread_.empty()) items_.push_back(read_item());

  if (!unclosed_.empty()) fail(lua, "the pattern lacks a ')'");
  if (std::ranges::count_if(items_, [](const Item& item) { return item.times != 0; }) > kMaxRepeats) {
    fail(lua, "a pattern may repeat at most " + std::to_string(kMaxRepeats) + " items");
  }
}

Pattern::Item Pattern::read_item() {
  if (skip(unread_, '(')) return read_capture(true);
  if (skip(unread_, ')')) return read_capture(false);
  if (unread_ == "$" && skip(unread_, '$')) return {.kind = Item::Kind::end};
  if (auto special = read_special()) return *special;

  Item item{.bytes = read_bytes()};
  for (const char times : {'*', '+', '-', '?'}) {
    if (item.times == 0 && skip(unread_, times)) item.times = times;
  }
  return item;
}

Pattern::Item Pattern::read_capture(bool opens) {
  if (opens) {
    if (captures_.size() == kMaxCaptures) fail(lua_, "a pattern may have at most 32 captures");
    unclosed_.push_back(captures_.size());
    captures_.push_back({.position = unread_.starts_with(')')});
    return {.kind = Item::Kind::open, .capture = unclosed_.back()};
  }

  if (unclosed_.empty()) fail(lua_, "the pattern has a ')' that closes nothing");
  const std::size_t capture = unclosed_.back();
  unclosed_.pop_back();
  return {.kind = Item::Kind::close, .capture = capture};
}

std::optional<Pattern::Item> Pattern::read_special() {
  const char name = unread_.size() > 1 && unread_[0] == '%' ? unread_[1] : ' ';
  if (name != 'b' && name != 'f' && (name < '0' || name > '9')) return std::nullopt;
  unread_.remove_prefix(2);

  if (name == 'b') {
    constexpr const char* kPair = "two characters after '%b'";
    return Item{.kind = Item::Kind::balanced, .opener = take(kPair), .closer = take(kPair)};
  }
  if (name == 'f') {
    if (!skip(unread_, '[')) fail(lua_, "the pattern lacks a '[' after '%f'");
    return Item{.kind = Item::Kind::frontier, .bytes = read_set()};
  }

  const auto capture = static_cast<std::size_t>(name - '1');
  if (capture >= captures_.size() || std::ranges::count(unclosed_, capture) > 0) {
    fail(lua_, std::string{"the pattern has no capture %"} + name + " to repeat");
  }
  return Item{.kind = Item::Kind::repeat_capture, .capture = capture};
}

Pattern::Bytes Pattern::read_bytes() {
  const char c = take("a character");
  if (c == '.') return ~Bytes{};
  if (c == '%') return bytes_of_escape(take("a character after '%'"));
  return c == '[' ? read_set() : bytes_between(c, c);
}

Pattern::Bytes Pattern::read_set() {
  constexpr const char* kEnd = "a ']'";
  const bool inverse = skip(unread_, '^');

  // The first character may be a `]`.
  Bytes bytes;
  do {
    const char c = take(kEnd);
    if (c == '%') {
      bytes |= bytes_of_escape(take(kEnd));
    } else {
      const bool range = !unread_.starts_with("-]") && skip(unread_, '-');
      bytes |= bytes_between(c, range ? take(kEnd) : c);
    }
  } while (!skip(unread_, ']'));
  return inverse ? ~bytes : bytes;
}

char Pattern::take(const char* missing) {
  if (unread_.empty()) fail(lua_, std::string{"the pattern lacks "} + missing);

  const char c = unread_.front();
  unread_.remove_prefix(1);
  return c;
}

// ---- Matching. A pattern has no alternatives, so each attempt sets every capture anew, and none needs undoing. ----

std::optional<std::size_t> Pattern::match(std::string_view text, std::size_t at) {
  text_ = text;
  return match_from(0, at);
}

std::optional<std::size_t> Pattern::match_from(std::size_t item, std::size_t at) {
  for (;; ++item) {
    step();
    if (item == items_.size()) return at;
    if (items_[item].times != 0) return match_repeated(item, at);

    const auto after = pass(items_[item], at);
    if (!after) return std::nullopt;
    at = *after;
  }
}

std::optional<std::size_t> Pattern::match_repeated(std::size_t item, std::size_t at) {
  const Item& repeated = items_[item];
  if (repeated.times == '-') {
    for (;; ++at) {
      if (const auto end = match_from(item + 1, at)) return end;
      if (!fits(repeated, at)) return std::nullopt;
    }
  }

  const std::size_t least = repeated.times == '+' ? 1 : 0;
  const std::size_t most = repeated.times == '?' ? 1 : text_.size();
  std::size_t count = 0;
  while (count < most && fits(repeated, at + count)) ++count;
  step(count);

  for (std::size_t tries = count + 1; tries > least; --tries) {
    if (const auto end = match_from(item + 1, at + tries - 1)) return end;
  }
  return std::nullopt;
}

std::optional<std::size_t> Pattern::pass(const Item& item, std::size_t at) {
  const auto only_if = [](bool holds, std::size_t end) { return holds ? std::optional{end} : std::nullopt; };
  // The ends of the text count as a zero byte.
  const auto in_set = [&](std::size_t place) { return item.bytes[place < text_.size() ? byte_of(text_[place]) : 0]; };

  switch (item.kind) {
    case Item::Kind::bytes: return only_if(fits(item, at), at + 1);
    case Item::Kind::open: return captures_[item.capture].begin = at;
    case Item::Kind::close: return captures_[item.capture].end = at;
    case Item::Kind::balanced: return pass_balanced(item, at);
    case Item::Kind::frontier: return only_if(!in_set(at - 1) && in_set(at), at);
    case Item::Kind::end: return only_if(at == text_.size(), at);
    case Item::Kind::repeat_capture: break;
  }

  const auto [begin, end, position] = captures_[item.capture];
  step((end - begin) / 8);
  return only_if(!position && text_.substr(at).starts_with(text_.substr(begin, end - begin)), at + (end - begin));
}

std::optional<std::size_t> Pattern::pass_balanced(const Item& item, std::size_t at) {
  if (!text_.substr(at).starts_with(item.opener)) return std::nullopt;

  for (std::size_t depth = 1; ++at < text_.size();) {
    step();
    if (text_[at] == item.closer) {
      if (--depth == 0) return at + 1;
    } else if (text_[at] == item.opener) {
      ++depth;
    }
  }
  return std::nullopt;
}

bool Pattern::fits(const Item& item, std::size_t at) const {
  return at < text_.size() && item.bytes[byte_of(text_[at])];
}

void Pattern::step(std::size_t count) const {
  Sandbox::of(lua_).charge(static_cast<double>(count));
}

}  // namespace fray::lua
