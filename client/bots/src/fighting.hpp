// How a bot fights: once a second it casts the next of its skills that it can, at the nearest enemy.
// It follows up a combo as soon as it can, leaves a toggle on, and revives the nearest dead ally.
#pragma once

#include <fray/client/client.hpp>

namespace fray::bots {

class Fighter {
 public:
  /// `delay` is before its first cast.
  explicit Fighter(Millis delay) : delay_(delay) {}

  /// Returns whether it sent a cast.
  bool cast(client::Client& client);
  /// Heads for the nearest enemy, or holds its ground if that is in reach. False if there is none to go for.
  bool chase(client::Client& client);

 private:
  Millis delay_;
  std::optional<Time> next_cast_;
  std::size_t next_skill_ = 0;
  Time next_chase_;
  bool chasing_ = false;
};

}  // namespace fray::bots
