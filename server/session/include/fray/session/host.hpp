// All of a shard but its sockets and its clock: every scene of a game, and the sessions of the players in them.
//
// It turns frames into commands, steps the scenes, and turns their events into frames. A character is in the world
// at most once, and is saved when it leaves, at intervals, and on shutting down. A frame that breaks the protocol
// ends only its sender's session, with a reason.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>

#include <fray/replication/assets.hpp>
#include <fray/scene/scene.hpp>
#include <fray/store/store_queue.hpp>

namespace fray {

/// The caller's number for a connection. None is used twice.
enum class PeerId : std::uint64_t {};

using Date = std::chrono::sys_time<Millis>;

class Host {
 public:
  /// Its calls may read the Host, but not change it.
  class Handler {
   public:
    virtual ~Handler() = default;

    virtual void send(PeerId peer, std::string_view frame) = 0;
    /// The Host has ended the session, and has told the peer why in a last frame. `reason` is for the operator: it
    /// may quote the peer, and may say more than the peer was told.
    virtual void dismiss(PeerId peer, std::string_view reason) = 0;
    /// A scene, by its position in the game, has stepped and its frames have been sent.
    virtual void stepped(std::size_t scene, const Events& events) = 0;
  };

  struct Settings {
    std::uint64_t seed = 0;
    /// Null to keep nothing. It must outlive the Host.
    StoreQueue* store = nullptr;
    Millis save_every{30'000};
  };

  /// `date` is that of `Time{}`, when the scenes begin.
  Host(const Game& game, Handler& handler, const Settings& settings, Date date);
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;
  ~Host();

  /// Calls about a peer whose session has ended do nothing.
  void opened(PeerId peer);
  void received(PeerId peer, std::string_view frame);
  /// What the peer sent was not even a frame.
  void violated(PeerId peer, std::string_view reason);
  void closed(PeerId peer);

  /// Steps the scenes that are due. `now` must have been read after the latest frame was received.
  void step(Time now, Date date);
  Time next_step() const;
  /// Ends every session, and gives the store every character.
  void shut_down(Time now, Date date);

  std::size_t scene_count() const;
  Scene& scene(std::size_t scene);
  const Scene& scene(std::size_t scene) const;
  std::size_t player_count(std::size_t scene) const;
  /// Empty for an entity that is no player's.
  std::string_view character(std::size_t scene, EntityId entity) const;
  const Assets& assets() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace fray
