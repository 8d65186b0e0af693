// The parts of a Client.
#pragma once

#include <optional>

#include "cast_book.hpp"
#include "clock.hpp"
#include "handshake.hpp"
#include "mirror.hpp"
#include "walker.hpp"

namespace fray::client {

struct Client::State {
  /// What exists from the first frame after the join.
  struct Play {
    Play(const SceneInfo& scene, Vec3 origin, const wire::Enter& self, Outbox& outbox)
        : mirror(scene, origin, self),
          walker(*scene.terrain, outbox),
          casts(scene.catalog->rules),
          attributes(scene.catalog->rules.attributes.size()) {}

    Mirror mirror;
    Walker walker;
    CastBook casts;
    std::vector<double> attributes;
  };

  State(const Login& login, std::shared_ptr<AssetCache> cache) : handshake(login, std::move(cache), outbox) {}

  /// Throws std::logic_error if there is none yet.
  Play& play();
  /// Both throw BadFrame.
  void read(const wire::ServerFrame& frame);
  void read(const wire::Own& own);

  Outbox outbox;
  Handshake handshake;
  std::optional<Play> playing;
  std::optional<std::string> close_reason;

  Clock clock;
  /// The latest that the client was given.
  Millis local{};
  std::uint32_t requests = 0;
  Events events;
  Events published;
  Traffic traffic;
};

}  // namespace fray::client
