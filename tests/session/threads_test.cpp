// Scenes that step side by side.
#include <atomic>
#include <thread>

#include <fray/combat/logic.hpp>

#include "networked.hpp"

namespace fray::testing {
namespace {

using Threads = Networked;

/// Its `notice` returns once that of another scene has begun too, or it has waited in vain.
struct Rendezvous : Logic {
  Rendezvous(std::atomic<int>& count, std::atomic<int>& met) : begun(count), meetings(met) {}

  void notice(Turn& /*turn*/, EntityId /*player*/, const std::string& /*name*/, const Value& /*body*/) override {
    ++begun;
    const auto give_up = std::chrono::steady_clock::now() + 20s;
    while (begun < 2 && std::chrono::steady_clock::now() < give_up) std::this_thread::yield();
    if (begun >= 2) ++meetings;
  }

  std::atomic<int>& begun;
  std::atomic<int>& meetings;
};

TEST_F(Threads, TwoScenesAreInTheirStepsAtOnce) {
  std::atomic<int> begun = 0;
  std::atomic<int> meetings = 0;
  game.logic = [&](const SceneDefinition&) { return std::make_unique<Rendezvous>(begun, meetings); };

  add_site("a", {.scenes = {"yard", "field"}, .threads = 2}).host.notify({.name = "meet"});
  tick();
  EXPECT_EQ(meetings, 2);
}

TEST_F(Threads, EveryClientGetsTheSameFramesHoweverManyThereAre) {
  const auto play = [&](std::size_t threads, const std::string& ann, const std::string& bob) {
    sites.clear();
    now = {};
    Site& site = add_site("a", {.seed = 7, .threads = threads});

    std::vector<const Visitor*> inside;
    for (const auto& [character, instance] : {std::pair{ann, "red"}, {bob, "blue"}}) {
      const Visitor& outside = log_in(site, character);
      send(outside, {"crypt", instance, Pose{{23, 0, 23}}});
      inside.push_back(&follow(outside));
    }
    pass(10s);

    std::vector<std::string> frames;
    for (const Visitor* visitor : inside) {
      for (wire::ServerFrame frame : visitor->frames) {
        frame.clear_session();
        frames.push_back(frame.SerializeAsString());
      }
    }
    return frames;
  };

  const std::vector<std::string> alone = play(1, "ann", "bob");
  EXPECT_GT(alone.size(), 20) << "the wolves should have come";
  EXPECT_EQ(play(4, "cy", "di"), alone);
}

}  // namespace
}  // namespace fray::testing
