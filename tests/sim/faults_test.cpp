// The simulator with faults: the product passes, and each rule that is broken on purpose is caught.
#include <cmath>

#include <gmock/gmock.h>

#include <fray/sim/simulate.hpp>

#include "support/small_game.hpp"

namespace fray::testing {
namespace {

using namespace std::chrono_literals;
using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

Game arena_game() {
  return load_game(FRAY_SOURCE_DIR "/examples/arena");
}

TEST(Faults, AFewSeedsMeetEveryKindOfFaultAndBreakNoRule) {
  std::map<std::string, std::uint64_t> faults;
  for (const std::uint64_t seed : {1, 2, 3}) {
    SCOPED_TRACE(seed);
    const sim::Result result =
        sim::simulate(arena_game(), {.bots = {.count = 16, .seed = seed}, .duration = 40s, .faults = true});
    EXPECT_THAT(result.examples, IsEmpty());
    EXPECT_EQ(result.bots.connected, 16U);
    EXPECT_GE(result.mirror_checks, 16U);
    EXPECT_GT(result.view_checks, 16U * 20 * 20);
    for (const auto& [kind, count] : result.faults) faults[kind] += count;
  }
  for (const char* kind : {"delays", "stalls", "traces", "outages", "drops", "sleeps", "relogs", "sessions_lost",
                           "server_stalls", "upsets"}) {
    EXPECT_GT(faults[kind], 0U) << kind;
  }
}

TEST(Faults, OneSeedGivesOneRun) {
  const auto hash = [](std::uint64_t seed) {
    return sim::simulate(arena_game(), {.bots = {.count = 6, .seed = seed}, .duration = 15s, .faults = true}).hash;
  };
  EXPECT_EQ(hash(1), hash(1));
  EXPECT_NE(hash(1), hash(2));
}

/// The rules allow no such state, so it has to be written behind their back.
template <class Value>
Value& forged(const Value& value) {
  return const_cast<Value&>(value);
}

struct Breach {
  const char* violation;
  /// `victim` is a wolf that stands in everyone's view.
  std::function<void(Scene& scene, Events& events, EntityId victim)> commit;
};

std::vector<Breach> breaches() {
  return {
      {"over the cap", [](Scene& scene, Events&, EntityId) { forged(scene.definition()).interest.cap = 1; }},
      {"has no ground", [](Scene& scene, Events&,
                           EntityId) { std::ranges::fill(forged(scene.definition().terrain->map()).blocked, 1); }},
      {"hangs in the air",
       [](Scene& scene, Events&, EntityId) { forged(scene.definition().terrain->map()).origin.y -= 2; }},
      {"died twice in one life",
       [](Scene& scene, Events& events, EntityId victim) { events.deaths.assign(2, {scene.world().now(), victim}); }},
      {"is dead, but never died",
       [](Scene& scene, Events&, EntityId victim) { forged(scene.world().motion(victim)).state = MotionState::dead; }},
      {"has a resource outside its limits",
       [](Scene& scene, Events&, EntityId victim) { forged(scene.world().pools(victim)[0]).value = std::nan(""); }},
      {"has an attribute outside its limits",
       [](Scene& scene, Events&, EntityId) { forged(scene.rules().attributes[kSpeed]).max = 1; }},
      {"was suspected: bad_value",
       [](Scene& scene, Events&, EntityId victim) {
         scene.submit(victim, Move{.to = {{.x = std::nan("")}}, .stamp = scene.world().now()});
       }},
      {"has the wrong side",
       [](Scene& scene, Events&, EntityId victim) { forged(scene.world().side(victim)).guild = 9; }},
  };
}

TEST(Faults, EachRuleThatIsBrokenOnPurposeIsCaught) {
  for (const Breach& breach : breaches()) {
    EntityId victim;
    sim::Settings settings{.bots = {.count = 3, .play = bots::Play::walk}, .duration = 3s, .faults = true};
    settings.meddle = [&](Scene& scene, Events& events) {
      if (!victim) victim = scene.world().entities().front();
      if (scene.world().now() < Time{5s}) return;

      events.changes.push_back({victim, Change::kPose | Change::kPools | Change::kAttributes});
      breach.commit(scene, events, victim);
    };

    const Game game = small_game("size = [20, 20]\nspawns = [{ archetype = 'wolf', at = [10, 10] }]");
    EXPECT_THAT(sim::simulate(game, settings).examples, Contains(HasSubstr(breach.violation)));
  }
}

}  // namespace
}  // namespace fray::testing
