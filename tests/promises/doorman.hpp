// A Host of the frozen game in simulated time, with one connection.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <fray/client/client.hpp>
#include <fray/session/host.hpp>

#include "release.hpp"

namespace fray::testing {

class Doorman : private Host::Handler {
 public:
  static constexpr Millis kTick{50};
  /// When the characters were saved. It stands still, so that they have been away for no time.
  static constexpr Date kDate{Millis{1'800'000'000'000}};

  /// With no `scenes` it hosts them all.
  explicit Doorman(StoreQueue* store = nullptr, std::vector<std::string> scenes = {})
      : host(game, *this, {.store = store, .scenes = std::move(scenes)}, kDate) {
    host.opened(kPeer);
  }

  void hear(std::string_view frame) { host.received(kPeer, frame); }
  /// Returns the frames that it sent.
  std::vector<std::string> step(Millis now) {
    host.step(Time{now}, kDate);
    return std::exchange(sent_, {});
  }

  /// Ticks on from `now`, and stops at the step that lets it in. Nobody, if it is refused.
  EntityId log_in(const std::string& character, std::size_t scene, Millis& now) {
    client::Client client{{.character = character}};
    const auto settled = [&] { return dismissed || find(scene, character); };

    wait_until(settled, [&] {
      nap();
      if (const std::string_view frame = client.take_frame(); !frame.empty()) hear(frame);
      for (const std::string& frame : step(now += kTick)) client.receive(frame, now);
    });
    return find(scene, character);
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
  /// Why the latest traveller stayed.
  std::optional<Stay::Reason> stayed;
  std::size_t suspicions = 0;
  Game game = load_game(kFrozenGame);
  Host host;

 private:
  static constexpr PeerId kPeer{1};

  void send(PeerId /*peer*/, std::string_view frame) override { sent_.emplace_back(frame); }
  void dismiss(PeerId /*peer*/, std::string_view reason) override { dismissed = reason; }
  void stepped(std::size_t /*scene*/, const Events& events) override { suspicions += events.suspicions.size(); }
  void travelled(const Host::Travelled& outcome) override { stayed = outcome.refusal; }
  std::optional<std::string> vet(Host::Claimant& claimant) override {
    claimant.ticket = ticket;
    return std::nullopt;
  }

  std::vector<std::string> sent_;
};

}  // namespace fray::testing
