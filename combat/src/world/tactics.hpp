// What an NPC casts: the first line of its mind's list that it can, by the same rules as a player.
#pragma once

#include <optional>
#include <vector>

#include "world/casts.hpp"
#include "world/notes.hpp"
#include "world/threats.hpp"

namespace fray {

class Tactics {
 public:
  Tactics(Context& context, const Stats& stats, const Bodies& bodies, const Sides& sides, const Effects& effects,
          const Books& books, const Threats& threats, const Notes& notes, Targeting& targeting, const Casts& casts)
      : context_(context),
        stats_(stats),
        bodies_(bodies),
        sides_(sides),
        effects_(effects),
        books_(books),
        threats_(threats),
        notes_(notes),
        targeting_(targeting),
        casts_(casts) {}

  /// A cast that would begin now, once the NPC had turned to its target. It must have a victim.
  std::optional<Cast> choose(EntityId npc);
  /// When its cast ends, or else the next of its tactics comes off cooldown; kNever if none is waiting to.
  Time next_chance(EntityId npc) const;

 private:
  EntityId pick_target(EntityId npc, const Mind::Tactic& tactic, const Skill& skill);
  bool suits(EntityId npc, const Mind::Tactic& tactic, const Skill& skill, EntityId target) const;
  Cast cast_at(EntityId npc, SkillId skill, EntityId target) const;
  double health_part(EntityId entity) const;

  Context& context_;
  const Stats& stats_;
  const Bodies& bodies_;
  const Sides& sides_;
  const Effects& effects_;
  const Books& books_;
  const Threats& threats_;
  const Notes& notes_;
  Targeting& targeting_;
  const Casts& casts_;
  std::vector<EntityId> candidates_;
};

}  // namespace fray
