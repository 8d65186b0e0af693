#include "game_server.hpp"

#include <cstdlib>
#include <stdexcept>

#include <spdlog/spdlog.h>

#include "config/values.hpp"
#include "process.hpp"

namespace fray::cli {
namespace {

constexpr Millis kSidecarPatience{120'000};

/// Agones always sets the variable, so without it there is no sidecar to look for.
std::uint16_t sidecar_port() {
  const char* text = std::getenv("AGONES_SDK_HTTP_PORT");
  if (text == nullptr)
    throw std::runtime_error("--agones needs AGONES_SDK_HTTP_PORT, which Agones sets in a GameServer");

  try {
    return static_cast<std::uint16_t>(whole_number_between(text, 1, UINT16_MAX));
  } catch (const std::invalid_argument& error) {
    throw std::runtime_error(std::string{"AGONES_SDK_HTTP_PORT: "} + error.what());
  }
}

net::Address outside_address(const agones::Location& location, const std::string& port, const char* flag) {
  const auto found = location.ports.find(port);
  if (found != location.ports.end()) return {location.host, found->second};
  throw std::runtime_error(
      fmt::format(R"(the GameServer {} has no port named "{}": add one, or give {})", location.name, port, flag));
}

}  // namespace

bool locate_game_server(Shard::Settings& settings) {
  const std::optional<agones::Location> location = agones::locate(sidecar_port(), kSidecarPatience, asked_to_stop);
  if (!location) return false;

  if (!settings.advertise) settings.advertise = outside_address(*location, "listen", "--advertise");
  if (!settings.advertise_url) {
    const std::string address = outside_address(*location, "http", "--advertise-url").text();
    settings.advertise_url = fmt::format("{}://{}/ws", settings.tls ? "wss" : "ws", address);
  }
  spdlog::info("the GameServer {} advertises {} and {}", location->name, settings.advertise->text(),
               *settings.advertise_url);
  return true;
}

GameServer::GameServer(Shard& shard, const Shard::Settings& settings, Millis retire_time)
    : shard_(shard),
      retire_time_(retire_time),
      lifecycle_({.sidecar_port = sidecar_port(), .capacity = settings.limits.players}, [&shard] {
        const Shard::Vitals vitals = shard.vitals();
        return agones::Lifecycle::Vitals{vitals.ticks, vitals.ready, vitals.players};
      }) {}

bool GameServer::has_retired() {
  if (!lifecycle_.retiring()) return false;

  const auto now = std::chrono::steady_clock::now();
  if (!retires_at_) {
    spdlog::info("retiring: it stops once it is empty, or in {} s", retire_time_.count() / 1000);
    retires_at_ = now + retire_time_;
    shard_.host().set_draining(true);
  }
  return shard_.vitals().players == 0 || now >= *retires_at_;
}

}  // namespace fray::cli
