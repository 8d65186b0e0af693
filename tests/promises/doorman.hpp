// A Host of the frozen game in simulated time, with one connection.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <fray/session/host.hpp>

#include "release.hpp"

namespace fray::testing {

class Doorman : private Host::Handler {
 public:
  static constexpr Millis kTick{50};
  /// When the characters were saved. It stands still, so that they have been away for no time.
  static constexpr Date kDate{Millis{1'800'000'000'000}};

  explicit Doorman(StoreQueue* store = nullptr) : host(game, *this, {.store = store}, kDate) { host.opened(kPeer); }

  void hear(std::string_view frame) { host.received(kPeer, frame); }
  /// Returns the frames that it sent.
  std::vector<std::string> step(Millis now) {
    host.step(Time{now}, kDate);
    return std::exchange(sent_, {});
  }

  /// Nobody if the character is not there.
  EntityId find(std::size_t scene, std::string_view character) const {
    for (const EntityId entity : host.scene(scene).world().entities()) {
      if (host.character(scene, entity) == character) return entity;
    }
    return {};
  }
  const Value& property(std::size_t scene, EntityId entity, std::string_view key) const {
    return host.scene(scene).world().property(entity, game.rules->properties.find(key).value());
  }

  /// What the login is taken to have shown.
  std::optional<Host::Claimant::Ticket> ticket;
  std::optional<std::string> dismissed;
  std::size_t suspicions = 0;
  Game game = load_game(kFrozenGame);
  Host host;

 private:
  static constexpr PeerId kPeer{1};

  void send(PeerId /*peer*/, std::string_view frame) override { sent_.emplace_back(frame); }
  void dismiss(PeerId /*peer*/, std::string_view reason) override { dismissed = reason; }
  void stepped(std::size_t /*scene*/, const Events& events) override { suspicions += events.suspicions.size(); }
  std::optional<std::string> vet(Host::Claimant& claimant) override {
    claimant.ticket = ticket;
    return std::nullopt;
  }

  std::vector<std::string> sent_;
};

}  // namespace fray::testing
