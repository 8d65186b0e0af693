#include "hook_table.hpp"

#include <algorithm>
#include <span>
#include <tuple>
#include <utility>

#include "errors.hpp"
#include "values.hpp"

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

std::string no_such_hook(std::string_view name, std::span<const std::string_view> names) {
  std::string message = no_such("hook", name, names) + ": the hooks are ";
  for (const std::string_view known : names) message.append(known).append(known == names.back() ? "" : ", ");
  return message;
}

/// Goes through the tables that a script returns, and gathers what is wrong with them.
class Survey {
 public:
  Survey(lua_State* lua, const Script& script, const char* example) : lua_(lua), script_(script), example_(example) {}

  /// Calls `take(key)` for each value of the table on top of the stack, with that value on top.
  template <class Take>
  void each(Take take) {
    if (!lua_istable(lua_, -1)) {
      return report(std::string{"must return a table of hooks, as in `return { "} + example_ + " }`");
    }
    for (lua_pushnil(lua_); lua_next(lua_, -2) != 0; lua_pop(lua_, 1)) {
      if (lua_type(lua_, -2) == LUA_TSTRING) {
        take(text_at(lua_, -2));
      } else {
        report(std::string{"a hook needs a name, as in `"} + example_ + '`');
      }
    }
  }

  /// The same for keys among `names`, calling `take(position)`.
  template <class Take>
  void each_of(std::span<const std::string_view> names, Take take) {
    each([&](std::string_view name) {
      const auto found = std::ranges::find(names, name);
      if (found == names.end()) return report(no_such_hook(name, names));
      take(static_cast<std::size_t>(found - names.begin()));
    });
  }

  /// Of the value on top of the stack.
  Hook hook(std::string_view name) {
    Hook hook = definition(lua_, script_);
    hook.name = name;
    if (lua_isfunction(lua_, -1)) {
      lua_pushvalue(lua_, -1);
      hook.function = luaL_ref(lua_, LUA_REGISTRYINDEX);
    } else {
      report("the hook \"" + std::string(name) + "\" must be a function, not a " + luaL_typename(lua_, -1));
    }
    return hook;
  }

  void report(std::string_view problem) {
    const Hook place = definition(lua_, script_);
    found_.push_back({.file = place.file, .line = place.line, .message = printable(problem)});
  }

  /// Appends what it has found, and returns whether that is nothing.
  bool finish(std::vector<ScriptError>& errors) {
    // The order of a table differs from run to run.
    const auto order = [](const ScriptError& error) { return std::tie(error.file, error.line, error.message); };
    std::ranges::sort(found_, {}, order);
    errors.insert(errors.end(), found_.begin(), std::ranges::unique(found_, {}, order).begin());
    return found_.empty();
  }

 private:
  lua_State* lua_;
  const Script& script_;
  const char* example_;
  std::vector<ScriptError> found_;
};

void add_named(Survey& survey, Event event, std::string_view name, const Rules& rules, Handler& handler) {
  // A message comes under its row's present key, whatever the client called it.
  if (event == Event::message) {
    const auto id = rules.messages.find(name);
    if (!id) return survey.report(no_such("message", name, keys_of(rules.messages)));

    const std::string& key = rules.messages[*id].key;
    if (key != name) return survey.report("the message \"" + std::string{name} + "\" is now called \"" + key + '"');
  }
  handler.named[std::string{name}] = survey.hook(std::string{event_name(event)}.append(".").append(name));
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

  Survey survey{lua, script, "value = function(blow) ... end"};
  survey.each_of(kHookNames, [&](std::size_t at) { hooks[at] = survey.hook(kHookNames[at]); });
  if (survey.finish(errors)) check_uses(script, hooks, errors);
  return hooks;
}

LogicTable read_logic(lua_State* lua, const Script& script, const Rules& rules, std::vector<ScriptError>& errors) {
  LogicTable logic;
  for (Handler& handler : logic) handler.any.file = script.file;

  Survey survey{lua, script, "enter = function(player) ... end"};
  if (script.stages || script.derives || script.minds) {
    survey.report("is the game's `logic`, so it cannot also be a `script`: share code with `require`");
  }
  survey.each_of(kEventNames, [&](std::size_t at) {
    const auto event = static_cast<Event>(at);
    if (event >= Event::timer && lua_istable(lua, -1)) {
      survey.each([&](std::string_view name) { add_named(survey, event, name, rules, logic[at]); });
    } else {
      logic[at].any = survey.hook(kEventNames[at]);
    }
  });
  survey.finish(errors);
  return logic;
}

}  // namespace fray::lua
