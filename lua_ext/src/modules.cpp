#include "modules.hpp"

#include <algorithm>
#include <utility>

#include "environment.hpp"
#include "errors.hpp"
#include "freezer.hpp"

namespace fray::lua {
namespace {

constexpr std::string_view kRequiredFailed = "the required script has errors";

std::string_view without_prefix(std::string_view text, std::string_view prefix) {
  return text.starts_with(prefix) ? text.substr(prefix.size()) : text;
}

std::string_view name_of(std::string_view file) {
  constexpr std::string_view kExtension = ".lua";
  if (file.ends_with(kExtension)) file.remove_suffix(kExtension.size());
  return without_prefix(file, "scripts/");
}

}  // namespace

Modules::Modules(Sandbox& sandbox, std::span<const Script> scripts, const Rules& rules)
    : sandbox_(sandbox), rules_(rules) {
  for (const Script& script : scripts) {
    names_.emplace(name_of(script.file), modules_.size());
    modules_.push_back({.script = &script});
  }
}

void Modules::push_require(lua_State* lua) {
  push_bound(lua, require, this);
}

std::vector<ScriptError> Modules::load_all() {
  loading_ = true;
  for (Module& module : modules_) load(module);
  loading_ = false;
  if (!errors_.empty()) return std::move(errors_);

  if (auto error = sandbox_.run([this](lua_State* lua) { freeze(lua); })) {
    error->file = "scripts";
    errors_.push_back(std::move(*error));
  }
  return std::move(errors_);
}

void Modules::freeze(lua_State* lua) {
  Freezer freezer{lua};
  for (const Module& module : modules_) freezer.freeze(module.value, module.script->file);

  // Another script may have taken a hook out of the table that it was returned in.
  for (const Module& module : modules_) {
    for (const Hook& hook : module.hooks) freezer.freeze(hook.function, hook.file);
  }
  for (const Handler& handler : logic_) {
    freezer.freeze(handler.any.function, handler.any.file);
    for (const auto& [name, hook] : handler.named) freezer.freeze(hook.function, hook.file);
  }
  errors_ = std::move(freezer).errors();
}

int Modules::require(lua_State* lua) {
  auto& self = host_of<Modules>(lua);
  const std::string_view name = name_argument(lua, 1);
  Module& module = self.find(lua, name);

  self.load(module);
  if (module.state == State::loading)
    fail(lua, "scripts require each other in a circle, through " + module.script->file);
  if (module.state == State::failed) fail(lua, kRequiredFailed);

  lua_rawgeti(lua, LUA_REGISTRYINDEX, module.value);
  return 1;
}

Modules::Module& Modules::find(lua_State* lua, std::string_view name) {
  auto found = names_.find(name);
  if (found == names_.end()) {
    std::string path{name};
    std::ranges::replace(path, '.', '/');
    found = names_.find(path);
  }
  if (found != names_.end()) return modules_[found->second];

  std::vector<std::string_view> known;
  known.reserve(names_.size());
  for (const auto& [each, index] : names_) known.emplace_back(each);
  if (const std::string_view bare = name_of(name); names_.contains(bare)) {
    fail(lua, no_such("script", name, {}) + " (did you mean \"" + std::string(bare) + "\"?)");
  }
  fail(lua, no_such("script", name, known));
}

void Modules::load(Module& module) {
  if (module.state != State::waiting) return;

  module.state = State::loading;
  auto error = sandbox_.run([&](lua_State* lua) { execute(lua, module); });
  module.state = error || module.value == LUA_NOREF ? State::failed : State::loaded;
  if (!error || error->message == kRequiredFailed) return;

  if (error->file.empty()) error->file = module.script->file;
  errors_.push_back(std::move(*error));
}

void Modules::execute(lua_State* lua, Module& module) {
  const Script& script = *module.script;
  const std::string_view text = without_prefix(script.text, "\xEF\xBB\xBF");
  const std::string chunk_name = '@' + script.file;

  const int status = luaL_loadbufferx(lua, text.data(), text.size(), chunk_name.c_str(), "t");
  if (status == LUA_ERRMEM) lua_error(lua);
  if (status != LUA_OK) {
    errors_.push_back(syntax_error(script.file, text_at(lua, -1)));
    return;
  }
  // A literal that is too long must not be blamed on the first line.
  sandbox_.charge(0);

  push_environment(lua, &loading_);
  lua_setupvalue(lua, -2, 1);
  lua_call(lua, 0, 1);

  if (script.logic) {
    logic_ = read_logic(lua, script, rules_, errors_);
  } else {
    module.hooks = read_hooks(lua, script, errors_);
  }
  if (lua_isnil(lua, -1)) lua_pushboolean(lua, 1);
  module.value = luaL_ref(lua, LUA_REGISTRYINDEX);
}

}  // namespace fray::lua
