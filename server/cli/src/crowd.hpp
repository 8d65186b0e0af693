// A swarm of bots on real sockets.
#pragma once

#include <thread>

#include <fray/bots/swarm.hpp>
#include <fray/transport/transport.hpp>

namespace fray::cli {

class Crowd {
 public:
  Crowd(const bots::Swarm::Settings& settings, const net::Address& shard, net::Transport kind,
        const link::Conditions& conditions, const std::optional<net::Tls>& tls = {})
      : swarm_(settings,
               [this, shard, kind, tls](client::Client& client) { transport_.connect(client, shard, kind, tls); }),
        transport_(conditions, settings.seed) {}

  bots::Swarm& swarm() { return swarm_; }

  /// Takes at least a few milliseconds: the wait is what keeps thousands of bots cheap.
  void turn() {
    constexpr Millis kPeriod{5};
    const auto until = std::chrono::steady_clock::now() + kPeriod;

    transport_.poll();
    for (client::Client* acted : swarm_.update(client::local_time())) transport_.flush(*acted);
    std::this_thread::sleep_until(until);
  }

 private:
  bots::Swarm swarm_;
  client::Transport transport_;
};

}  // namespace fray::cli
