// A simulation has one scene, whatever the game's portals and scripts ask for.
#include <gmock/gmock.h>

#include <fray/sim/simulate.hpp>

#include "support/small_game.hpp"

namespace fray::testing {
namespace {

using namespace std::chrono_literals;
using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

/// Plays it with no violation, and to the same end in a replay. Returns its log.
std::vector<std::string> play_cleanly(const Game& game, const std::string& scene) {
  std::vector<std::string> log;
  sim::Settings settings{.bots = {.count = 4}, .duration = 10s, .record = true};
  settings.bots.scene = scene;
  settings.log = [&](const auto& line) { log.emplace_back(line); };

  const sim::Result result = sim::simulate(game, settings);
  EXPECT_THAT(result.examples, IsEmpty());
  EXPECT_EQ(result.bots.connected, 4U);
  EXPECT_THAT(recording::mismatches(*result.recording, game), IsEmpty());
  EXPECT_EQ(recording::replay(*result.recording, game).hash, result.hash);
  return log;
}

Game with_logic(const std::string& logic) {
  return small_game(R"(
    size = [20, 20]
    [cave]
    size = [20, 20]
    max_players = 1
    instanced.exit = "yard"
    portals.crack = { at = [10, 10], size = [0.1, 20], to = "yard" })",
                    {{"game.toml", "name = 'Caves'\nlogic = 'logic'"}, {"scripts/logic.lua", logic}});
}

TEST(SimulatedTravel, BotsPlayADungeonAndAreTurnedBackByItsPortal) {
  const Game game = with_logic("return { stay = function() fray.end_instance() end }");
  EXPECT_THAT(play_cleanly(game, "cave"), Contains(HasSubstr("cannot travel to yard (down)")));
}

TEST(SimulatedTravel, BotsFollowAScriptThatSendsThemToTheSceneThatTheyAreIn) {
  const Game game = with_logic(R"(return {
    enter = function(player) fray.after(player, "3s", "home") end,
    timer = function(player) fray.travel(player, "yard", { at = { 1, 1 } }) end,
  })");
  EXPECT_THAT(play_cleanly(game, "yard"), Contains(HasSubstr("asks to travel to yard")));
}

}  // namespace
}  // namespace fray::testing
