#include "world/threats.hpp"

#include <algorithm>

#include <fray/combat/floors.hpp>

namespace fray {

void Threats::threaten(EntityId npc, EntityId foe, double flat, double percent) {
  if (!context_.roster.exists(foe)) return;

  raise(npc, foe, flat, percent);
  if (const EntityId owner = summons_.owner(foe)) notice(npc, owner);
  for (const EntityId summon : summons_.of(npc)) notice(summon, foe);
  for (const EntityId summon : summons_.of(foe)) raise(summon, npc, std::max(0.0, flat), 0);
}

void Threats::share_foes(EntityId summon, EntityId owner) {
  notice(summon, victim(owner));
  for (const Threat& threat : list(owner)) notice(summon, threat.foe);
  for (const EntityId hunter : entries_[owner].hunters) notice(summon, hunter);
}

void Threats::set_deaf(EntityId npc, bool deaf) {
  entries_[npc].deaf = deaf;
  while (deaf && !list(npc).empty()) drop(npc, list(npc).back().foe);
}

void Threats::raise(EntityId npc, EntityId foe, double flat, double percent) {
  Threat* threat = entry_for(npc, foe);
  if (threat == nullptr) return;

  threat->amount = std::clamp((threat->amount + flat) * (1 + percent), 0.0, 1e100);
  choose_victim(npc);
}

void Threats::taunt(EntityId npc, EntityId foe, Millis duration) {
  Threat* threat = entry_for(npc, foe);
  if (threat == nullptr || influence_.immune(npc, tags_of({kTaunt}))) return;

  Entry& entry = entries_[npc];
  threat->amount = std::ranges::max(entry.list, {}, &Threat::amount).amount;
  entry.taunter = foe;
  entry.taunted_until = context_.now + duration;
  entry.victim = foe;
  choose_victim(npc);
}

void Threats::note_hit(const Hit& hit, const Source& source, double factor) {
  const ThreatRules& rules = context_.rules->threat;
  const double threat = static_cast<double>(hit.amount + hit.absorbed) * factor *
                        std::max(0.0, 1 + stats_.attribute_or_zero(source, rules.bonus));
  if (hit.kind == Amount::Kind::damage) return threaten(hit.target, hit.source, threat);

  const auto& hunters = entries_[hit.target].hunters;
  const double share = hunters.empty() ? 0 : threat * rules.heal / static_cast<double>(hunters.size());

  // By position, since raising a threat can add to a list of hunters.
  for (std::size_t index = hunters.size(); index-- > 0;) raise(hunters[index], hit.source, share, 0);
}

void Threats::forget(EntityId entity) {
  Entry& entry = entries_[entity];
  while (!entry.list.empty()) drop(entity, entry.list.back().foe);

  // A copy, since an NPC that hunts a rider in a closed seat takes up the rider's vehicle again as it chooses.
  for (const EntityId npc : std::vector{entry.hunters}) {
    drop(npc, entity);
    choose_victim(npc);
  }
}

void Threats::reconsider(EntityId npc) {
  const auto& list = entries_[npc].list;
  for (std::size_t index = list.size(); index-- > 0;) {
    if (sides_.stance(npc, list[index].foe) != Stance::hostile) drop(npc, list[index].foe);
  }
  choose_victim(npc);
}

Threat* Threats::entry_for(EntityId npc, EntityId foe) {
  if (!stats_.alive(npc) || !context_.archetype(npc).mind || entries_[npc].deaf) return nullptr;
  if (!stats_.alive(foe) || influence_.untouchable(foe) || sides_.stance(npc, foe) != Stance::hostile) return nullptr;

  auto& list = entries_[npc].list;
  if (const auto found = std::ranges::find(list, foe, &Threat::foe); found != list.end()) return &*found;

  if (list.empty()) context_.rouse(npc);
  entries_[foe].hunters.push_back(npc);
  return &list.emplace_back(Threat{foe});
}

void Threats::drop(EntityId npc, EntityId foe) {
  Entry& entry = entries_[npc];
  std::erase_if(entry.list, [&](const Threat& threat) { return threat.foe == foe; });
  std::erase(entries_[foe].hunters, npc);
  if (entry.victim == foe) entry.victim = {};
  if (entry.taunter == foe) entry.taunter = {};
}

void Threats::choose_victim(EntityId npc) {
  blame_vehicles(npc);

  Entry& entry = entries_[npc];
  if (entry.taunter && context_.now < entry.taunted_until && attackable(entry.taunter)) {
    entry.victim = entry.taunter;
    return;
  }

  const ThreatRules& rules = context_.rules->threat;
  const bool holds = entry.victim && attackable(entry.victim);
  const double held = holds ? std::ranges::find(entry.list, entry.victim, &Threat::foe)->amount : 0;
  const auto takes_over = [&](const Threat& threat) {
    const double gap = flat_distance(bodies_.pose(npc).position, bodies_.pose(threat.foe).position);
    const bool in_melee = spans(context_.terrain, bodies_.footing(npc).position, bodies_.footing(threat.foe).position,
                                gap - context_.archetype(npc).radius, rules.melee_range);

    // Exactly 130% must not pass 130% by how the product was rounded.
    return !holds || threat.amount > held * (in_melee ? rules.melee : rules.ranged) * (1 + 1e-12);
  };

  const Threat* best = nullptr;
  for (const Threat& threat : entry.list) {
    if ((best == nullptr || threat.amount > best->amount) && attackable(threat.foe) && takes_over(threat))
      best = &threat;
  }
  if (best != nullptr || !holds) entry.victim = best != nullptr ? best->foe : EntityId{};
}

void Threats::blame_vehicles(EntityId npc) {
  // The list may grow meanwhile, so it is not walked by iterator.
  for (std::size_t index = list(npc).size(); index-- > 0;) {
    const Threat rider = list(npc)[index];
    Threat* vehicle = bodies_.sheltered(rider.foe) ? entry_for(npc, bodies_[rider.foe].motion.vehicle) : nullptr;
    if (vehicle != nullptr) vehicle->amount = std::max(vehicle->amount, rider.amount);
  }
}

bool Threats::attackable(EntityId foe) const {
  if (bodies_.sheltered(foe) || influence_.untouchable(foe)) return false;
  return !influence_.hidden(bodies_.carrier(foe));
}

}  // namespace fray
