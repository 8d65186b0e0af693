// The arithmetic of the cap and the quotas: what a group takes up, and what a view has left.
#pragma once

#include <algorithm>
#include <cstdint>

#include <fray/aoi/interest.hpp>

namespace fray::aoi {

struct Headcount {
  std::uint32_t players = 0;
  std::uint32_t npcs = 0;

  static Headcount one(bool player) { return {.players = player ? 1U : 0U, .npcs = player ? 0U : 1U}; }

  std::uint32_t total() const { return players + npcs; }

  Headcount& operator+=(Headcount other) {
    players += other.players;
    npcs += other.npcs;
    return *this;
  }
};

/// Free places. They only ever shrink, so what does not fit now will not fit later.
struct Room {
  std::uint32_t total = 0;
  std::uint32_t players = 0;
  std::uint32_t npcs = 0;

  static Room of_empty_view(const Settings& settings) {
    const std::uint32_t players = std::min(settings.player_quota.value_or(settings.cap), settings.cap);
    const std::uint32_t npcs = std::min(settings.npc_quota.value_or(settings.cap), settings.cap);
    return {.total = std::min(settings.cap, players + npcs), .players = players, .npcs = npcs};
  }

  /// A lone subject needs a place in its own quota, while a vehicle with riders may borrow from either.
  bool fits(Headcount group) const {
    return group.total() <= total && ((group.players <= players && group.npcs <= npcs) || group.total() > 1);
  }

  /// Whether groups that add up to `demand` would fare the same in any order. A spent quota is no contest, since it
  /// refuses every lone subject and no vehicle.
  bool uncontested(Headcount demand) const {
    return demand.total() <= total && (demand.players <= players || players == 0) && (demand.npcs <= npcs || npcs == 0);
  }

  void charge(Headcount group) {
    total -= group.total();
    players -= std::min(players, group.players);
    npcs -= std::min(npcs, group.npcs);
  }
};

}  // namespace fray::aoi
