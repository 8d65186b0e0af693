// archetypes.toml
#include <algorithm>
#include <cctype>

#include <fmt/core.h>

#include "tables/rows.hpp"

namespace fray::content {
namespace {

constexpr Millis kRespawn{5000};
constexpr Range kBody{0.001, 1000};
constexpr Range kSeatOffset{-1000, 1000};

/// The factions, or the parties, that archetypes name.
struct Sides {
  std::map<std::string, std::vector<ArchetypeId>> members;
  /// The first way that each name was written, by folded().
  std::map<std::string, std::string> spellings;
};

std::string folded(std::string_view name) {
  std::string result;
  for (const unsigned char each : name) {
    if (each >= 0x80 || std::isalnum(each) != 0) result += static_cast<char>(each < 0x80 ? std::tolower(each) : each);
  }
  return result;
}

void join(const Field& field, const Names<std::size_t>& listed, ArchetypeId id, Sides& sides) {
  const auto name = field.name();
  if (!name) return;

  sides.members[*name].push_back(id);
  if (!listed.current().empty()) {
    field.reference(listed);
    return;
  }

  // With no list to check it against, a slip would quietly make a side of its own.
  const std::string& first = sides.spellings.emplace(folded(*name), *name).first->second;
  if (first != *name) {
    field.error(fmt::format(R"("{}" is "{}" in another row: spell the {} one way)", *name, first, listed.noun()));
  }
}

void number_by_name(const Sides& sides, std::uint32_t Archetype::* number, Rules& rules) {
  std::uint32_t next = 1;
  for (const auto& [name, ids] : sides.members) {
    for (const ArchetypeId id : ids) rules.archetypes[id].*number = next;
    ++next;
  }
}

std::vector<SkillId> read_skill_list(const Field& field, const Loading& loading) {
  std::vector<SkillId> skills;
  for (const Field& item : field.list(kMaxItems)) {
    const auto skill = item.reference(loading.skills);
    if (!skill) continue;

    if (std::ranges::find(skills, *skill) == skills.end()) {
      skills.push_back(*skill);
    } else {
      item.error(fmt::format(R"("{}" is in the list already)", loading.rules.skills[*skill].key));
    }
  }
  return skills;
}

std::vector<Archetype::Seat> read_seats(const Field& field) {
  std::vector<Archetype::Seat> seats;
  for (const Field& item : field.list(kMaxItems)) {
    const Record row{item, {"offset", "driver"}};
    const bool driver = row["driver"].flag().value_or(false);
    if (driver && std::ranges::any_of(seats, &Archetype::Seat::driver)) {
      row["driver"].error("a vehicle has at most one driver's seat");
    }
    seats.push_back({.offset = row["offset"].point(kSeatOffset).value_or(Vec3{}), .driver = driver});
  }
  return seats;
}

std::optional<Millis> read_respawn(const Field& field) {
  if (!field.is(Value::Kind::flag)) return field.time().value_or(kRespawn);

  if (field.flag().value_or(false)) field.error("must be a time or false, not true");
  return std::nullopt;
}

void read_animation(const Field& field, const Loading& loading, Archetype& archetype) {
  std::vector<SkillId> dashing = archetype.skills;
  std::erase_if(dashing, [&](SkillId id) { return loading.rules.skills[id].dash.empty(); });
  if (!dashing.empty()) field.require(fmt::format(R"(for the dash of "{}")", loading.rules.skills[dashing[0]].key));

  const auto index = field.reference(loading.animations);
  if (!index) return;

  const anim::Descriptor& descriptor = loading.game.animations.descriptors[*index];
  archetype.root_scale = descriptor.scale;
  const auto found = loading.actions.find(descriptor.raw_id);
  if (found == loading.actions.end()) return;

  const Actions& actions = found->second;
  for (const SkillId id : dashing) {
    const Skill& skill = loading.rules.skills[id];
    if (const auto action = actions.names.find(skill.dash)) {
      archetype.dashes[id] = static_cast<ClipId>(actions.first_clip + *action);
    } else {
      field.error(fmt::format(R"("{}" has no action "{}" for the dash of "{}"{})", descriptor.id, skill.dash, skill.key,
                              loading.problems.suggest(skill.dash, actions.names.current())));
    }
  }
}

Archetype read_archetype(const std::string& key, const Record& row, Loading& loading) {
  Archetype archetype{.key = key, .formerly = read_formerly(row["formerly"], key, loading.archetypes)};

  // Whoever wrote `player` wrongly most likely meant one, and is spared a complaint that there is none.
  archetype.player = row["player"] && row["player"].flag().value_or(true);
  archetype.boss = row["boss"].flag().value_or(archetype.boss);
  archetype.radius = row["radius"].number(kBody).value_or(archetype.radius);
  archetype.height = row["height"].number(kBody).value_or(archetype.height);

  for (const auto& [attribute, base] : by_reference(row["attributes"], loading.attributes)) {
    archetype.attributes[attribute] = base.fraction(attribute_range(attribute)).value_or(0);
  }
  archetype.modifiers = read_modifiers(row["modifiers"], loading);
  archetype.skills = read_skill_list(row["skills"], loading);
  archetype.seats = read_seats(row["seats"]);
  archetype.respawn = read_respawn(row["respawn"]);
  read_animation(row["animation"], loading, archetype);
  return archetype;
}

}  // namespace

void read_archetypes(const Field& file, Loading& loading) {
  Sides factions;
  Sides parties;

  for (const Field& field : declare_rows(file, loading.archetypes)) {
    const Record row{field,
                     {"formerly", "player", "boss", "faction", "party", "radius", "height", "attributes", "modifiers",
                      "skills", "seats", "respawn", "animation"}};

    const ArchetypeId id = loading.rules.archetypes.add(read_archetype(field.key(), row, loading));
    join(row["faction"], loading.factions, id, factions);
    join(row["party"], loading.parties, id, parties);
  }
  number_by_name(factions, &Archetype::faction, loading.rules);
  number_by_name(parties, &Archetype::party, loading.rules);

  if (loading.archetypes.complete() && std::ranges::none_of(loading.rules.archetypes, &Archetype::player)) {
    file.error("nobody can play this game: give an archetype `player = true`");
  }
}

}  // namespace fray::content
