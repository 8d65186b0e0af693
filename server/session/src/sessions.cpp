#include "sessions.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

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
  logins_.try_emplace(peer, game_, assets_, limits_);
}

void Sessions::receive(PeerId peer, std::string_view bytes) {
  const auto* frame = scratch_.parse<wire::ClientFrame>(bytes);
  if (frame == nullptr) return dismiss(peer, {wire::Goodbye::REASON_BAD_FRAME, "a frame that is not a ClientFrame"});

  const auto player = players_.find(peer);
  if (player == players_.end()) {
    return with_login(peer, [&](Login& login) {
      check_limits(login.allowance(), *frame, bytes.size());
      log_in(peer, login, *frame);
    });
  }

  if (frame->has_hello() || frame->has_fetch() || frame->join()) {
    return dismiss(peer, {wire::Goodbye::REASON_BAD_FRAME, "a hello, fetch or join after joining"});
  }
  try {
    check_limits(player->second.allowance, *frame, bytes.size());
    actions_.ask(peer, {frame->actions().data(), static_cast<std::size_t>(frame->actions_size())});
  } catch (const Dismissal& dismissal) {
    return dismiss(peer, dismissal);
  }
  player->second.heard.reset();
  player->second.room->receive(player->second.entity, *frame);
  if (frame->logout() && end(peer, Ending::leaves)) handler_.hang_up(peer);
}

void Sessions::check_limits(Allowance& allowance, const wire::ClientFrame& frame, std::size_t bytes) const {
  if (!allowance.spend(frame.commands().size(), bytes, now_, limits_)) {
    throw Dismissal(wire::Goodbye::REASON_FLOOD,
                    "more than " + std::to_string(std::lround(limits_.rate)) + " commands a second");
  }

  int longest = std::max(frame.hello().versions_size(), frame.hello().codecs_size());
  for (const wire::Command& command : frame.commands()) longest = std::max(longest, command.cast().hits_size());
  if (std::cmp_greater(longest, limits_.list)) {
    throw Dismissal(wire::Goodbye::REASON_BAD_FRAME,
                    "a list of more than " + std::to_string(limits_.list) + " entries");
  }
}

bool Sessions::full_for(const std::string& character) const {
  if (owners_.contains(character) || room_of(character, rooms_) != nullptr) return false;

  std::size_t count = 0;
  for (const Room& room : rooms_) count += room.player_count();
  if (count + logins_.size() < limits_.players) return false;

  for (const auto& [peer, login] : logins_) {
    if (login.awaits_place()) ++count;
  }
  return count >= limits_.players;
}

void Sessions::log_in(PeerId peer, Login& login, const wire::ClientFrame& frame) {
  if (!frame.has_hello() && login.character().empty()) {
    throw Dismissal(wire::Goodbye::REASON_BAD_FRAME, "a first frame with no hello");
  }
  if (frame.commands_size() > 0) throw Dismissal(wire::Goodbye::REASON_BAD_FRAME, "a command before joining");
  if (frame.actions_size() > 0) throw Dismissal(wire::Goodbye::REASON_BAD_FRAME, "an action asked for before joining");

  if (frame.has_hello()) {
    // Refused before the hello takes the character from another session.
    if (frame.has_fetch() || frame.join()) {
      throw Dismissal(wire::Goodbye::REASON_BAD_FRAME, "a fetch or join along with the hello");
    }
    return greet(peer, login, frame.hello());
  }
  if (frame.has_fetch()) login.fetch(frame.fetch());
  if (frame.join()) join(peer, login);
}

// ---- Ways in ----

void Sessions::greet(PeerId peer, Login& login, const wire::Hello& hello) {
  login.hello(hello);
  if (hello.has_resume()) return resume(peer, hello.character(), hello.resume());

  Host::Claimant claimant{hello.character(), hello.scene(), hello.archetype(), hello.credential()};
  if (const auto refusal = handler_.vet(claimant)) throw Dismissal(wire::Goodbye::REASON_TICKET, *refusal);
  login.redirect(claimant.scene, claimant.archetype);

  // The scene that it was saved in is not known before the load.
  rooms_[login.wanted_scene().value_or(0)].scene().post(
      Applicant{static_cast<std::uint64_t>(peer), hello.character(), claimant.archetype, hello.credential()});
}

void Sessions::resume(PeerId peer, const std::string& character, const wire::Resume& resume) {
  Room* room = room_of(character, rooms_);
  if (room == nullptr || !room->resume(room->named(character), peer, resume)) {
    throw Dismissal(wire::Goodbye::REASON_EXPIRED, "the session is over and cannot be resumed: log in again");
  }
  if (const auto owner = owners_.find(character); owner != owners_.end()) {
    dismiss(owner->second, {wire::Goodbye::REASON_REPLACED, "the session has resumed on another connection"},
            Ending::stays);
  }
  seat(peer, *room, room->named(character));
}

void Sessions::claim(PeerId peer, Login& login) {
  if (const auto owner = owners_.find(login.character()); owner != owners_.end()) {
    dismiss(owner->second, {wire::Goodbye::REASON_REPLACED, "the character has logged in again"}, Ending::stays);
  }
  owners_[login.character()] = peer;

  Room* room = room_of(login.character(), rooms_);
  if (room == nullptr) return;

  const EntityId player = room->named(login.character());
  if (!room->staying(player) || login.wanted_scene().value_or(room->number()) != room->number()) {
    return room->release(player);
  }
  room->hold(player, true);
  handler_.send(peer, login.found_in(room->number()));
}

