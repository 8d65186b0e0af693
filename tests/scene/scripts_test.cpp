#include <gmock/gmock.h>

#include <fray/scene/scene.hpp>

#include "support/temp_folder.hpp"

namespace fray::testing {
namespace {

using ::testing::HasSubstr;

/// Two mages and a dummy of 500 health. The formula of `spell` begins on line 2, and `jab` deals 50.
struct Range {
  explicit Range(const std::string& formula) : game(make_game(formula)) {}

  static Game make_game(const std::string& formula) {
    const TempFolder folder;
    folder.write("game.toml", "name = 'Trial'");
    folder.write("skills.toml", R"(
      spell = { aim = 'enemy', range = 5, damage.flat = 100, script = 'spell' }
      jab = { aim = 'enemy', range = 5, damage.flat = 1, script = 'jab' })");
    folder.write("scripts/spell.lua", "return { value = function(blow)\n" + formula + "\nend }");
    folder.write("scripts/jab.lua", "return { value = function() return GameState.jab or 50 end }");
    folder.write("archetypes.toml",
                 "mage = { player = true, skills = ['spell', 'jab'] }\ndummy.attributes.max_health = 500");
    folder.write("scenes.toml", "yard.size = [20, 20]");
    return load_game(folder.path());
  }

  Game game;
  Scene scene{game, {}};
  EntityId first = scene.spawn("mage", {.x = 5, .z = 5});
  EntityId second = scene.spawn("mage", {.x = 9, .z = 5});
  EntityId dummy = scene.spawn("dummy", {.x = 7, .z = 5});
};

TEST(SceneScripts, RunawayFormulaIsReportedByNameAndTheNextSkillLandsInTheSameTick) {
  for (const std::string runaway : {"while true do end", "while true do pcall(function() while true do end end) end",
                                    "local function f() return 1 + f() end f()"}) {
    SCOPED_TRACE(runaway);
    Range range{"GameState.jab = 400 fray.damage(blow.source, blow.target, 7) " + runaway};
    range.scene.submit(range.first, Cast{.skill = range.game.skill("spell"), .target = range.dummy});
    range.scene.submit(range.second, Cast{.skill = range.game.skill("jab"), .target = range.dummy});
    const Events& events = range.scene.step();

    ASSERT_EQ(events.script_failures.size(), 1);
    const auto& [error, cause] = events.script_failures.front();
    EXPECT_EQ(std::get<SkillId>(cause), range.game.skill("spell"));
    EXPECT_EQ(error.file, "scripts/spell.lua");
    EXPECT_EQ(error.line, 2);
    EXPECT_THAT(error.message, HasSubstr("budget of 100000 instructions"));
    EXPECT_EQ(range.scene.world().health(range.dummy), 450);
  }
}

}  // namespace
}  // namespace fray::testing
