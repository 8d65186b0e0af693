// A bot's sending of the game's own messages.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <vector>

#include <fray/bots/swarm.hpp>

namespace fray::bots {

class Sender {
 public:
  /// `seed` says when in each second it sends, so that a swarm does not send as one.
  Sender(std::vector<Message> messages, std::uint64_t seed);

  /// For every turn, since a verdict may come while the client is not playing.
  void act(client::Client& client, const client::Events& events, Millis local, Report& counts);

 private:
  std::vector<Message> messages_;
  Millis phase_;
  /// None until it has played.
  std::optional<Millis> next_;
  std::set<std::uint32_t> unanswered_;
};

}  // namespace fray::bots
