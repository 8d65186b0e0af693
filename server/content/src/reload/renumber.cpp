// A fresh load numbers its rows by key. Scenes, clients and commands on their way all hold the running game's numbers,
// so it is the new game that is renumbered, and they are left alone.

#include <functional>
#include <tuple>
#include <typeindex>

#include <fmt/core.h>

#include <fray/checkpoint/walk.hpp>

#include "reload/steps.hpp"

namespace fray::content {
namespace {

/// By an item's position in the fresh load: its position from now on.
using Places = std::vector<std::uint32_t>;

constexpr std::uint32_t kUnplaced = UINT32_MAX;

template <class Id>
std::size_t index_of(Id id) {
  return static_cast<std::size_t>(id);
}

// ---- Lists ----

/// Makes `items` the `kept` ones, with its own in the place of those of the same name, and the rest at the end.
template <class Item, class Name = std::identity>
Places merge_list(std::vector<Item> kept, std::vector<Item>& items, Name name = {}) {
  std::map<std::remove_cvref_t<std::invoke_result_t<Name, Item&>>, std::uint32_t> named;
  for (std::uint32_t place = 0; Item & item : kept) named.emplace(std::invoke(name, item), place++);

  Places places;
  for (Item& item : items) {
    const auto [found, fresh] = named.emplace(std::invoke(name, item), kept.size());
    (fresh ? kept.emplace_back() : kept[found->second]) = std::move(item);
    places.push_back(found->second);
  }
  items = std::move(kept);
  return places;
}

/// A projectile may still name a script that is gone, so an empty one keeps its place.
std::vector<lua::Script> emptied(const std::vector<lua::Script>& scripts) {
  std::vector<lua::Script> empty;
  empty.reserve(scripts.size());
  for (const lua::Script& script : scripts) empty.push_back({.file = script.file});
  return empty;
}

// ---- Tables ----

/// Gives each row that has no place yet the `vacant` one of its key, or with `former` of a former key.
template <class Id, class Row>
void claim_places(const Table<Id, Row>& rows, bool former, std::map<std::string, std::uint32_t>& vacant,
                  Places& places) {
  for (auto place = places.begin(); const Row& row : rows) {
    for (const std::string& key : former ? row.formerly : std::vector{row.key}) {
      if (*place != kUnplaced) break;
      if (const auto found = vacant.extract(key)) *place = found.mapped();
    }
    ++place;
  }
}

/// A row takes the place of a live one before that of a retired one, and by its key before a former key.
template <class Id, class Row>
Places match_rows(const Table<Id, Row>& before, const Table<Id, Row>& rows) {
  Places places(rows.size(), kUnplaced);
  for (const bool retired : {false, true}) {
    std::map<std::string, std::uint32_t> vacant;
    for (std::uint32_t place = 0; place < before.size(); ++place) {
      if (before.retired(Id{place}) == retired) vacant.emplace(before[Id{place}].key, place);
    }
    for (const bool former : {false, true}) claim_places(rows, former, vacant, places);
  }

  auto end = static_cast<std::uint32_t>(before.size());
  for (std::uint32_t& place : places) place = place == kUnplaced ? end++ : place;
  return places;
}

/// What is kept of a row that is gone. Most need only their key, and then do nothing.
template <class Row>
Row remains(const Row& row) {
  if constexpr (std::is_same_v<Row, Archetype>) {
    Archetype kept = row;
    kept.player = false;
    return kept;
  } else if constexpr (std::is_same_v<Row, Attribute>) {
    // It may still be the limit of a retired resource.
    return {.key = row.key, .base = row.base};
  } else if constexpr (std::is_same_v<Row, Resource> || std::is_same_v<Row, School> || std::is_same_v<Row, Property>) {
    return row;
  } else {
    return {.key = row.key};
  }
}

// ---- References ----

template <class Id, class... Ids>
concept OneOf = (std::is_same_v<Id, Ids> || ...);

/// Changes every id that a walk finds, and puts each table's rows in their places.
class Renumbering {
 public:
  explicit Renumbering(const Rules& before)
      : tables_{before.attributes, before.resources, before.schools, before.diminishing, before.effects,
                before.skills,     before.gear,      before.talents, before.archetypes,  before.properties} {}

  template <class Id>
  Places& places() {
    return places_[typeid(Id)];
  }
  template <class... Id, class... Row>
  void match(const Table<Id, Row>&... tables) {
    ((places<Id>() = match_rows(std::get<const Table<Id, Row>&>(tables_), tables)), ...);
  }

  /// Messages go by name everywhere, so theirs need not last.
  void operator()(Table<MessageId, MessageKind>& /*messages*/) {}

