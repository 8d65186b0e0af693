// The fields of a step that give deeds. A new one is a function here, and a line in the table at the end.
#include <array>

#include <fmt/core.h>

#include <fray/combat/limits.hpp>

#include "tables/acting.hpp"
#include "tables/ranks.hpp"
#include "tables/rows.hpp"
#include "tables/steps.hpp"
#include "tables/tags.hpp"

namespace fray::content {
namespace {

using Deeds = std::vector<Deed>;

constexpr Range kSigned{-kLargest, kLargest};

/// None for `true`, which stands for the field's plainest use.
std::optional<Millis> time_or_true(const Field& field) {
  if (!field.is(Value::Kind::flag)) return field.time().value_or(Millis{});

  if (field.is_false()) field.error("must be a time or true, not false");
  return std::nullopt;
}

Millis knock_duration(const Record& row) {
  return row["duration"].require().time(Millis{1}, kLongestKnock).value_or(Millis{});
}

void revive(const Field& field, Loading& /*loading*/, Deeds& deeds) {
  deeds.emplace_back(deed::Revive{field.fraction(kSomePart).value_or(1)});
}

void remove_effects(const Field& field, Loading& loading, Deeds& deeds) {
  for (const EffectId effect : read_list(field, loading.effects)) deeds.emplace_back(deed::Remove{effect});
}

void dispel(const Field& field, Loading& loading, Deeds& deeds) {
  const Record row{field, {"tags", "count"}};
  filled_list(row["tags"].require());
  deeds.emplace_back(
      deed::Dispel{read_picked_tags(row["tags"], loading), row["count"].whole(1, kMaxItems).value_or(1)});
}

void interrupt(const Field& field, Loading& /*loading*/, Deeds& deeds) {
  if (!field.is_false()) deeds.emplace_back(deed::Interrupt{time_or_true(field).value_or(Millis{})});
}

std::optional<deed::Apply> read_ranked_effect(const Field& item, Loading& loading) {
  const Record row{item, {"effect", "rank"}};
  const auto effect = row["effect"].require().reference(loading.effects);
  const auto rank = row["rank"].whole(1, kMaxRanks);
  if (!effect) return std::nullopt;

  loading.last_checks.emplace_back([id = *effect, rank, place = row["rank"].holding(nullptr), &loading] {
    const Effect& named = loading.rules.effects[id];
    if (rank && !loading.flawed_effects.contains(id))
      check_rank(place, *rank, named.key, named.higher_ranks.size() + 1);
  });
  return deed::Apply{*effect, rank};
}

void apply_effects(const Field& field, Loading& loading, Deeds& deeds) {
  for (const Field& item : field.list(kMaxItems)) {
    std::optional<deed::Apply> apply;
    if (item.is(Value::Kind::table)) {
      apply = read_ranked_effect(item, loading);
    } else if (const auto effect = item.reference(loading.effects)) {
      apply = deed::Apply{*effect};
    }
    if (!apply) continue;

    loading.applied_effects.insert(apply->effect);
    deeds.emplace_back(*apply);
  }
}

void restore(const Field& field, Loading& loading, Deeds& deeds) {
  for (const auto& [resource, amount] : by_reference(field, loading.resources)) {
    deeds.emplace_back(deed::Restore{resource, amount.number(kSigned).value_or(0)});
  }
}

void recharge(const Field& field, Loading& loading, Deeds& deeds) {
  for (const auto& [skill, by] : by_reference(field, loading.skills)) {
    deeds.emplace_back(deed::Recharge{skill, time_or_true(by)});
  }
}

void knockback(const Field& field, Loading& /*loading*/, Deeds& deeds) {
  const Record row{field, {"distance", "duration"}};
  deeds.emplace_back(deed::Knockback{row["distance"].require().number(kSize).value_or(0), knock_duration(row)});
}

void knock_up(const Field& field, Loading& /*loading*/, Deeds& deeds) {
  const Record row{field, {"height", "duration"}};
  deeds.emplace_back(deed::KnockUp{row["height"].require().number(kSize).value_or(0), knock_duration(row)});
}

void pull(const Field& field, Loading& /*loading*/, Deeds& deeds) {
  const Record row{field, {"gap", "duration"}};
  deeds.emplace_back(deed::Pull{row["gap"].number(kDistance).value_or(deed::Pull{}.gap), knock_duration(row)});
}

void threat(const Field& field, Loading& /*loading*/, Deeds& deeds) {
  if (!field.is(Value::Kind::table)) {
    deeds.emplace_back(deed::Threaten{.flat = field.number(kSigned).value_or(0)});
    return;
  }

  const Record row{field, {"flat", "percent"}};
  if (!row["flat"] && !row["percent"]) row.error("needs `flat` or `percent`");
  deeds.emplace_back(deed::Threaten{row["flat"].number(kSigned).value_or(0),
                                    row["percent"].factor({-1, kLargestPercent}).value_or(0)});
}

void taunt(const Field& field, Loading& /*loading*/, Deeds& deeds) {
  deeds.emplace_back(deed::Taunt{field.time().value_or(Millis{})});
}

void phase(const Field& field, Loading& /*loading*/, Deeds& deeds) {
  deeds.emplace_back(deed::SetPhase{field.whole(1, kHighestPhase).value_or(1)});
}

void dash(const Field& field, Loading& /*loading*/, Deeds& deeds) {
  if (auto read = read_dash(field)) deeds.emplace_back(std::move(*read));
}

void rush(const Field& field, Loading& /*loading*/, Deeds& deeds) {
  if (!switched_on(field)) return;

  const Record row{options_of(field), {"speed", "gap"}};
  const deed::Rush usual;
  deeds.emplace_back(deed::Rush{row["speed"].number({0.1, 1000}).value_or(usual.speed),
                                row["gap"].number(kDistance).value_or(usual.gap)});
}

void blink(const Field& field, Loading& /*loading*/, Deeds& deeds) {
  deeds.emplace_back(deed::Blink{field.number({-kLargestScene, kLargestScene}).value_or(0)});
}

std::optional<ArchetypeId> read_summoned(const Field& field, Loading& loading) {
  const auto archetype = field.reference(loading.archetypes);
  if (!archetype) return std::nullopt;

  loading.last_checks.emplace_back([id = *archetype, place = field.holding(nullptr), &loading] {
    const Archetype& summoned = loading.rules.archetypes[id];
    const std::string& summons = loading.summoning_keys.at(id);
    if (!summoned.seats.empty()) {
      place.error(fmt::format(R"("{}" is a vehicle, which cannot be summoned)", summoned.key));
    } else if (!summons.empty()) {
      place.error(
          fmt::format(R"("{}" has "{}", which summons, and a summon cannot summon in turn)", summoned.key, summons));
    }
  });
  return archetype;
}

void summon(const Field& field, Loading& loading, Deeds& deeds) {
  if (!field.is(Value::Kind::table)) {
    if (const auto archetype = read_summoned(field, loading)) deeds.emplace_back(deed::Summon{*archetype});
    return;
  }

  const Record row{field, {"archetype", "count", "duration", "limit"}};
  const auto archetype = read_summoned(row["archetype"].require(), loading);
  const std::uint32_t count = row["count"].whole(1, kMostSummons).value_or(1);
  const std::uint32_t limit = row["limit"].whole(count, kMostSummons).value_or(count);
  const auto duration = row["duration"].time(Millis{1});
  if (archetype) deeds.emplace_back(deed::Summon{*archetype, count, duration, limit});
}

template <bool closed>
void set_blockers(const Field& field, Loading& loading, Deeds& deeds) {
  for (const Field& item : field.is(Value::Kind::list) ? field.list(kMaxItems) : std::vector{field}) {
    const auto key = item.name();
    if (!key) continue;

    deeds.emplace_back(deed::SetBlocker{*key, closed});
    loading.last_checks.emplace_back([key = *key, place = item.holding(nullptr), &loading] {
      if (loading.blockers.find(key) || !loading.blockers.complete()) return;
      place.error(fmt::format(R"(no scene has a blocker "{}"{})", key,
                              loading.problems.suggest(key, loading.blockers.current())));
    });
  }
}

constexpr auto kDeedFields = std::to_array<DeedField>({
    {"revive", revive},
    {"remove", remove_effects},
    {"dispel", dispel},
    {"interrupt", interrupt},
    {"effects", apply_effects},
    {"restore", restore},
    {"recharge", recharge},
    {"knockback", knockback},
    {"knock_up", knock_up},
    {"pull", pull},
    {"threat", threat},
    {"taunt", taunt},
    {"phase", phase},
    {"own_effects", apply_effects, &Step::own_deeds},
    {"dash", dash, &Step::own_deeds},
    {"rush", rush, &Step::own_deeds},
    {"blink", blink, &Step::own_deeds},
    {"summon", summon, &Step::own_deeds},
    {"open", set_blockers<false>, &Step::own_deeds},
    {"close", set_blockers<true>, &Step::own_deeds},
});

}  // namespace

std::span<const DeedField> deed_fields() {
  return kDeedFields;
}

}  // namespace fray::content
