#include <algorithm>
#include <stdexcept>
#include <utility>

#include "crew.hpp"
#include "journeys.hpp"
#include "services.hpp"
#include "sessions.hpp"

namespace fray {
namespace {

/// Longer than a login may take, so the catalog that its Welcome named can be fetched to the end.
constexpr Millis kCatalogMemory{600'000};
/// It goes to every client in one frame, and half of a client's queue is left for play.
constexpr std::size_t kLargestLiveCatalog = std::size_t{512} * 1024;

/// Throws std::invalid_argument for one that the game's logic could not have ordered.
void require_sound(const deed::Travel& travel, const Rules& rules) {
  const std::string_view fault = fault_of(travel, rules);
  if (!fault.empty()) throw std::invalid_argument("scene \"" + travel.scene + "\": " + std::string{fault});
}

}  // namespace

struct Host::State {
  State(Game loaded, Handler& callers, Settings chosen, Date date)
      : game(std::move(loaded)), handler(callers), settings(std::move(chosen)), rooms(context, date) {}

  /// Before anything is played, since another shard may have them by now.
  void expel_lost() {
    if (settings.store == nullptr) return;

    for (const std::string& character : settings.store->take_lost()) {
      sessions.expel(character,
                     {wire::Goodbye::REASON_STORE, "this shard can no longer save the character: log in again"});
      arrivals.give_up(character);
    }
  }

  /// Steps those that are due by `due_by`.
  void step_rooms(Time due_by, Time now, Date date) {
    due.clear();
    for (Room& room : rooms.all()) {
      if (room.next_step() <= due_by) due.push_back(&room);
    }
    if (due.empty()) return;

    handler.began(Phase::scenes);
    const auto advance = [&](std::size_t index) { due[index]->advance(now, date); };
    crew.run(due.size(), std::cref(advance));

    handler.began(Phase::sending);
    for (Room* room : due) room->deliver();

    handler.began(Phase::saves);
    for (const Room* room : due) {
      sessions.hear(*room, room->events());
      journeys.hear(*room, room->events());
    }
    services.hear(due);
    for (Room* room : due) room->finish_step();
  }

  void step_travel(Time now) {
    directory.step(now);
    for (const auto& [from, letter] : directory.take_letters()) {
      if (letter.has_answer()) {
        journeys.receive(from, letter.request(), letter.answer(), now);
      } else {
        arrivals.receive(from, letter, now);
      }
    }
    journeys.step(now);
    arrivals.step(now);
  }

  Game game;
  Handler& handler;
  Settings settings;
  Assets assets{game};
  anim::Cache animations{game.animations, game.animation_cache};
  Room::Context context{game, assets, handler, settings};

  Rooms rooms;
  Directory directory{rooms, settings};
  Loads loads{settings.store};
  Arrivals arrivals{game, rooms, directory, loads};
  Sessions sessions{context, animations, rooms, {directory, arrivals, loads}};
  Journeys journeys{context, rooms, directory, sessions};
  Services services{rooms, handler, settings.store};

