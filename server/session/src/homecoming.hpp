// Where a character that logs in belongs.
#pragma once

#include <string>

#include "directory.hpp"

namespace fray {

/// The `wanted` scene, if it names one, or else where it was saved. If that was an instance that has since ended, the
/// character is moved to its exit. Throws a Dismissal for a wanted scene that a shard on its own does not host.
Venue venue_for(Character& character, const std::string& wanted, const Game& game, Rooms& rooms,
                const Directory& directory);

}  // namespace fray
