// The name that an error offers in place of a misspelt one.
#include <array>
#include <string>
#include <utility>
#include <vector>

#include <gtest/gtest.h>

#include <fray/lua_ext/nearest.hpp>

namespace fray::testing {
namespace {

using Cases = std::vector<std::pair<std::string, std::string>>;

TEST(Suggestion, OffersTheNearestNameAndNothingFarFetched) {
  constexpr auto kKnown = std::to_array<std::string_view>({"burn", "barn", "fireball", "firebolt"});
  const Cases cases{
      {"brun", "burn"},
      {"bur", "burn"},
      {"BARN", "barn"},
      {"born", "burn"},
      {"firebol", "firebolt"},
      {"fierbal", "fireball"},
      {"frost", ""},
      {"", ""},
      {std::string(200, 'b'), ""},
  };
  for (const auto& [word, name] : cases) {
    EXPECT_EQ(suggestion(word, kKnown), name.empty() ? "" : " (did you mean \"" + name + "\"?)") << word;
  }
}

}  // namespace
}  // namespace fray::testing
