#include "reader/spelling.hpp"

#include <algorithm>
#include <array>

namespace fray::content {

std::string_view trimmed(std::string_view text) {
  static constexpr auto kSpaces =
      std::to_array<std::string_view>({" ", "\t", "\r", "\n", "\u00a0", "\u200b", "\u202f", "\u3000", "\ufeff"});

  for (std::size_t before = 0; before != text.size();) {
    before = text.size();
    for (const auto space : kSpaces) {
      if (text.starts_with(space)) text.remove_prefix(space.size());
      if (text.ends_with(space)) text.remove_suffix(space.size());
    }
  }
  return text;
}

std::string lower_case(std::string_view text) {
  std::string result{text};
  for (char& each : result) {
    if (each >= 'A' && each <= 'Z') each = static_cast<char>(each - 'A' + 'a');
  }
  return result;
}

std::string bare_word(std::string_view text) {
  std::string result = lower_case(replaced(text, "\u00a0", ""));
  std::erase_if(result, [](char each) { return each == ' ' || each == '_' || each == '-'; });
  return result;
}

bool all_digits(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, [](char each) { return each >= '0' && each <= '9'; });
}

std::string replaced(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (auto at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
    result.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return result.append(text);
}

}  // namespace fray::content
