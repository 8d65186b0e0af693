// One scene with the players in it: it steps when due, sends their frames, and saves their characters.
//
// A player outlasts its connections. It leaves when it is released, or has had none for the grace period.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <fray/replication/replicator.hpp>

#include "character.hpp"
#include "tether.hpp"

namespace fray {

class Room {
 public:
  Room(const Game& game, const Assets& assets, std::size_t number, Host::Handler& handler,
       const Host::Settings& settings, Date date);

  /// The player has no connection until it is attached.
  Scene::Joined admit(Character character, ArchetypeId archetype, Value pass);

  // ---- These do nothing for an entity that is no player. ----

  /// Begins a session. Its first frame tells the client everything.
  void attach(EntityId player, PeerId peer);
  /// Whether the request is good for the player's session, which has then been moved to the peer.
  bool resume(EntityId player, PeerId peer, const wire::Resume& resume);
  void receive(EntityId player, const wire::ClientFrame& frame);
  /// It comes to a stand, and its grace period begins.
  void detach(EntityId player, PeerId peer);
  /// While a new login holds a player, it stays however long that takes. Its old session cannot be resumed.
  void hold(EntityId player, bool held);
  /// The player gets no more frames. It leaves after the next step, which carries out its last commands.
  void release(EntityId player);
  void release_all();
  /// Has each player's next frame bring the catalog.
  void announce_catalog();
  /// The player as it is now, for the caller to save. It must be one whose entity exists.
  StoredCharacter record(EntityId player);

  /// Each step is followed by finish_step(), which saves those that are due and lets go those that leave.
  const Events& step(Time now, Date date);
  void finish_step();
  Time next_step() const { return next_step_; }

  Scene& scene() { return scene_; }
  std::size_t number() const { return number_; }
  std::size_t player_count() const { return named_.size(); }
  std::string_view character(EntityId entity) const;
  /// Nobody, unless the character is here, if only until it has been saved.
  EntityId named(std::string_view character) const;
  /// Whether the player is here to stay.
  bool staying(EntityId player);

 private:
  struct Player {
    EntityId entity;
    std::optional<PeerId> peer;
    Time next_save;
    /// The end of its grace period, while it has no peer.
    Time leaves;
    bool held = false;
    bool released = false;
    /// Commands of its client's wait for the next step.
    bool commanded = false;
    /// It has lost a connection, and has yet to be stopped.
    bool halting = false;
    /// Its peer has had no frame yet.
    bool unwelcomed = false;
    /// Its client may have an earlier catalog: now, and at some time since it logged in.
    bool outdated = false;
    bool ever_outdated = false;
    std::unique_ptr<Character> character;
    Tether tether;
  };

  /// Null for an entity that is no player.
  Player* find(EntityId entity);
  void prepare(Player& player);
  void send(Player& player, std::string_view frame);
  void remove(Player& player);
  void save(Player& player, const Scene::Likeness& likeness);

  const Assets& assets_;
  std::size_t number_;
  Host::Handler& handler_;
  Host::Settings settings_;
  Scene scene_;
  Replicator replicator_{scene_};
  /// Of the scene's latest step.
  Date date_;
  Time next_step_;

  /// By index.
  std::vector<Player> players_;
  std::map<std::string, EntityId, std::less<>> named_;
};

/// Null if the character is in none.
Room* room_of(std::string_view character, std::deque<Room>& rooms);

}  // namespace fray
