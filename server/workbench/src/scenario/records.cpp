#include "scenario/records.hpp"

#include <fray/combat/names.hpp>
#include <fray/lua_ext/binding.hpp>

namespace fray::workbench {
namespace {

/// A table that is being filled, to be passed to the function that was on top of the stack.
class Record {
 public:
  Record(lua_State* lua, const Rules& rules, const char* list, Time time) : lua_(lua), rules_(rules) {
    lua_pushvalue(lua, -1);
    lua_pushstring(lua, list);
    lua_newtable(lua);
    set("time", time.time_since_epoch());
  }

  template <class Value>
  Record& set(const char* field, const Value& value) {
    push(lua_, value);
    lua_setfield(lua_, -2, field);
    return *this;
  }

  Record& key(const char* field, const std::string& text) { return set(field, std::string_view{text}); }

  Record& data(const char* field, const Value& value) {
    lua::push_value(lua_, value);
    lua_setfield(lua_, -2, field);
    return *this;
  }

  Record& cause(const Cause& cause) {
    if (const auto* skill = std::get_if<SkillId>(&cause)) key("skill", rules_.skills[*skill].key);
    if (const auto* effect = std::get_if<EffectId>(&cause)) key("effect", rules_.effects[*effect].key);
    return *this;
  }

  void send() { lua_call(lua_, 2, 0); }

 private:
  lua_State* lua_;
  const Rules& rules_;
};

void note(Record record, const Verdict& verdict) {
  record.set("entity", verdict.entity).set("request", std::int64_t{verdict.request}).set("accepted", !verdict.refusal);
  if (verdict.skill) record.cause(*verdict.skill);
  if (verdict.refusal) {
    const std::string_view own = verdict.explanation;
    record.set("refusal", name(*verdict.refusal))
        .set("explanation", own.empty() ? describe(*verdict.refusal) : own)
        .set("wait", verdict.wait);
  }
  record.send();
}

void note(Record record, const Hit& hit, const Rules& rules) {
  if (hit.school) record.key("school", rules.schools[*hit.school].key);
  record.set("source", hit.source)
      .set("target", hit.target)
      .cause(hit.cause)
      .set("kind", name(hit.kind))
      .set("amount", hit.amount)
      .set("absorbed", hit.absorbed)
      .set("crit", hit.crit)
      .set("missed", hit.missed)
      .set("immune", hit.immune)
      .set("killed", hit.killed)
      .send();
}

void note(Record record, const Strike& strike) {
  record.set("caster", strike.caster)
      .set("target", strike.target)
      .cause(strike.cause)
      .set("kind", name(strike.kind))
      .set("x", strike.at.position.x)
      .set("z", strike.at.position.z)
      .send();
}

/// `record(list)` begins one.
void note_logic(const auto& record, const Events& events) {
  for (const auto& [entity, send] : events.messages) {
    record("messages")
        .set("entity", entity)
        .key("name", send.name)
        .data("body", send.body)
        .set("to", name(send.to))
        .send();
  }
  for (const ServiceCall& call : events.calls) {
    record("calls")
        .data("id", call.id)
        .key("service", call.service)
        .data("body", call.body)
        .data("character", call.character.empty() ? Value{} : call.character)
        .send();
  }
  for (const auto& [entity, kick] : events.kicks) {
    record("kicks").set("entity", entity).key("reason", kick.reason).send();
  }
  for (const auto& [entity, travel] : events.travels) {
    Record told = record("travels");
    if (!travel.instance.empty()) told.key("instance", travel.instance);
    if (travel.at) told.set("x", travel.at->position.x).set("z", travel.at->position.z);
    told.set("entity", entity).key("scene", travel.scene).send();
  }
  if (events.ended) record("endings").send();
  for (const auto& [refusal, pass, request] : events.admissions) {
    record("admissions").data("refusal", refusal ? *refusal : Value{}).data("pass", pass).send();
  }
  for (const Receipt& receipt : events.receipts) {
    record("receipts")
        .key("character", receipt.character)
        .key("key", receipt.key)
        .set("outcome", name(receipt.outcome))
        .send();
  }
}

}  // namespace

void push(lua_State* lua, bool flag) {
  lua_pushboolean(lua, flag ? 1 : 0);
}

void push(lua_State* lua, double number) {
  lua_pushnumber(lua, number);
}

void push(lua_State* lua, std::int64_t number) {
  lua_pushinteger(lua, number);
}

void push(lua_State* lua, std::string_view text) {
  lua_pushlstring(lua, text.data(), text.size());
}

void push(lua_State* lua, Millis time) {
  lua_pushinteger(lua, time.count());
}

void push(lua_State* lua, EntityId entity) {
  if (!entity) return lua_pushnil(lua);
  lua_pushinteger(lua, static_cast<lua_Integer>(entity.value));
}

void push(lua_State* lua, const std::vector<EntityId>& entities) {
  lua_createtable(lua, static_cast<int>(entities.size()), 0);
  for (lua_Integer at = 0; const EntityId entity : entities) {
    push(lua, entity);
    lua_rawseti(lua, -2, ++at);
  }
}

void note_events(lua_State* lua, const Scene& scene, const Events& events) {
  const Rules& rules = scene.rules();
  const Time now = scene.world().now();
  luaL_checkstack(lua, 4, nullptr);
  const auto record = [&](const char* list, Time time) { return Record{lua, rules, list, time}; };

  note_logic([&](const char* list) { return record(list, now); }, events);
  for (const Verdict& verdict : events.verdicts) note(record("verdicts", now), verdict);
  for (const Strike& strike : events.strikes) note(record("strikes", strike.time), strike);
  for (const Hit& hit : events.hits) note(record("hits", hit.time), hit, rules);
  for (const auto& [time, source, caster, skill] : events.interruptions) {
    record("interruptions", time).set("source", source).set("caster", caster).cause(skill).send();
  }
  for (const auto& [time, entity, at, fallen] : events.landings) {
    record("landings", time).set("entity", entity).set("x", at.x).set("z", at.z).set("fallen", fallen).send();
  }
  for (const auto& [time, entity, killer] : events.deaths) {
    record("deaths", time).set("entity", entity).set("killer", killer).send();
  }
  for (const auto& [entity, region, entered] : events.crossings) {
    const std::string& key = scene.definition().regions[static_cast<std::size_t>(region)].key;
    record("crossings", now).set("entity", entity).key("region", key).set("entered", entered).send();
  }
  for (const auto& [blocker, closed] : events.switches) {
    const std::string& key = scene.world().terrain().blockers()[static_cast<std::size_t>(blocker)].key;
    record("switches", now).key("blocker", key).set("closed", closed).send();
  }
  for (const auto& [entity, reason, score] : events.suspicions) {
    record("suspicions", now).set("entity", entity).set("refusal", name(reason)).set("score", score).send();
  }
}

}  // namespace fray::workbench
