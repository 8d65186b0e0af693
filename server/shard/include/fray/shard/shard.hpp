// The shard: a Host with sockets, a clock, a store and HTTP around it. It logs to spdlog's default logger.
//
// One thread does everything but the store's work. Each tick reads what has arrived, steps the scenes that are due,
// and writes to each client at most once.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>

#include <fray/net/network.hpp>
#include <fray/session/host.hpp>

namespace fray {

class Shard {
 public:
  struct Settings {
    /// For clients on TCP.
    net::Address listen;
    /// For clients on WebSocket, and for the pages and metrics.
    net::Address http;
    /// The store's folder; none to keep no characters.
    std::optional<std::filesystem::path> data;
    Millis save_every{30'000};
    /// The files served under `/`; none for no page.
    std::optional<std::filesystem::path> pages;
    /// The live page shows everyone, hidden or not. So unless this is set, it is served only on loopback.
    bool public_page = false;
    std::uint64_t seed = 0;
    /// A file that every cast, hit and refusal is explained in. The tick writes it, so it is for a test shard.
    std::optional<std::filesystem::path> combat_log;
  };

  /// Opens the store and listens. Throws std::runtime_error naming the folder or address that will not do.
  Shard(const Game& game, const Settings& settings);
  Shard(const Shard&) = delete;
  Shard& operator=(const Shard&) = delete;
  ~Shard();

  /// With the ports that were chosen for port 0.
  net::Address listen_address() const;
  net::Address http_address() const;
  Host& host();

  /// Waits for the next tick, and runs it.
  void tick();
  /// Says goodbye to every client, and returns once every character is on disk. Throws StoreError if one is not.
  void shut_down();

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace fray
