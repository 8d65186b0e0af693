#include "tables/acting.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include <fray/combat/acting.hpp>

#include "tables/rows.hpp"

namespace fray::content {
namespace {

constexpr std::uint32_t kHighestPriority = 1000;

/// `name` may also be one that an archetype gives an action.
void check_somebody_has(const Field& place, const std::string& name, bool may_be_stock, const Loading& loading) {
  std::vector<std::string_view> known;
  if (may_be_stock) known.assign(stock_actions().begin(), stock_actions().end());
  for (const auto& [raw_id, actions] : loading.actions) {
    if (actions.names.find(name)) return;
  }
  for (const Archetype& archetype : loading.rules.archetypes) {
    if (archetype.clips.contains(name)) return;
  }
  if (std::ranges::count(known, name) > 0 || !loading.animations.complete()) return;

  for (const auto& [raw_id, actions] : loading.actions) {
    known.insert(known.end(), actions.names.current().begin(), actions.names.current().end());
  }
  place.error(fmt::format(R"(no animation has an action "{}"{})", name, loading.problems.suggest(name, known)));
}

/// A hop, a turn, and a way there and back all count.
bool moves_its_root(const Clip& clip) {
  return std::ranges::any_of(clip.root, [](const RootKey& key) {
    return std::hypot(key.offset.x, key.offset.y, key.offset.z) >= 0.01 || std::abs(key.yaw) >= 0.01;
  });
}

/// Checks the clips of one archetype.
struct ClipCheck {
  const Field& field;
  const Archetype& archetype;
  const Loading& loading;

  /// Its own clip for an action, and then each that an effect may put in its place.
  std::vector<ClipId> candidates(const std::string& action) const {
    std::vector<ClipId> ids;
    const auto add = [&](const std::string& name) {
      if (const auto found = archetype.clips.find(name); found != archetype.clips.end()) ids.push_back(found->second);
    };

    add(action);
    if (const auto others = loading.replacements.find(action); others != loading.replacements.end()) {
      std::ranges::for_each(others->second, add);
    }
    return ids;
  }

  const anim::Repertoire::Held& held(ClipId id) const {
    return loading.library.repertoire.clips[static_cast<std::size_t>(id)];
  }

  std::int64_t occurrences(ClipId id, const std::string& event) const {
    return std::ranges::count(held(id).clip.events, event, &ClipEvent::name);
  }

  void report_missing(ClipId id, const std::string& event, const Skill& skill) const {
    std::vector<std::string_view> names;
    for (const ClipEvent& other : held(id).clip.events) names.emplace_back(other.name);
    field.error(fmt::format(R"(the action "{}" of "{}" has no event "{}" for the skill "{}"{})", held(id).name,
                            held(id).raw_id, event, skill.key, loading.problems.suggest(event, names)));
  }

  /// One part that has the event whatever replaces it is enough.
  void event(const std::string& name, const Skill& skill) const {
    std::optional<ClipId> lacking;
    bool assured = false;
    for (const std::string* part : {&skill.action.loop, &skill.action.wind_up, &skill.action.end}) {
      const auto ids = candidates(*part);
      if (!part->empty() && !archetype.clips.contains(*part)) return;

      const auto without = std::ranges::find_if(ids, [&](ClipId id) { return occurrences(id, name) == 0; });
      assured = assured || (!ids.empty() && without == ids.end());
      if (without != ids.end() && (!lacking || without != ids.begin())) lacking = *without;

      for (const ClipId id : ids) {
        if (occurrences(id, name) * kShortestPeriod <= held(id).clip.duration) continue;
        field.error(fmt::format(R"(the action "{}" of "{}" has the event "{}" more than once for each {} ms)",
                                held(id).name, held(id).raw_id, name, kShortestPeriod.count()));
      }
    }
    if (!assured && lacking) report_missing(*lacking, name, skill);
  }

