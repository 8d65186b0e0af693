// The designer's commands as a newcomer meets them: docs/tutorial.md is followed, block by block.
#include <array>
#include <cstdio>
#include <sstream>
#include <vector>

#include <gmock/gmock.h>
#include <sys/wait.h>

#include "support/read_file.hpp"
#include "support/temp_folder.hpp"

namespace fray::testing {
namespace {

using ::testing::AllOf;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using Lines = std::vector<std::string>;

Lines lines_of(const std::string& text) {
  std::istringstream stream{text};
  Lines lines;
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

/// Whether the output is the lines shown, where "..." stands for any number of others.
bool shows(Lines::const_iterator shown, Lines::const_iterator shown_end, Lines::const_iterator output,
           Lines::const_iterator output_end) {
  if (shown == shown_end) return output == output_end;
  if (*shown == "..." && shows(shown + 1, shown_end, output, output_end)) return true;
  if (output == output_end || (*shown != "..." && *shown != *output)) return false;
  return shows(*shown == "..." ? shown : shown + 1, shown_end, output + 1, output_end);
}

class Newcomer : public ::testing::Test {
 protected:
  /// Both of its outputs. `status_` is then its status.
  std::string fray(const std::string& arguments) {
    const std::string command = "cd '" + folder_.path().string() + "' && '" FRAY_PROGRAM "' " + arguments + " 2>&1";
    FILE* pipe = popen(command.c_str(), "r");
    if (pipe == nullptr) throw std::runtime_error("cannot run " + command);

    std::string output;
    for (std::array<char, 4096> part{}; std::fgets(part.data(), part.size(), pipe) != nullptr;) output += part.data();
    const int ended = pclose(pipe);
    status_ = WIFEXITED(ended) ? WEXITSTATUS(ended) : -1;
    return output;
  }

  void follow(const std::string& kind, const Lines& block) {
    if (kind == "console") return type(block);

    const std::string file = "my-game/" + block.at(0).substr(block[0].find(' ') + 1);
    std::string text = read_file(folder_.path() / file);
    if (kind == "diff") {
      change(text, block);
    } else {
      if (!text.empty()) text += '\n';
      for (auto line = block.begin() + 1; line != block.end(); ++line) text += *line + '\n';
    }
    folder_.write(file, text);
  }

  static void change(std::string& text, const Lines& diff) {
    std::string before;
    std::string after;
    for (auto line = diff.begin() + 1; line != diff.end(); ++line) {
      if (!line->starts_with('+')) before += line->substr(1) + '\n';
      if (!line->starts_with('-')) after += line->substr(1) + '\n';
    }
    ASSERT_THAT(text, HasSubstr(before));
    text.replace(text.find(before), before.size(), after);
  }

  void type(const Lines& block) {
    const std::string prompt = "$ fray ";
    for (auto line = block.begin(); line != block.end();) {
      ASSERT_THAT(*line, ::testing::StartsWith(prompt));
      const std::string arguments = line->substr(prompt.size());
      const auto next = std::find_if(line + 1, block.end(), [](const auto& each) { return each.starts_with("$ "); });
      typed_.push_back(arguments.substr(0, arguments.find(' ')));

      if (typed_.back() == "demo") {
        const std::string output = fray(arguments + " --listen 127.0.0.1:0 --http 127.0.0.1:0 --seconds 0.5");
        EXPECT_THAT(output, HasSubstr("http://127.0.0.1:"));
        EXPECT_EQ(status_, 0) << output;
      } else {
        const std::string output = fray(arguments);
        const Lines printed = lines_of(output);
        EXPECT_TRUE(shows(line + 1, next, printed.begin(), printed.end())) << *line << " prints:\n" << output;
      }
      line = next;
    }
  }

  TempFolder folder_;
  int status_ = 0;
  Lines typed_;
};

TEST_F(Newcomer, CanFollowTheTutorialToTheLetter) {
  const Lines page = lines_of(read_file(FRAY_SOURCE_DIR "/docs/tutorial.md"));
  for (auto line = page.begin(); line != page.end(); ++line) {
    if (!line->starts_with("```")) continue;

    const auto end = std::find(line + 1, page.end(), "```");
    ASSERT_NE(end, page.end());
    follow(line->substr(3), {line + 1, end});
    line = end;
  }

  EXPECT_THAT(typed_, ::testing::IsSupersetOf({"new", "check", "test", "dps", "demo"}));
  EXPECT_THAT(read_file(folder_.path() / "mage.svg"), HasSubstr(">fireball</text>"));
}

TEST_F(Newcomer, IsPointedAtTheTutorialThatComesWithTheProgram) {
  EXPECT_THAT(fray("new mine"), HasSubstr("/share/doc/fray/docs/tutorial.md"));
}

TEST_F(Newcomer, GetsAnnotationsThatOutlastTheProgramsOwnFiles) {
  EXPECT_THAT(fray("new \"Jo's game\""), HasSubstr(R"(fray test 'Jo'\''s game')"));

  const auto game = folder_.path() / "Jo's game";
  EXPECT_THAT(read_file(game / ".luarc.json"), HasSubstr(".annotations"));
  EXPECT_THAT(read_file(game / ".annotations/scenario.lua"), HasSubstr("function spawn("));
  EXPECT_FALSE(std::filesystem::is_symlink(game / ".annotations/fray.lua"));
}

TEST_F(Newcomer, LosesNothingToAFolderThatIsNotEmpty) {
  const auto mine = folder_.write("game/game.toml", "mine");
  for (const std::string path : {"game", "game/game.toml"}) {
    EXPECT_THAT(fray("new " + path), HasSubstr("is not an empty folder"));
    EXPECT_EQ(status_, 1);
  }
  EXPECT_EQ(read_file(mine), "mine");
}

TEST_F(Newcomer, IsToldByTheStatusWhetherTestsRanAndPassed) {
  fray("new game");
  EXPECT_THAT(fray("test game --json"), EndsWith("{\"passed\":1,\"failed\":0}\n"));
  EXPECT_EQ(status_, 0);

  folder_.write("game/tests/bad.lua", "test('it', function() expect(1).is(2) end)");
  EXPECT_THAT(fray("test game --json"), AllOf(HasSubstr(R"("line":1)"), EndsWith("{\"passed\":1,\"failed\":1}\n")));
  EXPECT_EQ(status_, 1);

  std::filesystem::remove_all(folder_.path() / "game/tests");
  EXPECT_THAT(fray("test game"), HasSubstr("no tests were found"));
  EXPECT_EQ(status_, 1);
}

TEST_F(Newcomer, DressesARotationFromTheCommandLine) {
  const std::string dps = "dps '" FRAY_SOURCE_DIR "/tests/workbench/game' --archetype hero --seconds 10 --seeds 1 ";
  // Two slams of 500, and eight jabs of 150 * 2 * 1.1.
  EXPECT_THAT(fray(dps + "--rotation 'slam, jab' --gear hand=sword --talents heavy_jab --rank jab=2 --json"),
              HasSubstr(R"("mean":364,"stddev":0,)"));

  EXPECT_THAT(fray(dps + "--rank jab"), HasSubstr("such as fireball=2"));
  EXPECT_THAT(fray(dps + "--rotation jab --chart nowhere/x.svg"), HasSubstr("cannot write the chart"));
  EXPECT_EQ(status_, 1);
}

}  // namespace
}  // namespace fray::testing
