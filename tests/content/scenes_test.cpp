#include <numbers>

#include "game_folder.hpp"

namespace fray::testing {
namespace {

constexpr std::string_view kRoom = "type octile\nheight 2\nwidth 3\nmap\n.@.\n...\n";

TEST_F(Content, ScenesKeepTheOrderOfTheirFile) {
  write("scenes.toml", "[town]\nsize = [9, 9]\n[arena]\nformerly = ['pit']\nsize = [9, 9]\n");
  const Game game = load();

  EXPECT_EQ(game.scene("").key, "town");
  EXPECT_EQ(game.scenes.at(1).key, "arena");
  EXPECT_EQ(game.scene("pit").key, "arena");
}

TEST_F(Content, EveryFieldOfASceneArrives) {
  write("scenes.toml", R"(
    [yard]
    size = [600, 400]
    origin = [-300, 7, -200]
    tick = 20
    frame = 60
    lag = { window = "1s", slow_grace = 300, max_hit_age = 400 }
    starts = [{ archetype = "hero", at = [1, 2], radius = 3 }, { at = [-4, 0, 5] }]
    spawns = [{ archetype = "hero", at = [6, 8], radius = 9, yaw = "-180deg", count = 12 }]
    bots = { at = [10, 11], radius = 30, chase = false }
    [yard.interest]
    cell = 40
    cap = 100
    radius = 35
    margin = 1.5
    player_quota = 60
    npc_quota = 40
    refresh = 200
    attacker_memory = "3s"
    shares = { target = "6.25%", attackers = 0.5, party = 0.125, bosses = 0 }
    tiers = [{ within = 20, every = 80 }, { every = "0.3s" }])");
  const Game game = load();
  const SceneDefinition& yard = game.scene("yard");

  EXPECT_EQ(yard.terrain->map().blocked.size(), 6);
  EXPECT_EQ(yard.terrain->bounds().min, (Vec3{-300, 7, -200}));
  EXPECT_EQ(yard.terrain->bounds().max, (Vec3{300, 7, 200}));
  EXPECT_EQ(yard.tick, 20ms);
  EXPECT_EQ(yard.frame, 60ms);
  EXPECT_EQ(yard.lag.window, 1s);
  EXPECT_EQ(yard.lag.slow_grace, 300ms);
  EXPECT_EQ(yard.lag.max_hit_age, 400ms);

  EXPECT_EQ(yard.starts.at(0).archetype, game.archetype("hero"));
  EXPECT_EQ(yard.starts.at(0).area.radius, 3);
  EXPECT_FALSE(yard.starts.at(1).archetype);
  EXPECT_EQ(yard.starts.at(1).area.centre, (Vec3{-4, 7, 5}));
  EXPECT_EQ(yard.spawns.at(0).area.centre, (Vec3{6, 7, 8}));
  EXPECT_EQ(yard.spawns.at(0).area.radius, 9);
  EXPECT_EQ(yard.spawns.at(0).yaw, -std::numbers::pi);
  EXPECT_EQ(yard.spawns.at(0).count, 12);
  EXPECT_EQ(yard.bots.area.value().centre, (Vec3{10, 7, 11}));
  EXPECT_EQ(yard.bots.area.value().radius, 30);
  EXPECT_FALSE(yard.bots.chase);

  const aoi::Settings& interest = yard.interest;
  EXPECT_EQ(interest.cell, 40);
  EXPECT_EQ(interest.cap, 100);
  EXPECT_EQ(interest.radius, 35);
  EXPECT_EQ(interest.margin, 1.5);
  EXPECT_EQ(interest.player_quota, 60);
  EXPECT_EQ(interest.npc_quota, 40);
  EXPECT_EQ(interest.refresh, 200ms);
  EXPECT_EQ(interest.attacker_memory, 3s);
  EXPECT_EQ(interest.shares.target, 0.0625);
  EXPECT_EQ(interest.shares.attackers, 0.5);
  EXPECT_EQ(interest.shares.party, 0.125);
  EXPECT_EQ(interest.shares.bosses, 0);
  EXPECT_EQ(interest.tier_edges, std::vector{20.0F});
  EXPECT_EQ(yard.tier_periods, (std::vector{80ms, 300ms}));
}

TEST_F(Content, WithoutTiersMovementGoesInEveryFrame) {
  write("scenes.toml", "[yard]\nsize = [9, 9]\ninterest.tiers = false\n");
  const Game game = load();

  EXPECT_TRUE(game.scene("").interest.tier_edges.empty());
  EXPECT_EQ(game.scene("").tier_periods, std::vector{100ms});
}

TEST_F(Content, FramesAndTiersAreAlwaysWholeTicks) {
  write("scenes.toml", R"(
    thirty = { size = [9, 9], tick = 30 }
    slow = { size = [9, 9], tick = "1s" }
    lazy = { size = [9, 9], frame = 250 }
    eager = { size = [9, 9], frame = 0, interest.tiers = [{ within = 5, every = 0 }, { every = 150 }] })");
  const Game game = load();

  EXPECT_EQ(game.scene("thirty").frame, 90ms);
  EXPECT_EQ(game.scene("thirty").tier_periods, (std::vector{90ms, 210ms, 390ms}));
  EXPECT_EQ(game.scene("slow").frame, 1s);
  EXPECT_EQ(game.scene("slow").tier_periods, (std::vector{1000ms, 1000ms, 1000ms}));
  EXPECT_EQ(game.scene("lazy").tier_periods, (std::vector{250ms, 250ms, 400ms}));
  EXPECT_EQ(game.scene("eager").frame, 50ms);
  EXPECT_EQ(game.scene("eager").tier_periods, (std::vector{50ms, 150ms}));
}

TEST_F(Content, PeriodThatTheTickCannotKeepIsRefused) {
  const std::string row = "[a]\nsize = [10, 10]\n";
  expect_each_alone(
      "scenes.toml",
      {
          {row + "frame = 120", "3: a.frame: must be a whole number of ticks, which last 50 ms: the nearest is 100 ms"},
          {row + "frame = 10", "3: a.frame: must be a whole number of ticks", "the nearest is 50 ms"},
          {row + "tik = 30\nframe = 90", "3: a.tik: unknown field"},
          {row + "tick = 'fast'\ninterest.tiers = [{ every = '30ms' }]", "3: a.tick: must be milliseconds"},
          {row + "lag.window = 50", "3: a.lag.window: must be longer than `tick`"},
          {row + "interest.tiers = [{ every = 125 }]", "3: a.interest.tiers[1].every: must be a whole number of ticks"},
          {row + "interest.tiers = [{ every = 50 }]", "3: a.interest.tiers[1].every:", "lower `frame`"},
          {row + "interest.tiers = [{ within = 5, every = 200 }, { every = 0 }]",
           "3: a.interest.tiers[2].every:", "nearer"},
      });
}

TEST_F(Content, SceneMayBeAsLargeAsItsPositionsAllow) {
  write("scenes.toml", "[steppe]\nsize = [6500, 6500]\n");
  EXPECT_EQ(load().scene("").terrain->bounds().max, (Vec3{6500, 0, 6500}));

  write("scenes.toml", "[steppe]\nsize = [6500, 6500]\ninterest = { cell = 3, margin = 1 }\n");
  EXPECT_TRUE(only_problem("scenes.toml:3: steppe.interest.cell: ", "raise it to 4 m"));
}

TEST_F(Content, SpawnStandsOnTheHeightsOfItsMap) {
  write("maps/room.map", kRoom);
  write("maps/room.csv", "0,0,0\n0,0,1.5\n");
  write("scenes.toml", R"(
    [room]
    spawns = [{ archetype = "hero", at = [15, 3] }]
    map = { file = 'maps\room.map', cell = 2, origin = [10, 1, 0], max_step = 2, heights = "maps/room.csv" })");
  const Game game = load();

  EXPECT_EQ(game.scene("").terrain->map().max_step, 2);
  EXPECT_EQ(game.scene("").spawns.at(0).area.centre, (Vec3{15, 2.5, 3}));
}

TEST_F(Content, TiledMapTakesItsWallsFromTheNamedLayerOrProperty) {
  write("room.tmx", R"(<map orientation="orthogonal" width="3" height="1" tilewidth="8" tileheight="8">
    <tileset firstgid="1" name="tiles" tilewidth="8" tileheight="8" tilecount="2">
      <tile id="1"><properties><property name="solid" type="bool" value="true"/></properties></tile>
    </tileset>
    <layer name="floor" width="3" height="1"><data encoding="csv">1,1,2</data></layer>
    <layer name="rocks" width="3" height="1"><data encoding="csv">1,0,0</data></layer></map>)");
  write("scenes.toml", R"(
    a.map = { file = "room.tmx", collision_layer = "rocks" }
    b.map = { file = "room.tmx", collision_property = "solid" })");
  const Game game = load();

  EXPECT_FALSE(game.scene("a").terrain->ground({0.5, 0, 0.5}));
  EXPECT_TRUE(game.scene("a").terrain->ground({2.5, 0, 0.5}));
  EXPECT_TRUE(game.scene("b").terrain->ground({0.5, 0, 0.5}));
  EXPECT_FALSE(game.scene("b").terrain->ground({2.5, 0, 0.5}));
}

TEST_F(Content, MapMayLieOutsideTheGamesFolder) {
  const TempFolder elsewhere;
  const auto file = elsewhere.write("room.map", kRoom);

  for (const auto& path : {file, file.lexically_relative(folder.path())}) {
    write("scenes.toml", "[room]\nmap = '" + path.string() + "'\n");
    EXPECT_EQ(load().scene("").terrain->map().width, 3);
  }
}

TEST_F(Content, FaultInAMapIsReportedOnceAndInTheMapsFile) {
  write("maps/room.map", "type octile\nheight 2\nwidth 3\nmap\n...\n..\n");
  write("scenes.toml", "[a]\nmap = 'maps/room.map'\nbots.at = [0, 0]\n[b]\nmap = 'maps/room.map'\n");

  EXPECT_TRUE(only_problem("maps/room.map:6: "));
}

TEST_F(Content, MistakeInASceneIsNamed) {
  write("archetypes.toml", "[hero]\nplayer = true\n[wolf]\n");
  write("room.map", kRoom);
  write("rock.map", "type octile\nheight 1\nwidth 1\nmap\n@\n");
  write("cliff.csv", "0,0,0\n0,0,6501\n");
  const std::string row = "[a]\nsize = [10, 10]\n";
  expect_each_alone(
      "scenes.toml",
      {
          {"", "0: a game needs at least one scene"},
          {"[a]", "1: a: needs a `size` or a `map`"},
          {"[a]\nsise = [9, 9]", "2: a.sise: unknown field"},
          {"[a]\nsize = 9", "2: a.size: must be [width, depth]"},
          {"[a]\nsize = [9.5, 9]", "2: a.size[1]: must be a whole number"},
          {"[a]\nsize = [6501, 9]", "2: a.size: a side of 6501 m passes the limit of 6500 m", "0.1 m"},
          {"[a.map]\nfile = 'room.map'\ncell = 3000", "1: a.map: a side of 9000 m"},
          {"[a.map]\nfile = 'room.map'\nheights = 'cliff.csv'", "1: a.map: a side of 6501 m"},
          {"[a]\nmap = 'rock.map'", "2: a.map: has no free cell"},
          {"[a]\nmap = 'rooom.map'", R"(2: a.map: there is no file "rooom.map" (did you mean "room.map"?))"},
          {"[a]\nmap = 'room.map'\norigin = [1, 1]", "3: a.origin: has no effect"},
          {"[a]\nmap = 'room.map'\nbots.at = [1.5, 0.5]", "3: a.bots.at: [1.5, 0.5] has no ground: it is in a wall"},
          {"[a]\nmap = { file = 'room.map', cel = 9 }\nbots.at = [20, 1]", "2: a.map.cel: unknown field"},
          {row + "map = 'room.map'", "2: a.size: has no effect beside a `map`"},
          {row + "orgin = [50, 50]\nbots.at = [55, 55]", "3: a.orgin: unknown field"},
          {row + "tick = 4", "3: a.tick: must be from 5 to 1000 ms"},
          {row + "bots.radius = 4", "3: a.bots.radius: has no effect"},
          {row + "[[a.starts]]\nat = [11, 1]",
           "4: a.starts[1].at:", "outside the scene, which runs from [0, 0] to [10, 10]"},
          {row + "[[a.starts]]\nat = [1, 1]\narchetype = 'wolf'", "5: a.starts[1].archetype: has no effect"},
          {row + "[[a.spawns]]\nat = [1, 1]\narchetype = 'wolff'", "5: a.spawns[1].archetype:", R"(mean "wolf")"},
          {row + "[[a.spawns]]\narchetype = 'wolf'", "3: a.spawns[1].at: is required"},
          {row + "spawns = [{ archetype = 'wolf', at = [1, 1], count = 1e5 }, { archetype = 'wolf', at = [1, 1] }]",
           "3: a.spawns: add up to 100001"},
          {row + "interest.cap = 1025", "3: a.interest.cap: must be from 1 to 1024"},
          {row + "interest.tiers = true", "3: a.interest.tiers: must be false, or a list of 1 to 8"},
          {row + "interest.tiers = [{ within = 5, every = 100 }]", "3: a.interest.tiers[1].within: has no effect"},
          {row + "interest.tiers = [{ every = 100 }, { every = 200 }]", "3: a.interest.tiers[1].within: is required"},
          {row + "interest.tiers = [{ within = 5, every = 100 }, { within = 5, every = 100 }, { every = 200 }]",
           "3: a.interest.tiers[2].within: must be further"},
          {row + "[a.interest]\ncell = 4\nmargin = 40", "3: a.interest: ", "margin"},
      });
}

TEST_F(Content, SceneMustBeAbleToShowEachOfItsVehiclesFull) {
  const std::string wagon = "[hero]\nplayer = true\n[wagon]\nseats = [{}, {}, {}, {}, {}, {}, {}, {}]\n";
  const std::string yard = "[a]\nsize = [9, 9]\n";
  const std::string spawn = "spawns = [{ archetype = 'wagon', at = [1, 1] }]\n";
  write("archetypes.toml", wagon);

  expect_each_alone("scenes.toml", {
                                       {yard + spawn + "interest.cap = 8",
                                        "4: ", "group of 9 cannot fit a view of 8: raise `interest.cap`"},
                                       {yard + spawn + "interest = { player_quota = 4, npc_quota = 4 }",
                                        "4: ", "of 8: raise `interest.player_quota`"},
                                   });

  for (const auto& fits : {spawn + "interest.cap = 9", spawn + "interest = { player_quota = 4, npc_quota = 5 }",
                           std::string{"interest.cap = 8"}}) {
    write("scenes.toml", yard + fits);
    EXPECT_TRUE(problems().empty()) << fits;
  }

  write("archetypes.toml", wagon + "player = true\n");
  EXPECT_TRUE(only_problem("scenes.toml:3: a.interest.cap: group of 9", "wagon"));
}

}  // namespace
}  // namespace fray::testing
