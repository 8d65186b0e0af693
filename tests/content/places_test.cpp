#include <algorithm>
#include <numbers>

#include "game_folder.hpp"

namespace fray::testing {
namespace {

constexpr std::string_view kArchetypes = "[hero]\nplayer = true\n[door]\n[cart]\nseats = [{ driver = true }]\n";

void expect_gate_and_pond(const Game& game) {
  const SceneDefinition& yard = game.scene("yard");
  const std::vector<Blocker> expected{
      {.key = "gate", .at = {10, 0, 20}, .size = {4, 3, 1}, .yaw = std::numbers::pi / 2},
      {.key = "grate", .at = {5, 2, 5}, .size = {1, 2, 3}, .stops_sight = false, .closed = false}};
  EXPECT_TRUE(std::ranges::equal(yard.terrain->blockers(), expected));

  ASSERT_EQ(yard.keepers.size(), 1U);
  EXPECT_EQ(yard.keepers[0].archetype, game.archetype("door"));
  EXPECT_EQ(yard.keepers[0].respawn, 30s);

  ASSERT_EQ(yard.regions.size(), 2U);
  EXPECT_EQ(yard.regions[0].key, "hall");
  EXPECT_EQ(yard.regions[0].width, 6);
  EXPECT_EQ(yard.regions[0].depth, 8);
  EXPECT_EQ(yard.regions[0].top, 3);
  EXPECT_EQ(yard.regions[1].radius, 2.5);
  EXPECT_EQ(yard.regions[1].at, (Vec3{30, 0, 31}));
}

TEST_F(Content, BlockersAndRegionsArriveFromToml) {
  write("archetypes.toml", kArchetypes);
  write("scenes.toml", R"(
    [yard]
    size = [40, 41]
    blockers.grate = { at = [5, 2, 5], size = [1, 2, 3], closed = false, stops_sight = false }
    blockers.gate = { at = [10, 20], size = [4, 3, 1], yaw = "90deg", archetype = "door", respawn = "30s" }
    regions.pond = { at = [30, 31], radius = 2.5 }
    regions.hall = { at = [9, 9], size = [6, 8], heights = [-1, 3] })");
  expect_gate_and_pond(load());
}

TEST_F(Content, BlockersAndRegionsArriveFromASheet) {
  write("archetypes.toml", kArchetypes);
  std::filesystem::remove(folder.path() / "scenes.toml");
  write("scenes.csv",
        "key;size;blockers.grate.at;blockers.grate.size;blockers.grate.closed;blockers.grate.stops_sight;"
        "blockers.gate.at;blockers.gate.size;blockers.gate.yaw;blockers.gate.archetype;blockers.gate.respawn;"
        "regions.pond.at;regions.pond.radius;regions.hall.at;regions.hall.size;regions.hall.heights\n"
        "yard;40, 41;5, 2, 5;1, 2, 3;no;no;10, 20;4, 3, 1;90deg;door;30s;30, 31;2.5;9, 9;6, 8;-1, 3\n");
  expect_gate_and_pond(load());
}

TEST_F(Content, AMistakeInABlockerOrARegionIsNamed) {
  write("archetypes.toml", kArchetypes);
  const std::string yard = "[yard]\nsize = [40, 41]\n";
  const std::string gate = yard + "blockers.gate = { at = [5, 5], size = [1, 2, 3], ";

  expect_each_alone(
      "scenes.toml",
      {
          {yard + "blockers.gate = { at = [5, 5], size = [1, 2] }", "3:", "[width, height, depth]"},
          {yard + "blockers.gate = { at = [50, 1, 5], size = [1, 2, 3] }", "3:", "outside the scene"},
          {yard + "blockers.gate = { size = [1, 2, 3] }", "3:", "required"},
          {gate + "archetype = 'dor' }", "3:", "door"},
          {gate + "archetype = 'cart' }", "3:", "is a vehicle"},
          {gate + "archetype = 'hero' }", "3:", "cannot keep a blocker"},
          {gate + "archetype = 'door', closed = false }", "3:", "keeps it closed"},
          {gate + "respawn = '5ms' }", "3:", "without an `archetype`"},
          {yard + "regions.pond = { at = [5, 5] }", "3:", "needs a `size` or a `radius`"},
          {yard + "regions.pond = { at = [5, 5], radius = 1, size = [1, 1] }", "3:", "one of the two"},
          {yard + "regions.pond = { at = [5, 1, 5], radius = 1 }", "3:", "heights"},
          {yard + "regions.pond = { at = [5, 5], radius = 1, heights = [3, 1] }", "3:", "bottom below the top"},
      });
}

TEST_F(Content, ASkillOpensAndClosesOnlyBlockersThatSomeSceneHas) {
  write("scenes.toml", "[yard]\nsize = [40, 41]\nblockers.gate = { at = [5, 5], size = [1, 2, 3] }");
  write("skills.toml", "[knock]\nopen = 'gate'\n[bar]\nclose = ['gate']\n");
  const Game game = load();
  const auto deed_of = [&](std::string_view key) {
    return std::get<deed::SetBlocker>(game.rules->skills[game.skill(key)].steps.at(0).own_deeds.at(0));
  };
  EXPECT_FALSE(deed_of("knock").closed);
  EXPECT_TRUE(deed_of("bar").closed);
  EXPECT_EQ(deed_of("bar").key, "gate");

  write("skills.toml", "[knock]\nopen = 'gaet'\n");
  EXPECT_TRUE(only_problem("skills.toml:2:", R"(no scene has a blocker "gaet")"));
}

}  // namespace
}  // namespace fray::testing