  Crew crew{settings.threads};
  std::vector<Room*> due;
  bool shut = false;
};

Host::Reload::Reload(const Game& running, Game loaded, std::size_t scenes)
    : game_(successor(running, std::move(loaded))),
      assets_(std::make_unique<Assets>(game_)),
      shared_(std::make_shared<const Game>(game_)) {
  while (scenes_.size() < scenes) scenes_.emplace_back(shared_);
}

Host::Reload::Reload(Reload&& other) noexcept = default;
Host::Reload& Host::Reload::operator=(Reload&& other) noexcept = default;
Host::Reload::~Reload() = default;

Host::Host(const Game& game, Handler& handler, const Settings& settings, Date date)
    : state_(std::make_unique<State>(game, handler, settings, date)) {}

Host::~Host() = default;

void Host::advertise(std::string address, std::string url) {
  state_->directory.advertise(std::move(address), std::move(url));
}

void Host::set_draining(bool draining) {
  state_->directory.set_draining(draining);
}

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
  state_->sessions.close(peer);
}

void Host::reply(Reply reply) {
  state_->services.reply(std::move(reply));
}

bool Host::notify(const Notice& notice) {
  return state_->services.notify(notice);
}

void Host::grant(std::uint64_t request, Grant grant) {
  state_->services.grant(request, std::move(grant));
}

bool Host::save(const std::vector<std::string>& characters, std::function<void(bool written)> on_saved) {
  return state_->services.save(characters, std::move(on_saved));
}

void Host::save_all(std::function<void(bool written)> on_saved) {
  state_->services.save_all(std::move(on_saved));
}

bool Host::travel(std::string_view character, const deed::Travel& travel) {
  require_sound(travel, *game().rules);

  Room* room = state_->rooms.of(character);
  if (room == nullptr || !room->staying(room->named(character))) return false;

  room->scene().world().perform({.target = room->named(character), .deed = travel});
  return true;
}

std::optional<std::size_t> Host::open_instance(std::string_view scene, std::string_view instance) {
  const Venue venue{std::string{scene}, std::string{instance}};
  require_sound({venue.scene, venue.instance}, *game().rules);
  if (instance.empty()) throw std::invalid_argument("an instance needs a name");

  Rooms& rooms = state_->rooms;
  if (!rooms.hosted().contains(scene)) throw std::invalid_argument("scene \"" + venue.scene + "\" is not hosted here");
  return rooms.may_open(venue) ? std::optional{rooms.open(venue).number()} : std::nullopt;
}

bool Host::end_instance(std::size_t scene) {
  const Room* room = state_->rooms.find(scene);
  if (room == nullptr || !room->definition().instanced) return false;

  state_->rooms.end(*room);
  return true;
}

void Host::step(Time now, Date date) {
  State& s = *state_;
  s.rooms.begin_step(now, date);
  s.expel_lost();
  s.step_rooms(now, now, date);

  s.handler.began(Phase::logins);
  s.loads.step();
  if (!s.shut) s.step_travel(now);
  s.sessions.step(now);
  s.services.step();
  s.rooms.finish_step();
  s.assets.forget_before(now - kCatalogMemory);
}

Time Host::next_step() const {
  return std::ranges::min(state_->rooms.all() | std::views::transform(&Room::next_step));
}

void Host::shut_down(Time now, Date date) {
  State& s = *state_;
  s.shut = true;
  s.directory.withdraw();
  s.sessions.expel_all({wire::Goodbye::REASON_SHUTDOWN, "the shard is shutting down"});

  s.step_rooms(Time::max(), now, date);
  // This one brings out the calls that the logic made as they left.
  s.step_rooms(Time::max(), now, date);
}

void Host::reload(Reload& reload) {
  State& s = *state_;
  const bool news = reload.assets_->catalog_hash() != s.assets.catalog_hash();
  if (news && reload.assets_->catalog_field().size() > kLargestLiveCatalog) {
    throw ContentError{{{"game.toml", 0,
                         "what clients know of the game has changed, and passes the 512 KiB that they can be sent in "
                         "play: restart the shard"}}};
  }

  std::vector<Scene*> scenes;
  scenes.reserve(s.rooms.size());
  for (Room& room : s.rooms.all()) scenes.push_back(&room.scene());
  while (reload.scenes_.size() < scenes.size()) reload.scenes_.emplace_back(reload.shared_);
  Scene::reload(scenes, std::span{reload.scenes_}.first(scenes.size()));

  std::swap(s.game, reload.game_);
  s.assets.succeed(*reload.assets_, next_step());
  for (Room& room : s.rooms.all()) {
    if (news) room.announce_catalog();
  }
}

void Host::set_skill_enabled(std::string_view key, bool enabled) {
  const SkillId skill = game().skill(key);
  for (Room& room : state_->rooms.all()) room.scene().world().set_skill_enabled(skill, enabled);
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

std::vector<std::size_t> Host::scenes() const {
  std::vector<std::size_t> numbers;
  numbers.reserve(state_->rooms.size());
  for (const Room& room : state_->rooms.all()) numbers.push_back(room.number());
  return numbers;
}

bool Host::has_scene(std::size_t scene) const {
  return state_->rooms.find(scene) != nullptr;
}

std::optional<std::size_t> Host::find_scene(std::string_view key, std::string_view instance) const {
  const Room* room = state_->rooms.find(Venue{std::string{key}, std::string{instance}});
  return room != nullptr ? std::optional{room->number()} : std::nullopt;
}

std::optional<std::size_t> Host::scene_of(std::string_view character) const {
  const Room* room = state_->rooms.of(character);
  return room != nullptr ? std::optional{room->number()} : std::nullopt;
}

Scene& Host::scene(std::size_t scene) {
  return state_->rooms.at(scene).scene();
}

const Scene& Host::scene(std::size_t scene) const {
  return state_->rooms.at(scene).scene();
}

const Host::Cost& Host::cost(std::size_t scene) const {
  return state_->rooms.at(scene).cost();
}

void Host::set_shedding(std::size_t scene, Shedding shedding) {
  state_->rooms.at(scene).set_shedding(shedding);
}

std::size_t Host::player_count(std::size_t scene) const {
  return state_->rooms.at(scene).players().size();
}

std::string_view Host::character(std::size_t scene, EntityId entity) const {
  return state_->rooms.at(scene).character(entity);
}

const std::string* Host::asset(std::uint64_t hash) const {
  return state_->assets.find(hash);
}

std::uint64_t Host::catalog_hash() const {
  return state_->assets.catalog_hash();
}

anim::Cache& Host::animations() {
  return state_->animations;
}

const anim::Cache& Host::animations() const {
  return state_->animations;
}

}  // namespace fray
