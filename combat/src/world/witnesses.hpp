// Asks other clients whether accepted walks pass through walls that only clients know. docs/witnesses.md has the rules.
//
// It has random numbers of its own and only ever adds suspicion, so no fight goes differently for it.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <vector>

#include "world/sides.hpp"
#include "world/suspects.hpp"
#include "world/targeting.hpp"

namespace fray {

class Witnesses {
 public:
  struct Walk {
    Vec3 from;
    Vec3 to;
  };

  Witnesses(Context& context, const Sides& sides, const Targeting& targeting, Suspects& suspects)
      : context_(context), sides_(sides), targeting_(targeting), suspects_(suspects), random_(~context.seed) {}

  void remove(EntityId entity);
  double reputation(EntityId entity) const;
  void set_reputation(EntityId entity, double reputation);

  void take(EntityId entity, const Volunteer& volunteer);
  void take(EntityId entity, const Testimony& testimony);
  /// For a walk that a client reported and the rules accepted.
  void sample(EntityId subject, Walk walk);
  void on_timer(const Timer& timer) { close(timer.token); }

  void visit_state(auto& visit) {
    visit(random_, entries_, volunteers_, inquiries_, last_inquiry_, cleared_, second_, walked_, walked_before_);
  }

 private:
  struct Entry {
    double reputation = 0;
    /// Which answers it has rightly given to checks since its reputation last changed.
    bool knew_clear = false;
    bool knew_blocked = false;
    /// Each witness has its own numbers, so that they say nothing of who else was asked.
    std::uint32_t last_question = 0;
    /// The inquiry of each question that it may still answer.
    std::map<std::uint32_t, std::uint32_t> open;
    Time asked_in;
    std::uint32_t asked = 0;
    std::optional<Walk> own_walk;
  };
  struct Tally {
    std::uint32_t heads = 0;
    double weight = 0;
  };
  struct Inquiry {
    /// Nobody, for a check.
    EntityId subject;
    Walk walk;
    /// For a check: the right answer.
    bool known_blocked = false;
    std::vector<EntityId> panel;
    Tally clear;
    Tally blocked;
  };

  double chance_of(Walk walk);
  bool spend(Entry& witness) const;
  bool impartial(EntityId witness, EntityId subject) const;
  bool near_blocker(Walk walk) const;
  std::optional<Walk> clear_walk(EntityId witness);
  std::optional<Walk> blocked_walk(Walk like);
  /// Returns false if it has no walk to check with.
  bool check(EntityId witness, Walk like);
  void open(Inquiry inquiry);
  void close(std::uint32_t number);
  static void mark(Entry& entry, bool known_blocked, bool said_blocked);

  Context& context_;
  const Sides& sides_;
  const Targeting& targeting_;
  Suspects& suspects_;

  Random random_;
  std::map<EntityId, Entry> entries_;
  std::vector<EntityId> volunteers_;
  std::map<std::uint32_t, Inquiry> inquiries_;
  std::uint32_t last_inquiry_ = 0;
  /// The latest that their panels found clear.
  std::deque<Inquiry> cleared_;
  /// The whole walks that were reported in this second of the scene's clock, and in the last one with any.
  Time second_;
  double walked_ = 0;
  double walked_before_ = 0;
};

}  // namespace fray
