#include <gmock/gmock.h>

#include <fray/scene/combat_log.hpp>
#include <fray/scene/scene.hpp>

#include "support/small_game.hpp"
#include "support/temp_folder.hpp"

namespace fray::testing {
namespace {

using namespace std::chrono_literals;
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;
using ::testing::UnorderedElementsAre;

/// A player, with three squires 3 to 5 m away.
struct Crowd {
  explicit Crowd(const std::string& interest) : game(small_game("size = [200, 200]\ninterest = {" + interest + "}")) {}

  EntityId spawn(std::string_view archetype, double metres) {
    return scene.spawn(archetype, {.x = 100 + metres, .z = 100});
  }

  std::vector<EntityId> view_after(Millis time) {
    for (const Time end = scene.world().now() + time; scene.world().now() < end;) scene.step();

    std::vector<EntityId> view;
    for (const aoi::Slot& slot : scene.interest().view(player.index())) {
      if (slot.subject != aoi::kNobody) view.push_back(scene.world().at_index(slot.subject));
    }
    return view;
  }

  Game game;
  Scene scene{game, {}};
  EntityId player = scene.spawn_player(game.archetype("hero"), Pose{{.x = 100, .z = 100}});
  EntityId first = spawn("squire", 3);
  EntityId second = spawn("squire", 4);
  EntityId third = spawn("squire", 5);
};

TEST(Scene, ABossAndAPartyMemberOutrankNearerStrangers) {
  Crowd crowd{"cap = 3, margin = 0"};
  const EntityId ogre = crowd.spawn("ogre", 20);
  const EntityId ally = crowd.spawn("friend", 25);
  EXPECT_THAT(crowd.view_after(500ms), UnorderedElementsAre(ogre, ally, crowd.first));
}

TEST(Scene, AShareOfNothingGivesNoPriority) {
  Crowd crowd{"cap = 3, margin = 0, shares = { bosses = 0 }"};
  crowd.spawn("ogre", 20);
  EXPECT_THAT(crowd.view_after(500ms), UnorderedElementsAre(crowd.first, crowd.second, crowd.third));
}

TEST(Scene, AnAttackerIsShownAtOnceAndForAsLongAsItIsRemembered) {
  Crowd crowd{"cap = 2, margin = 0, attacker_memory = '2s'"};
  const EntityId wolf = crowd.spawn("wolf", 20);
  EXPECT_THAT(crowd.view_after(500ms), UnorderedElementsAre(crowd.first, crowd.second));

  crowd.scene.submit(wolf, Cast{.skill = crowd.game.skill("jab"), .target = crowd.player});
  EXPECT_THAT(crowd.view_after(50ms), UnorderedElementsAre(wolf, crowd.first));
  EXPECT_THAT(crowd.view_after(1900ms), UnorderedElementsAre(wolf, crowd.first));
  EXPECT_THAT(crowd.view_after(500ms), UnorderedElementsAre(crowd.first, crowd.second));
}

TEST(Scene, WhomeverAPlayerCastsAtStaysInViewAsACrowdGathers) {
  for (const char* skill : {"jab", "bolt"}) {
    Crowd crowd{"cap = 4, margin = 0"};
    const EntityId wolf = crowd.spawn("wolf", 20);
    crowd.view_after(500ms);
    crowd.scene.submit(crowd.player, Cast{.skill = crowd.game.skill(skill), .target = wolf});
    crowd.view_after(50ms);

    const EntityId newcomer = crowd.spawn("squire", 1);
    EXPECT_THAT(crowd.view_after(500ms), UnorderedElementsAre(wolf, newcomer, crowd.first, crowd.second)) << skill;
  }
}

TEST(Scene, APlayerCannotPullAnUnseenEntityIntoViewByTargetingIt) {
  Crowd crowd{"cap = 2, margin = 0"};
  const EntityId wolf = crowd.spawn("wolf", 20);
  crowd.view_after(500ms);

  for (const EntityId target : {wolf, EntityId{}, EntityId{~std::uint64_t{0}}}) {
    crowd.scene.submit(crowd.player, Target{target});
    EXPECT_THAT(crowd.view_after(500ms), UnorderedElementsAre(crowd.first, crowd.second));
  }
}

TEST(Scene, AQuotaKeepsAPlaceForPlayersAmongNearerNpcs) {
  Crowd crowd{"cap = 8, margin = 0, player_quota = 1, npc_quota = 2"};
  const EntityId nearer = crowd.spawn("barge", 20);
  crowd.spawn("barge", 25);
  EXPECT_THAT(crowd.view_after(500ms), UnorderedElementsAre(nearer, crowd.first, crowd.second));
}

TEST(Scene, AVehicleThatCannotFitAViewIsRefusedAtItsSpawn) {
  Crowd capped{"cap = 2"};
  EXPECT_THAT([&] { capped.spawn("wagon", 1); },
              ThrowsMessage<std::invalid_argument>(
                  AllOf(HasSubstr("group of 3 cannot fit a view of 2: raise `interest.cap`"), HasSubstr("wagon"))));

  Crowd rationed{"player_quota = 1, npc_quota = 1"};
  EXPECT_THAT([&] { rationed.spawn("wagon", 1); },
              ThrowsMessage<std::invalid_argument>(HasSubstr("raise `interest.player_quota`")));
}

TEST(Scene, ARefusedSpawnLeavesNoTrace) {
  Crowd tried{"cap = 2"};
  Crowd untouched{"cap = 2"};
  const Area home{{.x = 100, .z = 100}, 50};
  EXPECT_THROW(tried.scene.world().spawn({tried.game.archetype("wagon"), home}), std::invalid_argument);

  const EntityId wolf = tried.scene.world().spawn({tried.game.archetype("wolf"), home});
  ASSERT_EQ(untouched.scene.world().spawn({tried.game.archetype("wolf"), home}), wolf);
  EXPECT_EQ(tried.scene.world().pose(wolf), untouched.scene.world().pose(wolf));
  EXPECT_EQ(tried.scene.world().entities(), untouched.scene.world().entities());
  EXPECT_EQ(tried.scene.step().changes.size(), untouched.scene.step().changes.size());
}

TEST(Scene, AVehicleThatJustFitsAViewTakesEveryRider) {
  for (const char* interest : {"cap = 3", "player_quota = 2, npc_quota = 1"}) {
    Crowd crowd{interest};
    const EntityId wagon = crowd.spawn("wagon", 2);
    crowd.scene.world().despawn(crowd.third);
    crowd.scene.submit(crowd.first, Board{wagon});
    crowd.scene.submit(crowd.second, Board{wagon});
    EXPECT_THAT(crowd.view_after(500ms), UnorderedElementsAre(wagon, crowd.first, crowd.second)) << interest;
  }
}

TEST(Scene, PlayersTakeTheStartsThatSuitThemInTurn) {
  const Game game = small_game(
      "size = [200, 200]\n"
      "starts = [{ at = [10, 10] }, { at = [20, 20], archetype = 'barge' }, { at = [30, 30], archetype = 'hero' }]");
  Scene scene{game, {}};
  for (const double x : {10, 30, 10, 30}) {
    EXPECT_EQ(scene.world().pose(scene.spawn_player(game.archetype("hero"))).position.x, x);
  }
}

TEST(Scene, APlayerReturnsToItsPlaceIfThatStillHasGround) {
  const Game game = small_game("size = [200, 200]\nstarts = [{ at = [10, 10] }]");
  Scene scene{game, {}};
  const auto begins = [&](Pose at) { return scene.world().pose(scene.spawn_player(game.archetype("hero"), at)); };

  EXPECT_EQ(begins({{50, 90'000, 60}, 1}), (Pose{{50, 0, 60}, 1}));
  EXPECT_EQ(begins({{250, 0, 60}, 1}), (Pose{{10, 0, 10}, 0}));
}

TEST(Scene, ItsSpawnsAreSpreadOverTheirAreaByTheSeed) {
  const Game game =
      small_game("size = [200, 200]\nspawns = [{ archetype = 'wolf', at = [50, 50], radius = 9, count = 20 }]");
  const auto places = [&](std::uint64_t seed) {
    const Scene scene{game, {.seed = seed}};
    std::vector<Vec3> found;
    for (const EntityId wolf : scene.world().entities()) found.push_back(scene.world().pose(wolf).position);
    return found;
  };

  ASSERT_EQ(places(1).size(), 20U);
  for (const Vec3 place : places(1)) EXPECT_LE(flat_distance(place, {.x = 50, .z = 50}), 9);
  EXPECT_EQ(places(1), places(1));
  EXPECT_NE(places(1), places(2));
}

TEST(Scene, AMisspeltNameIsRefusedWithTheNearest) {
  const Game game = small_game();
  EXPECT_THAT([&] { Scene(game, {.name = "yarrd"}); }, ThrowsMessage<std::invalid_argument>(HasSubstr("\"yard\"")));
  EXPECT_THAT([&] { Scene(game, {}).spawn("wolff", {}); }, ThrowsMessage<std::invalid_argument>(HasSubstr("\"wolf\"")));
}

class Explained : public ::testing::Test {
 protected:
  static Game make_game() {
    TempFolder folder;
    folder.write("game.toml", "name = 'Trial'\ndamage = { crit = 'crit', armour = 'armour' }");
    folder.write("attributes.toml",
                 "strength.base = 10\nattack.from = { strength = 4 }\ncrit.base = 1\narmour.base = 300");
    folder.write("effects.toml", R"(
      shield = { duration = '9s', absorb = 5 }
      rage = { duration = '9s', modifiers = [{ attribute = 'attack', layer = 1, percent = '50%' }] })");
    folder.write("gear.toml", "sword.modifiers = [{ attribute = 'attack', flat = 10 }]");
    folder.write("skills.toml",
                 "jab = { aim = 'enemy', range = 5, cooldown = '3s', damage.percent = 1, script = 'jab' }");
    folder.write("messages.toml", "flare = {}");
    folder.write("scripts/jab.lua", "return { value = function(blow) return blow.amount + 10 end }");
    folder.write("archetypes.toml", "hero = { player = true, skills = ['jab'], gear.hand = 'sword' }\nwolf = {}");
    folder.write("scenes.toml", "yard.size = [20, 20]");
    return load_game(folder.path());
  }

  void bear(EntityId entity, std::string_view effect) {
    scene.world().perform({entity, entity, deed::Apply{game.effect(effect)}});
  }

  Game game = make_game();
  Scene scene{game, {}};
  EntityId hero = scene.spawn("hero", {.x = 5, .z = 5});
  EntityId wolf = scene.spawn("wolf", {.x = 7, .z = 5});
  CombatLog log{scene.rules(), scene.world()};
};

TEST_F(Explained, HitShowsEachStageAndARefusalItsReason) {
  bear(wolf, "shield");
  for (int casts = 0; casts < 2; ++casts) scene.submit(hero, Cast{.skill = game.skill("jab"), .target = wolf});

  // Attack is 10 * 4 + 10, and 300 armour leaves 100 / 400 of a blow.
  EXPECT_THAT(log.lines(Time{50ms}, scene.step()),
              ElementsAre("   0.050  hero#1 casts jab",
                          "   0.050  hero#1's jab is refused (cooldown): it is on cooldown, for 3000 ms more",
                          "   0.050  hero#1's jab hits wolf#2 for 25: value 60 by script > hit (100% to hit) > "
                          "crit (100%) 120 > mitigate 30 > absorb 5 > apply 25"));
}

TEST_F(Explained, ARefusedMessageIsNamed) {
  scene.submit(hero, Message{.name = "flare", .body = Value{Value::Map{{"size", Value{1}}}}});

  EXPECT_THAT(log.lines(Time{50ms}, scene.step()),
              ElementsAre(::testing::HasSubstr("hero#1's message flare is refused (bad_value)")));
}

TEST_F(Explained, ADashIsAmongTheCausesOfBeingUnable) {
  EXPECT_THAT(std::string{describe(Refusal::unable)}, ::testing::HasSubstr("dashing"));
}

TEST_F(Explained, AttributeShowsEachLayerAndSource) {
  bear(hero, "rage");
  const AttributeId attack = game.attribute("attack");

  EXPECT_THAT(log.lines(attack, scene.world().account(hero, attack)),
              ElementsAre("attack is 75", "  base 0", "  layer 0 makes it 50", "    from strength: +40",
                          "    gear sword (hand): +10", "  layer 1 makes it 75", "    effect rage: +50%"));
}

}  // namespace
}  // namespace fray::testing
