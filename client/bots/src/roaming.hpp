// How a bot gets about.
#pragma once

#include <fray/client/client.hpp>
#include <fray/combat/random.hpp>

namespace fray::bots {

/// Where the body that the client walks is; the client's own place if it walks none.
Vec3 place_of(const client::Client& client);

/// Sets out for `goal`, round any walls, by a way wide enough for what it drives. False if there is no way that is
/// short enough to be worth finding.
bool head_for(client::Client& client, Vec3 goal);

/// Sets out for a random place in the scene's area for bots, if the one that it draws can be reached. A vehicle
/// that finds no way there drives a short way at random instead, which gets it out of a tight corner.
void roam(client::Client& client, Random& random);

}  // namespace fray::bots
