// What each NPC is about: at rest, in a fight, or on its way back from one. docs/npcs.md has the rules.
//
// A mind runs only on its own timers. One that stands at rest has none, and is roused by a threat.
#pragma once

#include "world/footwork.hpp"
#include "world/senses.hpp"
#include "world/summons.hpp"
#include "world/tactics.hpp"

namespace fray {

class Minds {
 public:
  /// The systems that a mind acts through.
  struct Means {
    Stats& stats;
    Notes& notes;
    Bodies& bodies;
    const Summons& summons;
    Influence& influence;
    Effects& effects;
    Books& books;
    Threats& threats;
    Scripts& scripts;
    Timelines& timelines;
    Casts& casts;
    Senses& senses;
    Paths& paths;
    Footwork& footwork;
    Tactics& tactics;
  };

  Minds(Context& context, const Means& means) : context_(context), s_(means) {}

  void add(EntityId entity);
  /// The entity may have gained a mind, or a range in which it notices enemies.
  void reload(EntityId entity);
  /// Before it is laid down, so that its script can still read its foes.
  void on_death(const Death& death);

  void on_think(const Timer& timer);
  /// The second half of a thought in a fight, once the orders of its script have been carried out.
  void on_act(const Timer& timer);

  void visit_state(auto& visit) { visit(entries_); }

 private:
  /// `unborn` is before its first thought, and from its death until its next.
  enum class State : std::uint8_t { unborn, resting, fighting, retreating };

  struct Entry {
    State state = State::unborn;
    /// Of the one timer that counts.
    std::uint32_t token = 0;
    /// Where the fight found it.
    Pose anchor;
    /// When it last had a victim that it could hope to get at.
    Time hopeful_at;
    Time retreated_at;
    /// A friend called it into the fight, so it calls no one in turn.
    bool called = false;
  };

  const Mind& mind(EntityId npc) const { return *context_.archetype(npc).mind; }
  /// The owner that it follows; nobody if it has none, or has no speed to follow with.
  EntityId leader(EntityId npc) const;
  Vec3 tether(EntityId npc) const;
  void set_timer(EntityId npc, Time at, Timer::Kind kind = Timer::Kind::think);

  void wake(EntityId npc);
  void rest(EntityId npc);
  void engage(EntityId npc);
  void fight(EntityId npc);
  bool gives_up(EntityId npc);
  void act(EntityId npc);
  void cast(EntityId npc, Cast cast);
  void break_off(EntityId npc);
  void retreat(EntityId npc);
  void reset(EntityId npc);

  Context& context_;
  Means s_;
  PerEntity<Entry> entries_;
};

}  // namespace fray
