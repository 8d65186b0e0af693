#include "scenario/backstage.hpp"

#include <algorithm>
#include <array>

#include <fray/lua_ext/binding.hpp>

#include "scenario/records.hpp"

namespace fray::workbench {
namespace {

std::string text_argument(lua_State* state, int index) {
  std::size_t size = 0;
  const char* text = luaL_optlstring(state, index, "", &size);
  return {text, size};
}

std::uint64_t id_argument(lua_State* state, int index) {
  return static_cast<std::uint64_t>(luaL_checkinteger(state, index));
}

/// `(character, archetype, credential)`
int post_applicant(Performance& performance, lua_State* state) {
  performance.rehearsal.world().post(Applicant{.character = text_argument(state, 1),
                                               .archetype = text_argument(state, 2),
                                               .credential = text_argument(state, 3)});
  return 0;
}

/// `(call, body, error)`
int post_reply(Performance& performance, lua_State* state) {
  performance.rehearsal.world().post(
      Reply{id_argument(state, 1), lua::to_value(state, 2, "body"), text_argument(state, 3)});
  return 0;
}

/// `(name, body, character)`
int post_notice(Performance& performance, lua_State* state) {
  performance.rehearsal.world().post(
      Notice{text_argument(state, 1), lua::to_value(state, 2, "body"), text_argument(state, 3)});
  return 0;
}

/// `(character, key, body)`
int post_grant(Performance& performance, lua_State* state) {
  performance.rehearsal.world().post(
      Grant{text_argument(state, 1), text_argument(state, 2), lua::to_value(state, 3, "body")});
  return 0;
}

/// `(player, scene, reason)`
int post_stay(Performance& performance, lua_State* state) {
  for (const Stay::Reason reason : {Stay::Reason::full, Stay::Reason::down, Stay::Reason::unfit}) {
    if (name(reason) != text_argument(state, 3)) continue;

    performance.rehearsal.world().post(Stay{{id_argument(state, 1)}, text_argument(state, 2), reason});
    return 0;
  }
  throw std::invalid_argument(R"(the reason must be "full", "down" or "unfit")");
}

/// `(player, request, name, body)`
int send_message(Performance& performance, lua_State* state) {
  Message message{text_argument(state, 3), lua::to_value(state, 4, "body"),
                  static_cast<std::uint32_t>(id_argument(state, 2))};

  // The rules would only refuse it, which a misspelt name might pass for.
  find_row(performance.rehearsal.rules().messages, "message", message.name);
  performance.rehearsal.puppet({id_argument(state, 1)}).send(std::move(message));
  return 0;
}

ArchetypeId playable_archetype(const Rules& rules, const std::string& key) {
  const auto first = std::ranges::find_if(rules.archetypes, &Archetype::player);
  const ArchetypeId id = find_row(rules.archetypes, "archetype", key.empty() ? first->key : key);
  if (!rules.archetypes[id].player) throw std::invalid_argument('"' + key + "\" is not a player's archetype");
  return id;
}

/// As a character that has never done anything would be saved.
Scene::Likeness blank_save(Scene& scene, ArchetypeId archetype) {
  const EntityId model = scene.spawn_player(archetype);
  Scene::Likeness save = scene.likeness(model);
  scene.world().despawn(model);
  return save;
}

/// `(character, archetype, pass, saved, data_version)`. Answers the player, or nil and why not.
int join_character(Performance& performance, lua_State* state) {
  Rehearsal& rehearsal = performance.rehearsal;
  Scene::Join join{.archetype = playable_archetype(rehearsal.rules(), text_argument(state, 2)),
                   .arrival = {.character = text_argument(state, 1), .pass = lua::to_value(state, 3, "pass")}};

  const auto found = performance.saves.find(join.arrival.character);
  auto save = found == performance.saves.end() ? std::nullopt : std::optional{found->second};
  if (const Value data = lua::to_value(state, 4, "saved"); !data.nothing()) {
    if (!save) save = blank_save(rehearsal.scene(), join.archetype);
    save->snapshot.data = data.map();
    save->snapshot.data_version = static_cast<std::uint32_t>(luaL_optinteger(state, 5, rehearsal.rules().data_version));
  }
  if (save) {
    join.archetype = save->archetype;
    join.at = save->footing;
    join.arrival.saved = std::move(save->snapshot);
  }

  const auto [player, error] = rehearsal.scene().join(join);
  push(state, player);
  if (error) {
    push(state, std::string_view{error->message});
  } else {
    rehearsal.rename(player, join.arrival.character);
  }
  return error ? 2 : 1;
}

/// `(player, character)`
int save_character(Performance& performance, lua_State* state) {
  performance.saves[text_argument(state, 2)] = performance.rehearsal.scene().leave({id_argument(state, 1)});
  return 0;
}

/// The upvalue is the Performance.
template <int (*function)(Performance&, lua_State*)>
int native(lua_State* state) {
  try {
    return function(*static_cast<Performance*>(lua_touserdata(state, lua_upvalueindex(1))), state);
  } catch (const std::exception& error) {
    lua_pushstring(state, error.what());
  }
  return lua_error(state);
}

constexpr auto kBackstage = std::to_array<luaL_Reg>({
    {"apply", native<post_applicant>},
    {"reply", native<post_reply>},
    {"notify", native<post_notice>},
    {"grant", native<post_grant>},
    {"stay", native<post_stay>},
    {"send", native<send_message>},
    {"join", native<join_character>},
    {"save", native<save_character>},
    {nullptr, nullptr},
});

}  // namespace

void add_backstage(Performance& performance) {
  lua_State* state = performance.interpreter.lua();
  lua_pushlightuserdata(state, &performance);
  luaL_setfuncs(state, kBackstage.data(), 1);
}

}  // namespace fray::workbench
