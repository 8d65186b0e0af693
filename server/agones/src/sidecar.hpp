// The calls of the sidecar's HTTP API, as in Agones's proto/sdk. Each blocks, for two seconds at most.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>

#include <fray/agones/lifecycle.hpp>

namespace fray::agones {

/// It says which call failed, and why.
struct SidecarError : std::runtime_error {
  explicit SidecarError(const std::string& message, long http_status = 0)
      : runtime_error(message), status(http_status) {}

  /// 0 if there was no answer.
  long status;
};

struct Counter {
  bool operator==(const Counter&) const = default;

  std::int64_t count = 0;
  std::int64_t capacity = 0;
};

struct GameServer {
  Location location;
  /// Such as Scheduled, Ready or Allocated.
  std::string state;
  /// None if the Fleet declares no such counter.
  std::optional<Counter> players;
  /// It changes with each allocation, also of a GameServer that is Allocated already.
  std::string last_allocated;
  bool retire = false;
};

/// Its calls throw SidecarError.
class Sidecar {
 public:
  explicit Sidecar(std::uint16_t port);

  GameServer game_server();
  /// For /ready, /health, /allocate and /shutdown. A change of state is only queued by the time that this returns.
  void post(const std::string& path);
  void set_players(Counter players);

 private:
  std::string call(const char* method, const std::string& path, const std::string& body);

  std::string origin_;
  /// libcurl's handle, which keeps the connection open.
  std::shared_ptr<void> curl_;
};

}  // namespace fray::agones
