// The shard's side of the vectors that every client is held to. client/ts/test/vectors.test.ts reads the same files.
#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>

#include <gtest/gtest.h>

#include "oracle.hpp"

namespace fray::testing {
namespace {

constexpr std::string_view kArrow = " ->";

bool same_word(const std::string& a, const std::string& b) {
  const auto is_number = [](const std::string& word) {
    return word.find_first_not_of("0123456789.e+-") == std::string::npos;
  };
  return a == b || (is_number(a) && is_number(b) && std::abs(std::stod(a) - std::stod(b)) <= 1e-8);
}

bool agree(const std::string& expected, const std::string& actual) {
  Words left{expected};
  Words right{actual};
  while (!left.done() && !right.done()) {
    if (!same_word(left.word(), right.word())) return false;
  }
  return left.done() && right.done();
}

/// If any answer differs, it leaves a copy of the file with the shard's answers, to be read and perhaps adopted.
void check(Oracle& oracle, const std::string& name) {
  std::ifstream file{std::filesystem::path{FRAY_SOURCE_DIR} / "tests/vectors" / name};
  ASSERT_TRUE(file) << name;

  std::string answered;
  int faults = 0;
  for (std::string line; std::getline(file, line); answered += line + '\n') {
    if (line.empty() || line.starts_with('#')) continue;

    const std::string question = line.substr(0, line.find(kArrow));
    const std::string answer = oracle.answer(question);
    if (agree(question == line ? "" : line.substr(question.size() + kArrow.size()), answer)) continue;

    if (++faults <= 5) ADD_FAILURE() << name << ": " << line << "\nbut the shard says" << answer;
    line = question + std::string{kArrow} + answer;
  }
  if (faults == 0) return;

  std::ofstream{name + ".actual"} << answered;
  FAIL() << faults << " answers differ: see " << std::filesystem::absolute(name + ".actual");
}

void check_in_the_yard(const std::string& name) {
  Oracle oracle;
  check(oracle, "yard.txt");
  check(oracle, name);
}

TEST(VectorsTest, TheShardKeepsToTheProtocolsWorkedExamples) {
  Oracle oracle;
  check(oracle, "examples.txt");
}

TEST(VectorsTest, TheShardWalksAndSeesAsClientsAreTold) {
  check_in_the_yard("terrain.txt");
}

TEST(VectorsTest, TheShardLaysCurvesAsClientsAreTold) {
  check_in_the_yard("motion.txt");
}

TEST(VectorsTest, TheShardTimesAndShapesCastsAsClientsAreTold) {
  check_in_the_yard("casts.txt");
}

}  // namespace
}  // namespace fray::testing
