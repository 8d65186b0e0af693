// How characters, and the vehicles that they ride, come into a scene and go out of it.
#include <stdexcept>
#include <utility>

#include "state.hpp"

namespace fray {

Scene::Joined Scene::join(const Join& join) {
  World::Spawn spawn = state_->starts.player(join.archetype, join.at);
  spawn.enters = true;
  const EntityId player = world().spawn(spawn);
  try {
    if (auto error = world().enter(player, join.arrival)) return {.error = std::move(error)};
  } catch (const std::invalid_argument& error) {
    if (world().exists(player)) world().despawn(player);
    return {.error = ScriptError{.message = error.what()}};
  }
  return {player};
}

Scene::Likeness Scene::leave(EntityId player) {
  world().leave(player);
  Likeness last = likeness(player);
  world().despawn(player);
  return last;
}

Scene::Likeness Scene::likeness(EntityId player) const {
  // One in the air is saved where it would have landed, not at the foot of what it is crossing.
  const Motion& motion = world().motion(player);
  const Pose footing = motion.flight ? Pose{motion.to, motion.from.yaw} : world().footing(player);
  Likeness likeness{world().archetype(player), footing, world().snapshot(player)};
  if (motion.state == MotionState::ride) likeness.ride = Ride{world().archetype(motion.vehicle), motion.seat};
  return likeness;
}

Scene::Company Scene::company(EntityId entity) const {
  const Motion& motion = world().motion(entity);
  const EntityId body = motion.state == MotionState::ride ? motion.vehicle : entity;
  const auto riders = world().riders(body);
  const auto is_character = [&](EntityId each) { return !state_->world.facts().character(each).empty(); };

  Company all{.carrier = riders.empty() ? EntityId{} : body};
  if (is_character(body)) {
    all.players.push_back({body});
  } else if (all.carrier) {
    all.vehicle = likeness(body);
  }
  for (std::uint32_t place = 0; place < riders.size(); ++place) {
    if (riders[place] && is_character(riders[place])) all.players.push_back({riders[place], place});
  }
  return all;
}

Scene::Likeness Scene::send_off(EntityId vehicle) {
  Likeness last = likeness(vehicle);
  world().send_off(vehicle);
  return last;
}

EntityId Scene::bring(const Likeness& vehicle, std::optional<Pose> at) {
  const EntityId entity = world().spawn(state_->starts.visitor(vehicle.archetype, at));
  try {
    world().restore(entity, vehicle.snapshot);
  } catch (const std::invalid_argument&) {
    world().despawn(entity);
    throw;
  }
  return entity;
}

bool Scene::seat(EntityId player, EntityId vehicle, std::uint32_t seat) {
  return world().seat(player, vehicle, seat);
}

bool fits(const Game& game, const SceneDefinition& scene, ArchetypeId vehicle) {
  return game.rules->archetypes.contains(vehicle) && misfit(scene.interest, game.rules->archetypes[vehicle]).empty();
}

}  // namespace fray
