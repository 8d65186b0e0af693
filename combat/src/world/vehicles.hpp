// Who sits where. A rider goes wherever its vehicle does, and the one in the driver's seat steers it.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "world/effects.hpp"

namespace fray {

class Vehicles {
 public:
  Vehicles(Context& context, const Stats& stats, Bodies& bodies, Effects& effects)
      : context_(context), stats_(stats), bodies_(bodies), effects_(effects) {}

  void add(EntityId entity);

  std::optional<Refusal> board(EntityId rider, const Board& board);
  std::optional<Refusal> leave(EntityId rider);
  /// Sets the entity down if it rides, and everyone who rides it.
  void separate(EntityId entity);
  /// Stops a vehicle whose steering has changed hands.
  void halt(EntityId vehicle);

  std::span<const EntityId> riders(EntityId vehicle) const { return entries_[vehicle].seats; }
  EntityId driver(EntityId vehicle) const;

 private:
  struct Entry {
    std::vector<EntityId> seats;
    Time may_board_at;
  };

  bool welcomes(EntityId vehicle, EntityId rider) const;
  std::optional<std::uint32_t> free_seat(EntityId vehicle, std::optional<std::uint32_t> wanted) const;
  void set_down(EntityId rider);

  Context& context_;
  const Stats& stats_;
  Bodies& bodies_;
  Effects& effects_;
  PerEntity<Entry> entries_;
};

}  // namespace fray
