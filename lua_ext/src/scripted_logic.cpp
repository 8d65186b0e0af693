#include "scripted_logic.hpp"

#include <string>
#include <utility>
#include <vector>

#include "guarded.hpp"
#include "plain_data.hpp"
#include "values.hpp"

namespace fray::lua {
namespace {

/// One run of a Lua function: its arguments from left to right, the call, and then its results at the stack's bottom.
class Invocation {
 public:
  Invocation(lua_State* lua, const Call& call, Event event) : lua_(lua), call_(call), event_(event) {}

  Invocation& entity(EntityId entity) {
    push_id(lua_, entity.value);
    return *this;
  }

  Invocation& value(const Value& value, std::string_view name = "body") {
    push_value(lua_, call_.sandbox, value, name);
    return *this;
  }

  Invocation& answer(const Answer* answer) {
    if (answer == nullptr) return value({});

    Value::Map fields{{"service", answer->service}, {"context", answer->context}, {"body", answer->body}};
    if (answer->entity) fields["entity"] = answer->entity.value;
    if (!answer->character.empty()) fields["character"] = answer->character;
    if (!answer->error.empty()) fields["error"] = answer->error;
    return value(std::move(fields), "answer");
  }

  void tell() const {
    call(1);
    if (!lua_isnil(lua_, 1)) refuse("nothing");
  }

  /// Yes, unless it returns false.
  bool ask() const {
    call(1);
    if (!lua_isnil(lua_, 1) && !lua_isboolean(lua_, 1)) refuse("true, false or nothing");
    return lua_isnil(lua_, 1) || lua_toboolean(lua_, 1) != 0;
  }

  /// Likewise, but a text may follow false, or nil as is Lua's custom.
  bool ask(std::string& explanation) const {
    call(2);
    constexpr const char* kForms = "true, nothing, or false and perhaps a text";
    if (!lua_isnil(lua_, 1) && !lua_isboolean(lua_, 1)) refuse(kForms);
    if (lua_toboolean(lua_, 1) != 0) return true;
    if (lua_isnil(lua_, 2)) return lua_isnil(lua_, 1);
    if (lua_type(lua_, 2) != LUA_TSTRING) refuse(kForms, 2);

    if (text_at(lua_, 2).size() > kLongestExplanation) fail(lua_, "an explanation is at most 256 bytes");
    explanation = read_value(lua_, call_.sandbox, 2, "explanation").text();
    return false;
  }

  /// A reason alone, or after nil as is Lua's custom, must never pass for a welcome.
  Admission admit() const {
    call(2);
    const bool refused = lua_isnil(lua_, 1) ? !lua_isnil(lua_, 2) : lua_toboolean(lua_, 1) == 0;
    if (refused && lua_isnil(lua_, 2)) return {.refusal = "the game has refused this login"};
    if (refused && lua_type(lua_, 2) == LUA_TSTRING) return {.refusal = std::string{text_at(lua_, 2)}};

    constexpr const char* kForms = "nothing, a table as the pass, or false and a reason";
    if (!lua_isnil(lua_, 2)) refuse(kForms, 2);
    if (lua_istable(lua_, 1)) return {.pass = read_value(lua_, call_.sandbox, 1, "pass")};
    if (!lua_isnil(lua_, 1) && !lua_isboolean(lua_, 1)) refuse(kForms);
    return {};
  }

  /// Each property has limits of its own, so they cross one by one.
  Value::Map migrate(const Value::Map& data, std::uint32_t version) {
    lua_newtable(lua_);
    for (const auto& [key, saved] : data) {
      value(key, "data").value(saved, "data." + key);
      lua_rawset(lua_, -3);
    }

    lua_pushvalue(lua_, -1);
    lua_insert(lua_, 1);
    lua_pushinteger(lua_, version);
    lua_call(lua_, 3, 1);
    if (!lua_isnil(lua_, 2) && !lua_istable(lua_, 2)) refuse("nothing, or a table in place of `data`", 2);
    if (lua_isnil(lua_, 2)) lua_pop(lua_, 1);
    push_contents(lua_, -1);
    return read_data();
  }

 private:
  void call(int results) const { lua_call(lua_, lua_gettop(lua_) - 1, results); }

  [[noreturn]] void refuse(const char* wanted, int result = 1) const {
    fail(lua_, "the hook \"" + std::string{event_name(event_)} + "\" must return " + wanted + ", not a " +
                   luaL_typename(lua_, result));
  }

  Value::Map read_data() const {
    Value::Map data;
    for (lua_pushnil(lua_); lua_next(lua_, -2) != 0; lua_pop(lua_, 1)) {
      if (lua_type(lua_, -2) != LUA_TSTRING) fail(lua_, "`data` goes by the keys of properties, which are strings");
      data[std::string{text_at(lua_, -2)}];
    }

    const auto& properties = call_.rules.properties;
    for (auto& [key, held] : data) {
      push_text(lua_, key);
      lua_rawget(lua_, -2);
      held = read_value(lua_, call_.sandbox, -1, "data." + key);
      if (const auto id = properties.find(key)) held = as_type(std::move(held), properties[*id].type);
      lua_pop(lua_, 1);
    }
    return data;
  }

  lua_State* lua_;
  const Call& call_;
  Event event_;
};

class ScriptedLogic final : public Logic {
 public:
  explicit ScriptedLogic(std::function<Vm&()> vm) : vm_(std::move(vm)) {}

  Admission admit(Turn& turn, const Applicant& applicant, const Answer* answer) override {
    const Value who = Value::Map{
        {"character", applicant.character}, {"archetype", applicant.archetype}, {"credential", applicant.credential}};

    Admission admission;
    play(turn, Event::admit, [&](Invocation& lua) { admission = lua.value(who, "applicant").answer(answer).admit(); });
    return admission;
  }

