#include "homecoming.hpp"

#include "dismissal.hpp"

namespace fray {
namespace {

Venue saved_venue(Character& character, const Game& game, Rooms& rooms, const Directory& directory) {
  const SceneDefinition* scene = scene_called(character.venue().scene, game);
  if (scene == nullptr) return {game.scenes.front().key};
  if (!scene->instanced) return {scene->key};

  // One that has begun again under the same name is another run.
  Venue venue{scene->key, character.venue().instance};
  const Room* room = rooms.find(venue);
  if (room != nullptr ? room->first_date() <= character.saved_date() : directory.runner_of(venue).has_value()) {
    return venue;
  }

  character.move_to(exit_of(*scene->instanced));
  return character.venue();
}

}  // namespace

Venue venue_for(Character& character, const std::string& wanted, const Game& game, Rooms& rooms,
                const Directory& directory) {
  Venue venue = wanted.empty() ? saved_venue(character, game, rooms, directory) : Venue{wanted};
  if (directory.shared() || rooms.hosted().contains(venue.scene)) return venue;

  if (wanted.empty()) return rooms.first().venue();
  throw Dismissal(wire::Goodbye::REASON_BAD_LOGIN, "this shard does not host the scene \"" + wanted + '"');
}

}  // namespace fray
