#include <fray/combat/sides.hpp>

namespace fray {

Stance Diplomacy::stance(const Side& a, const Side& b) const {
  if ((a.master && a.master == b.master) || (a.crew && a.crew == b.crew)) return Stance::friendly;
  if (a.duel != 0 && a.duel == b.duel) return Stance::hostile;
  if (a.party != 0 && a.party == b.party) return Stance::friendly;
  if (wars.contains(pair(a.guild, b.guild))) return Stance::hostile;

  if (const auto set = factions.find(pair(a.faction, b.faction)); set != factions.end()) return set->second;
  return a.faction != 0 && a.faction == b.faction ? Stance::friendly : Stance::hostile;
}

}  // namespace fray
