#include "sessions.hpp"

namespace fray {

void Sessions::receive(PeerId peer, std::string_view bytes) {
  clients_.prefetch(peer);
  const auto* frame = scratch_.parse<wire::ClientFrame>(bytes);
  if (frame == nullptr) return dismiss(peer, {wire::Goodbye::REASON_BAD_FRAME, "a frame that is not a ClientFrame"});

  if (!clients_.receive(peer, *frame, bytes.size())) lobby_.receive(peer, *frame, bytes.size());
}

void Sessions::close(PeerId peer) {
  clients_.end(peer, Clients::Ending::stays);
  lobby_.end(peer);
}

void Sessions::dismiss(PeerId peer, const Dismissal& dismissal) {
  clients_.dismiss(peer, dismissal);
  lobby_.dismiss(peer, dismissal);
}

void Sessions::expel(const std::string& character, const Dismissal& dismissal) {
  if (Room* room = rooms_.of(character)) room->release(room->named(character));
  clients_.dismiss(character, dismissal);
  lobby_.dismiss(character, dismissal);
}

void Sessions::expel_all(const Dismissal& dismissal) {
  lobby_.dismiss_all(dismissal);
  clients_.dismiss_all(dismissal);
  for (Room& room : rooms_.all()) {
    for (const auto& [character, player] : room.players()) room.release(player);
  }
}

void Sessions::send_onward(const std::string& character, const Secrets& secrets, const wire::Onward& onward) {
  const Dismissal moved{onward};
  clients_.dismiss(character, moved);
  lobby_.dismiss(character, moved);
  lobby_.note_trail(character, secrets, onward);
}

void Sessions::hear(const Room& room, const Events& events) {
  for (const auto& [entity, kick] : events.kicks) {
    expel(std::string{room.character(entity)},
          {wire::Goodbye::REASON_KICKED, kick.reason.empty() ? "kicked by the game" : kick.reason});
  }
  for (const Admission& admission : events.admissions) lobby_.hear(admission);
}

void Sessions::step(Time now) {
  clients_.step(now);
  lobby_.step(now);
}

}  // namespace fray
