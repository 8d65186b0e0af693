// Keeps a netcheck's figures, from the frames that reach the shard and what the scene makes of them.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include <fray/scene/scene.hpp>
#include <fray/sim/netcheck.hpp>

namespace fray::sim {

class Ledger {
 public:
  /// Play begins at `start`. What comes after its end counts in the last slice.
  Ledger(const Netcheck& settings, const Scene& scene, EntityId target, Millis start);

  void arriving(const link::Packet& packet, Millis now);
  /// `player` may no longer exist.
  void stepped(const Events& events, EntityId player);
  void cast_sent() { ++report_.casts_sent; }
  void corrected(Millis now);

  double damage() const { return damage_; }
  NetReport report() const;

 private:
  struct Stamped {
    Millis age{};
    /// How far the stamp is ahead of the true time at which it was made.
    Millis lead{};
    /// For a move.
    Vec3 to;
  };

  Stamped note(std::int64_t stamp, Millis sent, Millis now);
  void judge(const Verdict& verdict, NetReport::Slice& slice);
  void follow(EntityId player, NetReport::Slice& slice);
  NetReport::Slice& slice_at(Millis now);

  const Scene& scene_;
  EntityId target_;
  Millis start_;
  NetReport report_;
  double damage_ = 0;

  /// By request.
  std::map<std::uint32_t, Stamped> casts_;
  /// Those of the step under way.
  std::vector<Stamped> moves_;
  Control control_;
  Vec3 place_;
  std::map<Millis, std::uint64_t> ages_;
  bool in_outage_ = false;
  std::uint64_t outage_corrections_ = 0;
};

}  // namespace fray::sim
