// Factions, parties and stances.
#include <cctype>

#include <fmt/core.h>

#include <fray/combat/names.hpp>

#include "tables/archetypes.hpp"
#include "tables/rows.hpp"

namespace fray::content {
namespace {

/// The archetypes of each faction, or of each party.
using Members = std::map<std::string, std::vector<ArchetypeId>>;

std::string folded(std::string_view name) {
  std::string result;
  for (const unsigned char each : name) {
    if (each >= 0x80 || std::isalnum(each) != 0) result += static_cast<char>(each < 0x80 ? std::tolower(each) : each);
  }
  return result;
}

/// The archetypes' field is named as `listed` calls its keys.
Members gather(const std::vector<Declared>& archetypes, const Names<std::size_t>& listed) {
  Members members;
  std::map<std::string, std::string> first_spellings;

  for (std::size_t index = 0; index < archetypes.size(); ++index) {
    const Field field = archetypes[index].field.peek(listed.noun());
    const auto name = field.name();
    if (!name) continue;

    members[*name].push_back(static_cast<ArchetypeId>(index));
    if (!listed.current().empty()) {
      field.reference(listed);
      continue;
    }

    // With no list to check it against, a slip would quietly make a side of its own.
    const std::string& first = first_spellings.emplace(folded(*name), *name).first->second;
    if (first != *name) {
      field.error(fmt::format(R"("{}" is "{}" in another row: spell the {} one way)", *name, first, listed.noun()));
    }
  }
  return members;
}

void number_by_name(const Members& members, std::uint32_t Archetype::* number, std::uint32_t next, Rules& rules) {
  for (const auto& [name, ids] : members) {
    for (const ArchetypeId id : ids) rules.archetypes[id].*number = next;
    ++next;
  }
}

/// `factions` counts from 0, where the rules keep 0 for none.
void read_stances(const Field& field, const Names<std::uint32_t>& factions, Diplomacy& diplomacy) {
  for (const auto& [faction, others] : by_reference(field, factions)) {
    for (const auto& [other, entry] : by_reference(others, factions)) {
      const auto stance = entry.word<Stance>(kStanceNames);
      if (!stance) continue;

      const Stance first = diplomacy.factions.emplace(Diplomacy::pair(faction + 1, other + 1), *stance).first->second;
      if (first != stance) entry.error("differs from the stance given the other way round, and one holds both ways");
    }
  }
}

}  // namespace

void read_sides(const std::vector<Declared>& archetypes, Loading& loading) {
  // A party or a faction that is only listed can still be joined at run time.
  Members parties = gather(archetypes, loading.parties);
  for (const auto name : loading.parties.current()) parties.try_emplace(std::string{name});
  number_by_name(parties, &Archetype::party, kNamedParties + 1, loading.rules);
  for (const auto& [name, ids] : parties) loading.rules.parties.push_back(name);

  Members members = gather(archetypes, loading.factions);
  for (const auto name : loading.factions.current()) members.try_emplace(std::string{name});
  number_by_name(members, &Archetype::faction, 1, loading.rules);

  Names<std::uint32_t> factions{"faction"};
  if (!loading.factions.complete() || !loading.archetypes.complete()) factions.mark_incomplete();
  for (const auto& [name, ids] : members) {
    factions.add(name);
    loading.rules.factions.push_back(name);
  }
  read_stances(loading.stances.value(), factions, loading.rules.diplomacy);
}

}  // namespace fray::content
