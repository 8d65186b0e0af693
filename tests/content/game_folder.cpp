#include "game_folder.hpp"

namespace fray::testing {

Content::Content() {
  write("game.toml", "name = 'Trial'\n");
  write("archetypes.toml", "[hero]\nplayer = true\n");
  write("scenes.toml", "[yard]\nsize = [60, 40]\n");
}

std::vector<std::string> Content::problems() const {
  std::vector<std::string> lines;
  try {
    load();
  } catch (const ContentError& error) {
    for (const auto& [file, line, message] : error.problems()) {
      lines.push_back(file + ':' + std::to_string(line) + ": " + message);
    }
  }
  return lines;
}

::testing::AssertionResult Content::only_problem(std::string_view start, std::string_view part) const {
  const auto found = problems();
  if (found.size() == 1 && found[0].starts_with(start) && found[0].find(part) != std::string::npos) {
    return ::testing::AssertionSuccess();
  }

  auto failure = ::testing::AssertionFailure() << "expected only: " << start << " ... " << part;
  for (const auto& line : found) failure << "\n   but there is: " << line;
  return failure;
}

void Content::expect_each_alone(const std::string& file, const std::vector<Mistake>& mistakes) const {
  for (const auto& [text, start, part] : mistakes) {
    write(file, text);
    EXPECT_TRUE(only_problem(file + ':' + std::string{start}, part)) << text.substr(0, 300);
  }
}

}  // namespace fray::testing
