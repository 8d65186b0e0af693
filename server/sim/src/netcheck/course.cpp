#include "netcheck/course.hpp"

#include <algorithm>
#include <limits>
#include <optional>
#include <stdexcept>
#include <utility>

#include <fray/workbench/range.hpp>

namespace fray::sim {
namespace {

using workbench::Range;

/// More than any game takes in one tick. It is healed after each.
constexpr double kTargetHealth = 1e12;

/// So that a game with no harm in it can be checked too.
Range with_plain_strike(Game game, ArchetypeId player) {
  Rules rules = *game.rules;
  rules.archetypes[player].skills.push_back(rules.skills.add({.key = "(plain strike)",
                                                              .global_cooldown = Millis{1000},
                                                              .aim = Skill::Aim::enemy,
                                                              .range = 3,
                                                              .steps = {{.amount = Amount{.flat = 1}}}}));
  game.rules = std::make_shared<const Rules>(std::move(rules));
  return {game, {.archetype = game.rules->archetypes[player].key}};
}

Range choose_range(const Game& game, const std::string& wanted) {
  std::vector<std::string> keys;
  for (const Archetype& archetype : game.rules->archetypes) {
    if (archetype.player) keys.push_back(archetype.key);
  }
  if (!wanted.empty()) keys = {game.rules->archetypes[game.archetype(wanted)].key};
  if (keys.empty()) throw std::invalid_argument("the game has no archetype that a client may play: name one");

  std::optional<Range> first;
  for (const std::string& key : keys) {
    try {
      Range range{game, {.archetype = key}};
      const auto combo = [&](const Range::Turn& turn) { return game.rules->skills[turn.skill].combo.has_value(); };
      if (std::ranges::any_of(range.rotation, combo)) return range;
      if (!first) first = std::move(range);
    } catch (const std::invalid_argument&) {
      // It has no skill that harms.
      continue;
    }
  }
  return first ? *first : with_plain_strike(game, game.archetype(keys.front()));
}

void take_out_luck(DamageRules& damage) {
  damage.miss = 0;
  damage.dodge.reset();
  damage.accuracy.reset();
  damage.crit.reset();
}

}  // namespace

Course::Course(const Game& original, const Netcheck& settings) : game(original) {
  game.scenes = {original.scene(settings.scene)};
  // The logic may refuse the login, or look for places that open ground does not have.
  for (lua::Script& script : game.scripts) script.logic = false;

  Range range = choose_range(game, settings.archetype);
  range.set_target_health(kTargetHealth);
  game = range.game;
  player = game.archetype(range.trial.archetype);
  target = range.target;

  Rules rules = *game.rules;
  rules.archetypes[player].player = true;
  rules.archetypes[player].mind.reset();
  // A client is sent every archetype, and tells them apart by their keys.
  rules.archetypes[range.caster].key = "(unused)";
  rules.archetypes[target].key = "(target)";
  cart =
      rules.archetypes.add({.key = "(cart)", .faction = rules.archetypes[player].faction, .seats = {{.driver = true}}});
  slow = rules.effects.add({.key = "(slow)", .duration = Millis{2000}, .slow = 0.5});

  take_out_luck(rules.damage);
  for (std::size_t row = 0; row < rules.schools.size(); ++row) {
    take_out_luck(rules.schools[static_cast<SchoolId>(row)].damage);
  }

  double nearest = std::numeric_limits<double>::infinity();
  for (const Range::Turn& turn : range.rotation) {
    rotation.push_back(turn.skill);
    nearest = std::min(nearest, rules.skills[turn.skill].min_range);
  }
  radius += nearest;

  game.rules = std::make_shared<const Rules>(std::move(rules));
  SceneDefinition& ground = game.scenes.front();
  ground.starts = {{.area = {{.z = radius}}}};
  ground.lag.window = settings.window.value_or(ground.lag.window);
}

}  // namespace fray::sim
