// What a real Host says to a client that joins, for a test to play in any order.
#pragma once

#include <string>
#include <vector>

#include "support/playground.hpp"

namespace fray::testing {

/// A scene of that width, in which the player sees a wolf.
struct Joining {
  explicit Joining(int width) {
    Playground ground{small_game("size = [" + std::to_string(width) + ", 60]\nstarts = [{ at = [10, 10] }]")};
    wolf = ground.scene().spawn("wolf", {.x = 12, .z = 10});
    const Player& player = ground.connect();
    ground.await(player);

    welcome = player.frames.front();
    first = player.frames.back();
    for (const wire::ServerFrame& frame : player.frames) {
      if (frame.has_chunk()) chunks.push_back(frame);
    }
  }

  wire::ServerFrame answer(const wire::ClientFrame& frame) const {
    for (const wire::ServerFrame& chunk : chunks) {
      if (frame.has_fetch() && chunk.chunk().hash() == frame.fetch().hash()) return chunk;
    }
    return frame.join() || frame.hello().has_resume() ? first : welcome;
  }

  EntityId wolf;
  wire::ServerFrame welcome;
  std::vector<wire::ServerFrame> chunks;
  wire::ServerFrame first;
};

inline wire::ServerFrame moved(const std::string& ticket, const client::Destination& to = {}) {
  wire::ServerFrame frame;
  frame.mutable_goodbye()->set_reason(wire::Goodbye::REASON_MOVED);

  wire::Onward& onward = *frame.mutable_goodbye()->mutable_onward();
  onward.set_address(to.address);
  onward.set_url(to.url);
  onward.set_ticket(ticket);
  if (!ticket.empty()) onward.set_scene("crypt");
  return frame;
}

}  // namespace fray::testing
