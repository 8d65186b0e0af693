// Every open connection, whether it is still in the lobby or is a player's.
#pragma once

#include <string>
#include <string_view>

#include <fray/proto/encoding.hpp>

#include "clients.hpp"
#include "lobby.hpp"

namespace fray {

class Sessions {
 public:
  Sessions(const Room::Context& context, anim::Cache& animations, Rooms& rooms, const Lobby::Doors& doors)
      : rooms_(rooms), clients_(context, animations, rooms), lobby_(context, rooms, doors, clients_) {}

  void open(PeerId peer) { lobby_.open(peer); }
  void receive(PeerId peer, std::string_view bytes);
  /// Its character stays for the grace period.
  void close(PeerId peer);

  /// With each of these three, characters leave after the next step.
  void dismiss(PeerId peer, const Dismissal& dismissal);
  void expel(const std::string& character, const Dismissal& dismissal);
  void expel_all(const Dismissal& dismissal);
  /// For a character that has just departed, whose client has these secrets.
  void send_onward(const std::string& character, const Secrets& secrets, const wire::Onward& onward);

  /// Acts on the admissions and kicks of a room that has just stepped.
  void hear(const Room& room, const Events& events);
  void step(Time now);

 private:
  Rooms& rooms_;
  Clients clients_;
  Lobby lobby_;
  proto::Scratch scratch_;
};

}  // namespace fray
