// Who fights whom. Client and server ask the same question of the same facts.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <set>
#include <utility>

#include <fray/combat/units.hpp>

namespace fray {

/// Harm reaches only the hostile, and help only the friendly.
enum class Stance : std::uint8_t { friendly, neutral, hostile };

/// A party that content names is this plus its position in Rules::parties. Lower numbers are the game's to give out.
inline constexpr std::uint32_t kNamedParties = 1U << 31U;

/// Each number is 0 for none.
struct Side {
  /// A position in Rules::factions.
  std::uint32_t faction = 0;
  std::uint32_t party = 0;
  std::uint32_t guild = 0;
  /// The two in a duel share a number.
  std::uint32_t duel = 0;
  /// The entity itself, or the one whose side it takes, as a summon takes its owner's.
  EntityId master;
  /// The vehicle that it rides, or that it is while it has riders.
  EntityId crew;

  friend constexpr bool operator==(const Side&, const Side&) = default;
};

struct Diplomacy {
  /// The lower number first.
  using Pair = std::pair<std::uint32_t, std::uint32_t>;
  static Pair pair(std::uint32_t a, std::uint32_t b) { return {std::min(a, b), std::max(a, b)}; }

  /// Without an entry, a faction is friendly to itself and hostile to the rest, and faction 0 is hostile to all.
  std::map<Pair, Stance> factions;
  /// Between guilds.
  std::set<Pair> wars;

  /// The first of these decides: one master or crew, a duel, one party, a war, their factions.
  Stance stance(const Side& a, const Side& b) const;
};

}  // namespace fray
