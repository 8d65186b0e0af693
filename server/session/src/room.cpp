#include "room.hpp"

#include <algorithm>
#include <utility>

#include <fray/proto/encoding.hpp>

#include "commands.hpp"

namespace fray {

Room::Room(const Game& game, const Assets& assets, std::size_t number, Host::Handler& handler,
           const Host::Settings& settings, Date date)
    : assets_(assets),
      number_(number),
      handler_(handler),
      settings_(settings),
      scene_(game, {.name = game.scenes[number].key, .seed = settings.seed + number}),
      date_(date) {}

Scene::Joined Room::admit(Character character, ArchetypeId archetype, Value pass) {
  Scene::Joined joined = scene_.join(character.join(scene_, archetype, std::move(pass), date_));
  if (!joined.player) return joined;
  character.remount(scene_, joined.player);

  if (joined.player.index() >= players_.size()) players_.resize(joined.player.index() + 1);
  Player& player = players_[joined.player.index()];
  // The game's own code may have despawned the player who had this index.
  if (player.entity) remove(player);

  named_[character.id()] = joined.player;
  player = {.entity = joined.player,
            .next_save = scene_.world().now() + settings_.save_every,
            .character = std::make_unique<Character>(std::move(character))};
  return joined;
}

// ---- Connections ----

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
  if (Player* found = find(player)) {
    found->held = held;
    if (held) found->tether.cut();
  }
}

void Room::release(EntityId player) {
  if (Player* found = find(player)) {
    found->peer.reset();
    found->released = true;
  }
}

void Room::release_all() {
  for (const auto& [character, player] : named_) release(player);
}

void Room::announce_catalog() {
  for (Player& player : players_) player.outdated = player.ever_outdated = true;
}

// ---- Steps ----

const Events& Room::step(Time now, Date date) {
  // Ticks that a stall has swallowed are not made up: timers keep their own times however long a step is.
  const Millis tick = scene_.definition().tick;
  if (now >= next_step_) next_step_ += (now - next_step_) / tick * tick + tick;
  date_ = date;

  handler_.began(Host::Phase::rules);
  for (Player& player : players_) prepare(player);
  const Events& events = scene_.step(now, [this] { handler_.began(Host::Phase::views); });

  handler_.began(Host::Phase::frames);
  replicator_.publish(events,
                      [this](EntityId player, std::string_view frame) { send(players_[player.index()], frame); });
  for (const Verdict& verdict : events.verdicts) {
    if (Player* player = find(verdict.entity)) player->tether.note(verdict);
  }
  handler_.stepped(number_, events);
  return events;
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

void Room::send(Player& player, std::string_view frame) {
  if (!player.peer || (player.unwelcomed && player.halting)) return;
  if (!player.unwelcomed && !player.outdated) return handler_.send(*player.peer, frame);

  std::string whole{frame};
  if (std::exchange(player.outdated, false)) whole += assets_.catalog_field();
  if (std::exchange(player.unwelcomed, false)) {
    proto::append_message(whole, wire::ServerFrame::kSessionFieldNumber, player.tether.describe(settings_.grace));
  }
  handler_.send(*player.peer, whole);
}

void Room::finish_step() {
  handler_.began(Host::Phase::saves);
  const Time now = scene_.world().now();
  for (Player& player : players_) {
    if (!player.entity) continue;

    if (player.released || (!player.peer && !player.held && now >= player.leaves)) {
      remove(player);
    } else if (now >= player.next_save && settings_.store != nullptr && scene_.world().exists(player.entity)) {
      save(player, scene_.likeness(player.entity));
    }
  }
}

void Room::remove(Player& player) {
  if (scene_.world().exists(player.entity)) save(player, scene_.leave(player.entity));
  named_.erase(player.character->id());
  player = {};
}

// ---- Saves ----

StoredCharacter Room::record(EntityId player) {
  return find(player)->character->save(scene_, scene_.likeness(player), date_);
}

void Room::save(Player& player, const Scene::Likeness& likeness) {
  player.next_save = scene_.world().now() + settings_.save_every;
  if (settings_.store != nullptr) settings_.store->save(player.character->save(scene_, likeness, date_));
}

// ---- Who is here ----

std::string_view Room::character(EntityId entity) const {
  const bool known = entity && entity.index() < players_.size() && players_[entity.index()].entity == entity;
  return known ? players_[entity.index()].character->id() : std::string_view{};
}

EntityId Room::named(std::string_view character) const {
  const auto found = named_.find(character);
  return found == named_.end() ? EntityId{} : found->second;
}

bool Room::staying(EntityId player) {
  const Player* found = find(player);
  return found != nullptr && !found->released && scene_.world().exists(player);
}

Room::Player* Room::find(EntityId entity) {
  return character(entity).empty() ? nullptr : &players_[entity.index()];
}

Room* room_of(std::string_view character, std::deque<Room>& rooms) {
  const auto found = std::ranges::find_if(rooms, [&](const Room& room) { return bool{room.named(character)}; });
  return found == rooms.end() ? nullptr : &*found;
}

}  // namespace fray