  void dash(const deed::Dash& deed, const Skill& skill) const {
    if (!deed.distance && !deed.gap) {
      // What an effect puts in its place may well stay on the spot.
      const auto own = archetype.clips.find(deed.action);
      if (own == archetype.clips.end() || moves_its_root(held(own->second).clip)) return;

      field.error(fmt::format(R"(the action "{}" of "{}" plays in place, so the dash of "{}" goes nowhere)",
                              held(own->second).name, held(own->second).raw_id, skill.key));
      return;
    }

    for (const ClipId id : candidates(deed.action)) {
      if (scalable(held(id).clip)) continue;
      field.error(fmt::format(R"(the action "{}" of "{}" ends where it starts, so the dash of "{}" cannot scale it)",
                              held(id).name, held(id).raw_id, skill.key));
    }
  }

  void operator()(const Skill& skill) const {
    std::set<std::string_view> events;
    for (const Step& step : skill.steps) {
      if (!step.event.empty() && events.insert(step.event).second) event(step.event, skill);
      for (const Deed& own : step.own_deeds) {
        if (const auto* deed = std::get_if<deed::Dash>(&own)) dash(*deed, skill);
      }
    }
  }
};

}  // namespace

Skill::Actions read_skill_action(const Field& field) {
  if (!field.is(Value::Kind::table)) return {.wind_up = field.name().value_or("")};

  const Record row{field, {"wind_up", "loop", "end"}};
  if (!row["wind_up"] && !row["loop"] && !row["end"]) row.error("needs `wind_up`, `loop` or `end`");
  return {row["wind_up"].name().value_or(""), row["loop"].name().value_or(""), row["end"].name().value_or("")};
}

void check_events(const Record& row, const Skill& skill) {
  if (!skill.timed_by_events()) return;

  row["action"].require("with a step that has an `event`");
  if (!skill.action.single()) row["channel_time"].require("for a composite `action` whose events time a step");
}

std::optional<deed::Dash> read_dash(const Field& field) {
  if (!field.is(Value::Kind::table)) {
    auto action = field.name();
    return action ? std::optional{deed::Dash{std::move(*action)}} : std::nullopt;
  }

  const Record row{field, {"action", "distance", "gap"}};
  const auto action = row["action"].require().name();
  deed::Dash dash{action.value_or(""), row["distance"].number(kSize), row["gap"].number(kDistance)};
  return action ? std::optional{std::move(dash)} : std::nullopt;
}

void read_effect_acting(const Record& row, Loading& loading, Effect& effect) {
  for (const Field& entry : row["replace"].sorted_entries()) {
    const auto action = entry.name();
    if (!action) continue;

    effect.replace[entry.key()] = *action;
    if (!loading.replacements[entry.key()].insert(*action).second) continue;

    loading.named_actions.insert(*action);
    loading.last_checks.emplace_back([place = entry.holding(nullptr), name = *action, &loading] {
      check_somebody_has(place, place.key(), true, loading);
      check_somebody_has(place, name, false, loading);
    });
  }

  effect.replace_priority = row["replace_priority"].whole(0, kHighestPriority).value_or(0);
  if (!row["replace"]) row["replace_priority"].forbid("without `replace`");

  effect.stop_frame = row["stop_frame"].flag().value_or(false);
  if (effect.stop_frame && !effect.tags[kStun] && !row["stun"].spoilt()) {
    row["stop_frame"].error("needs `stun = true`, or its bearer would go on acting in a held pose");
  }
}

void check_clips(const Field& field, const std::vector<SkillId>& skills, const Archetype& archetype,
                 const Loading& loading) {
  if (archetype.clips.empty()) return;

  // Ranks mostly share their events, so the first that lacks one speaks for the rest.
  const ClipCheck check{field, archetype, loading};
  for (const SkillId id : skills) {
    if (loading.flawed_skills.contains(id)) continue;

    const Skill& skill = loading.rules.skills[id];
    const std::size_t problems = loading.problems.count();
    check(skill);
    for (const Skill& rank : skill.higher_ranks) {
      if (loading.problems.count() == problems) check(rank);
    }
  }
}

}  // namespace fray::content
