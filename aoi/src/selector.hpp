// Chooses what one view should hold: the observer's own group, then each priority up to its share, then the nearest.
// It changes neither the view nor the population, and keeps only buffers between calls.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include <fray/aoi/interest.hpp>

#include "admission.hpp"
#include "population.hpp"
#include "shortlist.hpp"
#include "sight.hpp"
#include "views.hpp"

namespace fray::aoi {

class Selector {
 public:
  /// Both must outlive it.
  Selector(const Settings& settings, const Population& population);

  Sight sight_of(Id observer) const;
  /// Comes before the choices of each update, between which the population must not change.
  void begin_update() { shortlist_.forget_crowds(); }
  /// The view must hold no removed subject. The result lasts until the next call.
  const Selection& choose(const View& view);

 private:
  /// A bit for each priority that a group has, the first served lowest.
  using Claims = std::uint8_t;
  static constexpr Claims kTarget = 1;
  static constexpr Claims kAttacker = 2;
  static constexpr Claims kParty = 4;
  static constexpr Claims kBoss = 8;
  static constexpr std::size_t kPriorities = 4;

  static constexpr std::uint16_t kNoSlot = 0xFFFF;

  /// What one subject is to the observer in hand. Between calls, all but `distance` is as it starts.
  struct Mark {
    float distance = 0;
    std::uint16_t slot = kNoSlot;
    /// On a group's leader: the priorities of its members that have yet to be tried.
    Claims claims = 0;
    bool admitted = false;
  };

  void mark(const View& view);
  void unmark(const View& view);
  void mark_tie(Handle subject, Claims claim);
  void unmark_tie(Handle subject);

  void gather(const View& view);
  void gather(std::span<const Group> groups, const Sight& sight, Id own_leader, std::uint32_t party);
  Claims claims_of(const Group& group, std::uint32_t party) const;
  /// Enters a group for the best share that it has not tried. False if there is none.
  bool try_next_share(const Candidate& candidate);

  void take_own_group(Id observer);
  void take_share(std::span<const Candidate> favoured, std::uint32_t share);
  void take(std::span<const Candidate> winners);
  void take_subject(Id subject, std::uint8_t tier);
  std::uint8_t tier_at(float distance) const;

  const Settings* settings_;
  const Population* population_;
  Room empty_room_;
  /// In places, by priority.
  std::array<std::uint32_t, kPriorities> shares_;

  /// By id.
  std::vector<Mark> marks_;
  std::array<std::vector<Candidate>, kPriorities> favoured_;
  /// Those that compete by distance alone are the first `rest_count_`. It is long enough for every subject.
  std::vector<Candidate> rest_;
  std::size_t rest_count_ = 0;
  Shortlist shortlist_;
  Admission admission_;
  Selection selection_;
};

}  // namespace fray::aoi
