// One scene with the players in it: it steps when due, sends their frames, and saves their characters.
//
// A player outlasts its connections. It leaves when it is released, has had none for the grace period, or departs.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include <fray/replication/assets.hpp>
#include <fray/replication/player_table.hpp>
#include <fray/replication/replicator.hpp>

#include "character.hpp"
#include "outbox.hpp"
#include "places.hpp"
#include "tether.hpp"

namespace fray {

/// However short the grace period is, a client has this long to follow its character.
inline constexpr Millis kLeastWait{30'000};

class Room {
 public:
  /// What all of a host's rooms share.
  struct Context {
    const Game& game;
    const Assets& assets;
    Host::Handler& handler;
    const Host::Settings& settings;
  };

  struct Departed {
    Save character;
    Secrets secrets;
  };

  /// `now` is by the host's time, as are all that it is given and next_step().
  Room(const Context& context, std::size_t number, Venue venue, Time now, Date date);

  /// The player has no connection until it is attached.
  Scene::Joined admit(Character character, ArchetypeId archetype, Value pass);

  // ---- These do nothing for an entity that is no player. ----

  /// For one that has travelled here: it waits a while for a client with that ticket.
  void expect(EntityId player, std::string ticket);
  bool expects(EntityId player, std::string_view ticket);
  /// Begins a session. Its first frame tells the client everything.
  void attach(EntityId player, PeerId peer);
  /// Whether the request is good for the player's session, which has then been moved to the peer.
  bool resume(EntityId player, PeerId peer, const wire::Resume& resume);
  void prefetch(EntityId player) const { players_.prefetch(player); }
  void receive(EntityId player, const wire::ClientFrame& frame);
  /// It comes to a stand, and its grace period begins.
  void detach(EntityId player, PeerId peer);
  /// While a login holds a player, it stays however long that takes.
  void hold(EntityId player, bool held);
  /// No earlier client can have it again.
  void disown(EntityId player);
  /// The player gets no more frames. It leaves after the next step, which carries out its last commands.
  void release(EntityId player);
  /// Has each player's next frame bring the catalog.
  void announce_catalog();

  // ---- These need a player. For the last two its entity must exist, and the caller is to save it. ----

  Character& character_of(EntityId player) { return *find(player)->character; }
  Save record(EntityId player);
  /// It leaves at once, on foot, and its record has it there already.
  Departed depart(EntityId player, const Whereabouts& bound_for);

  // ---- A step is these three in turn. ----

  /// Changes nothing that another room reads, so rooms may take it side by side.
  void advance(Time now, Date date);
  void deliver();
  /// Saves those that are due, and lets go those that leave.
  void finish_step();

  /// Both are of the latest step.
  const Events& events() const { return *events_; }
  const Host::Cost& cost() const { return cost_; }
  Time next_step() const { return next_step_; }

  void set_shedding(Shedding shedding) { replicator_.set_shedding(shedding); }

  Scene& scene() { return scene_; }
  const SceneDefinition& definition() const { return scene_.definition(); }
  std::size_t number() const { return number_; }
  const Venue& venue() const { return venue_; }
  Date first_date() const { return first_date_; }
  /// Of the latest step.
  Date date() const { return date_; }

  /// By character, with those that are here only until they have been saved.
  const std::map<std::string, EntityId, std::less<>>& players() const { return named_; }
  const Places& places() const { return places_; }
  std::string_view character(EntityId entity) const;
  /// Nobody, unless the character is among players().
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

  Player* find(EntityId entity) { return players_.find(entity); }
  void prepare(Player& player);
  void post(Player& player, std::string_view frame);
  void remove(Player& player);
  void forget(Player& player);
  Save record(Player& player, const Scene::Likeness& likeness);
  void save(Player& player, const Scene::Likeness& likeness);
  /// Returns the time since it was last called.
  std::chrono::nanoseconds lap();

  const Assets& assets_;
  Host::Handler& handler_;
  const Host::Settings& settings_;
  std::size_t number_;
  Venue venue_;
  Scene scene_;
  Replicator replicator_{scene_};

  /// When the scene's time was 0. It is a whole number of ticks, so that scenes with one tick fall due together.
  Time origin_;
  Time next_step_;
  Date first_date_;
  Date date_;

  const Events* events_ = nullptr;
  Outbox outbox_;
  /// Each gets the catalog only as it is sent, or a reload would hold a copy for every player.
  Outbox lacking_catalog_;
  Host::Cost cost_;
  std::chrono::nanoseconds lap_began_{};

  PlayerTable<Player> players_;
  std::map<std::string, EntityId, std::less<>> named_;
  Places places_;
};

}  // namespace fray
