// How a bot uses vehicles: now and then it boards one that is near and has a seat, fills its slots, rides a
// while, and gets off.
#pragma once

#include <fray/client/client.hpp>
#include <fray/combat/random.hpp>

namespace fray::bots {

class Rider {
 public:
  /// Returns whether the bot is busy getting to a vehicle or waiting in one.
  bool act(client::Client& client, Random& random);
  /// Whether it took a seat in the latest act().
  bool boarded() const { return boarded_; }

 private:
  bool ride(client::Client& client, Random& random);
  bool seek(client::Client& client, Random& random);

  Time next_look_;
  bool seeking_ = false;
  bool boarded_ = false;
  /// While it rides.
  std::optional<Time> seated_at_;
  Time gets_off_at_;
};

}  // namespace fray::bots
