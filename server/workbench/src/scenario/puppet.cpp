#include "scenario/puppet.hpp"

#include <algorithm>
#include <numbers>
#include <stdexcept>
#include <utility>

#include <fmt/core.h>

#include <fray/combat/handling.hpp>

namespace fray::workbench {
namespace {

/// Longer than any way across the largest scene that a test would wait for.
constexpr double kLongestPath = 20'000;

bool suits(Step::Affects affects, Stance stance, bool alive) {
  switch (affects) {
    case Step::Affects::enemies: return alive && stance == Stance::hostile;
    case Step::Affects::allies:
    case Step::Affects::party: return alive && stance == Stance::friendly;
    case Step::Affects::corpses: return !alive && stance == Stance::friendly;
    case Step::Affects::all: break;
  }
  return alive;
}

/// Where the shape of a cast's step lies.
Pose placement(const World& world, EntityId caster, const Cast& cast, const Skill& skill, const Step& step) {
  const Pose own = world.pose(caster);
  if (skill.aim == Skill::Aim::self) return {own.position, cast.yaw.value_or(own.yaw)};

  const Vec3 aim = world.exists(cast.target) ? world.pose(cast.target).position : cast.point;
  return {step.on == Step::On::self ? own.position : aim, yaw_toward(own.position, aim)};
}

}  // namespace

void Puppet::stall(Millis time) {
  if (!lag_) lag_.emplace();
  stalled_until_ = std::max(stalled_until_, scene_.world().now() + time);
}

void Puppet::send(Command command, Time time) {
  if (!lag_) return link_.push_back({time, std::move(command)});

  if (auto* move = std::get_if<Move>(&command)) move->stamp = time + lag_->ahead;
  if (auto* jump = std::get_if<Jump>(&command)) jump->stamp = time + lag_->ahead;
  if (auto* cast = std::get_if<Cast>(&command)) {
    cast->stamp = time + lag_->ahead;
    cast->hits = hit_list(*cast);
  }

  const Millis jitter{random_.below(lag_->jitter.count() + 1)};
  link_.push_back({time + lag_->delay + jitter, std::move(command)});
}

Time Puppet::next_arrival() const {
  return link_.empty() ? kNever : std::max(link_.front().arrival, stalled_until_);
}

void Puppet::advance(Time time) {
  if (goal_ && time > scene_.world().now()) stride(time);

  for (; next_arrival() <= time; link_.pop_front()) scene_.submit(entity_, std::move(link_.front().command));
}

void Puppet::turn(double yaw) {
  const World& world = scene_.world();
  if (world.motion(entity_).state == MotionState::ride) return send(Aim{yaw});

  catch_up();
  pose_.yaw = yaw;
  report(true, world.now());
}

void Puppet::head_for(Vec3 goal) {
  catch_up();
  if (!plan(goal)) {
    throw std::invalid_argument(fmt::format("there is no way from {{ {:g}, {:g} }} to {{ {:g}, {:g} }}",
                                            pose_.position.x, pose_.position.z, goal.x, goal.z));
  }
}

void Puppet::stop() {
  if (!std::exchange(goal_, std::nullopt)) return;

  catch_up();
  report(true, scene_.world().now());
}

void Puppet::jump(std::optional<double> yaw, bool lift) {
  stop();
  catch_up();

  const Control& control = scene_.world().control(entity_);
  send(Jump{.velocity = yaw ? rotate({.z = control.speed}, *yaw) : Vec3{},
            .lift = lift,
            .yaw = yaw.value_or(pose_.yaw),
            .epoch = control.epoch,
            .speed_serial = control.speed_serial});
}

void Puppet::report(bool stop, Time time) {
  const Control& control = scene_.world().control(entity_);
  if (stop) speed_ = 0;
  send(Move{.to = pose_, .stop = stop, .epoch = control.epoch, .speed_serial = control.speed_serial}, time);
}

bool Puppet::catch_up() {
  const World& world = scene_.world();
  const Control& control = world.control(entity_);
  const Pose actual = world.pose(control.body ? control.body : entity_);

  // A client is ahead of the scene by the moves that are on their way, until a new epoch drops them.
  const bool same_epoch = std::exchange(epoch_, control.epoch) == control.epoch;
  if (same_epoch && !link_.empty()) return false;

  const bool displaced = flat_distance(actual.position, pose_.position) > 1e-3;
  pose_ = actual;
  if (displaced || (!same_epoch && control.correction)) speed_ = 0;
  return displaced;
}

const Handling& Puppet::handling() const {
  const EntityId body = scene_.world().control(entity_).body;
  return scene_.rules().archetypes[scene_.world().archetype(body ? body : entity_)].handling;
}

bool Puppet::plan(Vec3 goal) {
  const Footprint terrain{scene_.world().terrain(), handling().footprint};
  const auto corners = terrain.path(pose_.position, goal, kLongestPath);
  corners_.assign(corners.begin(), corners.end());
  goal_ = corners.empty() ? std::nullopt : std::optional{goal};
  return goal_.has_value();
}

void Puppet::stride(Time time) {
  const World& world = scene_.world();
  const Control& control = world.control(entity_);
  if (world.health(entity_) == 0) goal_.reset();
  if (!goal_ || !control.body || (catch_up() && !plan(*goal_))) return;

  const Handling& handling = this->handling();
  const double seconds = std::chrono::duration<double>{time - world.now()}.count();
  const Vec3 corner = corners_.front();
  const double left = flat_distance(pose_.position, corner);
  const double turn =
      left > 0 ? std::remainder(yaw_toward(pose_.position, corner) - pose_.yaw, 2 * std::numbers::pi) : 0;

  // A vehicle that turns slowly does so on the spot, so that it keeps to the path.
  if (handling.turn_rate && std::abs(turn) > 1e-4) {
    pose_.yaw += std::clamp(turn, -*handling.turn_rate * seconds, *handling.turn_rate * seconds);
    return report(true, time);
  }

  const double before = std::min(speed_, control.speed);
  speed_ = handling.acceleration ? std::min(control.speed, before + *handling.acceleration * seconds) : control.speed;
  const double metres = (handling.acceleration ? (before + speed_) / 2 : speed_) * seconds;
  const bool there = metres + 1e-9 >= left;

  const Vec3 from = pose_.position;
  pose_ = {there ? corner : pose_.position + (corner - pose_.position) * (metres / left), pose_.yaw + turn};
  pose_.position.y = scene_.definition().terrain->sweep(from, pose_.position).end.y;
  if (there) corners_.pop_front();
  if (corners_.empty()) goal_.reset();
  report(!goal_, time);
}

std::vector<EntityId> Puppet::hit_list(const Cast& cast) const {
  const World& world = scene_.world();
  const auto skills = world.skills(entity_);
  const auto known = std::ranges::find(skills, cast.skill, &KnownSkill::id);
  const Step* step = known == skills.end() ? nullptr : known->skill->listed_step();
  if (step == nullptr) return {};

  const Pose at = placement(world, entity_, cast, *known->skill, *step);
  std::vector<EntityId> hits = world.entities();
  std::erase_if(hits, [&](EntityId other) {
    const Archetype& archetype = scene_.rules().archetypes[world.archetype(other)];
    const Stance stance = world.diplomacy().stance(world.side(entity_), world.side(other));
    const bool shown = other == entity_ || scene_.interest().sees(entity_.index(), other.index());
    return !shown || world.zone(other) != nullptr || !suits(step->affects, stance, world.health(other) > 0) ||
           !touches(*step->shape, at, {world.pose(other).position, archetype.radius, archetype.height});
  });

  std::ranges::stable_sort(hits, {},
                           [&](EntityId hit) { return flat_distance(at.position, world.pose(hit).position); });
  hits.resize(std::min<std::size_t>(hits.size(), step->max_targets));
  return hits;
}

}  // namespace fray::workbench
