// Who asks to go to another scene, by a deed or through a portal. The host does the moving.
#pragma once

#include <string>
#include <vector>

#include "world/dispatch.hpp"
#include "world/vehicles.hpp"

namespace fray {

class Travels {
 public:
  Travels(Context& context, const Stats& stats, const Bodies& bodies, const Sides& sides, const Vehicles& vehicles,
          const Players& players, Dispatch& dispatch)
      : context_(context),
        stats_(stats),
        bodies_(bodies),
        sides_(sides),
        vehicles_(vehicles),
        players_(players),
        dispatch_(dispatch) {}

  void ask(EntityId entity, deed::Travel travel, Portal::Sharing sharing = Portal::Sharing::party);
  /// Deals with one body that has moved into a portal. Returns whether there was one.
  bool run_next();

 private:
  /// Its vehicle, or else itself.
  EntityId carrier(EntityId entity) const;
  /// The characters that go with a carrier: itself, its driver, and then the others by seat.
  std::vector<EntityId> travellers(EntityId body) const;
  std::string instance_of(EntityId leader, Portal::Sharing sharing) const;
  bool lets_through(EntityId player, const Region& region);

  Context& context_;
  const Stats& stats_;
  const Bodies& bodies_;
  const Sides& sides_;
  const Vehicles& vehicles_;
  const Players& players_;
  Dispatch& dispatch_;
};

}  // namespace fray
