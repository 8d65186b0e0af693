#include "room.hpp"

#include <utility>

namespace fray {

Room::Room(const Game& game, std::size_t number, Host::Handler& handler, const Host::Settings& settings, Date date)
    : number_(number),
      handler_(handler),
      settings_(settings),
      scene_(game, {.name = game.scenes[number].key, .seed = settings.seed + number}),
      date_(date) {}

EntityId Room::admit(PeerId peer, Character character, ArchetypeId archetype) {
  const EntityId entity = character.enter(scene_, archetype, date_);
  replicator_.add(entity);

  if (entity.index() >= players_.size()) players_.resize(entity.index() + 1);
  Player& player = players_[entity.index()];
  // The game's own code may have despawned the player who had this index.
  if (player.character) releasing_.erase(player.character->id());
  if (!player.character) ++player_count_;

  player = {entity, peer, scene_.world().now() + settings_.save_every,
            std::make_unique<Character>(std::move(character))};
  return entity;
}

void Room::release(EntityId player) {
  if (Player* found = find(player)) {
    found->peer.reset();
    releasing_.insert(found->character->id());
  }
}

void Room::step(Time now, Date date) {
  // Ticks that a stall has swallowed are not made up: timers keep their own times however long a step is.
  const Millis tick = scene_.definition().tick;
  if (now >= next_step_) next_step_ += (now - next_step_) / tick * tick + tick;
  date_ = date;

  const Events& events = scene_.step(now);
  replicator_.publish(events, [this](EntityId player, std::string_view frame) {
    if (const auto peer = players_[player.index()].peer) handler_.send(*peer, frame);
  });
  handler_.stepped(number_, events);
  save_and_remove(now);
}

std::string_view Room::character(EntityId entity) const {
  const bool known = entity && entity.index() < players_.size() && players_[entity.index()].entity == entity;
  return known ? players_[entity.index()].character->id() : std::string_view{};
}

Room::Player* Room::find(EntityId entity) {
  return character(entity).empty() ? nullptr : &players_[entity.index()];
}

void Room::save_and_remove(Time now) {
  for (Player& player : players_) {
    if (!player.entity || (player.peer && now < player.next_save)) continue;

    const bool exists = scene_.world().exists(player.entity);
    if (exists && settings_.store != nullptr)
      settings_.store->save(player.character->save(scene_, player.entity, date_));
    player.next_save = now + settings_.save_every;
    if (player.peer) continue;

    if (exists) scene_.world().despawn(player.entity);
    releasing_.erase(player.character->id());
    player = {};
    --player_count_;
  }
}

}  // namespace fray
