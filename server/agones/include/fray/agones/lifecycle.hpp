// Keeps a GameServer in step with its shard, through the HTTP API of Agones's sidecar on loopback.
//
// A thread of its own compares the two at each beat, and asks for whatever differs. So a sidecar that starts late,
// stalls or restarts delays no tick, and what it missed is made up. docs/kubernetes.md has the rules. It logs to
// spdlog's default logger.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>

namespace fray::agones {

/// Where players reach the GameServer.
struct Location {
  std::string name;
  std::string host;
  /// By the names that the Fleet gives them.
  std::map<std::string, std::uint16_t> ports;
};

/// Asks until Agones has placed the GameServer. Returns none as soon as `cancelled` is true, and throws
/// std::runtime_error, with the last failure, once `patience` has run out.
std::optional<Location> locate(std::uint16_t sidecar_port, std::chrono::milliseconds patience,
                               const std::function<bool()>& cancelled);

class Lifecycle {
 public:
  struct Settings {
    /// From AGONES_SDK_HTTP_PORT.
    std::uint16_t sidecar_port = 0;
    /// Of the counter `players`.
    std::size_t capacity = 0;
    std::chrono::milliseconds beat{1000};
    /// For how many beats an Allocated shard waits, empty, before it is Ready again.
    int linger = 60;
  };

  /// As in Shard::Vitals.
  struct Vitals {
    std::uint64_t ticks = 0;
    bool ready = false;
    std::size_t players = 0;
  };

  /// `vitals` is called on the Lifecycle's thread.
  Lifecycle(const Settings& settings, std::function<Vitals()> vitals);
  Lifecycle(const Lifecycle&) = delete;
  Lifecycle& operator=(const Lifecycle&) = delete;
  ~Lifecycle();

  /// Whether the GameServer has had the label `fray/retire: "true"`, which asks the shard to empty and stop.
  bool retiring() const;

  /// Runs `save`, during which the shard counts as healthy though it does not tick, and only then has Agones delete the
  /// GameServer. If `save` throws, so does this, and Agones is told nothing.
  void shut_down(const std::function<void()>& save);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace fray::agones
