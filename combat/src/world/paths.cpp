#include "world/paths.hpp"

#include <algorithm>
#include <cmath>

#include <fray/combat/floors.hpp>

namespace fray {
namespace {

constexpr Millis kSearchEvery{50};
constexpr Millis kRetryAfter{1000};
/// A first try gets the budget divided by this.
constexpr std::uint64_t kQuickTries = 32;

/// The point `gap` before `to` on the way from `from`, or `from` if that is nearer.
Vec3 short_of(Vec3 from, Vec3 to, double gap) {
  const double distance = flat_distance(from, to);
  return distance > gap ? to + (from - to) * (gap / distance) : from;
}

}  // namespace

void Paths::go(EntityId npc, const Trip& trip) {
  if (!free(npc) || go_straight(npc, trip)) return;

  // The further off a goal is, the further it can move before the way there changes.
  Traveller& self = travellers_[npc];
  const double drift = std::max(1.0, flat_distance(bodies_[npc].pose.position, trip.goal) / 4);
  if (legs_.walking(npc) && self.bound_for && flat_distance(*self.bound_for, trip.goal) <= drift) return;
  if (self.lost_for && context_.now < self.failed_at + kRetryAfter) return;

  self.wanted = trip;
  if (!self.queued) quick_.push_back(npc);
  self.queued = true;
  set_timer();
}

void Paths::halt(EntityId npc) {
  travellers_[npc].wanted.reset();
  travellers_[npc].bound_for.reset();
  if (bodies_[npc].action.state != ActionState::fear) legs_.stop(npc);
}

bool Paths::go_straight(EntityId npc, const Trip& trip) {
  constexpr Vec3 kChest{.y = kChestHeight};
  const Vec3 from = bodies_[npc].pose.position;
  const auto walk = [&](double gap) { return context_.terrain_for(npc).sweep(from, short_of(from, trip.goal, gap)); };
  Sweep sweep = walk(trip.short_by);

  // A drop between the two uses up some of the distance that it may keep, or all of it.
  const double reach = trip.short_by - trip.edge;
  if (!sweep.barred() && !spans(context_.terrain, sweep.end, trip.goal, reach, reach)) {
    const double drop = std::abs(trip.goal.y - sweep.end.y);
    if (drop >= reach) return false;
    sweep = walk(trip.edge + std::sqrt(reach * reach - drop * drop));
  }
  if (sweep.barred() || !context_.terrain.sight(sweep.end + kChest, trip.goal + kChest)) return false;

  travellers_[npc] = {.queued = travellers_[npc].queued};
  straight_.front() = sweep.end;
  legs_.walk(npc, straight_, trip.pace);
  return true;
}

void Paths::reconsider(EntityId npc, bool opened) {
  Traveller& self = travellers_[npc];
  const bool stale = opened ? self.lost_for || (self.bound_for && legs_.walking(npc)) : legs_.barred(npc);
  if (!stale || bodies_[npc].action.state == ActionState::fear) return;

  halt(npc);
  forget_failures(npc);
  context_.rouse(npc);
}

void Paths::on_timer() {
  const std::uint64_t budget = context_.path_budget;
  const std::uint64_t half = budget / 2;

  std::uint64_t left = budget - half + serve(quick_, budget / kQuickTries, half);
  left = serve(slow_, half, left);
  serve(quick_, budget / kQuickTries, left);

  timer_set_ = false;
  set_timer();
}

std::uint64_t Paths::serve(std::deque<EntityId>& queue, std::uint64_t each, std::uint64_t cells) {
  for (; !queue.empty(); queue.pop_front()) {
    const EntityId npc = queue.front();
    if (!context_.roster.exists(npc)) continue;

    Traveller& self = travellers_[npc];
    if (self.wanted && free(npc)) {
      const std::uint64_t allowed = std::min(each, cells);
      Route route = context_.terrain_for(npc).route(bodies_[npc].pose.position, self.wanted->goal,
                                                    self.wanted->max_length, allowed);
      cells -= std::min(cells, route.cells);

      // One that did not get its whole share keeps its place for the next round.
      if (route.cut_short && allowed < each) break;
      if (route.cut_short && &queue == &quick_) {
        slow_.push_back(npc);
        continue;
      }
      conclude(npc, std::move(route.corners));
    }
    self.wanted.reset();
    self.queued = false;
  }
  return cells;
}

void Paths::conclude(EntityId npc, std::vector<Vec3> corners) {
  Traveller& self = travellers_[npc];
  if (corners.empty()) {
    self.lost_for = self.lost_for ? *self.lost_for + (context_.now - self.failed_at) : Millis{0};
    self.failed_at = context_.now;
    return;
  }

  const Vec3 last_corner = corners.size() > 1 ? corners[corners.size() - 2] : bodies_[npc].pose.position;
  corners.back() = short_of(last_corner, corners.back(), self.wanted->short_by);
  self.bound_for = self.wanted->goal;
  self.lost_for.reset();
  legs_.walk(npc, corners, self.wanted->pace);
}

void Paths::set_timer() {
  if (timer_set_ || (quick_.empty() && slow_.empty())) return;

  timer_set_ = true;
  context_.timers.set({next_multiple(context_.now, kSearchEvery), Timer::Kind::paths});
}

}  // namespace fray
