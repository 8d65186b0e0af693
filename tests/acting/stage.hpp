// A lagging player and an observer, in a yard with a wall across it at z 40.
#pragma once

#include <map>
#include <string>

#include <gmock/gmock.h>

#include "support/playground.hpp"

namespace fray::testing {

/// `more` is added to the end of the game's files.
inline void write_acting_game(const TempFolder& folder, const std::map<std::string, std::string>& more = {}) {
  std::filesystem::copy(FRAY_SOURCE_DIR "/tests/acting/game", folder.path());
  for (const auto& [name, text] : more) std::ofstream{folder.path() / name, std::ios::app} << '\n' << text;

  std::string map = "type octile\nheight 48\nwidth 48\nmap\n";
  for (int row = 0; row < 48; ++row) map += std::string(48, row == 40 ? '@' : '.') + '\n';
  folder.write("yard.map", map);
}

inline Game acting_game(const std::map<std::string, std::string>& more = {}) {
  const TempFolder folder;
  write_acting_game(folder, more);
  return load_game(folder.path());
}

struct Stage {
  static constexpr Vec3 kStart{.x = 20, .z = 20};

  explicit Stage(Game game = acting_game(), const std::string& archetype = "hero")
      : ground(std::move(game)), player(ground.join(kStart, archetype)), observer(ground.join({.x = 25, .z = 30})) {
    player.lag(150ms);
    observer.update_every = [] { return 1ms; };
  }
  Stage(const Stage&) = delete;
  Stage& operator=(const Stage&) = delete;
  ~Stage() {
    EXPECT_THAT(ground.suspicions, ::testing::IsEmpty());
    EXPECT_THAT(player.heard.corrections, ::testing::IsEmpty());
  }

  /// Returns once the shard has begun it, with that time.
  Time cast(std::string_view skill, EntityId target = {}, Vec3 point = {}) {
    const auto attempt =
        player.client.cast({.skill = ground.game.skill(skill), .target = target, .point = point, .yaw = 0});
    EXPECT_FALSE(attempt.refusal);

    const std::size_t answers = player.heard.verdicts.size();
    const Time before = world().cooldowns(player.id()).global;
    while (world().cooldowns(player.id()).global == before && player.heard.verdicts.size() == answers) ground.tick();
    return world().now();
  }

  /// Gives the player's client time to hear of it.
  void apply(std::string_view effect) {
    ground.apply(effect, player.id());
    ground.run(400ms);
  }
  void place(Vec3 at) {
    world().teleport(player.id(), {at});
    ground.run(500ms);
  }
  EntityId spawn(std::string_view archetype, Vec3 at) {
    const EntityId entity = ground.scene().spawn(archetype, at);
    ground.run(500ms);
    return entity;
  }

  World& world() { return ground.world(); }
  Pose real() { return world().pose(player.id()); }
  Pose observed() const { return observer.client.pose(*observer.client.find(player.id())); }

  Playground ground;
  Player& player;
  Player& observer;
};

}  // namespace fray::testing
