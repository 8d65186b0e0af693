// What in a game's scripts is sound, but leads nowhere. Both are for scripts in which check() finds nothing.
#pragma once

#include <span>
#include <string>
#include <vector>

#include <fray/lua_ext/scripts.hpp>

namespace fray::lua {

/// The keys of the messages that the logic has no function for.
std::vector<std::string> unhandled_messages(std::span<const Script> scripts, const Rules& rules, const Budget& budget);

/// The files of the scripts that no content names and no script requires. It errs toward silence: one that mentions
/// GameState may do its work in loading, and if any `require` is given a name that is worked out, there are none.
std::vector<std::string> unused_scripts(std::span<const Script> scripts);

}  // namespace fray::lua
