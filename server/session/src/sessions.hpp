// Every open connection: those on their way in, and those whose characters are in a room.
// A character has one session. When it logs in again, the newer login wins and starts from the older one's last save.
#pragma once

#include <deque>
#include <map>
#include <string>
#include <unordered_map>

#include <fray/proto/encoding.hpp>

#include "login.hpp"
#include "room.hpp"

namespace fray {

class Sessions {
 public:
  Sessions(const Game& game, const Assets& assets, std::deque<Room>& rooms, Host::Handler& handler, StoreQueue* store)
      : game_(game), assets_(assets), rooms_(rooms), handler_(handler), store_(store) {}

  void open(PeerId peer);
  void receive(PeerId peer, std::string_view bytes);
  /// Returns whether there was such a session.
  bool end(PeerId peer);
  void dismiss(PeerId peer, const Dismissal& dismissal);
  void dismiss_all(const Dismissal& dismissal);

  /// Takes each login a step further.
  void step(Time now);

 private:
  struct Player {
    Room* room = nullptr;
    EntityId entity;
    std::string character;
  };

  void log_in(PeerId peer, Login& login, const wire::ClientFrame& frame);
  void advance(PeerId peer, Login& login, Time now);
  /// Runs `act` on the peer's login, if it still has one, and turns a Dismissal into the end of its session.
  template <class Act>
  void with_login(PeerId peer, Act act);

  const Game& game_;
  const Assets& assets_;
  std::deque<Room>& rooms_;
  Host::Handler& handler_;
  StoreQueue* store_;

  std::map<PeerId, Login> logins_;
  std::unordered_map<PeerId, Player> players_;
  /// By character.
  std::map<std::string, PeerId> owners_;
  proto::Scratch scratch_;
};

}  // namespace fray
