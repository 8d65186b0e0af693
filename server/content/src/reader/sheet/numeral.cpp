#include "reader/sheet/numeral.hpp"

#include <algorithm>
#include <charconv>

#include "reader/spelling.hpp"

namespace fray::content {
namespace {

constexpr std::size_t kLongestNumeral = 64;

std::string in_ascii(std::string_view text) {
  std::string result{text};
  for (const auto& [from, to] : {std::pair{"\u2212", "-"}, {"％", "%"}, {"\u00a0", " "}, {"\u202f", " "}, {"’", "'"}}) {
    if (result.find(from) != std::string_view::npos) result = replaced(result, from, to);
  }
  return result;
}

/// The digits of "1234" or of "1,234", with any one mark between thousands.
std::optional<std::string> ungrouped(std::string_view whole) {
  const std::size_t first = whole.find_first_not_of("0123456789");
  if (first == std::string_view::npos) return std::string{whole};
  if (first == 0 || first > 3 || whole.front() == '0') return std::nullopt;

  std::string digits{whole.substr(0, first)};
  for (std::size_t at = first; at < whole.size(); at += 4) {
    const auto group = whole.substr(at + 1, 3);
    if (whole[at] != whole[first] || group.size() != 3 || !all_digits(group)) return std::nullopt;
    digits += group;
  }
  return digits;
}

std::optional<Numeral> read_digits(std::string_view body) {
  // A mark that comes twice can only be between thousands.
  const std::size_t mark = body.find_last_of(".,");
  const bool decimals = mark != std::string_view::npos && body.find(body[mark]) == mark;
  const auto whole = decimals ? body.substr(0, mark) : body;

  const auto digits = ungrouped(whole);
  if (!digits) return std::nullopt;
  if (!decimals) return Numeral{.plain = *digits};

  const auto fraction = body.substr(mark + 1);
  if (!all_digits(fraction)) return std::nullopt;

  const bool doubtful = all_digits(whole) && ungrouped(body).has_value();
  return Numeral{.plain = *digits + '.' + std::string{fraction},
                 .doubtful_mark = doubtful ? body[mark] : '\0',
                 .decimal_comma = body[mark] == ',' && !doubtful};
}

}  // namespace

std::optional<Numeral> read_numeral(std::string_view text) {
  if (text.size() > kLongestNumeral) return std::nullopt;

  const std::string ascii = in_ascii(text);
  std::string_view rest = ascii;
  const bool negative = rest.starts_with('-');
  if (negative || rest.starts_with('+')) rest.remove_prefix(1);

  const auto body = trimmed(rest.substr(0, rest.find_first_not_of("0123456789.,' _")));
  auto numeral = body.empty() || rest.starts_with(' ') ? std::nullopt : read_digits(body);
  if (!numeral) return std::nullopt;

  std::string& plain = numeral->plain;
  if (negative) plain.insert(plain.begin(), '-');
  plain += trimmed(rest.substr(body.size()));

  double number = 0;
  const auto [end, fault] = std::from_chars(plain.data(), plain.data() + plain.size(), number);
  const std::string_view unit{end};
  if (fault != std::errc{} || unit.find_first_of("0123456789,;|\n") != std::string_view::npos) return std::nullopt;

  if (unit.empty()) numeral->bare = number;
  return numeral;
}

}  // namespace fray::content
