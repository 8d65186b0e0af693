// The scene's values and events, as a scenario reads them.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include <lua.hpp>

#include <fray/scene/scene.hpp>

namespace fray::workbench {

void push(lua_State* lua, bool flag);
void push(lua_State* lua, double number);
void push(lua_State* lua, std::int64_t number);
void push(lua_State* lua, std::string_view text);
void push(lua_State* lua, Millis time);
/// Nobody is nil.
void push(lua_State* lua, EntityId entity);
void push(lua_State* lua, const std::vector<EntityId>& entities);

/// Calls the function on top of the stack for each event of the scene's last step, with the name of its list and
/// its record.
void note_events(lua_State* lua, const Scene& scene, const Events& events);

}  // namespace fray::workbench
