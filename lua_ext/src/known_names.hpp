// Finds a name that a script passes by its address, with no comparing of text. Lua keeps one copy of each short string.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include <lua.hpp>

namespace fray::lua {

/// It is only a short cut, and may lack any name: the caller then looks for its text.
class KnownNames {
 public:
  /// Lua keeps the string for as long as the state lasts, so nothing else can take its address.
  void add(lua_State* lua, std::string_view name, std::uint32_t number) {
    lua_pushlstring(lua, name.data(), name.size());
    const void* address = lua_topointer(lua, -1);
    lua_rawsetp(lua, LUA_REGISTRYINDEX, address);

    for (std::size_t probe = 0; probe < kProbes; ++probe) {
      Entry& entry = entries_[place_of(address, probe)];
      if (entry.address != nullptr) continue;
      entry = {address, number};
      return;
    }
  }

  std::optional<std::uint32_t> find(lua_State* lua, int index) const {
    const void* address = lua_topointer(lua, index);
    for (std::size_t probe = 0; address != nullptr && probe < kProbes; ++probe) {
      const Entry& entry = entries_[place_of(address, probe)];
      if (entry.address == address) return entry.number;
    }
    return std::nullopt;
  }

 private:
  struct Entry {
    const void* address = nullptr;
    std::uint32_t number = 0;
  };

  static constexpr std::size_t kPlaces = 512;
  static constexpr std::size_t kProbes = 4;

  static std::size_t place_of(const void* address, std::size_t probe) {
    return ((reinterpret_cast<std::uintptr_t>(address) / 16) + probe) % kPlaces;
  }

  std::array<Entry, kPlaces> entries_{};
};

}  // namespace fray::lua
