// One scene with the players in it: it steps when due, sends their frames, and saves their characters.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include <fray/replication/replicator.hpp>

#include "character.hpp"

namespace fray {

class Room {
 public:
  Room(const Game& game, std::size_t number, Host::Handler& handler, const Host::Settings& settings, Date date);

  EntityId admit(PeerId peer, Character character, ArchetypeId archetype);
  /// The player gets no more frames. It is saved and removed after the next step, which carries out its last commands.
  void release(EntityId player);
  /// Whether a character has been released, and is not yet saved.
  bool releasing(const std::string& character) const { return releasing_.contains(character); }

  void step(Time now, Date date);
  Time next_step() const { return next_step_; }

  Scene& scene() { return scene_; }
  std::size_t player_count() const { return player_count_; }
  std::string_view character(EntityId entity) const;

 private:
  struct Player {
    EntityId entity;
    /// None once released.
    std::optional<PeerId> peer;
    Time next_save;
    std::unique_ptr<Character> character;
  };

  /// Null for an entity that is no player.
  Player* find(EntityId entity);
  void save_and_remove(Time now);

  std::size_t number_;
  Host::Handler& handler_;
  Host::Settings settings_;
  Scene scene_;
  Replicator replicator_{scene_};
  /// Of the scene's latest step.
  Date date_;
  Time next_step_;

  /// By index.
  std::vector<Player> players_;
  std::size_t player_count_ = 0;
  std::set<std::string> releasing_;
};

}  // namespace fray
