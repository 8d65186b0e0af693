#include <thread>

#include <spdlog/spdlog.h>

#include <fray/agones/lifecycle.hpp>

#include "sidecar.hpp"

namespace fray::agones {

std::optional<Location> locate(std::uint16_t sidecar_port, std::chrono::milliseconds patience,
                               const std::function<bool()>& cancelled) {
  constexpr std::chrono::milliseconds kBetweenTries{100};
  const auto deadline = std::chrono::steady_clock::now() + patience;

  Sidecar sidecar{sidecar_port};
  for (bool first = true; !cancelled(); first = false) {
    std::string failure = "the GameServer has no address";
    try {
      GameServer server = sidecar.game_server();
      if (!server.location.host.empty()) return std::move(server.location);
    } catch (const SidecarError& error) {
      failure = error.what();
    }

    if (std::chrono::steady_clock::now() >= deadline) throw std::runtime_error("gave up on Agones: " + failure);
    if (first) spdlog::info("waiting for Agones: {}", failure);
    std::this_thread::sleep_for(kBetweenTries);
  }
  return std::nullopt;
}

}  // namespace fray::agones
