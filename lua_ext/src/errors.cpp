#include "errors.hpp"

#include <algorithm>
#include <charconv>
#include <cstdlib>

#include <fray/lua_ext/nearest.hpp>

namespace fray::lua {
namespace {

constexpr std::size_t kMaxShown = 400;
constexpr int kMaxFrames = 32;

/// The size of the printable UTF-8 character that `text` begins with, or zero.
std::size_t character_size(std::string_view text) {
  const auto byte = [&](std::size_t at) { return static_cast<unsigned char>(text[at]); };
  if (byte(0) < 0x80) return byte(0) >= 0x20 && byte(0) != 0x7F ? 1 : 0;

  const std::size_t size = 2 + (byte(0) >= 0xE0 ? 1 : 0) + (byte(0) >= 0xF0 ? 1 : 0);
  if (byte(0) < 0xC2 || byte(0) > 0xF4 || text.size() < size) return 0;

  unsigned code = byte(0) & (0x7FU >> size);
  for (std::size_t at = 1; at < size; ++at) {
    if ((byte(at) & 0xC0U) != 0x80) return 0;
    code = (code << 6) | (byte(at) & 0x3FU);
  }

  const std::size_t shortest = 2 + (code >= 0x800 ? 1 : 0) + (code >= 0x10000 ? 1 : 0);
  const bool surrogate = code >= 0xD800 && code <= 0xDFFF;
  return size == shortest && code >= 0xA0 && code <= 0x10FFFF && !surrogate ? size : 0;
}

}  // namespace

void fail(lua_State* lua, std::string_view message) {
  const std::string line = printable(message);
  luaL_error(lua, "%s", line.c_str());
  std::abort();  // Lua does not declare that luaL_error never returns.
}

std::string no_such(std::string_view noun, std::string_view word, std::span<const std::string_view> known) {
  return "there is no " + std::string(noun) + " \"" + std::string(word) + '"' + suggestion(word, known);
}

std::string_view text_at(lua_State* lua, int index) {
  return lua_type(lua, index) == LUA_TSTRING ? name_argument(lua, index) : luaL_typename(lua, index);
}

std::string_view name_argument(lua_State* lua, int index) {
  std::size_t size = 0;
  const char* text = luaL_checklstring(lua, index, &size);
  return {text, size};
}

ScriptError locate(lua_State* lua, std::string_view message) {
  ScriptError error{.message = printable(message)};

  lua_Debug frame;
  for (int level = 0; level < kMaxFrames && lua_getstack(lua, level, &frame) != 0; ++level) {
    lua_getinfo(lua, "Sl", &frame);
    if (frame.currentline <= 0) continue;

    const std::string place = std::string(frame.short_src) + ':' + std::to_string(frame.currentline) + ": ";
    const bool named = message.starts_with(place);
    if (named || error.file.empty()) {
      error.file = frame.source + 1;
      error.line = frame.currentline;
    }
    if (named) {
      error.message = printable(message.substr(place.size()));
      break;
    }
  }
  return error;
}

ScriptError syntax_error(const std::string& file, std::string_view message) {
  // Lua begins with "FILE:LINE: ", and shortens a long FILE to fit LUA_IDSIZE.
  const std::size_t colon = std::min<std::size_t>(file.size(), LUA_IDSIZE - 1);

  int line = 0;
  if (colon < message.size() && message[colon] == ':') {
    const char* end = message.data() + message.size();
    const std::string_view rest{std::from_chars(&message[colon] + 1, end, line).ptr, end};
    if (rest.starts_with(": ")) message = rest.substr(2);
  }
  return {.file = file, .line = line, .message = printable(message)};
}

std::string describe(std::span<const ScriptError> errors) {
  std::string text;
  for (const auto& [file, line, message] : errors) {
    if (!text.empty()) text += '\n';
    text += file;
    if (line > 0) text += ':' + std::to_string(line);
    text += ": " + message;
  }
  return text;
}

std::string printable(std::string_view text) {
  std::string line;
  while (!text.empty() && line.size() < kMaxShown) {
    const std::size_t size = character_size(text);
    line += size == 0 ? "?" : text.substr(0, size);
    text.remove_prefix(std::max<std::size_t>(size, 1));
  }
  return text.empty() ? line : line + "...";
}

}  // namespace fray::lua
