#include <algorithm>
#include <utility>

#include "services.hpp"
#include "sessions.hpp"

namespace fray {
namespace {

/// Longer than a login may take, so the catalog that its Welcome named can be fetched to the end.
constexpr Millis kCatalogMemory{600'000};
/// It goes to every client in one frame, and half of a client's queue is left for play.
constexpr std::size_t kLargestLiveCatalog = std::size_t{512} * 1024;

}  // namespace

struct Host::State {
  State(Game loaded, Handler& handler, const Settings& settings)
      : game(std::move(loaded)),
        sessions(game, assets, animations, rooms, handler, settings),
        services(rooms, handler, settings.store) {}

  void step(Room& room, Time now, Date date) {
    const Events& events = room.step(now, date);
    sessions.hear(room, events);
    services.hear(room, events);
    room.finish_step();
  }

  Game game;
  Assets assets{game};
  anim::Cache animations{game.animations, game.animation_cache};
  std::deque<Room> rooms;
  Sessions sessions;
  Services services;
};

Host::Reload::Reload(const Game& running, Game loaded) : game_(successor(running, std::move(loaded))), assets_(game_) {
  const auto shared = std::make_shared<const Game>(game_);
  while (scenes_.size() < game_.scenes.size()) scenes_.emplace_back(shared);
}

Host::Host(const Game& game, Handler& handler, const Settings& settings, Date date)
    : state_(std::make_unique<State>(game, handler, settings)) {
  for (std::size_t number = 0; number < game.scenes.size(); ++number) {
    state_->rooms.emplace_back(game, state_->assets, number, handler, settings, date);
  }
}

Host::~Host() = default;

void Host::opened(PeerId peer) {
  state_->sessions.open(peer);
}

void Host::received(PeerId peer, std::string_view frame) {
  state_->sessions.receive(peer, frame);
}

void Host::violated(PeerId peer, std::string_view reason) {
  state_->sessions.dismiss(peer, {wire::Goodbye::REASON_BAD_FRAME, std::string{reason}});
}

void Host::turn_away(PeerId peer, std::string_view reason) {
  state_->sessions.dismiss(peer, {wire::Goodbye::REASON_FULL, std::string{reason}});
}

void Host::closed(PeerId peer) {
  state_->sessions.end(peer, Sessions::Ending::stays);
}

void Host::reply(Reply reply) {
  state_->services.reply(std::move(reply));
}

bool Host::notify(const Notice& notice) {
  return state_->services.notify(notice);
}

void Host::grant(std::uint64_t ticket, Grant grant) {
  state_->services.grant(ticket, std::move(grant));
}

bool Host::save(const std::vector<std::string>& characters, std::function<void(bool written)> on_saved) {
  return state_->services.save(characters, std::move(on_saved));
}

void Host::save_all(std::function<void(bool written)> on_saved) {
  state_->services.save_all(std::move(on_saved));
}

void Host::step(Time now, Date date) {
  for (Room& room : state_->rooms) {
    if (now >= room.next_step()) state_->step(room, now, date);
  }
  state_->sessions.step(now);
  state_->services.step();
  state_->assets.forget_before(now - kCatalogMemory);
}

Time Host::next_step() const {
  return std::ranges::min_element(state_->rooms, {}, &Room::next_step)->next_step();
}

void Host::shut_down(Time now, Date date) {
  state_->sessions.dismiss_all({wire::Goodbye::REASON_SHUTDOWN, "the shard is shutting down"});
  for (Room& room : state_->rooms) {
    state_->step(room, now, date);
    // This one brings out the calls that the logic made as they left.
    state_->step(room, now, date);
  }
}

void Host::reload(Reload& reload) {
  State& s = *state_;
  const bool news = reload.assets_.catalog_hash() != s.assets.catalog_hash();
  if (news && reload.assets_.catalog_field().size() > kLargestLiveCatalog) {
    throw ContentError{{{"game.toml", 0,
                         "what clients know of the game has changed, and passes the 512 KiB that they can be sent in "
                         "play: restart the shard"}}};
  }

  std::vector<Scene*> scenes;
  scenes.reserve(s.rooms.size());
  for (Room& room : s.rooms) scenes.push_back(&room.scene());
  Scene::reload(scenes, reload.scenes_);

  std::swap(s.game, reload.game_);
  s.assets.succeed(reload.assets_, next_step());
  for (Room& room : s.rooms) {
    if (news) room.announce_catalog();
  }
}

void Host::set_skill_enabled(std::string_view key, bool enabled) {
  const SkillId skill = game().skill(key);
  for (Room& room : state_->rooms) room.scene().world().set_skill_enabled(skill, enabled);
}

std::vector<std::string> Host::disabled_skills() const {
  const auto& skills = game().rules->skills;
  std::vector<std::string> keys;
  for (const SkillId skill : scene(0).world().disabled_skills()) {
    if (skills.live(skill)) keys.push_back(skills[skill].key);
  }
  return keys;
}

const Game& Host::game() const {
  return state_->game;
}

std::size_t Host::scene_count() const {
  return state_->rooms.size();
}

Scene& Host::scene(std::size_t scene) {
  return state_->rooms.at(scene).scene();
}

const Scene& Host::scene(std::size_t scene) const {
  return state_->rooms.at(scene).scene();
}

std::size_t Host::player_count(std::size_t scene) const {
  return state_->rooms.at(scene).player_count();
}

std::string_view Host::character(std::size_t scene, EntityId entity) const {
  return state_->rooms.at(scene).character(entity);
}

const Assets& Host::assets() const {
  return state_->assets;
}

anim::Cache& Host::animations() {
  return state_->animations;
}

const anim::Cache& Host::animations() const {
  return state_->animations;
}

}  // namespace fray
