// Plays the shard and the studio's services for a game's own logic: the native half of lua/logic.lua.
#pragma once

#include "scenario/host.hpp"

namespace fray::workbench {

/// Adds its functions to the `host` table, which is on top of the stack.
void add_backstage(Performance& performance);

}  // namespace fray::workbench
