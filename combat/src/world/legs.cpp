#include "world/legs.hpp"

namespace fray {
namespace {

/// As often as a client reports.
constexpr Millis kStride{100};

}  // namespace

void Legs::walk(EntityId entity, const std::vector<Vec3>& route, double pace) {
  if (route.empty() || !can_walk(entity)) return stop(entity);

  walks_[entity].route.assign(route.rbegin(), route.rend());
  walks_[entity].pace = pace;
  set_out(entity);
}

void Legs::stop(EntityId entity) {
  if (walking(entity) && bodies_[entity].motion.state == MotionState::move) bodies_.enter(entity, Motion{});
  walks_[entity].route.clear();
}

void Legs::on_stride(const Timer& timer) {
  const EntityId entity = timer.entity;
  Walk& walk = walks_[entity];
  walk.timer_set = false;
  if (!walking(entity) || !can_walk(entity) || bodies_[entity].displacements != walk.displacements) return stop(entity);

  Pose pose = bodies_[entity].pose;
  double left = stats_.attribute(entity, kSpeed) * walk.pace * std::chrono::duration<double>{kStride}.count();
  while (left > 0 && !walk.route.empty()) {
    const Vec3 goal = walk.route.back();
    const double distance = flat_distance(pose.position, goal);
    const bool arrives = distance <= left;
    const Sweep sweep = context_.terrain_for(entity).sweep(
        pose.position, arrives ? goal : pose.position + (goal - pose.position) * (left / distance));

    pose = {sweep.end, distance > 0 ? yaw_toward(pose.position, goal) : pose.yaw};
    left -= distance;
    if (arrives) walk.route.pop_back();
    if (sweep.barred()) walk.route.clear();
  }

  bodies_.carry(entity, pose);
  if (walking(entity)) {
    set_out(entity);
  } else {
    bodies_.enter(entity, Motion{});
    context_.rouse(entity);
  }
}

bool Legs::barred(EntityId entity) const {
  const std::vector<Vec3>& route = walks_[entity].route;
  Sweep sweep{bodies_[entity].pose.position};
  for (auto goal = route.rbegin(); goal != route.rend() && !sweep.barred(); ++goal) {
    sweep = context_.terrain_for(entity).sweep(sweep.end, *goal);
  }
  return sweep.barred();
}

bool Legs::can_walk(EntityId entity) const {
  if (context_.blockers.kept_by(entity)) return false;

  const Body& body = bodies_[entity];
  if (body.action.casting() && context_.rules->skills[body.action.skill].moving_ends) return false;
  return body.on_foot() && !body.rooted && body.action.state != ActionState::stun &&
         stats_.attribute(entity, kSpeed) > 0;
}

void Legs::set_out(EntityId entity) {
  Walk& walk = walks_[entity];
  const Motion& motion = bodies_[entity].motion;
  const double speed = stats_.attribute(entity, kSpeed) * walk.pace;
  if (motion.state != MotionState::move || motion.speed != speed) {
    bodies_.enter(entity, Motion{.state = MotionState::move, .speed = speed});
  }

  walk.displacements = bodies_[entity].displacements;
  if (!walk.timer_set) context_.timers.set({context_.now + kStride, Timer::Kind::stride, entity});
  walk.timer_set = true;
}

}  // namespace fray
