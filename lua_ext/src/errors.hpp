// Raises Lua errors, and turns them into a file, a line and one line of text.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include <lua.hpp>

#include <fray/combat/hooks.hpp>

namespace fray::lua {

/// Raises an error at the line of the script that called the running C function.
[[noreturn]] void fail(lua_State* lua, std::string_view message);

/// `there is no NOUN "word"`, and the nearest of the known names.
std::string no_such(std::string_view noun, std::string_view word, std::span<const std::string_view> known);

/// The string at a place on the stack, or the name of its type if it is something else.
std::string_view text_at(lua_State* lua, int index);

/// A string argument, or a number as a string, since designers may number their rows.
std::string_view name_argument(lua_State* lua, int index);

/// Places a message at the line that it begins with, or else the one now running. No file if no script is running.
ScriptError locate(lua_State* lua, std::string_view message);

/// Places a message of Lua's compiler.
ScriptError syntax_error(const std::string& file, std::string_view message);

/// A line for each: `FILE:LINE: MESSAGE`.
std::string describe(std::span<const ScriptError> errors);

/// One short line of valid UTF-8, whatever the bytes, so that it is safe in a log or in JSON.
std::string printable(std::string_view text);

}  // namespace fray::lua
