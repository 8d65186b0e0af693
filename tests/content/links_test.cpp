#include <filesystem>

#include "game_folder.hpp"

namespace fray::testing {
namespace {

void expect_town_and_crypt(const Game& game) {
  ASSERT_EQ(game.scenes.front().key, "town");
  const SceneDefinition& town = game.scenes.front();
  EXPECT_FALSE(town.instanced || town.max_players);

  ASSERT_EQ(town.regions.size(), 2U);
  EXPECT_FALSE(town.regions[0].portal);
  EXPECT_EQ(town.regions[1].key, "stairs");
  EXPECT_EQ(town.regions[1].radius, 2);
  const Portal portal = town.regions[1].portal.value();
  EXPECT_EQ(portal.scene, "crypt");
  EXPECT_EQ(portal.at, (Pose{{70, 0, 8}, 1}));
  EXPECT_EQ(portal.sharing, Portal::Sharing::player);

  const SceneDefinition& crypt = game.scene("crypt");
  const SceneDefinition::Instanced instanced = crypt.instanced.value();
  EXPECT_EQ(crypt.max_players, 5U);
  EXPECT_EQ(instanced.exit, "town");
  EXPECT_EQ(instanced.exit_at, (Pose{{3, 0, 4}}));
  EXPECT_EQ(instanced.linger, 90s);
  EXPECT_EQ(instanced.max_instances, 7U);
}

TEST_F(Content, PortalsAndInstancesArriveFromTomlUnderPresentKeys) {
  write("scenes.toml", R"(
    [crypt]
    formerly = ["tomb"]
    size = [80, 20]
    max_players = 5
    instanced = { exit = "town", exit_at = [3, 4], linger = "90s", max_instances = 7 }

    [town]
    size = [40, 41]
    regions.well = { at = [9, 9], radius = 1 }
    portals.stairs = { at = [5, 5], radius = 2, to = "tomb", to_at = [70, 8], to_yaw = 1, instance = "player" })");
  expect_town_and_crypt(load());
}

TEST_F(Content, PortalsAndInstancesArriveFromASheet) {
  std::filesystem::remove(folder.path() / "scenes.toml");
  write("scenes.csv",
        "key;size;max_players;instanced.exit;instanced.exit_at;instanced.linger;instanced.max_instances;"
        "regions.well.at;regions.well.radius;portals.stairs.at;portals.stairs.radius;portals.stairs.to;"
        "portals.stairs.to_at;portals.stairs.to_yaw;portals.stairs.instance\n"
        "crypt;80, 20;5;town;3, 4;90s;7;;;;;;;;\n"
        "town;40, 41;;;;;;9, 9;1;5, 5;2;crypt;70, 8;1;player\n");
  expect_town_and_crypt(load());
}

TEST_F(Content, AMistakeInAPortalIsNamed) {
  const std::string town =
      "moor.size = [9, 9]\ncave = { size = [9, 9], instanced.exit = 'moor' }\n[town]\nsize = [40, 41]\n";
  const std::string door = town + "portals.door = { at = [5, 5], radius = 1";

  expect_each_alone(
      "scenes.toml",
      {
          {door + " }", "5: town.portals.door.to: ", "required"},
          {door + ", to = 'mor' }", "5: town.portals.door.to: ", R"(did you mean "moor")"},
          {door + ", to = 'town' }", "5: town.portals.door.to: ", "own scene"},
          {door + ", to = 'moor', to_at = [20, 20] }", "5: town.portals.door.to_at: ", "has no ground"},
          {door + ", to = 'moor', to_yaw = 1 }", "5: town.portals.door.to_yaw: ", "without `to_at`"},
          {door + ", to = 'moor', instance = 'party' }", "5: town.portals.door.instance: ", "not `instanced`"},
          {door + ", to = 'cave', instance = 'guild' }", "5: town.portals.door.instance: ", "party"},
          {door + ", to = 'moor' }\nregions.door = { at = [1, 1], radius = 1 }", "5: town.portals.door: ", "region"},
          {town + "portals.door = { at = [5, 5], to = 'moor' }", "5: town.portals.door: ", "`size` or a `radius`"},
      });
}

TEST_F(Content, AMistakeInAnInstancedSceneIsNamed) {
  const std::string cave = "moor.size = [9, 9]\n[cave]\nsize = [40, 41]\n";

  expect_each_alone(
      "scenes.toml",
      {
          {cave + "instanced = { max_instances = 2 }", "4: cave.instanced.exit: ", "required"},
          {cave + "instanced = true", "4: cave.instanced: ", "table"},
          {cave + "instanced = { exit = 'cave' }", "4: cave.instanced.exit: ", "must be a plain scene"},
          {cave + "instanced = { exit = 'moor', exit_at = [20, 20] }", "4: cave.instanced.exit_at: ", "no ground"},
          {cave + "instanced = { exit = 'moor', max_instances = 0 }", "4: cave.instanced.max_instances: ", "1"},
          {cave + "max_players = 0", "4: cave.max_players: ", "1"},
          {"[cave]\nsize = [9, 9]\ninstanced.exit = 'cave'", "3: cave.instanced.exit: ", "must be a plain scene"},
      });
}

TEST_F(Content, AnInstancedSceneCannotBeTheDefault) {
  write("scenes.toml", "moor.size = [9, 9]\ncave = { size = [9, 9], instanced.exit = 'moor' }");
  write("game.toml", "name = 'Caves'\ndefault_scene = 'cave'");
  EXPECT_TRUE(only_problem("game.toml:2: default_scene: ", "nobody can begin there"));
}

}  // namespace
}  // namespace fray::testing