  void create(Turn& turn, EntityId player, const Value& pass) override {
    play(turn, Event::create, [&](Invocation& lua) { lua.entity(player).value(pass, "pass").tell(); });
  }

  void load(Turn& turn, EntityId player, Value::Map& data, std::uint32_t version) override {
    play(turn, Event::load, [&](Invocation& lua) { data = lua.entity(player).migrate(data, version); });
  }

  void enter(Turn& turn, EntityId player, const Value& pass) override {
    play(turn, Event::enter, [&](Invocation& lua) { lua.entity(player).value(pass, "pass").tell(); });
  }

  void leave(Turn& turn, EntityId player) override {
    play(turn, Event::leave, [&](Invocation& lua) { lua.entity(player).tell(); });
  }

  void kill(Turn& turn, EntityId killer, EntityId victim) override {
    play(turn, Event::kill, [&](Invocation& lua) { lua.entity(killer).entity(victim).tell(); });
  }

  void die(Turn& turn, EntityId victim, EntityId killer) override {
    play(turn, Event::die, [&](Invocation& lua) { lua.entity(victim).entity(killer).tell(); });
  }

  void cross(Turn& turn, const Crossing& crossing) override {
    const Value region = turn.facts.regions()[static_cast<std::size_t>(crossing.region)].key;
    play(turn, Event::cross,
         [&](Invocation& lua) { lua.entity(crossing.entity).value(region).value(crossing.entered).tell(); });
  }

  void suspect(Turn& turn, const Suspicion& suspicion) override {
    play(turn, Event::suspect, [&](Invocation& lua) {
      lua.entity(suspicion.entity).value(name(suspicion.reason)).value(suspicion.score).tell();
    });
  }

  void timer(Turn& turn, EntityId entity, const std::string& name, const Value& body) override {
    if (!route(turn, Event::timer, entity, name, [&](Invocation& lua) { lua.value(body).tell(); })) {
      report_stray(turn, Event::timer, name);
    }
  }

  bool portal(Turn& turn, EntityId player, const std::string& key) override {
    bool allowed = true;
    route(turn, Event::portal, player, key, [&](Invocation& lua) { allowed = lua.ask(); });
    return allowed;
  }

  void stay(Turn& turn, const Stay& stay) override {
    play(turn, Event::stay,
         [&](Invocation& lua) { lua.entity(stay.entity).value(stay.scene).value(name(stay.reason)).tell(); });
  }

  bool message(Turn& turn, EntityId player, const std::string& name, const Value& body) override {
    const Value none = Value::Map{};

    bool taken = false;
    route(turn, Event::message, player, name,
          [&](Invocation& lua) { taken = lua.value(body.nothing() ? none : body).ask(turn.explanation); });
    return taken;
  }

  void reply(Turn& turn, const Answer& answer) override {
    const auto tell = [&](Invocation& lua) { lua.answer(&answer).tell(); };
    if (!play_named(turn, Event::reply, answer.service, tell)) play(turn, Event::reply, tell);
  }

  void notice(Turn& turn, EntityId player, const std::string& name, const Value& body) override {
    if (!route(turn, Event::notice, player, name, [&](Invocation& lua) { lua.value(body).tell(); })) {
      report_stray(turn, Event::notice, name);
    }
  }

  bool grant(Turn& turn, EntityId player, const std::string& key, const Value& body) override {
    bool taken = false;
    play(turn, Event::grant, [&](Invocation& lua) { taken = lua.entity(player).value(key, "key").value(body).ask(); });
    return taken;
  }

 private:
  using Body = std::function<void(Invocation&)>;

  // Each returns whether the script has a function for it.

  static bool play(Vm& vm, const Hook& hook, Turn& turn, Event event, const Body& body) {
    if (!hook) return false;

    vm.play(hook, turn, [&](lua_State* lua, const Call& call) {
      Invocation invocation{lua, call, event};
      body(invocation);
    });
    return true;
  }

  bool play(Turn& turn, Event event, const Body& body) const {
    Vm& vm = vm_();
    return play(vm, vm.handler(event).any, turn, event, body);
  }

  bool play_named(Turn& turn, Event event, const std::string& name, const Body& body) const {
    Vm& vm = vm_();
    const auto& named = vm.handler(event).named;
    const auto found = named.find(name);
    return found != named.end() && play(vm, found->second, turn, event, body);
  }

  /// A function of one name is not passed it.
  bool route(Turn& turn, Event event, EntityId entity, const std::string& name, const Body& rest) const {
    return play_named(turn, event, name, [&](Invocation& lua) { rest(lua.entity(entity)); }) ||
           play(turn, event, [&](Invocation& lua) { rest(lua.entity(entity).value(name, "name")); });
  }

  /// No table declares these names, so only now can a misspelt one be seen.
  void report_stray(Turn& turn, Event event, const std::string& name) const {
    const Handler& handler = vm_().handler(event);

    std::vector<std::string_view> known;
    known.reserve(handler.named.size());
    for (const auto& [each, hook] : handler.named) known.emplace_back(each);
    turn.error = {.file = handler.any.file,
                  .message = printable(no_such("function for the " + std::string{event_name(event)}, name, known))};
  }

  std::function<Vm&()> vm_;
};

}  // namespace

std::unique_ptr<Logic> scripted_logic(std::function<Vm&()> vm) {
  return std::make_unique<ScriptedLogic>(std::move(vm));
}

}  // namespace fray::lua
