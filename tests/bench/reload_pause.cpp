// Measures a reload of a scene full of fighting players: the part off the scene's thread, and the pause on it.
//
//     reload_pause GAME [PLAYERS]
#include <algorithm>
#include <chrono>
#include <iostream>
#include <string>
#include <vector>

#include <fray/combat/random.hpp>
#include <fray/scene/scene.hpp>

namespace fray {
namespace {

constexpr int kRounds = 21;
constexpr int kTicksBetween = 10;

class Stopwatch {
 public:
  void time(auto work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    laps_.push_back(std::chrono::duration<double, std::milli>{std::chrono::steady_clock::now() - start}.count());
  }

  void print(const char* name) {
    std::ranges::sort(laps_);
    std::cout << name << ": median " << laps_[laps_.size() / 2] << " ms, most " << laps_.back() << " ms\n";
  }

 private:
  std::vector<double> laps_;
};

std::vector<EntityId> crowd(Scene& scene, std::size_t count) {
  const auto& archetypes = scene.rules().archetypes;
  std::vector<EntityId> players;
  for (std::size_t turn = 0; players.size() < count; ++turn) {
    const auto id = static_cast<ArchetypeId>(turn % archetypes.size());
    if (archetypes[id].player) players.push_back(scene.spawn_player(id));
  }
  return players;
}

/// Each casts about once a second.
void fight(Scene& scene, const std::vector<EntityId>& players, Random& random) {
  for (const EntityId player : players) {
    const auto skills = scene.world().skills(player);
    if (skills.empty() || !random.chance(0.05)) continue;

    const EntityId target = players[random.below(players.size())];
    scene.submit(player, Cast{skills[random.below(skills.size())].id, target, scene.world().footing(target).position});
  }
}

void measure(const std::string& folder, std::size_t count) {
  Scene scene{load_game(folder), {}};
  const std::vector<EntityId> players = crowd(scene, count);
  Random random{1};
  Stopwatch preparing;
  Stopwatch pause;
  Stopwatch step;

  for (int round = 0; round < kRounds; ++round) {
    for (int tick = 0; tick < kTicksBetween; ++tick) {
      fight(scene, players, random);
      step.time([&] { scene.step(); });
    }

    std::optional<Scene::Reload> reload;
    preparing.time([&] { reload.emplace(std::make_shared<const Game>(successor(*scene.game(), load_game(folder)))); });
    pause.time([&] { scene.reload(*reload); });
  }
  preparing.print("preparing");
  pause.print("pause");
  step.print("an ordinary step");
}

}  // namespace
}  // namespace fray

int main(int argc, char** argv) try {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  if (arguments.empty()) throw std::invalid_argument("usage: reload_pause GAME [PLAYERS]");
  fray::measure(arguments[0], arguments.size() > 1 ? std::stoul(arguments[1]) : 1000);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
