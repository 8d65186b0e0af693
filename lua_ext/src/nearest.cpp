#include <algorithm>
#include <array>
#include <cstddef>
#include <numeric>
#include <optional>
#include <utility>

#include <fray/lua_ext/nearest.hpp>

namespace fray {
namespace {

constexpr std::size_t kMaxWord = 128;

/// A word that people try, and fray's own, which is too many slips away.
constexpr auto kOtherWords = std::to_array<std::pair<std::string_view, std::string_view>>({{"health", "max_health"},
                                                                                           {"knockback", "knock"},
                                                                                           {"knock_up", "knock"},
                                                                                           {"knock", "knockback"},
                                                                                           {"die", "death"},
                                                                                           {"death", "die"}});

bool same(char a, char b) {
  const auto lower = [](char letter) { return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter; };
  return lower(a) == lower(b);
}

/// The optimal string alignment distance, if it is below `limit`.
std::optional<std::size_t> slips(std::string_view word, std::string_view name, std::size_t limit) {
  if (std::max(word.size(), name.size()) - std::min(word.size(), name.size()) >= limit) return std::nullopt;

  std::array<std::array<std::size_t, kMaxWord + 1>, 3> rows;
  std::iota(rows[0].begin(), rows[0].begin() + word.size() + 1, std::size_t{0});
  for (std::size_t i = 1; i <= name.size(); ++i) {
    auto& row = rows[i % 3];
    const auto& above = rows[(i + 2) % 3];
    const auto& two_above = rows[(i + 1) % 3];

    row[0] = i;
    for (std::size_t j = 1; j <= word.size(); ++j) {
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (same(name[i - 1], word[j - 1]) ? 0 : 1)});
      const bool swapped = i > 1 && j > 1 && same(name[i - 1], word[j - 2]) && same(name[i - 2], word[j - 1]);
      if (swapped) row[j] = std::min(row[j], two_above[j - 2] + 1);
    }
  }

  const std::size_t count = rows[name.size() % 3][word.size()];
  return count < limit ? std::optional{count} : std::nullopt;
}

}  // namespace

std::string suggestion(std::string_view word, std::span<const std::string_view> known) {
  if (word.empty() || word.size() > kMaxWord) return {};

  std::string_view best;
  std::size_t limit = std::max<std::size_t>(1, word.size() / 3) + 1;
  for (const std::string_view name : known) {
    if (const auto count = slips(word, name, limit)) {
      best = name;
      limit = *count;
    }
  }
  for (const auto& [tried, own] : kOtherWords) {
    if (limit > 0 && std::ranges::equal(word, tried, same) && std::ranges::count(known, own) > 0) best = own;
  }
  return best.empty() ? std::string{} : " (did you mean \"" + std::string(best) + "\"?)";
}

}  // namespace fray
