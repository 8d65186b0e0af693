#include "world/sides.hpp"

namespace fray {

void Sides::add(EntityId entity) {
  const Archetype& archetype = context_.archetype(entity);
  const Side side{.faction = archetype.faction, .party = archetype.party, .master = entity};
  entries_.add(entity, {side, side});
}

void Sides::remove(EntityId entity) {
  duel(entity, {});
  follow(entity, {});
  while (!entries_[entity].followers.empty()) follow(entries_[entity].followers.back(), {});
}

void Sides::reload(const Diplomacy& before) {
  const auto& stances = context_.rules->diplomacy.factions;
  if (stances == before.factions) return;

  for (const auto& [pair, stance] : before.factions) {
    if (!stances.contains(pair)) diplomacy_.factions.erase(pair);
  }
  for (const auto& [pair, stance] : stances) {
    const auto was = before.factions.find(pair);
    if (was == before.factions.end() || was->second != stance) diplomacy_.factions[pair] = stance;
  }
  note_diplomacy();
}

void Sides::reload(EntityId entity, const Archetype& before) {
  const Archetype& archetype = context_.archetype(entity);
  if (archetype.faction == before.faction && archetype.party == before.party) return;

  Side& own = entries_[entity].own;
  if (own.faction == before.faction) own.faction = archetype.faction;
  if (own.party == before.party) own.party = archetype.party;
  update(entity);
  // Clients are told a side by how it differs from its archetype's.
  context_.journal.changed(entity, Change::kSide);
}

Source Sides::source(EntityId entity, EntityId powered_by) const {
  Source source{.entity = entity, .powered_by = powered_by ? powered_by : entity};
  refresh(source, true);
  return source;
}

void Sides::refresh(Source& source, bool attributes) const {
  if (context_.roster.exists(source.entity)) source.side = (*this)[source.entity];
  if (attributes && context_.roster.exists(source.powered_by))
    source.attributes = stats_.sheet(source.powered_by).snapshot();
}

void Sides::set_side(EntityId entity, const deed::SetSide& side) {
  Side& own = entries_[entity].own;
  own.faction = side.faction.value_or(own.faction);
  own.party = side.party.value_or(own.party);
  own.guild = side.guild.value_or(own.guild);
  update(entity);
}

void Sides::duel(EntityId entity, EntityId opponent) {
  if (opponent && !stats_.alive(entity)) return;

  for (const EntityId each : {entity, opponent}) {
    if (!each || !entries_[each].opponent) continue;
    set_duel(entries_[each].opponent, {}, 0);
    set_duel(each, {}, 0);
  }
  if (!opponent || opponent == entity) return;

  set_duel(entity, opponent, ++duels_);
  set_duel(opponent, entity, duels_);
}

void Sides::set_duel(EntityId entity, EntityId opponent, std::uint32_t number) {
  entries_[entity].opponent = opponent;
  entries_[entity].own.duel = number;
  update(entity);
}

void Sides::set_war(const deed::SetWar& war) {
  const auto guilds = Diplomacy::pair(war.guild, war.other);
  const bool changed = war.at_war ? diplomacy_.wars.insert(guilds).second : diplomacy_.wars.erase(guilds) > 0;
  if (changed) note_diplomacy();
}

void Sides::set_stance(const deed::SetStance& stance) {
  diplomacy_.factions[Diplomacy::pair(stance.faction, stance.other)] = stance.stance;
  note_diplomacy();
}

void Sides::note_diplomacy() {
  ++revision_;
  context_.journal.events().diplomacy_changed = true;
}

void Sides::follow(EntityId entity, EntityId leader) {
  Entry& entry = entries_[entity];
  if (entry.leader) std::erase(entries_[entry.leader].followers, entity);
  if (leader) entries_[leader].followers.push_back(entity);
  entry.leader = leader;
  update(entity);
}

void Sides::set_crew(EntityId entity, EntityId crew) {
  entries_[entity].own.crew = crew;
  update(entity);
}

void Sides::update(EntityId entity) {
  Entry& entry = entries_[entity];
  Side side = entry.leader ? entries_[entry.leader].side : entry.own;
  side.crew = entry.own.crew;
  if (side == entry.side) return;

  if (side.party != entry.side.party) context_.space.set_party(entity, side.party);
  entry.side = side;
  context_.journal.changed(entity, Change::kSide);
  for (const EntityId follower : entry.followers) update(follower);
}

}  // namespace fray
