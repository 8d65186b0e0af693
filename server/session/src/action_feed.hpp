// Sends players the animation actions that they ask for. It never waits for a load, and sends only so much in a step,
// to each player and to all together.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include <fray/anim/cache.hpp>
#include <fray/proto/wire.pb.h>
#include <fray/session/host.hpp>

namespace fray {

class ActionFeed {
 public:
  ActionFeed(anim::Cache& cache, Host::Handler& handler) : cache_(cache), handler_(handler) {}

  /// Throws a Dismissal if too many would be unanswered.
  void ask(PeerId peer, std::span<const std::uint64_t> hashes);
  void forget(PeerId peer) { orders_.erase(peer); }
  void step();

 private:
  struct Order {
    std::uint64_t hash = 0;
    /// How much of it has been sent.
    std::size_t offset = 0;
    bool answered = false;
    /// It can be had again from the hash.
    anim::Lease lease;
  };

  /// Returns how many bytes it sent.
  std::size_t serve(PeerId peer, std::vector<Order>& orders);

  anim::Cache& cache_;
  Host::Handler& handler_;
  /// Only of those who wait for something.
  std::map<PeerId, std::vector<Order>> orders_;
  /// The next step begins after this one.
  PeerId served_{};
};

}  // namespace fray
