#include "hook_table.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "errors.hpp"

namespace fray::lua {
namespace {

/// Where the value on top of the stack was defined. Only a Lua function knows its line.
Hook definition(lua_State* lua, const Script& script) {
  if (!lua_isfunction(lua, -1) || lua_iscfunction(lua, -1) != 0) return {.file = script.file};

  lua_Debug info;
  lua_pushvalue(lua, -1);
  lua_getinfo(lua, ">S", &info);
  return {.file = info.source + 1, .line = info.linedefined};
}

std::string no_such_hook(std::string_view name) {
  std::string message = no_such("hook", name, kHookNames) + ": the hooks are ";
  for (const std::string_view known : kHookNames) message.append(known).append(known == kHookNames.back() ? "" : ", ");
  return message;
}

/// Takes the key and value on top of the stack as a hook, or says why not.
std::string add_hook(lua_State* lua, Hook hook, HookTable& hooks) {
  if (lua_type(lua, -2) != LUA_TSTRING) return "a hook needs a name, as in `value = function(blow) ... end`";

  const std::string_view name = text_at(lua, -2);
  const auto* found = std::ranges::find(kHookNames, name);
  if (found == kHookNames.end()) return no_such_hook(name);
  if (!lua_isfunction(lua, -1)) {
    return "the hook \"" + std::string(name) + "\" must be a function, not a " + luaL_typename(lua, -1);
  }

  lua_pushvalue(lua, -1);
  hook.function = luaL_ref(lua, LUA_REGISTRYINDEX);
  hooks[found - kHookNames.begin()] = std::move(hook);
  return {};
}

void check_uses(const Script& script, const HookTable& hooks, std::vector<ScriptError>& errors) {
  const auto any = [&](std::size_t first, std::size_t last) {
    return std::any_of(hooks.begin() + first, hooks.begin() + last + 1, [](const Hook& hook) { return !!hook; });
  };

  if (script.stages && !any(hook_of(Stage::value), hook_of(Moment::land))) {
    errors.push_back({.file = script.file,
                      .message = "a skill, an effect or the damage rules use this script, so it must return `land` or "
                                 "a hook for a stage, such as `value`"});
  }
  if (script.minds && !any(hook_of(Moment::engage), hook_of(Moment::die))) {
    errors.push_back({.file = script.file,
                      .message = "a mind uses this script, so it must return `engage`, `think`, `reset` or `die`"});
  }
  if (script.derives && !hooks[kDerive]) {
    errors.push_back({.file = script.file, .message = "an attribute uses this script, so it must return `derive`"});
  }
}

}  // namespace

HookTable read_hooks(lua_State* lua, const Script& script, std::vector<ScriptError>& errors) {
  HookTable hooks;
  if (!script.stages && !script.derives && !script.minds) return hooks;
  if (!lua_istable(lua, -1)) {
    errors.push_back({.file = script.file,
                      .message = "must return a table of hooks, as in `return { value = function(blow) ... end }`"});
    return hooks;
  }

  std::vector<ScriptError> found;
  for (lua_pushnil(lua); lua_next(lua, -2) != 0; lua_pop(lua, 1)) {
    const Hook hook = definition(lua, script);
    const std::string problem = add_hook(lua, hook, hooks);
    if (!problem.empty()) found.push_back({.file = hook.file, .line = hook.line, .message = printable(problem)});
  }
  if (found.empty()) check_uses(script, hooks, found);

  // The order of a table differs from run to run.
  const auto order = [](const ScriptError& error) { return std::tie(error.file, error.line, error.message); };
  std::ranges::sort(found, {}, order);
  errors.insert(errors.end(), found.begin(), std::ranges::unique(found, {}, order).begin());
  return hooks;
}

}  // namespace fray::lua
