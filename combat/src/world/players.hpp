// Which entities are characters, and what is kept for each beyond its combat state.
#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "world/context.hpp"

namespace fray {

class Players {
 public:
  struct Player {
    std::string character;
    /// The keys of the grants that it has had.
    std::set<std::string> grants;
    /// Saved properties that the game does not have, or does not save now.
    Value::Map kept;
  };

  void add(EntityId entity, Player player) {
    by_character_[player.character] = entity;
    players_[entity] = std::move(player);
  }

  void remove(EntityId entity) {
    if (const auto gone = players_.extract(entity)) by_character_.erase(gone.mapped().character);
  }

  /// Null for any other entity.
  Player* find(EntityId entity) {
    const auto found = players_.find(entity);
    return found == players_.end() ? nullptr : &found->second;
  }

  std::string_view character(EntityId entity) const {
    const auto found = players_.find(entity);
    return found == players_.end() ? std::string_view{} : found->second.character;
  }

  EntityId named(std::string_view character) const {
    const auto found = by_character_.find(character);
    return found == by_character_.end() ? EntityId{} : found->second;
  }

  /// By character.
  std::vector<EntityId> all() const {
    std::vector<EntityId> all;
    all.reserve(by_character_.size());
    for (const auto& [character, entity] : by_character_) all.push_back(entity);
    return all;
  }

  void visit_state(auto& visit) { visit(players_, by_character_); }

 private:
  std::map<EntityId, Player> players_;
  std::map<std::string, EntityId, std::less<>> by_character_;
};

}  // namespace fray
