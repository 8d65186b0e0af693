// Every field of an archetype reaches its place.
#include <numbers>
#include <tuple>
#include <vector>

#include "game_folder.hpp"

namespace fray::testing {
namespace {

TEST_F(Content, ArchetypeHasItsBodySidesAndSeats) {
  write("skills.toml", "[jab]\n[kick]\n");
  write("archetypes.toml", R"(
    [hero]
    player = true
    faction = "red"
    party = "vanguard"
    respawn = "30s"
    [wagon]
    formerly = ["cart"]
    boss = true
    faction = "blue"
    party = "vanguard"
    radius = 2
    height = 3
    attributes = { speed = 9 }
    modifiers = [{ attribute = "max_health", percent = 4 }]
    skills = ["kick", "jab"]
    seats = [{ offset = [0, 1, 2], driver = true }, { offset = [1, -1] }]
    respawn = false)");
  const Game game = load();

  const Archetype& hero = game.rules->archetypes[game.archetype("hero")];
  EXPECT_EQ(hero.faction, 2);
  EXPECT_EQ(hero.party, kNamedParties + 1);
  EXPECT_EQ(hero.respawn, 30s);

  const Archetype& wagon = game.rules->archetypes[game.archetype("cart")];
  EXPECT_TRUE(wagon.boss && !wagon.player);
  EXPECT_EQ(wagon.faction, 1);
  EXPECT_EQ(wagon.party, kNamedParties + 1);
  EXPECT_EQ(wagon.radius, 2);
  EXPECT_EQ(wagon.height, 3);
  EXPECT_EQ(wagon.attributes.at(kSpeed), 9);
  EXPECT_EQ(wagon.modifiers.at(0).percent, 4);
  EXPECT_EQ(wagon.skills, (std::vector{game.skill("kick"), game.skill("jab")}));
  EXPECT_EQ(wagon.seats.at(0).offset, (Vec3{0, 1, 2}));
  EXPECT_EQ(wagon.seats.at(1).offset, (Vec3{1, 0, -1}));
  EXPECT_TRUE(wagon.seats.at(0).driver && !wagon.seats.at(1).driver);
  EXPECT_FALSE(wagon.respawn);
}

TEST_F(Content, VariantDashesWithTheSharedActionAtItsOwnScale) {
  write("skills.toml", "[tumble]\ndash = 'roll'\n");
  write("archetypes.toml", "[hero]\nplayer = true\nskills = ['tumble']\nanimation = 'giant'\n");
  write("animations.toml", R"(
    [giant]
    raw = "human"
    scale = 2
    [human.actions.roll]
    duration = 600
    root = [[200, 0, 0, 1], ["0.6s", 0.5, 0, 4]]
    events = { dust = 500, hit = 300 }
    [human.actions.bow]
    duration = "1s")");
  const Game game = load();

  const Archetype& hero = game.rules->archetypes[game.archetype("hero")];
  const ClipId id = hero.clips.at("roll");
  EXPECT_EQ(hero.root_scale, 2);
  EXPECT_EQ(game.rules->clips.at(static_cast<std::size_t>(hero.clips.at("bow"))).duration, 1s);
  ASSERT_NE(game.animations->index.descriptor("giant"), nullptr);
  EXPECT_EQ(game.animations->index.descriptor("giant")->raw_id, "human");
  EXPECT_EQ(game.animations->repertoire.clips.at(static_cast<std::size_t>(id)).name, "roll");

  const Clip& clip = game.rules->clips.at(static_cast<std::size_t>(id));
  EXPECT_EQ(clip.duration, 600ms);
  EXPECT_EQ(root_offset(clip, 100ms), (Vec3{0, 0, 0.5}));
  EXPECT_EQ(root_offset(clip, 600ms), (Vec3{0.5, 0, 4}));

  const auto& events = clip.events;
  EXPECT_EQ(events.at(0).name, "hit");
  EXPECT_EQ(events.at(0).at, 300ms);
  EXPECT_EQ(events.at(1).name, "dust");
}

TEST_F(Content, MindWithNoTacticsAimsEachSkillSensibly) {
  write("scripts/boss.lua", "return { think = function() end }");
  write("effects.toml", "[rage]\nduration = '9ms'\n");
  write("gear.toml", "[fang]\nskills = ['bite']\n");
  write("skills.toml", R"(
    bite = { aim = "enemy", range = 2, damage = 1 }
    howl = { effects = ["rage"] }
    lick = { aim = "ally", range = 2, heal = 1 }
    stance = { toggle = "rage" }
    sweep = { shape = { kind = "sphere", radius = 3 }, damage = 1 })");
  write("archetypes.toml", R"(
    hero = { player = true }
    wolf = { skills = ["sweep", "stance", "lick", "howl"], gear = { mouth = "fang" }, mind = true }
    [yeti]
    skills = ["bite"]
    mind = { aggro = 0, assist = 6, leash = 25, reach = 9, stroll = "50%", script = "boss", tactics = [
      { skill = "bite", target = "random", below = "20%", phases = [2] }] })");
  const Game game = load();

  using enum Mind::Tactic::Target;
  using Line = std::tuple<SkillId, Mind::Tactic::Target, double>;
  std::vector<Line> lines;
  for (const auto& tactic : game.rules->archetypes[game.archetype("wolf")].mind.value().tactics) {
    lines.emplace_back(tactic.skill, tactic.target, tactic.below);
  }
  EXPECT_EQ(lines, (std::vector<Line>{{game.skill("sweep"), victim, 1},
                                      {game.skill("stance"), self, 1},
                                      {game.skill("lick"), weakest_ally, 0.7},
                                      {game.skill("howl"), self, 1},
                                      {game.skill("bite"), victim, 1}}));
  EXPECT_TRUE(game.rules->skills[game.skill("stance")].steps.empty());

  const Mind mind = game.rules->archetypes[game.archetype("yeti")].mind.value();
  EXPECT_EQ((std::vector{mind.aggro, mind.assist, mind.leash, mind.reach, mind.stroll}),
            (std::vector<double>{0, 6, 25, 9, 0.5}));
  EXPECT_EQ(mind.tactics.at(0).target, random);
  EXPECT_EQ(mind.tactics.at(0).below, 0.2);
  EXPECT_EQ(mind.tactics.at(0).phases, std::vector{2U});
  EXPECT_TRUE(game.scripts.at(0).minds && !game.scripts.at(0).stages);
}

TEST_F(Content, VehicleHasGunnersSlotsAndHandlingAndASpawnItsPatrol) {
  write("skills.toml", "[shot]\n");
  write("gear.toml", "[gun]\n[ram]\n");
  write("archetypes.toml", R"(
    hero = { player = true }
    wolf = { mind = true, immune = ["knock"] }
    [wagon]
    seats = [{ driver = true }, { exposed = false, own_skills = false, arc = 2, yaw = 1, skills = ["shot"] }]
    slots = { top = { seat = 2, parts = ["ram", "gun"] } }
    handling = { footprint = 1.5, acceleration = 4, turn_rate = "90deg" }
    needs_driver = false)");
  write("scenes.toml", R"(
    [yard]
    size = [60, 40]
    origin = [0, 3, 0]
    path_budget = 500
    spawns = [{ archetype = "wolf", at = [1, 1], patrol = [[5, 6]], pause = 700, respawn = "1min" },
              { archetype = "wolf", at = [1, 1], radius = 4, wanders = true }])");
  const Game game = load();

  const Archetype& wagon = game.rules->archetypes[game.archetype("wagon")];
  const Archetype::Seat& gunner = wagon.seats.at(1);
  EXPECT_FALSE(gunner.exposed || gunner.own_skills || wagon.needs_driver);
  EXPECT_EQ(std::tuple(gunner.arc.value(), gunner.yaw, gunner.skills.size()), std::tuple(2.0, 1.0, 1U));
  EXPECT_EQ(wagon.slots.at(0).key, "top");
  EXPECT_EQ(wagon.slots.at(0).seat, 1);
  EXPECT_EQ(wagon.slots.at(0).parts, (std::vector{GearId{1}, GearId{0}}));
  EXPECT_EQ(wagon.handling.footprint, 1.5);
  EXPECT_EQ(wagon.handling.acceleration, 4);
  EXPECT_EQ(wagon.handling.turn_rate, std::numbers::pi / 2);
  EXPECT_EQ(game.rules->archetypes[game.archetype("wolf")].immune, tags_of({kKnock}));

  const SceneDefinition& yard = game.scene("yard");
  EXPECT_EQ(yard.path_budget, 500);
  EXPECT_EQ(yard.spawns.at(0).patrol, (std::vector{Vec3{5, 3, 6}}));
  EXPECT_EQ(yard.spawns.at(0).pause, 700ms);
  EXPECT_EQ(yard.spawns.at(0).respawn, 60s);
  EXPECT_TRUE(yard.spawns.at(1).wanders && !yard.spawns.at(0).wanders);
}

}  // namespace
}  // namespace fray::testing
