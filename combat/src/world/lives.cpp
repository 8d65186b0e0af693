#include "world/lives.hpp"

#include <algorithm>

#include "world/places.hpp"

namespace fray {

std::optional<Death> Lives::next_death() {
  const auto& deaths = context_.journal.events().deaths;
  while (settled_ < deaths.size()) {
    const Death& death = deaths[settled_++];
    if (!context_.roster.exists(death.entity)) continue;
    if (lives_[death.entity].undone == 0) return death;
    --lives_[death.entity].undone;
  }
  return std::nullopt;
}

void Lives::lay_down(EntityId entity) {
  vehicles_.separate(entity);
  effects_.clear(entity);
  threats_.forget(entity);
  sides_.duel(entity, {});
  bodies_.enter(entity, Motion{.state = MotionState::dead});

  const Life& life = lives_[entity];
  if (!life.home.respawn) return;

  // Never at once, or one whose passive kills it would die for ever within one step.
  const Time due = context_.now + std::max(Millis{1}, *life.home.respawn);
  context_.timers.set({due, Timer::Kind::respawn, entity, life.number});
}

void Lives::revive(EntityId entity, double part) {
  if (stats_.alive(entity)) return;

  // One revived by its own dying trigger never lay down. Any other needs its passives back before it is filled.
  if (bodies_[entity].motion.state == MotionState::dead) {
    ++lives_[entity].number;
    bodies_.enter(entity, Motion{});
    books_.rebuild(entity);
  } else {
    ++lives_[entity].undone;
  }
  stats_.refill(entity, part);
  context_.rouse(entity);

  if (const auto kept = context_.blockers.kept_by(entity)) {
    context_.agenda.post(
        Errand{.deed = deed::SetBlocker{context_.terrain.blockers()[static_cast<std::size_t>(*kept)].key, true}});
  }
}

void Lives::on_respawn(const Timer& timer) {
  const Life& life = lives_[timer.entity];
  if (life.number != timer.token) return;

  revive(timer.entity, 1);
  notes_.clear(timer.entity);
  if (context_.blockers.kept_by(timer.entity)) return;

  bodies_.teleport(timer.entity, {open_place_in(context_, life.home.area), life.home.yaw});
  context_.borders.forget_entrances(timer.entity);
}

}  // namespace fray
