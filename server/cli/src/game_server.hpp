// A shard as a GameServer of Agones, for `fray serve --agones`.
#pragma once

#include <optional>

#include <fray/agones/lifecycle.hpp>
#include <fray/shard/shard.hpp>

namespace fray::cli {

/// Waits for the sidecar, and gives the settings the addresses to advertise that they lack. Returns false if a signal
/// came first. Throws std::runtime_error if there is no sidecar, or the GameServer lacks a port.
bool locate_game_server(Shard::Settings& settings);

class GameServer {
 public:
  GameServer(Shard& shard, const Shard::Settings& settings, Millis retire_time);

  /// Between ticks. A shard that was asked to retire begins to drain, and this is true once it is empty or has had its
  /// time.
  bool has_retired();
  void shut_down(const std::function<void()>& save) { lifecycle_.shut_down(save); }

 private:
  Shard& shard_;
  Millis retire_time_;
  std::optional<std::chrono::steady_clock::time_point> retires_at_;
  agones::Lifecycle lifecycle_;
};

}  // namespace fray::cli
