
#include <algorithm>
#include <cmath>
#include <cstddef>

#include <fray/map/limits.hpp>
#include <fray/map/text.hpp>

namespace fray::map {

std::string_view trim(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

std::vector<std::string_view> words(std::string_view text) {
  std::vector<std::string_view> found;
  for (text = trim(text); !text.empty(); text = trim(text.substr(found.back().size()))) {
    found.emplace_back(text.begin(), std::ranges::find_if(text, is_space));
  }
  return found;
}

bool same_name(std::string_view a, std::string_view b) {
  const auto lower = [](char letter) { return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter; };
  return std::ranges::equal(trim(a), trim(b), {}, lower, lower);
}

std::string quote(std::string_view text) {
  constexpr std::size_t kLongest = 60;
  std::size_t length = std::min(text.size(), kLongest);
  const auto inside_a_letter = [&] { return (static_cast<unsigned char>(text[length]) & 0xc0U) == 0x80U; };
  while (length > 0 && length < text.size() && inside_a_letter()) --length;

  std::string shown(text.substr(0, length));
  std::ranges::replace_if(shown, [](unsigned char byte) { return byte < ' ' || byte == 0x7f; }, '?');
  return '"' + shown + (length < text.size() ? "...\"" : "\"");
}

std::optional<float> parse_height(std::string_view text) {
  const auto metres = parse<double>(text);
  if (metres && std::abs(*metres) <= kMaxHeight) return static_cast<float>(*metres);
  return std::nullopt;
}

}  // namespace fray::map
