#include "lobby.hpp"

#include <algorithm>
#include <utility>

#include "homecoming.hpp"

namespace fray {

template <class Act>
void Lobby::with_login(PeerId peer, Act act) {
  try {
    if (const auto login = logins_.find(peer); login != logins_.end()) act(login->second);
  } catch (const Dismissal& dismissal) {
    dismiss(peer, dismissal);
  }
}

void Lobby::open(PeerId peer) {
  logins_.try_emplace(peer, context_.game, context_.assets, context_.settings.limits);
}

void Lobby::receive(PeerId peer, const wire::ClientFrame& frame, std::size_t bytes) {
  with_login(peer, [&](Login& login) {
    login.check(frame, bytes, now_);
    if (frame.has_hello()) return greet(peer, login, frame.hello());

    if (frame.has_fetch()) login.fetch(frame.fetch());
    if (frame.join()) join(peer, login);
  });
}

void Lobby::step(Time now) {
  now_ = now;
  trails_.step(now);

  // One login's step may end another.
  for (auto next = logins_.begin(); next != logins_.end();) {
    const PeerId peer = next->first;
    with_login(peer, [&](Login& login) { advance(peer, login); });
    next = logins_.upper_bound(peer);
  }
}

// ---- Proving who it is ----

void Lobby::greet(PeerId peer, Login& login, const wire::Hello& hello) {
  login.greet(hello);
  if (hello.has_resume()) return resume(peer, hello);
  if (login.stage() == Login::Stage::following) return follow(peer, login);

  Host::Claimant claimant{hello.character(), hello.scene(), hello.archetype(), hello.credential()};
  if (const auto refusal = context_.handler.vet(claimant)) throw Dismissal(wire::Goodbye::REASON_TICKET, *refusal);
  login.vetted(claimant);

  // The scene that it was saved in is not known before the load.
  Room* wanted = rooms_.find(Venue{login.hello().scene()});
  Room& judge = wanted != nullptr ? *wanted : rooms_.first();
  judge.scene().post(
      Applicant{static_cast<std::uint64_t>(peer), hello.character(), claimant.archetype, hello.credential()});
}

void Lobby::resume(PeerId peer, const wire::Hello& hello) {
  Room* room = rooms_.of(hello.character());
  if (room == nullptr || !room->resume(room->named(hello.character()), peer, hello.resume())) {
    if (const auto onward = trails_.follow(hello)) throw Dismissal(*onward);
    throw Dismissal(wire::Goodbye::REASON_EXPIRED, "the session is over and cannot be resumed: log in again");
  }

  claim(peer, hello.character(), "the session has resumed on another connection");
  seat(peer, *room, room->named(hello.character()));
}

void Lobby::follow(PeerId peer, Login& login) {
  const std::string& character = login.character();
  Room* room = rooms_.of(character);
  if (room != nullptr && room->expects(room->named(character), login.hello().onward_ticket())) {
    claim(peer, character, "the character has been followed on another connection");
    room->hold(room->named(character), true);
    return context_.handler.send(peer, login.found_in(*room));
  }

  if (doors_.arrivals.expects(character)) return;
  if (const auto onward = trails_.follow(login.hello())) throw Dismissal(*onward);
  throw Dismissal(wire::Goodbye::REASON_EXPIRED, "the character is not waiting here: log in again");
}

void Lobby::hear(const Admission& admission) {
  const PeerId peer{admission.request};
  with_login(peer, [&](Login& login) {
    login.admitted(admission);

    Room* room = rooms_.of(login.character());
    if (room != nullptr) login.require_unused_ticket(room->character_of(room->named(login.character())));
    // In a world of shards it may well belong elsewhere. Alone, a full shard can spare its store the load.
    if (room == nullptr && !owners_.contains(login.character()) && !doors_.directory.shared()) require_place();

    claim(peer, login.character(), "the character has logged in again");
    if (room != nullptr) take_over(peer, login, *room);
  });
}

void Lobby::claim(PeerId peer, const std::string& character, const char* news) {
  const Dismissal replaced{wire::Goodbye::REASON_REPLACED, news};
  clients_.dismiss(character, replaced);
  dismiss(character, replaced);
  owners_[character] = peer;
}

// ---- Finding its character ----

void Lobby::advance(PeerId peer, Login& login) {
  if (const std::string chunk = login.step(now_); !chunk.empty()) context_.handler.send(peer, chunk);
  if (login.stage() == Login::Stage::following) return follow(peer, login);
  if (login.stage() == Login::Stage::leaving) return login.leave_once_free(*context_.settings.store);
  if (login.stage() != Login::Stage::admitted || doors_.arrivals.landing(login.character())) return;

  // One that is still in a room has yet to make its last save, or has just arrived.
  if (Room* room = rooms_.of(login.character())) return take_over(peer, login, *room);

  const auto on_loaded = [this, peer](const Loaded& loaded) {
    with_login(peer, [&](Login& waiting) { place(peer, waiting, loaded); });
  };
  if (context_.settings.store == nullptr) return place(peer, login, {});
  if (doors_.loads.load(login.character(), on_loaded)) login.loading();
}

void Lobby::take_over(PeerId peer, Login& login, Room& room) {
  const EntityId player = room.named(login.character());
  login.require_unused_ticket(room.character_of(player));

  const std::string& wanted = login.hello().scene();
  if (!room.staying(player) || (!wanted.empty() && wanted != room.venue().scene)) return room.release(player);

  room.disown(player);
  room.hold(player, true);
  context_.handler.send(peer, login.found_in(room));
}

void Lobby::place(PeerId peer, Login& login, const Loaded& loaded) {
  const Directory& directory = doors_.directory;
  if (const auto onward = loaded.holder ? directory.way_to(*loaded.holder) : std::nullopt) throw Dismissal(*onward);

  Login::Entrant entrant = login.read(loaded);
  const Venue venue = venue_for(entrant.character, login.hello().scene(), context_.game, rooms_, directory);

  const std::vector<ShardId> hosts = directory.hosts_of(venue);
  if (hosts.empty()) throw login.unloadable("no shard is running the scene \"" + venue.scene + '"');
  if (const auto onward = directory.way_to(hosts.front())) {
    return login.leave(*onward, context_.settings.store->release(login.character(), loaded.claim));
  }

  require_place();
  if (!rooms_.scene_holds(venue, 1)) {
    throw Dismissal(wire::Goodbye::REASON_FULL, "the scene \"" + venue.scene + "\" is full");
  }
  const Room& room = rooms_.open(venue);
  entrant.booking = rooms_.book(room, 1);
  context_.handler.send(peer, login.bound_for(room, std::move(entrant)));
}

void Lobby::require_place() const {
  if (rooms_.shard_holds(1)) return;
  throw Dismissal(wire::Goodbye::REASON_FULL,
                  "the shard is full, with " + std::to_string(context_.settings.limits.players) + " players");
}

// ---- Joining ----

void Lobby::join(PeerId peer, Login& login) {
  const std::string& character = login.character();
  const auto overtaken = [] {
    return Dismissal(wire::Goodbye::REASON_EXPIRED, "the character has left its scene meanwhile: log in again");
  };

  std::optional<Login::Entrant> entrant = login.join();
  Room* room = rooms_.find(login.room());
  if (room == nullptr) throw overtaken();

  if (entrant) {
    if (rooms_.of(character) != nullptr || doors_.arrivals.landing(character)) throw overtaken();
    const auto joined = room->admit(std::move(entrant->character), entrant->archetype, std::move(entrant->pass));
    if (joined.error) throw login.failed(*joined.error);
  }

  const EntityId player = room->named(character);
  if (!room->staying(player)) throw overtaken();
  login.use_ticket(room->character_of(player), room->date());
  room->hold(player, false);
  room->attach(player, peer);
  seat(peer, *room, player);
}

void Lobby::seat(PeerId peer, const Room& room, EntityId entity) {
  const std::string character{room.character(entity)};
  clients_.add(peer, room, entity);
  trails_.forget(character);
  owners_.erase(character);
  logins_.erase(peer);
}

// ---- Ways out ----

bool Lobby::end(PeerId peer) {
  const auto login = logins_.extract(peer);
  if (!login) return false;

  if (const auto owner = owners_.find(login.mapped().character()); owner != owners_.end() && owner->second == peer) {
    if (Room* room = rooms_.of(owner->first)) room->hold(room->named(owner->first), false);
    owners_.erase(owner);
  }
  return true;
}

void Lobby::dismiss(PeerId peer, const Dismissal& dismissal) {
  if (end(peer)) say_goodbye(context_.handler, peer, dismissal);
}

void Lobby::dismiss(std::string_view character, const Dismissal& dismissal) {
  if (const auto owner = owners_.find(character); owner != owners_.end()) dismiss(owner->second, dismissal);
}

void Lobby::dismiss_all(const Dismissal& dismissal) {
  while (!logins_.empty()) dismiss(logins_.begin()->first, dismissal);
}

void Lobby::note_trail(const std::string& character, const Secrets& secrets, const wire::Onward& onward) {
  trails_.note(character, secrets, onward, now_ + std::max(context_.settings.grace, kLeastWait));
}

}  // namespace fray
