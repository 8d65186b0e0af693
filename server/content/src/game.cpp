#include <algorithm>

#include <fmt/core.h>

#include <fray/content/game.hpp>
#include <fray/lua_ext/nearest.hpp>

#include "folder.hpp"
#include "loading.hpp"
#include "reload/steps.hpp"
#include "tables/animations.hpp"

namespace fray {
namespace {

template <class Rows>
std::invalid_argument no_such(std::string_view noun, std::string_view key, const Rows& rows) {
  std::vector<std::string_view> keys;
  keys.reserve(rows.size());
  for (const auto& row : rows) keys.emplace_back(row.key);
  return std::invalid_argument(fmt::format("there is no {} \"{}\"{}", noun, key, suggestion(key, keys)));
}

template <class Id, class Row>
Id find(std::string_view noun, std::string_view key, const Table<Id, Row>& table) {
  const auto id = table.find(key);
  if (id && table.retired(*id)) throw std::invalid_argument(fmt::format("the {} \"{}\" has been removed", noun, key));
  if (id) return *id;
  throw no_such(noun, key, table);
}

}  // namespace

ArchetypeId Game::archetype(std::string_view key) const {
  return find("archetype", key, rules->archetypes);
}

AttributeId Game::attribute(std::string_view key) const {
  return find("attribute", key, rules->attributes);
}

EffectId Game::effect(std::string_view key) const {
  return find("effect", key, rules->effects);
}

SkillId Game::skill(std::string_view key) const {
  return find("skill", key, rules->skills);
}

const SceneDefinition& Game::scene(std::string_view key) const {
  for (const auto& each : scenes) {
    if (key.empty() || each.key == key || std::ranges::count(each.formerly, key) > 0) return each;
  }
  throw no_such("scene", key, scenes);
}

Game load_game(const std::filesystem::path& folder) {
  content::Loading loading{.folder = folder};
  const content::Folder files{folder, loading.problems};
  loading.effects.set_hint(files.hint("effects"));
  loading.skills.set_hint(files.hint("skills"));

  read_scripts(loading);
  read_attributes(files["attributes"], loading);
  read_settings(files["game"], loading);
  read_schools(files["schools"], loading);
  read_resources(files["resources"], loading);
  read_diminishing(files["diminishing"], loading);
  read_properties(files["properties"], loading);
  read_messages(files["messages"], loading);

  // These three name one another's rows.
  const auto effects = declare(files["effects"], loading.effects);
  const auto skills = declare(files["skills"], loading.skills);
  const auto archetypes = declare(files["archetypes"], loading.archetypes);

  read_effects(effects, loading);
  read_skills(skills, loading);
  read_kits(files["gear"], files["talents"], loading);
  read_animations(files["animations"], loading);
  read_archetypes(files["archetypes"], archetypes, loading);
  read_scenes(files["scenes"], loading);

  for (const auto& check : loading.last_checks) check();
  check_combos(skills, loading);
  check_openers(archetypes, loading);
  check_effect_rings(effects, loading);
  check_scripts(loading);
  loading.problems.raise();

  finish_animations(files["animations"], loading);
  loading.game.folder = std::filesystem::weakly_canonical(std::filesystem::absolute(folder));
  loading.game.origins = files.origins();
  loading.game.rules = std::make_shared<const Rules>(std::move(loading.rules));
  return std::move(loading.game);
}

Game successor(const Game& running, Game next) {
  content::renumber(running, next);
  content::Problems problems;
  content::check_live(running, next, problems);
  problems.raise();

  for (SceneDefinition& scene : next.scenes) scene.terrain = running.scene(scene.key).terrain;
  next.logic = running.logic;
  next.edition = running.edition + 1;
  next.follows = running.rules;
  return next;
}

}  // namespace fray