void Sessions::join(PeerId peer, Login& login) {
  std::optional<Login::Ticket> ticket = login.join();
  Room* room = ticket ? &rooms_[ticket->scene] : room_of(login.character(), rooms_);
  if (ticket) {
    const auto joined = room->admit(std::move(ticket->character), ticket->archetype, std::move(ticket->pass));
    if (joined.error) throw login.failed(*joined.error);
  }

  const EntityId player = room != nullptr ? room->named(login.character()) : EntityId{};
  if (!player || !room->staying(player)) {
    throw Dismissal(wire::Goodbye::REASON_EXPIRED, "the character has left its scene meanwhile: log in again");
  }
  room->hold(player, false);
  room->attach(player, peer);
  seat(peer, *room, player);
}

void Sessions::seat(PeerId peer, Room& room, EntityId entity) {
  const std::string character{room.character(entity)};
  players_[peer] = {&room, entity, character};
  owners_[character] = peer;
  logins_.erase(peer);
}

// ---- Ways out ----

bool Sessions::end(PeerId peer, Ending ending) {
  if (const auto login = logins_.extract(peer)) {
    const auto owner = owners_.find(login.mapped().character());
    if (owner == owners_.end() || owner->second != peer) return true;

    if (Room* room = room_of(owner->first, rooms_)) room->hold(room->named(owner->first), false);
    owners_.erase(owner);
    return true;
  }

  const auto ended = players_.extract(peer);
  if (!ended) return false;

  actions_.forget(peer);
  const Player& player = ended.mapped();
  if (ending == Ending::leaves) {
    player.room->release(player.entity);
  } else {
    player.room->detach(player.entity, peer);
  }
  owners_.erase(player.character);
  return true;
}

void Sessions::dismiss(PeerId peer, const Dismissal& dismissal, Ending ending) {
  if (!end(peer, ending)) return;

  wire::ServerFrame frame;
  frame.mutable_goodbye()->set_reason(dismissal.reason);
  frame.mutable_goodbye()->set_message(dismissal.what());
  handler_.send(peer, frame.SerializeAsString());
  handler_.dismiss(peer, dismissal.what() + (dismissal.detail.empty() ? "" : ": " + dismissal.detail));
}

void Sessions::dismiss_all(const Dismissal& dismissal) {
  while (!logins_.empty()) dismiss(logins_.begin()->first, dismissal);
  while (!players_.empty()) dismiss(players_.begin()->first, dismissal);
  for (Room& room : rooms_) room.release_all();
}

void Sessions::drop_silent(Time now) {
  if (!silence_ || now < next_sweep_) return;
  next_sweep_ = now + *silence_ / 16;

  std::vector<PeerId> silent;
  for (auto& [peer, player] : players_) {
    if (!player.heard) player.heard = now;
    if (now - *player.heard >= *silence_) silent.push_back(peer);
  }
  std::ranges::sort(silent);

  for (const PeerId peer : silent) {
    end(peer, Ending::stays);
    handler_.hang_up(peer);
  }
}

void Sessions::give_up(const std::string& character) {
  if (const auto owner = owners_.find(character); owner != owners_.end()) {
    dismiss(owner->second, {wire::Goodbye::REASON_STORE, "this shard can no longer save the character: log in again"});
  }
  if (Room* room = room_of(character, rooms_)) room->release(room->named(character));
}

// ---- Steps ----

void Sessions::hear(Room& room, const Events& events) {
  for (const auto& [entity, kick] : events.kicks) {
    room.release(entity);
    if (const auto owner = owners_.find(room.character(entity)); owner != owners_.end()) {
      dismiss(owner->second, {wire::Goodbye::REASON_KICKED, kick.reason.empty() ? "kicked by the game" : kick.reason});
    }
  }

  for (const Admission& admission : events.admissions) {
    const PeerId peer{admission.ticket};
    with_login(peer, [&](Login& login) {
      // Only one who is admitted takes a place, so that strangers cannot fill the shard.
      if (!admission.refusal && full_for(login.character())) {
        throw Dismissal(wire::Goodbye::REASON_FULL,
                        "the shard is full, with " + std::to_string(limits_.players) + " players");
      }
      login.admitted(admission);
      claim(peer, login);
    });
  }
}

void Sessions::step(Time now) {
  handler_.began(Host::Phase::logins);
  now_ = now;
  drop_silent(now);
  actions_.step();

  if (store_ != nullptr) {
    for (const Loaded& loaded : store_->take_loaded()) {
      const PeerId peer{loaded.request};
      with_login(peer, [&](Login& login) { handler_.send(peer, login.loaded(loaded)); });
    }
    for (const std::string& character : store_->take_lost()) give_up(character);
  }

  for (auto next = logins_.begin(); next != logins_.end();) {
    const PeerId peer = (next++)->first;
    with_login(peer, [&](Login& login) { advance(peer, login, now); });
  }
}

void Sessions::advance(PeerId peer, Login& login, Time now) {
  if (const std::string chunk = login.step(now); !chunk.empty()) handler_.send(peer, chunk);

  // One that is still in a room has yet to make its last save.
  if (!login.wants_load() || room_of(login.character(), rooms_) != nullptr) return;

  if (store_ == nullptr) {
    handler_.send(peer, login.loaded({}));
  } else if (store_->load(static_cast<std::uint64_t>(peer), login.character())) {
    login.loading();
  }
}

}  // namespace fray
