// The shards that share the store: which of them hosts what, and the letters between them.
// With a store that is not shared, this host is the only one.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <fray/proto/letter.pb.h>
#include <fray/proto/wire.pb.h>

#include "rooms.hpp"

namespace fray {

class Directory {
 public:
  struct Received {
    ShardId from{};
    letter::Letter letter;
  };

  Directory(Rooms& rooms, const Host::Settings& settings);

  void advertise(std::string address, std::string url);
  void set_draining(bool draining);
  /// Tells the others that it hosts nothing any more.
  void withdraw();
  void step(Time now);

  bool shared() const { return store_ != nullptr; }
  ShardId self() const { return own_.shard; }
  /// The few to try for the venue, the best first, and perhaps this one. Every shard picks alike for an instance, so
  /// that a party meets even if its members set out from different shards.
  std::vector<ShardId> hosts_of(const Venue& venue) const;
  /// Another shard on which the instance is running.
  std::optional<ShardId> runner_of(const Venue& venue) const;
  /// With no ticket or scene. None for a shard that is not listed.
  std::optional<wire::Onward> way_to(ShardId shard) const;

  static std::string seal(letter::Letter letter);
  void send(ShardId to, letter::Letter letter);
  /// Those that this build can read.
  std::vector<Received> take_letters();

 private:
  void tell();
  void look();

  Rooms& rooms_;
  /// Null unless it is shared.
  StoreQueue* store_;
  Listing own_;
  bool advertised_ = false;
  /// Without this one's.
  std::vector<Listing> others_;
  Time next_look_;
};

}  // namespace fray
