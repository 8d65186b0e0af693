// Who sits where. A rider goes wherever its vehicle does, and the one in the driver's seat steers it.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "world/books.hpp"

namespace fray {

class Vehicles {
 public:
  Vehicles(Context& context, const Stats& stats, Bodies& bodies, Sides& sides, const Influence& influence,
           Effects& effects, Books& books)
      : context_(context),
        stats_(stats),
        bodies_(bodies),
        sides_(sides),
        influence_(influence),
        effects_(effects),
        books_(books) {}

  void add(EntityId entity);

  std::optional<Refusal> board(EntityId rider, const Board& board);
  /// As World::seat().
  bool place_in_seat(EntityId rider, EntityId vehicle, std::uint32_t wanted);
  std::optional<Refusal> alight(EntityId rider);
  std::optional<Refusal> fit(EntityId rider, const Fit& fit);
  /// To be called when its gear or talents have changed, since its riders cast by them.
  void refit(EntityId vehicle);
  /// Sets the entity down if it rides, and everyone who rides it.
  void separate(EntityId entity);
  /// Stops a vehicle whose steering has changed hands.
  void halt(EntityId vehicle);

  std::span<const EntityId> riders(EntityId vehicle) const { return entries_[vehicle].seats; }
  EntityId driver(EntityId vehicle) const;
  /// When a rider last got off.
  Time left_at(EntityId vehicle) const { return entries_[vehicle].left_at; }

  void visit_state(auto& visit) { visit(entries_); }

 private:
  struct Entry {
    std::vector<EntityId> seats;
    Time may_board_at;
    Time may_fit_at;
    Time left_at;
    /// The side that it has is a rider's.
    bool borrows_side = false;
  };

  bool unowned(EntityId vehicle) const;
  bool welcomes(EntityId vehicle, EntityId rider) const;
  std::optional<std::uint32_t> free_seat(EntityId vehicle, std::optional<std::uint32_t> wanted) const;
  void update_crew(EntityId vehicle);
  void take_up(EntityId rider, EntityId vehicle, std::uint32_t place);
  void set_down(EntityId rider);

  Context& context_;
  const Stats& stats_;
  Bodies& bodies_;
  Sides& sides_;
  const Influence& influence_;
  Effects& effects_;
  Books& books_;
  PerEntity<Entry> entries_;
};

}  // namespace fray