  template <class Id, class Row>
  void operator()(Table<Id, Row>& table) {
    const auto& before = std::get<const Table<Id, Row>&>(tables_);
    std::map<std::uint32_t, Row*> by_place;
    for (std::uint32_t index = 0; const std::uint32_t place : places<Id>()) by_place[place] = &table[Id{index++}];

    Table<Id, Row> placed;
    for (std::uint32_t place = 0; place < before.size() || by_place.contains(place); ++place) {
      if (const auto found = by_place.find(place); found != by_place.end()) {
        Row row = *found->second;
        checkpoint::walk(row, *this);
        placed.add(std::move(row));
        continue;
      }

      // A client finds rows by key, and is not told which are retired.
      Row row = remains(before[Id{place}]);
      if (const auto heir = table.find(row.key); heir && table[*heir].key == row.key) row.key.clear();
      placed.add_retired(std::move(row));
    }
    table = std::move(placed);
  }

  template <OneOf<ArchetypeId, AttributeId, ClipId, DiminishingId, EffectId, GearId, PropertyId, ResourceId, SchoolId,
                  ScriptId, SkillId, TalentId>
                Id>
  void operator()(Id& id) {
    id = Id{places<Id>()[index_of(id)]};
  }

  // Tags, factions and parties are plain numbers, so whatever holds one is named here.

  void operator()(Tags& set) const {
    const Tags before = std::exchange(set, {});
    for (Tag tag = 0; tag < tags.size(); ++tag) set[tags[tag]] = before[tag];
  }
  void operator()(Skill::Group& group) const { group.tag = tags[group.tag]; }
  void operator()(School& school) {
    checkpoint::walk_fields(school, *this);
    school.tag = tags[school.tag];
  }
  void operator()(Effect& effect) {
    checkpoint::walk_fields(effect, *this);
    if (effect.group) effect.group = tags[*effect.group];
  }
  void operator()(Archetype& archetype) {
    checkpoint::walk_fields(archetype, *this);
    archetype.faction = factions[archetype.faction];
    if (archetype.party > kNamedParties) archetype.party = kNamedParties + parties[archetype.party - kNamedParties];
  }
  void operator()(Diplomacy& diplomacy) const {
    for (const auto& [pair, stance] : std::exchange(diplomacy.factions, {})) {
      diplomacy.factions[Diplomacy::pair(factions[pair.first], factions[pair.second])] = stance;
    }
  }

  Places tags;
  Places factions;
  Places parties;

 private:
  std::tuple<const Table<AttributeId, Attribute>&, const Table<ResourceId, Resource>&, const Table<SchoolId, School>&,
             const Table<DiminishingId, Diminishing>&, const Table<EffectId, Effect>&, const Table<SkillId, Skill>&,
             const Table<GearId, Kit>&, const Table<TalentId, Kit>&, const Table<ArchetypeId, Archetype>&,
             const Table<PropertyId, Property>&>
      tables_;
  std::map<std::type_index, Places> places_;
};

/// The clips that the old content held stay, since a dash or a gesture may be playing one.
void renumber_repertoire(const anim::Repertoire& before, anim::Repertoire& repertoire, Renumbering& renumbering) {
  renumbering.places<ClipId>() = merge_list(before.clips, repertoire.clips, [](const anim::Repertoire::Held& held) {
    return std::pair{held.raw_id, held.name};
  });

  auto parts = before.parts;
  for (std::size_t index = 0; const std::uint32_t place : renumbering.places<ArchetypeId>()) {
    parts.resize(std::max<std::size_t>(parts.size(), place + 1));
    parts[place] = std::move(repertoire.parts[index++]);
  }
  repertoire.parts = std::move(parts);
}

}  // namespace

void renumber(const Game& running, Game& next) {
  const Rules& before = *running.rules;
  Rules rules = *next.rules;
  anim::Library library = *next.animations;

  Renumbering renumbering{before};
  renumbering.match(rules.attributes, rules.resources, rules.schools, rules.diminishing, rules.effects, rules.skills,
                    rules.gear, rules.talents, rules.archetypes, rules.properties);
  renumbering.places<ScriptId>() = merge_list(emptied(running.scripts), next.scripts, &lua::Script::file);
  renumbering.tags = merge_list(before.tags, rules.tags);
  renumbering.factions = merge_list(before.factions, rules.factions);
  renumbering.parties = merge_list(before.parties, rules.parties);
  renumber_repertoire(running.animations->repertoire, library.repertoire, renumbering);
  if (rules.tags.size() > kMaxTags) {
    throw ContentError{{{"game.toml", 0,
                         fmt::format("tags: with those that reloads have removed, they pass the limit of {}: "
                                     "restart the shard",
                                     kMaxTags)}}};
  }

  checkpoint::walk(rules, renumbering);
  checkpoint::walk(next.scenes, renumbering);

  // The old content's ground areas, and projectiles that open one, may still be about.
  if (!rules.area) rules.area = before.area;
  rules.clips.clear();
  for (const auto& held : library.repertoire.clips) rules.clips.push_back(held.clip);

  next.rules = std::make_shared<const Rules>(std::move(rules));
  next.animations = std::make_shared<const anim::Library>(std::move(library));
}

}  // namespace fray::content
