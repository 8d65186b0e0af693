// The connections whose characters are in a room.
#pragma once

#include <map>
#include <optional>
#include <string>

#include <boost/unordered/unordered_flat_map.hpp>

#include "action_feed.hpp"
#include "allowance.hpp"
#include "rooms.hpp"

namespace fray {

class Clients {
 public:
  /// What becomes of a connection's character.
  enum class Ending : std::uint8_t { leaves, stays };

  Clients(const Room::Context& context, anim::Cache& animations, Rooms& rooms)
      : handler_(context.handler), settings_(context.settings), rooms_(rooms), actions_(animations, context.handler) {}

  /// The character must have no other connection.
  void add(PeerId peer, const Room& room, EntityId entity);
  void prefetch(PeerId peer);
  /// These two return whether there was such a player.
  bool receive(PeerId peer, const wire::ClientFrame& frame, std::size_t bytes);
  bool end(PeerId peer, Ending ending);

  void dismiss(PeerId peer, const Dismissal& dismissal, Ending ending = Ending::leaves);
  /// The character itself is left as it is.
  void dismiss(std::string_view character, const Dismissal& dismissal);
  void dismiss_all(const Dismissal& dismissal);

  /// Lets go of silent connections, and sends the actions that were asked for.
  void step(Time now);

 private:
  struct Player {
    std::size_t room = 0;
    EntityId entity;
    std::string character;
    /// The first step after its latest frame; none until then, so that a stall of the shard's own is no silence.
    std::optional<Time> heard;
    Allowance allowance;
  };

  void drop_silent();

  Host::Handler& handler_;
  const Host::Settings& settings_;
  Rooms& rooms_;
  ActionFeed actions_;
  Time now_;
  Time next_sweep_;

  boost::unordered_flat_map<PeerId, Player> players_;
  /// By character.
  std::map<std::string, PeerId, std::less<>> peers_;
};

}  // namespace fray
