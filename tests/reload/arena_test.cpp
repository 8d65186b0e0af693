// The arena, reloaded in the middle of seeded fights.
#include <gmock/gmock.h>

#include <fray/combat/random.hpp>
#include <fray/recording/recording.hpp>
#include <fray/scene/combat_log.hpp>
#include <fray/sim/invariants.hpp>

#include "reload/draft.hpp"
#include "support/playground.hpp"

namespace fray::testing {
namespace {

using ::testing::IsEmpty;

constexpr std::array kClasses{"knight", "mage", "raider", "witch"};

/// Rows that nobody uses, and that come first by key: a fresh load then numbers everything else anew.
void add_bystanders(const Draft& draft) {
  draft.set("attributes.toml", "aaa", "base = 1");
  draft.set("resources.toml", "aaa", "max = 'aaa'");
  draft.set("schools.toml", "aaa", "");
  draft.set("diminishing.toml", "aaa", "");
  draft.set("effects.toml", "aaa", "duration = 100\ntags = ['a1', 'a2']");
  draft.set("skills.toml", "aaa", "cooldown = 100");
  draft.set("talents.toml", "aaa", "");
  draft.set("archetypes.toml", "aaa", "faction = 'aaa'\nparty = 'aaa'\nanimation = 'tall_human'");
  draft.edit("game.toml", "factions = [", "factions = ['aaa', ");
  draft.write("scripts/aaa.lua", "return {}");
}

/// The combat log of 30 s in which twelve of the host's own cast at random around the ogre.
std::vector<std::string> brawl(const Game& game, std::uint64_t seed, const std::function<void(Scene&)>& meddle = {}) {
  Scene scene{game, {.seed = seed}};
  Random random{seed};
  std::vector<EntityId> fighters;
  fighters.reserve(12);
  for (std::size_t number = 0; number < 12; ++number) {
    fighters.push_back(scene.spawn_player(game.archetype(kClasses[number % kClasses.size()]),
                                          Pose{{.x = random.between(58, 70), .z = random.between(42, 54)}}));
  }

  std::vector<std::string> log;
  for (int tick = 0; tick < 600; ++tick) {
    const EntityId caster = fighters[random.below(fighters.size())];
    const EntityId target = fighters[random.below(fighters.size())];
    const auto& skills = scene.rules().archetypes[scene.world().archetype(caster)].skills;
    scene.submit(caster, Cast{skills[random.below(skills.size())], target, scene.world().footing(target).position});
    if (meddle && tick % 60 == 59) meddle(scene);

    const Events& events = scene.step();
    std::ranges::copy(CombatLog{scene.rules(), scene.world()}.lines(scene.world().now(), events),
                      std::back_inserter(log));
  }
  return log;
}

class ArenaTest : public ::testing::TestWithParam<std::uint64_t> {
 protected:
  Draft draft{"examples/arena"};
};

TEST_P(ArenaTest, RenumberedContentPlaysAsAFreshLoadDoes) {
  const Game plain = draft.load();
  add_bystanders(draft);
  const Game crowded = draft.load();
  ASSERT_NE(plain.skill("hex"), crowded.skill("hex"));

  const auto expected = brawl(plain, GetParam());
  ASSERT_GT(expected.size(), 500);
  EXPECT_EQ(brawl(successor(plain, crowded), GetParam()), expected);
  EXPECT_EQ(brawl(successor(crowded, plain), GetParam()), expected);
}

TEST_P(ArenaTest, ReloadsThatChangeNothingInUseChangeNothingInAFight) {
  const Game plain = draft.load();
  add_bystanders(draft);
  const Game crowded = draft.load();

  const auto reload = [&](Scene& scene) {
    const Game& running = *scene.game();
    Scene::Reload next{std::make_shared<const Game>(successor(running, running.edition % 2 == 0 ? crowded : plain))};
    scene.reload(next);
  };
  EXPECT_EQ(brawl(plain, GetParam(), reload), brawl(plain, GetParam()));
}

struct Edit {
  std::string file;
  std::string piece;
  std::string with;
};

/// Any of these go together. One with no piece adds to its file.
const std::vector<std::vector<Edit>> kEdits{
    {{"game.toml", "global_cooldown = \"1s\"", "global_cooldown = '1700ms'"}},
    {{"game.toml", "", "[jumping]\ngravity = 9"}},
    {{"attributes.toml", "base = 300", "base = 40"}},
    {{"attributes.toml", "", "[aaa]\nbase = 3"},
     {"attributes.toml", "[attack]\nfrom = { ", "[attack]\nfrom = { aaa = 2, "}},
    {{"archetypes.toml", "speed = 5.5", "speed = 3"}},
    {{"archetypes.toml", "aggro = 10", "aggro = 45"}},
    {{"archetypes.toml", "[witch]", "[crone]\nformerly = ['witch']"}},
    {{"archetypes.toml", "\"flurry\", ", ""}, {"skills.toml", "[flurry]", "[another]"}},
    {{"skills.toml", "[hex]", "[anathema]\nformerly = ['hex']"}},
    {{"skills.toml", "cast_time = \"1.2s\"", "cast_time = 300"}},
    {{"skills.toml", "radius = 5, angle = \"120deg\"", "radius = 1, angle = '10deg'"}},
    {{"skills.toml", "area = { duration = \"4s\", period = \"1s\" }", ""}},
    {{"skills.toml", "script = \"execute\"", ""}},
    {{"skills.toml", "effects = [\"chill\"]", "effects = ['bite_of_cold']"},
     {"effects.toml", "[chill]", "[bite_of_cold]"}},
    {{"skills.toml", "toggle = \"banner\"", "toggle = 'flag'"}, {"effects.toml", "[banner]", "[flag]"}},
    {{"skills.toml", "archetype = \"imp\"", "archetype = 'a_demon'"}, {"archetypes.toml", "[imp]", "[a_demon]"}},
    {{"effects.toml", "absorb = { percent = \"160%\" }", "period = 300\nheal = 3"}},
    {{"effects.toml", "max_stacks = 3\nperiod = \"1s\"", "period = 250"}},
    {{"effects.toml", "hidden = true", ""}},
    {{"effects.toml", "stun = true", "slow = '90%'"}},
    {{"scripts/ogre.lua", "count = 2", "count = 1"}},
};

Game edited_arena(Random& random) {
  const Draft draft{"examples/arena"};
  for (const auto& edits : kEdits) {
    if (!random.chance(0.4)) continue;
    for (const auto& [file, piece, with] : edits)
      piece.empty() ? draft.append(file, with) : draft.edit(file, piece, with);
  }
  return draft.load();
}

void act_at_random(client::Client& client, Random& random) {
  if (client.status() != client::Status::playing) return;
  if (random.chance(0.1)) client.walk({{.x = random.between(56, 72), .z = random.between(40, 56)}});
  if (random.chance(0.01)) client.jump();
  if (client.skills().empty() || client.visible().empty()) return;

  const client::Entity& target = client.visible()[random.below(client.visible().size())];
  client.cast({client.skills()[random.below(client.skills().size())].id, target.id, client.pose(target).position});
}

void expect_same_books(const Player& player, const World& world, const Rules& rules) {
  ASSERT_EQ(player.client.status(), client::Status::playing) << player.client.close_reason();
  ASSERT_EQ(player.client.skills().size(), world.skills(player.id()).size());
  for (const KnownSkill& known : world.skills(player.id())) {
    const Skill* own = player.client.skill(known.id);
    ASSERT_NE(own, nullptr);
    EXPECT_EQ(std::tie(own->key, own->cast_time, own->global_cooldown),
              std::tie(known.skill->key, known.skill->cast_time, known.skill->global_cooldown));
  }
  for (std::uint32_t index = 0; index < rules.attributes.size(); ++index) {
    EXPECT_EQ(player.client.attribute(AttributeId{index}), world.attribute(player.id(), AttributeId{index}));
  }
}

TEST_P(ArenaTest, ClientsFightThroughRandomEditsUnblamedAndTheRecordingReplays) {
  Random random{GetParam()};
  Playground play{draft.load()};
  // It keeps less than the fight, so what it holds begins after some reloads and has others in it.
  const recording::Recorder recorder{play.game, play.scene(), {.keep = 15s}};

  std::vector<Player*> players;
  players.reserve(8);
  for (std::size_t number = 0; number < 8; ++number) {
    players.push_back(&play.join({.x = random.between(56, 72), .z = 40}, kClasses[number % kClasses.size()]));
  }
  for (Player* player : players) {
    player->lag(Millis{random.below(200)});
    player->update_every = [] { return 50ms; };
    player->act = [&random, player] { act_at_random(player->client, random); };
  }

  for (int round = 0; round < 12; ++round) {
    play.run(Millis{500 + random.below(3000)});
    Host::Reload reload{play.host.game(), edited_arena(random)};
    play.host.reload(reload);
    play.host.set_skill_enabled("strike", random.chance(0.5));
  }
  for (Player* player : players) player->lag(0ms);
  play.run(1s);
  play.tick();

  EXPECT_THAT(play.suspicions, IsEmpty());
  for (const Player* player : players) expect_same_books(*player, play.world(), play.scene().rules());

  const TempFolder folder;
  recording::save(recorder.recording(), folder.path() / "fight.frec");
  const recording::Recording recorded = recording::load(folder.path() / "fight.frec");
  const Game on_disk = edited_arena(random);
  EXPECT_GT(recorded.editions.size(), 3);
  EXPECT_THAT(recording::mismatches(recorded, on_disk), IsEmpty());

  std::size_t hits = 0;
  const auto replay = recording::replay(recorded, on_disk, [&](const Scene& scene, const Events& events) {
    hits += events.hits.size();
    EXPECT_THAT(sim::check_step(scene, events), IsEmpty());
  });
  EXPECT_EQ(replay.diverged, std::nullopt);
  EXPECT_EQ(replay.ticks, recorded.steps.size());
  EXPECT_GT(hits, 10);
}

INSTANTIATE_TEST_SUITE_P(Seeds, ArenaTest, ::testing::Values(1, 2, 3));

}  // namespace
}  // namespace fray::testing
