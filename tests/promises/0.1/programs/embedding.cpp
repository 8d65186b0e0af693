// A scene inside a program of your own: no socket, clock or disk. A mage throws a fireball, and the wolf bites back.
//
// Run it from the top of the checkout, or give it the arena's folder.
#include <exception>
#include <iostream>

#include <fray/scene/combat_log.hpp>
#include <fray/scene/scene.hpp>

int main(int argc, char** argv) try {
  const auto game = fray::load_game(argc > 1 ? argv[1] : "examples/arena");
  fray::Scene scene{game, {.name = "arena", .seed = 7}};

  const auto mage = scene.spawn("mage", {.x = 10, .z = 10});
  const auto wolf = scene.spawn("wolf", {.x = 14, .z = 10});
  scene.submit(mage, fray::Cast{.skill = game.skill("fireball"), .target = wolf});

  const fray::CombatLog log{scene.rules(), scene.world()};
  for (int tick = 0; tick < 120; ++tick) {
    const fray::Events& events = scene.step();
    for (const auto& line : log.lines(scene.world().now(), events)) std::cout << line << '\n';
  }
  std::cout << "the wolf has " << scene.world().health(wolf) << " of " << scene.world().max_health(wolf) << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
