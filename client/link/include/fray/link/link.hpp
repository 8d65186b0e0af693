// A simulated link between a client and a shard, with no socket or clock. One seed gives one behaviour.
//
// It acts as TCP does: within a connection nothing is lost or overtaken, so a lost packet is a stall, and what waits
// behind a late frame arrives with it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include <fray/combat/random.hpp>
#include <fray/link/trace.hpp>

namespace fray::link {

/// Up is toward the shard.
enum class Way : std::uint8_t { up, down };

/// Times count from the start of the Link.
struct Conditions {
  /// Half of it each way.
  Millis rtt{};
  /// Each frame takes up to this much longer, each way.
  Millis jitter{};
  /// Once at some moment of each `stall_every`, nothing moves for this long: up, down or either way.
  Millis stall{};
  Millis stall_every{10'000};
  /// The connection breaks once at some moment of each such span. 0 for never.
  Millis drop_every{};
  /// Once, nothing moves either way for this long.
  Millis outage{};
  Millis outage_at{10'000};
  /// Frames going up wait for its deliveries, and then take the times above.
  std::shared_ptr<const Trace> trace;

  bool perfect() const { return rtt + jitter + stall + drop_every + outage == Millis{0} && !trace; }
};

/// Throws std::invalid_argument for a time below 0, or a stall longer than `stall_every`.
void check(const Conditions& conditions);

/// Says when things arrive. It outlasts the connections that are made over it.
class Link {
 public:
  /// Throws as check() does.
  explicit Link(Conditions conditions = {}, std::uint64_t seed = 0, Millis start = {});

  Millis arrival(Way way, Millis sent);
  /// When a connection that is asked for now can carry its first frame.
  Millis handshake(Millis now) { return arrival(Way::down, arrival(Way::up, now)); }
  /// Whether the connection has broken since the last call.
  bool drops(Millis now);

 private:
  Millis after_stall(Way way, Millis time) const;
  Millis drop_in(std::int64_t span);

  Conditions conditions_;
  Millis start_;
  Random random_;
  std::uint64_t stall_seed_ = random_.next();
  Millis next_drop_{};
};

struct Packet {
  /// None for the end of the connection.
  std::optional<std::string> frame;
  Millis sent{};
  Millis arrival{};
};

/// What is on its way in one direction of one connection.
class Pipe {
 public:
  void push(Packet packet) {
    if (!empty()) packet.arrival = std::max(packet.arrival, packets_.back().arrival);
    packets_.push_back(std::move(packet));
  }

  /// The next, if it has arrived.
  std::optional<Packet> pop(Millis now) {
    if (empty() || packets_.front().arrival > now) return std::nullopt;

    Packet packet = std::move(packets_.front());
    packets_.pop_front();
    return packet;
  }

  bool empty() const { return packets_.empty(); }
  void clear() { packets_.clear(); }

 private:
  std::deque<Packet> packets_;
};

}  // namespace fray::link
