// Usage: chase GAME SCENE NPCS
//
// Sets so many of the archetype `hound` on ten players in the same tick, and prints one line of JSON: the slowest tick
// of the next 30 seconds, and how the chase went. The players stand at random places, each with its share of hounds
// within 60 m.
#include <algorithm>
#include <chrono>
#include <exception>
#include <string>
#include <vector>

#include <fmt/core.h>

#include <fray/scene/scene.hpp>

namespace fray {
namespace {

using Fractional = std::chrono::duration<double, std::milli>;

constexpr std::size_t kPlayers = 10;
constexpr double kSpread = 60;
constexpr double kCaught = 5;
constexpr Time kEnd{Millis{30'000}};

struct Hound {
  EntityId entity;
  EntityId prey;
  Vec3 kennel;
};

std::vector<Hound> populate(Scene& scene, std::size_t count) {
  std::vector<EntityId> players;
  while (players.size() < kPlayers) players.push_back(scene.spawn_player(scene.game()->archetype("red")));

  World& world = scene.world();
  std::vector<Hound> hounds;
  while (hounds.size() < count) {
    const EntityId prey = players[hounds.size() % kPlayers];
    const EntityId entity =
        world.spawn({.archetype = scene.game()->archetype("hound"), .home = {world.pose(prey).position, kSpread}});
    hounds.push_back({entity, prey, world.pose(entity).position});
  }
  return hounds;
}

void run(const std::string& game, const std::string& name, std::size_t count) {
  Scene scene{load_game(game), {.name = name}};
  const std::vector<Hound> hounds = populate(scene, count);
  World& world = scene.world();
  scene.step();

  const auto place = [&](EntityId entity) { return world.pose(entity).position; };
  const auto walled_off = std::ranges::count_if(
      hounds, [&](const Hound& hound) { return world.terrain().sweep(hound.kennel, place(hound.prey)).barred(); });

  auto began = std::chrono::steady_clock::now();
  for (const Hound& hound : hounds) {
    world.perform({.source = hound.prey, .target = hound.entity, .deed = deed::Threaten{.flat = 1}});
  }
  Fractional slowest{};
  for (; world.now() < kEnd; began = std::chrono::steady_clock::now()) {
    scene.step();
    slowest = std::max<Fractional>(slowest, std::chrono::steady_clock::now() - began);
  }

  const auto caught = std::ranges::count_if(
      hounds, [&](const Hound& hound) { return flat_distance(place(hound.entity), place(hound.prey)) < kCaught; });
  fmt::print("{{\"tick_ms_max\":{:.1f},\"walled_off\":{},\"caught\":{}}}\n", slowest.count(), walled_off, caught);
}

}  // namespace
}  // namespace fray

int main(int argc, char** argv) try {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  if (arguments.size() != 3) {
    fmt::print(stderr, "usage: chase GAME SCENE NPCS\n");
    return 2;
  }
  fray::run(arguments[0], arguments[1], std::stoul(arguments[2]));
} catch (const std::exception& error) {
  fmt::print(stderr, "chase: {}\n", error.what());
  return 1;
}
