// A member that a checkpoint leaves out shows only in a replay of a fight that happens to use it. This finds it at
// once.
#include <filesystem>
#include <regex>
#include <set>
#include <string>

#include <gmock/gmock.h>

#include "support/read_file.hpp"

namespace fray {
namespace {

/// Buffers and settings: they hold nothing between two steps that a new World would lack.
const std::set<std::string> kFleeting{"agenda.hpp roots_",       "agenda.hpp chain_",
                                      "agenda.hpp in_chain_",    "blockers.hpp own_",
                                      "blockers.hpp open_",      "borders.hpp regions_",
                                      "borders.hpp area_",       "borders.hpp corner_",
                                      "borders.hpp side_",       "borders.hpp squares_",
                                      "borders.hpp candidates_", "borders.hpp passages_",
                                      "dispatch.hpp due_",       "footwork.hpp nearby_",
                                      "hindsight.hpp target_",   "hindsight.hpp shown_from_",
                                      "hindsight.hpp oldest_",   "hindsight.hpp newest_",
                                      "influence.hpp parts_",    "influence.hpp contributions_",
                                      "journal.hpp published_",  "minds.hpp s_",
                                      "paths.hpp straight_",     "scripts.hpp source_",
                                      "scripts.hpp orders_",     "senses.hpp side_",
                                      "senses.hpp nearby_",      "strikes.hpp reached_",
                                      "tactics.hpp candidates_", "tape.hpp out_",
                                      "targeting.hpp overhang_", "targeting.hpp nearby_",
                                      "targeting.hpp touched_",  "targeting.hpp selected_",
                                      "triggers.hpp serials_",   "borders.hpp entrances_",
                                      "books.hpp pool_"};

std::set<std::string> matches(const std::string& text, const std::regex& pattern) {
  std::set<std::string> found;
  for (std::sregex_iterator match{text.begin(), text.end(), pattern}; match != std::sregex_iterator{}; ++match) {
    found.insert((*match)[1]);
  }
  return found;
}

std::set<std::string> visited(const std::string& header) {
  std::set<std::string> names;
  for (const std::string& list : matches(header, std::regex{R"(\bvisit\(([^;]*)\);)"})) {
    names.merge(matches(list, std::regex{R"((\w+))"}));
  }
  return names;
}

TEST(CheckpointTest, EverySystemsMemberIsInACheckpointOrIsKnownToBeFleeting) {
  const std::filesystem::path world = FRAY_SOURCE_DIR "/combat/src/world";
  const std::regex member{R"(\n  [\w:][^\n&(]* (\w+_)(?: = [^\n]*|\{[^\n]*\})?;)"};

  std::set<std::string> left_out;
  for (const auto& entry : std::filesystem::directory_iterator{world}) {
    if (entry.path().extension() != ".hpp") continue;

    const std::string header = testing::read_file(entry.path());
    for (const std::string& name : matches(header, member)) {
      if (!visited(header).contains(name)) left_out.insert(entry.path().filename().string() + ' ' + name);
    }
  }
  EXPECT_THAT(left_out, ::testing::ContainerEq(kFleeting));
}

TEST(CheckpointTest, EverySystemWithStateIsInACheckpoint) {
  const std::filesystem::path world = FRAY_SOURCE_DIR "/combat/src/world";
  const std::string systems = testing::read_file(world / "systems.hpp") + testing::read_file(world / "context.hpp");

  int with_state = 0;
  for (const std::string& name : matches(systems, std::regex{R"(\n  [A-Z]\w+ (\w+)[{;])"})) {
    if (visited(testing::read_file(world / (name + ".hpp"))).empty()) continue;

    ++with_state;
    EXPECT_THAT(visited(systems), ::testing::Contains(name));
  }
  EXPECT_GT(with_state, 25);
}

}  // namespace
}  // namespace fray
