// The words that set a test up.
#include <array>

#include "scenario/call.hpp"

namespace fray::workbench {
namespace {

/// Answers whether this is the test to run.
int declare(Call& in) {
  Performance& performance = in.performance();
  Declaration test{.name = in.text(), .line = performance.interpreter.line()};
  test.setting = {.scene = in.text(),
                  .spawns = in.flag(),
                  .dice = in.flag(),
                  .minds = in.flag(),
                  .seed = static_cast<std::uint64_t>(in.whole())};
  while (in.more()) test.setting.walls.push_back({in.whole(), in.whole(), in.whole(), in.whole()});

  performance.interpreter.charge(kCommandCost);
  performance.tests.push_back(std::move(test));
  return in.answer(performance.chosen == performance.tests.size() - 1);
}

int spawn(Call& in) {
  in.performance().interpreter.charge(kSpawnCost);
  World::Spawn spawn{.archetype = in.archetype()};
  const std::string name = in.text();
  spawn.home.radius = in.number();
  spawn.wanders = in.flag();
  if (in.given()) spawn.pause = in.time();
  if (in.given()) spawn.respawn = in.time();
  spawn.yaw = in.number();

  const auto at = in.flag() ? std::optional{in.place()} : std::nullopt;
  while (in.more()) spawn.patrol.push_back(in.rehearsal().grounded(in.place()));

  const bool roams = spawn.wanders || !spawn.patrol.empty() || spawn.respawn || spawn.home.radius > 0;
  if (roams && in.rules().archetypes[spawn.archetype].player) {
    throw std::invalid_argument("a player's archetype takes only `at`, `yaw`, `toward` and `name`");
  }
  return in.answer(in.rehearsal().spawn(std::move(spawn), at, name));
}

int find_all(Call& in) {
  const ArchetypeId archetype = in.archetype();
  std::vector<EntityId> found = in.world().entities();
  in.performance().interpreter.charge(found.size());

  std::erase_if(found, [&](EntityId entity) { return in.world().archetype(entity) != archetype; });
  return in.answer(found);
}

int despawn(Call& in) {
  in.world().despawn(in.entity());
  return in.settle();
}

int place(Call& in) {
  const EntityId entity = in.entity();
  in.world().teleport(entity, {in.rehearsal().grounded(in.place()), in.world().pose(entity).yaw});
  return in.settle();
}

int boost(Call& in) {
  const EntityId entity = in.entity();
  const Modifier modifier{.attribute = in.attribute(), .flat = in.number()};
  in.world().set_modifiers(entity, static_cast<std::uint32_t>(modifier.attribute), {&modifier, 1});
  return in.settle();
}

}  // namespace

const luaL_Reg* setup_functions() {
  static constexpr auto kList = std::to_array<luaL_Reg>({
      {"declare", enter<declare>},
      {"spawn", enter<spawn>},
      {"find_all", enter<find_all>},
      {"despawn", enter<despawn>},
      {"place", enter<place>},
      {"boost", enter<boost>},
      {nullptr, nullptr},
  });
  return kList.data();
}

}  // namespace fray::workbench
