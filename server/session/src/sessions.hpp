// Every open connection: those on their way in, and those whose characters are in a room.
// A character has one session. A newer login wins once it is admitted, and takes over the entity if it can.
#pragma once

#include <deque>
#include <map>
#include <string>
#include <unordered_map>

#include <fray/proto/encoding.hpp>

#include "action_feed.hpp"
#include "login.hpp"
#include "room.hpp"

namespace fray {

class Sessions {
 public:
  Sessions(const Game& game, const Assets& assets, anim::Cache& animations, std::deque<Room>& rooms,
           Host::Handler& handler, const Host::Settings& settings)
      : game_(game),
        assets_(assets),
        rooms_(rooms),
        handler_(handler),
        store_(settings.store),
        silence_(settings.silence),
        limits_(settings.limits),
        actions_(animations, handler) {}

  /// What becomes of a connection's character.
  enum class Ending : std::uint8_t { leaves, stays };

  void open(PeerId peer);
  void receive(PeerId peer, std::string_view bytes);
  /// Returns whether there was such a session.
  bool end(PeerId peer, Ending ending);
  void dismiss(PeerId peer, const Dismissal& dismissal, Ending ending = Ending::leaves);
  void dismiss_all(const Dismissal& dismissal);

  /// Acts on the admissions and kicks of a room that has just stepped.
  void hear(Room& room, const Events& events);
  /// Takes each login a step further, and lets go of silent connections.
  void step(Time now);

 private:
  struct Player {
    Room* room = nullptr;
    EntityId entity;
    std::string character;
    /// The first step after its latest frame; none until then, so that a stall of the shard's own is no silence.
    std::optional<Time> heard;
    Allowance allowance;
  };

  void check_limits(Allowance& allowance, const wire::ClientFrame& frame, std::size_t bytes) const;
  /// Whether a character that is neither in a scene nor on its way in would be one too many.
  bool full_for(const std::string& character) const;
  void log_in(PeerId peer, Login& login, const wire::ClientFrame& frame);
  void greet(PeerId peer, Login& login, const wire::Hello& hello);
  void resume(PeerId peer, const std::string& character, const wire::Resume& resume);
  void claim(PeerId peer, Login& login);
  void join(PeerId peer, Login& login);
  /// Makes a login's connection a player's.
  void seat(PeerId peer, Room& room, EntityId entity);
  void drop_silent(Time now);
  /// For a character that the store no longer counts as this host's.
  void give_up(const std::string& character);
  void advance(PeerId peer, Login& login, Time now);
  /// Runs `act` on the peer's login, if it still has one, and turns a Dismissal into the end of its session.
  template <class Act>
  void with_login(PeerId peer, Act act);

  const Game& game_;
  const Assets& assets_;
  std::deque<Room>& rooms_;
  Host::Handler& handler_;
  StoreQueue* store_;
  std::optional<Millis> silence_;
  Host::Limits limits_;
  Time now_;
  Time next_sweep_;
  ActionFeed actions_;

  std::map<PeerId, Login> logins_;
  std::unordered_map<PeerId, Player> players_;
  /// By character, from its admission on.
  std::map<std::string, PeerId, std::less<>> owners_;
  proto::Scratch scratch_;
};

}  // namespace fray
