#include "world/senses.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace fray {
namespace {

constexpr Millis kSenseEvery{200};
constexpr double kLeastSenseSquare = 32;

std::int64_t key_of(std::int64_t column, std::int64_t row) {
  return row * (std::int64_t{1} << 32) + column;
}

}  // namespace

Senses::Senses(Context& context, const Bodies& bodies, const Sides& sides, const Targeting& targeting, Threats& threats)
    : context_(context), bodies_(bodies), sides_(sides), targeting_(targeting), threats_(threats) {
  measure();
}

void Senses::reload() {
  measure();
  for (const EntityId npc : context_.roster.all()) {
    if (!watching(npc)) continue;
    context_.archetype(npc).mind->aggro > 0 ? set_patch(npc, patch_around(npc)) : unwatch(npc);
  }
  clear_view();
}

void Senses::measure() {
  side_ = kLeastSenseSquare;
  for (const Archetype& archetype : context_.rules->archetypes) {
    if (archetype.mind) side_ = std::max(side_, archetype.mind->aggro);
  }
}

void Senses::watch(EntityId npc) {
  if (watching(npc) || context_.archetype(npc).mind->aggro <= 0) return;

  ++watcher_count_;
  set_patch(npc, patch_around(npc));
  set_timer();
  look(npc);
}

void Senses::unwatch(EntityId npc) {
  if (!watching(npc)) return;

  --watcher_count_;
  set_patch(npc, {});
}

void Senses::look(EntityId npc) {
  const double aggro = context_.archetype(npc).mind->aggro;
  if (aggro <= 0) return;

  const Vec3 place = bodies_.footing(npc).position;
  const Source self{npc, sides_[npc]};
  nearby_.clear();
  context_.space.near(place, aggro, nearby_);

  std::optional<std::pair<double, EntityId>> nearest;
  for (const EntityId other : nearby_) {
    if (!targeting_.affects(Step::Affects::enemies, self, other) || !threats_.attackable(other)) continue;

    const std::pair candidate{flat_distance(place, bodies_.pose(other).position), other};
    if (candidate.first > aggro || (nearest && *nearest < candidate)) continue;
    if (targeting_.within(place, other, aggro) && targeting_.in_sight(place, other)) nearest = candidate;
  }
  if (nearest) threats_.notice(npc, nearest->second);
}

std::span<const EntityId> Senses::helpers(EntityId npc) {
  const double assist = context_.archetype(npc).mind->assist;
  const Vec3 place = bodies_.footing(npc).position;
  nearby_.clear();
  if (assist > 0) context_.space.near(place, assist, nearby_);

  std::erase_if(nearby_, [&](EntityId other) {
    return !context_.archetype(other).mind || !threats_.list(other).empty() ||
           sides_.stance(npc, other) != Stance::friendly || !targeting_.within(place, other, assist) ||
           !targeting_.in_sight(place, other);
  });
  std::ranges::sort(nearby_);
  return nearby_;
}

void Senses::on_timer() {
  alerted_.clear();
  if (std::exchange(view_cleared_, false) || diplomacy_seen_ != sides_.revision()) alerted_ = context_.roster.all();
  diplomacy_seen_ = sides_.revision();

  while (const auto index = context_.journal.take_stirred()) {
    if (const EntityId entity = context_.roster.at_index(*index)) alert_to(entity);
  }

  // The order in which entities were stirred depends on the tick rate.
  std::ranges::sort(alerted_);
  alerted_.erase(std::ranges::unique(alerted_).begin(), alerted_.end());
  for (const EntityId npc : alerted_) {
    if (!watching(npc)) continue;
    set_patch(npc, patch_around(npc));
    look(npc);
  }

  timer_set_ = false;
  set_timer();
}

void Senses::alert_to(EntityId entity) {
  if (watching(entity)) alerted_.push_back(entity);

  const Vec3 place = bodies_.pose(entity).position;
  const auto found = watchers_.find(key_of(square(place.x), square(place.z)));
  if (found == watchers_.end()) return;

  // Riders are not stirred when their vehicle moves, and may be of another side.
  const bool vehicle = !context_.archetype(entity).seats.empty();
  for (const EntityId npc : found->second) {
    if (!vehicle && sides_.stance(npc, entity) != Stance::hostile) continue;
    if (flat_distance(place, bodies_.pose(npc).position) <= context_.archetype(npc).mind->aggro)
      alerted_.push_back(npc);
  }
}

std::int64_t Senses::square(double metres) const {
  return static_cast<std::int64_t>(std::floor(metres / side_));
}

Senses::Patch Senses::patch_around(EntityId npc) const {
  const double aggro = context_.archetype(npc).mind->aggro;
  const Vec3 place = bodies_.pose(npc).position;
  return {square(place.x - aggro), square(place.x + aggro), square(place.z - aggro), square(place.z + aggro)};
}

void Senses::set_patch(EntityId npc, Patch patch) {
  if (patch == watches_[npc]) return;

  const auto for_each_square = [&](Patch squares, auto visit) {
    for (std::int64_t row = squares.south; row <= squares.north; ++row) {
      for (std::int64_t column = squares.west; column <= squares.east; ++column) visit(watchers_[key_of(column, row)]);
    }
  };
  for_each_square(watches_[npc], [&](auto& watchers) { std::erase(watchers, npc); });
  for_each_square(patch, [&](auto& watchers) { watchers.push_back(npc); });
  watches_[npc] = patch;
}

void Senses::set_timer() {
  if (timer_set_ || watcher_count_ == 0) return;

  timer_set_ = true;
  context_.timers.set({next_multiple(context_.now, kSenseEvery), Timer::Kind::senses});
}

}  // namespace fray
