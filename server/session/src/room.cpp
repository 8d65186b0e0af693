#include "room.hpp"

#include <algorithm>
#include <utility>

#include <fray/proto/encoding.hpp>

#include "commands.hpp"

namespace fray {

Room::Room(const Context& context, std::size_t number, Venue venue, Time now, Date date)
    : assets_(context.assets),
      handler_(context.handler),
      settings_(context.settings),
      number_(number),
      venue_(std::move(venue)),
      scene_(context.game, {.name = venue_.scene, .seed = settings_.seed + number, .instance = venue_.instance}),
      origin_(now - (now.time_since_epoch() % scene_.definition().tick)),
      next_step_(origin_),
      first_date_(date),
      date_(date) {}

Scene::Joined Room::admit(Character character, ArchetypeId archetype, Value pass) {
  Scene::Joined joined = scene_.join(character.join(scene_, archetype, std::move(pass), date_));
  if (!joined.player) return joined;
  character.remount(scene_, joined.player);

  Player& player = players_.place_of(joined.player);
  // The game's own code may have despawned the player who had this index.
  if (player.entity) remove(player);

  named_[character.id()] = joined.player;
  player = {.entity = joined.player,
            .next_save = scene_.world().now() + settings_.save_every,
            .character = std::make_unique<Character>(std::move(character))};
  return joined;
}

// ---- Connections ----

void Room::expect(EntityId player, std::string ticket) {
  if (Player* found = find(player)) {
    found->tether.expect(std::move(ticket));
    found->leaves = scene_.world().now() + std::max(settings_.grace, kLeastWait);
  }
}

bool Room::expects(EntityId player, std::string_view ticket) {
  return staying(player) && matches(find(player)->tether.secrets().ticket, ticket);
}

void Room::attach(EntityId player, PeerId peer) {
  if (Player* found = find(player)) {
    found->tether.renew();
    found->peer = peer;
    found->unwelcomed = true;
    found->outdated = found->ever_outdated = assets_.remembers();
  }
}

bool Room::resume(EntityId player, PeerId peer, const wire::Resume& resume) {
  if (!staying(player) || !find(player)->tether.resume(resume)) return false;

  Player& found = *find(player);
  if (found.peer) found.halting = true;
  found.peer = peer;
  found.unwelcomed = true;
  // The frame that brought it may have been lost with the connection.
  found.outdated = found.ever_outdated;
  return true;
}

void Room::receive(EntityId player, const wire::ClientFrame& frame) {
  if (Player* found = find(player)) {
    found->tether.note(frame);
    if (!frame.commands().empty()) found->commanded = true;
    for (const wire::Command& command : frame.commands()) submit(scene_, player, command);
  }
}

void Room::detach(EntityId player, PeerId peer) {
  if (Player* found = find(player); found != nullptr && found->peer == peer) {
    found->peer.reset();
    found->halting = true;
    found->leaves = scene_.world().now() + settings_.grace;
  }
}

void Room::hold(EntityId player, bool held) {
  if (Player* found = find(player)) found->held = held;
}

void Room::disown(EntityId player) {
  if (Player* found = find(player)) found->tether.cut();
}

void Room::release(EntityId player) {
  if (Player* found = find(player)) {
    found->peer.reset();
    found->released = true;
  }
}

void Room::announce_catalog() {
  for (Player& player : players_.all()) player.outdated = player.ever_outdated = true;
}

// ---- Steps ----

void Room::advance(Time now, Date date) {
  // Ticks that a stall has swallowed are not made up: timers keep their own times however long a step is.
  const Millis tick = definition().tick;
  if (now >= next_step_) next_step_ += (now - next_step_) / tick * tick + tick;
  date_ = date;

  lap();
  for (Player& player : players_.all()) prepare(player);
  events_ = &scene_.step(Time{now - origin_}, [this] { cost_.rules = lap(); });
  cost_.views = lap();
  replicator_.publish(*events_, [this](EntityId entity, std::string_view frame) {
    if (Player* player = find(entity)) post(*player, frame);
  });
  for (const Verdict& verdict : events_->verdicts) {
    if (Player* player = find(verdict.entity)) player->tether.note(verdict);
  }
  cost_.frames = lap();
}

void Room::deliver() {
  lap();
  handler_.send_all(outbox_.frames());
  outbox_.clear();

  for (const auto& [peer, frame] : lacking_catalog_.frames()) {
    handler_.send(peer, std::string{frame}.append(assets_.catalog_field()));
  }
  lacking_catalog_.clear();
  cost_.sending = lap();
  handler_.stepped(number_, *events_);
}

std::chrono::nanoseconds Room::lap() {
  if (settings_.stopwatch == nullptr) return {};

  const std::chrono::nanoseconds reading = settings_.stopwatch();
  return reading - std::exchange(lap_began_, reading);
}

void Room::prepare(Player& player) {
  const World& world = scene_.world();
  const bool commanded = std::exchange(player.commanded, false);
  if (!(player.halting || player.unwelcomed) || player.released || !world.exists(player.entity)) return;

  // Where it stands is known only once its last moves are done.
  if (player.halting && commanded) return;
  if (std::exchange(player.halting, false)) scene_.submit(player.entity, Halt{});
  if (player.unwelcomed && player.peer) replicator_.add(player.entity);
}

void Room::post(Player& player, std::string_view frame) {
  if (!player.peer || (player.unwelcomed && player.halting)) return;

  Outbox& outbox = std::exchange(player.outdated, false) ? lacking_catalog_ : outbox_;
  if (!std::exchange(player.unwelcomed, false)) return outbox.put(*player.peer, frame);

  std::string first{frame};
  proto::append_message(first, wire::ServerFrame::kSessionFieldNumber, player.tether.describe(settings_.grace));
  outbox.put(*player.peer, first);
}

void Room::finish_step() {
  const Time now = scene_.world().now();
  players_.sweep();
  for (Player& player : players_.all()) {
    if (player.released || (!player.peer && !player.held && now >= player.leaves)) {
      remove(player);
    } else if (now >= player.next_save && settings_.store != nullptr && scene_.world().exists(player.entity)) {
      save(player, scene_.likeness(player.entity));
    }
  }
}

void Room::remove(Player& player) {
  if (scene_.world().exists(player.entity)) save(player, scene_.leave(player.entity));
  forget(player);
}

Room::Departed Room::depart(EntityId player, const Whereabouts& bound_for) {
  Player& found = *find(player);
  Scene::Likeness likeness = scene_.leave(player);
  likeness.ride.reset();

  Departed departed{found.character->save(scene_.rules(), likeness, bound_for, date_), found.tether.secrets()};
  forget(found);
  return departed;
}

void Room::forget(Player& player) {
  named_.erase(player.character->id());
  player = {};
}

// ---- Saves ----

Save Room::record(EntityId player) {
  return record(*find(player), scene_.likeness(player));
}

Save Room::record(Player& player, const Scene::Likeness& likeness) {
  return player.character->save(scene_.rules(), likeness, {venue_, likeness.footing}, date_);
}

void Room::save(Player& player, const Scene::Likeness& likeness) {
  player.next_save = scene_.world().now() + settings_.save_every;
  if (settings_.store != nullptr) settings_.store->save(record(player, likeness));
}

// ---- Who is here ----

std::string_view Room::character(EntityId entity) const {
  const Player* player = players_.find(entity);
  return player != nullptr ? player->character->id() : std::string_view{};
}

EntityId Room::named(std::string_view character) const {
  const auto found = named_.find(character);
  return found == named_.end() ? EntityId{} : found->second;
}

bool Room::staying(EntityId player) {
  const Player* found = find(player);
  return found != nullptr && !found->released && scene_.world().exists(player);
}

}  // namespace fray
