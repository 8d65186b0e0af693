#include "rooms.hpp"

#include <algorithm>
#include <stdexcept>

namespace fray {

Rooms::Rooms(const Room::Context& context, Date date) : context_(context), date_(date) {
  for (const std::string& key : context.settings.scenes) hosted_.insert(context.game.scene(key).key);

  for (const SceneDefinition& scene : context.game.scenes) {
    if (context.settings.scenes.empty()) hosted_.insert(scene.key);
    if (!scene.instanced && hosted_.contains(scene.key)) add({scene.key});
  }
  if (rooms_.empty()) throw std::invalid_argument("scenes: all of them are instanced, and logins need a plain one");
}

Room* Rooms::find(std::size_t number) {
  const auto found = rooms_.find(number);
  return found == rooms_.end() ? nullptr : &found->second;
}

Room* Rooms::find(const Venue& venue) {
  const auto found = numbers_.find(venue);
  return found == numbers_.end() ? nullptr : find(found->second);
}

Room* Rooms::of(std::string_view character) {
  for (Room& room : all()) {
    if (room.named(character)) return &room;
  }
  return nullptr;
}

// ---- Instances ----

Room& Rooms::add(const Venue& venue) {
  const std::size_t number = next_number_++;
  Room& room = rooms_.try_emplace(number, context_, number, venue, now_, date_).first->second;
  numbers_[venue] = number;
  return room;
}

Room& Rooms::open(const Venue& venue) {
  if (Room* running = find(venue)) return *running;

  Room& room = add(venue);
  for (const SkillId skill : first().scene().world().disabled_skills()) {
    room.scene().world().set_skill_enabled(skill, false);
  }
  context_.handler.scene_began(room.number());
  return room;
}

bool Rooms::may_open(const Venue& venue) const {
  const auto& instanced = context_.game.scene(venue.scene).instanced;
  if (!instanced || numbers_.contains(venue)) return true;

  const auto alike = [&](const Room& room) { return room.venue().scene == venue.scene; };
  return std::ranges::count_if(all(), alike) < instanced->max_instances;
}

void Rooms::end(const Room& room) {
  if (room.definition().instanced && !ending(room)) numbers_.erase(room.venue());
}

bool Rooms::ending(const Room& room) const {
  const auto found = numbers_.find(room.venue());
  return found == numbers_.end() || found->second != room.number();
}

void Rooms::begin_step(Time now, Date date) {
  now_ = now;
  date_ = date;
}

void Rooms::finish_step() {
  for (auto next = rooms_.begin(); next != rooms_.end();) {
    const auto& [number, room] = *next;
    if (!is_over(room)) {
      ++next;
      continue;
    }
    end(room);
    context_.handler.scene_ended(number);
    vacancies_.erase(number);
    next = rooms_.erase(next);
  }
}

bool Rooms::is_over(const Room& room) {
  const auto& instanced = room.definition().instanced;
  if (!instanced) return false;

  const bool awaited = room.places().kept() > 0 && !ending(room);
  if (!room.players().empty() || awaited) {
    vacancies_.erase(room.number());
    return false;
  }

  const Vacancy& vacancy = vacancies_.try_emplace(room.number(), Vacancy{now_, room.next_step()}).first->second;
  return room.next_step() > vacancy.next_step && (ending(room) || now_ - vacancy.since >= instanced->linger);
}

// ---- Room for players ----

std::size_t Rooms::population() const {
  std::size_t count = places_.kept();
  for (const Room& room : all()) count += room.players().size();
  return count;
}

bool Rooms::shard_holds(std::size_t more) const {
  return population() + more <= context_.settings.limits.players;
}

bool Rooms::scene_holds(const Venue& venue, std::size_t more) {
  const Room* room = find(venue);
  const std::size_t taken = room != nullptr ? room->players().size() + room->places().kept() : 0;
  const auto& most = context_.game.scene(venue.scene).max_players;
  return may_open(venue) && (!most || taken + more <= *most);
}

Booking Rooms::book(const Room& room, std::size_t count) const {
  Booking booking;
  places_.keep(count, booking);
  room.places().keep(count, booking);
  return booking;
}

}  // namespace fray
