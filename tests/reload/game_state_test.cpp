// What the game's logic keeps, across a reload.
#include <fray/recording/recording.hpp>

#include "reload/live.hpp"
#include "support/read_file.hpp"

namespace fray::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

class GameStateTest : public Live {
 protected:
  GameStateTest() {
    draft.edit("game.toml", "name", "logic = 'logic'\nname");
    draft.write("scripts/logic.lua", read_file(FRAY_SOURCE_DIR "/tests/reload/counter.lua"));
  }

  std::vector<std::int64_t> counts() const {
    std::vector<std::int64_t> heard;
    heard.reserve(hero->heard.messages.size());
    for (const client::Received& message : hero->heard.messages) heard.push_back(message.body.integer());
    return heard;
  }
};

TEST_F(GameStateTest, ACountAndItsTimerGoOnUnderNewScriptsWhichMayAddKeys) {
  start();
  play->run(2s);
  draft.edit("scripts/logic.lua", "GameState.count = 0", "GameState.count = 0\nGameState.stride = 100");
  draft.edit("scripts/logic.lua", "count + 1", "count + GameState.stride");
  reload();
  play->run(2s);
  EXPECT_THAT(counts(), ElementsAre(1, 2, 102, 202));
}

TEST_F(GameStateTest, IfOneScenesStateCannotMoveNoSceneIsReloaded) {
  draft.append("scenes.toml", "[cellar]\nsize = [50, 50]");
  start();
  for (int heap = 0; heap < 300; ++heap) {
    play->host.scene(1).post(Notice{"hoard", std::string(8000, 'x') + std::to_string(heap)});
  }
  play->run(1s);

  draft.append("game.toml", "[scripts]\nmemory_mb = 1");
  draft.edit("scripts/logic.lua", "count + 1", "count + 100");
  EXPECT_THAT(refusal(), HasSubstr("the state of scene \"cellar\" cannot move"));
  play->run(1s);
  EXPECT_THAT(counts(), ElementsAre(1, 2));
}

TEST_F(GameStateTest, AFunctionInTheStateStopsOneReloadAndIsLeftBehindByTheNext) {
  const std::string slip = "GameState.slip = { on = function() end } GameState.count = GameState.count + 1";
  draft.edit("scripts/logic.lua", "GameState.count = GameState.count + 1", slip);
  start();
  play->run(1s);

  draft.edit("scripts/logic.lua", "{ on = function() end }", "{}");
  draft.edit("scripts/logic.lua", "count + 1", "count + 100");
  EXPECT_THAT(refusal(), HasSubstr("`GameState.slip.on` is a function, not plain data. Reload again"));
  reload();
  play->run(1s);
  EXPECT_THAT(counts(), ElementsAre(1, 101));
}

TEST_F(GameStateTest, ARecordingBeginsWithTheStateAndReplaysEachEditionOfTheScripts) {
  start();
  play->run(2s);
  const recording::Recorder recorder{play->game, play->scene(), {}};
  play->run(1s);
  draft.edit("scripts/logic.lua", "count + 1", "count + 10");
  reload();
  play->run(1s);
  draft.edit("scripts/logic.lua", "count + 10", "count + 100");

  std::vector<std::int64_t> replayed;
  const auto replay = recording::replay(recorder.recording(), draft.load(), [&](const Scene&, const Events& events) {
    for (const auto& [entity, send] : events.messages) replayed.push_back(send.body.integer());
  });
  EXPECT_EQ(replay.diverged, std::nullopt);
  EXPECT_THAT(replayed, ElementsAre(3, 13));
}

TEST_F(GameStateTest, AProfileThatIsOnStaysOn) {
  start();
  play->scene().scripts().set_profiling(true);
  reload();
  play->run(1s);
  EXPECT_THAT(play->scene().scripts().profile(), ::testing::Contains(::testing::Field(&lua::ProfileRow::calls, 1)));
}

}  // namespace
}  // namespace fray::testing
