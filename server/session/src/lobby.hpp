// The connections on their way in: by logging in, by resuming, or by following a character that has travelled.
// A character has one session. A newer one wins once it is admitted, and takes over the entity if it can.
#pragma once

#include <map>
#include <string>

#include "arrivals.hpp"
#include "clients.hpp"
#include "login.hpp"
#include "trails.hpp"

namespace fray {

class Lobby {
 public:
  /// The ways by which characters come to a host.
  struct Doors {
    Directory& directory;
    Arrivals& arrivals;
    Loads& loads;
  };

  Lobby(const Room::Context& context, Rooms& rooms, const Doors& doors, Clients& clients)
      : context_(context), rooms_(rooms), doors_(doors), clients_(clients) {}

  void open(PeerId peer);
  void receive(PeerId peer, const wire::ClientFrame& frame, std::size_t bytes);
  /// Returns whether there was such a login.
  bool end(PeerId peer);

  void dismiss(PeerId peer, const Dismissal& dismissal);
  /// The login that has been admitted for it, if any.
  void dismiss(std::string_view character, const Dismissal& dismissal);
  void dismiss_all(const Dismissal& dismissal);

  /// For a character that has left, whose client had these secrets.
  void note_trail(const std::string& character, const Secrets& secrets, const wire::Onward& onward);
  void hear(const Admission& admission);
  /// Takes each login a step further.
  void step(Time now);

 private:
  /// Runs `act` on the peer's login, if it still has one, and turns a Dismissal into the end of its session.
  template <class Act>
  void with_login(PeerId peer, Act act);

  void greet(PeerId peer, Login& login, const wire::Hello& hello);
  void resume(PeerId peer, const wire::Hello& hello);
  void follow(PeerId peer, Login& login);
  void claim(PeerId peer, const std::string& character, const char* news);
  void advance(PeerId peer, Login& login);
  void take_over(PeerId peer, Login& login, Room& room);
  void place(PeerId peer, Login& login, const Loaded& loaded);
  void require_place() const;
  void join(PeerId peer, Login& login);
  /// Makes a login's connection a player's.
  void seat(PeerId peer, const Room& room, EntityId entity);

  Room::Context context_;
  Rooms& rooms_;
  Doors doors_;
  Clients& clients_;
  Trails trails_;
  Time now_;

  std::map<PeerId, Login> logins_;
  /// By character, from its admission on.
  std::map<std::string, PeerId, std::less<>> owners_;
};

}  // namespace fray
