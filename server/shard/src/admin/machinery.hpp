// What the demo's page draws of the server's work for one player: where the server has it, its view, and its clock.
#pragma once

#include "admin/request.hpp"

namespace fray::admin {

/// It tells nothing of any hidden entity but the player. Throws Refused for an entity that is no player.
json::object describe_machinery(const Host& host, std::size_t number, EntityId player);

}  // namespace fray::admin
