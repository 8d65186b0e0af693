// A Host of a small game, played on by a series of actions.
#pragma once

#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <utility>

#include <fray/client/client.hpp>
#include <fray/session/host.hpp>

#include "fields.hpp"
#include "target.hpp"

namespace fray::fuzz {

/// It has one of everything that a client can do or be shown.
const Game& staged_game();
/// A new cache with all of that game's assets.
std::shared_ptr<client::AssetCache> warm_cache();

/// Besides the peers whose bytes are fuzzed, it has an honest bystander, who must never lose its session.
class Stage final : private Host::Handler {
 public:
  /// An action is a field with one of these numbers.
  enum Action : std::uint8_t { first_sends = 1, second_sends, ticks, seconds, closes };

  explicit Stage(StoreQueue* store = nullptr);

  void act(const Field& action);
  Millis now() const { return now_; }
  /// Whether either peer has had an entity.
  bool joined() const { return joined_; }
  /// The frames that a peer has been sent since the last call.
  Inputs take_frames(std::size_t peer) { return std::exchange(peers_.at(peer).frames, {}); }
  /// Lets a little time pass, and then waits for the store until the peer has been sent a frame.
  void await_frame(std::size_t peer);

 private:
  struct Peer {
    std::optional<PeerId> connection;
    Inputs frames;
    /// The latest that it was given.
    std::string token;
    std::string ticket;
  };

  void receive(Peer& peer, std::string frame);
  void step(Millis time);
  void step_until(const std::function<bool()>& done);
  Peer* peer_on(PeerId connection);

  void send(PeerId connection, std::string_view frame) override;
  void dismiss(PeerId connection, std::string_view reason) override;
  void hang_up(PeerId connection) override { dismiss(connection, "it was hung up on"); }
  void stepped(std::size_t /*scene*/, const Events& /*events*/) override {}
  std::optional<std::string> vet(Host::Claimant& claimant) override;

  Millis now_{};
  std::array<Peer, 2> peers_;
  std::uint64_t connections_ = 0;
  bool joined_ = false;
  std::uint64_t bystanders_frames_ = 0;
  client::Client bystander_;
  Host host_;
};

}  // namespace fray::fuzz
