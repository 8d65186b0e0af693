// The player of a netcheck. It runs round the target, stopping only for casts that need it still, and casts the first
// skill of its rotation that it can, in the millisecond that it can.
#pragma once

#include <optional>

#include <fray/client/client.hpp>

#include "netcheck/course.hpp"

namespace fray::sim {

class Runner {
 public:
  Runner(const Course& course, EntityId target) : course_(course), target_(target) {}

  /// For a client that is playing. Returns whether it sent a cast.
  bool act(client::Client& client);
  /// How long until a skill is next ready, or `most` if that is sooner.
  Millis patience(const client::Client& client, Millis most) const;

 private:
  bool cast(client::Client& client, SkillId id) const;
  void run(client::Client& client) const;

  const Course& course_;
  EntityId target_;
  bool stands_ = false;
};

}  // namespace fray::sim
