#include "sessions.hpp"

#include <algorithm>
#include <utility>

#include "commands.hpp"

namespace fray {

template <class Act>
void Sessions::with_login(PeerId peer, Act act) {
  try {
    if (const auto login = logins_.find(peer); login != logins_.end()) act(login->second);
  } catch (const Dismissal& dismissal) {
    dismiss(peer, dismissal);
  }
}

void Sessions::open(PeerId peer) {
  logins_.try_emplace(peer, game_, assets_);
}

void Sessions::receive(PeerId peer, std::string_view bytes) {
  const auto* frame = scratch_.parse<wire::ClientFrame>(bytes);
  if (frame == nullptr) return dismiss(peer, {wire::Goodbye::REASON_BAD_FRAME, "a frame that is not a ClientFrame"});

  const auto player = players_.find(peer);
  if (player == players_.end()) return with_login(peer, [&](Login& login) { log_in(peer, login, *frame); });

  if (frame->has_hello() || frame->has_fetch() || frame->join()) {
    return dismiss(peer, {wire::Goodbye::REASON_BAD_FRAME, "a hello, fetch or join after joining"});
  }
  for (const wire::Command& command : frame->commands()) {
    submit(player->second.room->scene(), player->second.entity, command);
  }
}

void Sessions::log_in(PeerId peer, Login& login, const wire::ClientFrame& frame) {
  if (!frame.has_hello() && login.character().empty()) {
    throw Dismissal(wire::Goodbye::REASON_BAD_FRAME, "a first frame with no hello");
  }
  if (frame.commands_size() > 0) throw Dismissal(wire::Goodbye::REASON_BAD_FRAME, "a command before joining");

  if (frame.has_hello()) {
    // Refused before the hello takes the character from another session.
    if (frame.has_fetch() || frame.join()) {
      throw Dismissal(wire::Goodbye::REASON_BAD_FRAME, "a fetch or join along with the hello");
    }
    login.hello(frame.hello());
    if (const auto owner = owners_.find(login.character()); owner != owners_.end()) {
      dismiss(owner->second, {wire::Goodbye::REASON_REPLACED, "the character has logged in again"});
    }
    owners_[login.character()] = peer;
  }
  if (frame.has_fetch()) login.fetch(frame.fetch());
  if (!frame.join()) return;

  Login::Ticket ticket = login.join();
  Room& room = rooms_[ticket.scene];
  players_[peer] = {&room, room.admit(peer, std::move(ticket.character), ticket.archetype), login.character()};
  logins_.erase(peer);
}

bool Sessions::end(PeerId peer) {
  if (const auto login = logins_.extract(peer)) {
    owners_.erase(login.mapped().character());
    return true;
  }
  if (const auto player = players_.extract(peer)) {
    player.mapped().room->release(player.mapped().entity);
    owners_.erase(player.mapped().character);
    return true;
  }
  return false;
}

void Sessions::dismiss(PeerId peer, const Dismissal& dismissal) {
  if (!end(peer)) return;

  wire::ServerFrame frame;
  frame.mutable_goodbye()->set_reason(dismissal.reason);
  frame.mutable_goodbye()->set_message(dismissal.what());
  handler_.send(peer, frame.SerializeAsString());
  handler_.dismiss(peer, dismissal.what() + (dismissal.detail.empty() ? "" : ": " + dismissal.detail));
}

void Sessions::dismiss_all(const Dismissal& dismissal) {
  while (!logins_.empty()) dismiss(logins_.begin()->first, dismissal);
  while (!players_.empty()) dismiss(players_.begin()->first, dismissal);
}

void Sessions::step(Time now) {
  for (const Loaded& loaded : store_ != nullptr ? store_->take_loaded() : std::vector<Loaded>{}) {
    const PeerId peer{loaded.request};
    with_login(peer, [&](Login& login) { handler_.send(peer, login.loaded(loaded)); });
  }

  for (auto next = logins_.begin(); next != logins_.end();) {
    const PeerId peer = (next++)->first;
    with_login(peer, [&](Login& login) { advance(peer, login, now); });
  }
}

void Sessions::advance(PeerId peer, Login& login, Time now) {
  if (const std::string chunk = login.step(now); !chunk.empty()) handler_.send(peer, chunk);

  const auto unsaved = [&](const Room& room) { return room.releasing(login.character()); };
  if (!login.wants_load() || std::ranges::any_of(rooms_, unsaved)) return;

  if (store_ == nullptr) {
    handler_.send(peer, login.loaded({}));
  } else if (store_->load(static_cast<std::uint64_t>(peer), login.character())) {
    login.loading();
  }
}

}  // namespace fray
