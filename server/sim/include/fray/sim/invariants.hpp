// What must hold of a scene and its clients. Each function returns a sentence for each thing that does not.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include <fray/client/client.hpp>
#include <fray/scene/scene.hpp>

namespace fray::sim {

using Violations = std::vector<std::string>;

/// No honest client was suspected and no script failed. Whoever changed is on the ground, in states that go
/// together, dead exactly if it has no health, and has finite values within their limits.
Violations check_step(const Scene& scene, const Events& events);

/// Knows who is dead, so it must be shown every step.
class Register {
 public:
  /// Each life that ends has one death.
  Violations check(const World& world, const Events& events);

 private:
  std::set<std::uint64_t> dead_;
  std::set<std::uint64_t> living_;
};

/// It is within the cap, holds nobody hidden, and splits no vehicle from its riders.
Violations check_view(const Scene& scene, EntityId observer);

/// The client mirrors its view and itself. It must have the frame of the scene's latest step, or else nothing may
/// have changed since its last. One who is walking may lag by what its tier allows.
/// Tiers count ticks, so those who move may be behind by any time that the shard has `stalled` for in the last few.
Violations check_mirror(const Scene& scene, const client::Client& client, Millis stalled = {});

}  // namespace fray::sim
