// Wolves and hounds, for the tests of the rules in docs/npcs.md.
#pragma once

#include <algorithm>

#include "combat/arena.hpp"

namespace fray::testing {

using Ids = std::vector<EntityId>;
using Target = Mind::Tactic::Target;

/// A wolf is red, has 1,000 health and a speed of 5, and bites for 1 once a second. A hound is a wolf that only
/// fights back.
struct Wilds : Arena {
  Wilds() {
    rules.archetypes[wolf].attributes[kMaxHealth] = rules.archetypes[hound].attributes[kMaxHealth] = 1000;
    rules.archetypes[blue].attributes[kMaxHealth] = 10'000;
  }

  Mind& mind(ArchetypeId archetype) { return *rules.archetypes[archetype].mind; }
  /// It comes before the wolf's other tactics.
  SkillId teach(const Skill& skill, Mind::Tactic tactic = {}) {
    tactic.skill = rules.skills.add(skill);
    rules.archetypes[wolf].skills.push_back(tactic.skill);
    mind(wolf).tactics.insert(mind(wolf).tactics.begin(), tactic);
    return tactic.skill;
  }

  void wait(Millis time) { run_to(world().now() + time); }
  void order(EntityId source, EntityId target, const Deed& deed) { world().perform({source, target, deed}); }
  void hurt(EntityId source, EntityId target, double amount) { order(source, target, deed::Deal{.amount = amount}); }
  void put(EntityId entity, Vec3 place) { world().teleport(entity, {place}); }
  EntityId victim_of(EntityId npc) { return world().victim(npc); }
  double gap(EntityId a, EntityId b) { return flat_distance(position(a), position(b)); }
  Stance stance(EntityId a, EntityId b) { return world().facts().stance(a, b); }

  /// -1 if it is not on the list.
  double threat(EntityId npc, EntityId foe) {
    const auto list = world().threats(npc);
    const auto found = std::ranges::find(list, foe, &Threat::foe);
    return found == list.end() ? -1 : found->amount;
  }
  std::vector<Hit> hits_of(SkillId skill) {
    std::vector<Hit> hits = log.hits;
    std::erase_if(hits, [&](const Hit& hit) { return hit.cause != Cause{skill}; });
    return hits;
  }
  Ids summons_of(EntityId owner) {
    Ids found = world().entities();
    std::erase_if(found, [&](EntityId entity) { return world().owner(entity) != owner; });
    return found;
  }
  EntityId pet_of(EntityId owner) {
    order(owner, owner, deed::Summon{hound});
    return summons_of(owner).at(0);
  }

  SkillId bite = rules.skills.add(
      {.cooldown = 1s, .aim = Skill::Aim::enemy, .range = 2, .arc = 1, .steps = {{.amount = Amount{.flat = 1}}}});
  ArchetypeId wolf = rules.archetypes.add(
      {.key = "wolf", .faction = 2, .skills = {bite}, .respawn = 5s, .mind = Mind{.tactics = {{bite}}}});
  ArchetypeId hound = rules.archetypes.add(
      {.key = "hound", .faction = 2, .skills = {bite}, .mind = Mind{.aggro = 0, .tactics = {{bite}}}});
  EffectId stealth = add(Effect{.hidden = true});
  EffectId stun = add(Effect{.tags = tags_of({kStun}), .duration = 8s});
  EffectId root = add(Effect{.tags = tags_of({kRoot}), .duration = 8s});
  EffectId fear = add(Effect{.tags = tags_of({kFear}), .duration = 3s});
  EffectId curse = add(Effect{});
};

struct Npcs : ::testing::Test, Wilds {};

/// A harmless skill that shows in the hits.
inline Skill bolt(Millis cooldown, Millis cast_time = {}) {
  return {.cooldown = cooldown,
          .cast_time = cast_time,
          .aim = Skill::Aim::enemy,
          .range = 30,
          .steps = {{.amount = Amount{.flat = 1}}}};
}

}  // namespace fray::testing
