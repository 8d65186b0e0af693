// What logs and the admin routes call a scene, an entity, the cause of a script's failure, and an event of a heap.
#pragma once

#include <array>
#include <string>

#include <fmt/format.h>

#include <fray/logging/fields.hpp>
#include <fray/session/host.hpp>

namespace fray {

/// As in `crypt "ann"`. A player may have chosen an instance's name, so it is quoted.
inline std::string label_of(const std::string& key, const std::string& instance) {
  return instance.empty() ? key : fmt::format("{} {:?}", key, instance);
}

inline std::string label_of(const Host& host, std::size_t scene) {
  return label_of(host.scene(scene).definition().key, host.scene(scene).instance());
}

/// The same, for a log in JSON.
inline logging::Fields log_fields(const Host& host, std::size_t scene) {
  return {{"scene", host.scene(scene).definition().key}, {"instance", host.scene(scene).instance()}};
}

/// A player's character, or else the archetype's key.
inline std::string name_of(const Host& host, std::size_t scene, EntityId entity) {
  if (const std::string_view character = host.character(scene, entity); !character.empty())
    return std::string{character};

  const World& world = host.scene(scene).world();
  return world.exists(entity) ? host.scene(scene).rules().archetypes[world.archetype(entity)].key : "gone";
}

/// As in "ann#7". It refers to the Host.
inline auto names_with_ids(const Host& host, std::size_t scene) {
  return [&host, scene](EntityId entity) { return name_of(host, scene, entity) + '#' + std::to_string(entity.value); };
}

inline std::string name_of(const Rules& rules, const Cause& cause) {
  if (const auto* skill = std::get_if<SkillId>(&cause)) return "skill " + rules.skills[*skill].key;
  if (const auto* effect = std::get_if<EffectId>(&cause)) return "effect " + rules.effects[*effect].key;
  return "an attribute, a mind or the game's logic";
}

inline std::string_view name_of(lua::HeapEvent::Kind kind) {
  constexpr std::array kNames{"warning", "trimmed", "swap_started", "swap_completed", "swap_refused"};
  return kNames.at(static_cast<std::size_t>(kind));
}

}  // namespace fray
