#include "mirror.hpp"

#include "bad_frame.hpp"

namespace fray::client {
namespace {

proto::PackedPose packed(std::string_view bytes) {
  const auto pose = proto::read_pose(bytes);
  if (!pose) throw BadFrame("a pose has the wrong length");
  return *pose;
}

}  // namespace

Mirror::Mirror(const SceneInfo& scene, Vec3 origin, const wire::Enter& self)
    : scene_(scene), rules_(scene.catalog->rules), origin_(origin), by_alias_(scene.cap) {
  enter(self);
}

void Mirror::apply(const wire::ServerFrame& frame, Events& events, Traffic& traffic) {
  for (const std::uint32_t alias : frame.leaves()) events.left.push_back(leave(alias));

  for (const wire::Enter& entering : frame.enters()) {
    if (entering.alias() >= by_alias_.size() || by_alias_[entering.alias()] != 0) throw BadFrame("an alias is in use");
    enter(entering);
    by_alias_[entering.alias()] = static_cast<std::uint32_t>(entities_.size() - 1);
    events.entered.push_back(entities_.back().id);
  }

  for (const wire::Update& update : frame.updates()) {
    const auto found = by_id_.find(update.entity());
    if (found == by_id_.end()) throw BadFrame("it updates an entity that is not in view");
    read_state(update, entities_[found->second]);
    read_events(update, time_of(frame.time()), events);
  }

  proto::MoveReader moves{frame.moves()};
  while (const auto alias = moves.next_alias()) {
    moves.apply(entities_[position_of(*alias)].packed_pose);
    ++traffic.moves;
  }
  if (moves.cut_short()) throw BadFrame("a movement record is cut short");
  traffic.move_bytes += frame.moves().size();
}

const Entity* Mirror::find(EntityId entity) const {
  const auto found = by_id_.find(entity.value);
  return found == by_id_.end() ? nullptr : &entities_[found->second];
}

Pose Mirror::pose(const Entity& entity, Time time) const {
  if (!entity.motion.curve()) return unpack(entity.packed_pose);
  return curve_pose(entity.motion, time, *scene_.terrain, scene_.animations->clips);
}

Pose Mirror::read_pose(std::string_view bytes) const {
  return unpack(packed(bytes));
}

void Mirror::enter(const wire::Enter& enter) {
  if (enter.state().entity() == 0) throw BadFrame("an entity has no id");

  Entity entity{.id = {enter.state().entity()},
                .archetype = row_of(rules_.archetypes, enter.archetype()),
                .packed_pose = packed(enter.pose())};
  read_state(enter.state(), entity);

  if (!by_id_.emplace(entity.id.value, entities_.size()).second) throw BadFrame("an entity enters twice");
  entities_.push_back(std::move(entity));
  aliases_.push_back(enter.alias());
}

EntityId Mirror::leave(std::uint32_t alias) {
  const std::uint32_t position = position_of(alias);
  const EntityId leaving = entities_[position].id;

  // The last entity fills the gap.
  by_alias_[aliases_.back()] = position;
  by_id_[entities_.back().id.value] = position;
  std::swap(entities_[position], entities_.back());
  aliases_[position] = aliases_.back();

  entities_.pop_back();
  aliases_.pop_back();
  by_alias_[alias] = 0;
  by_id_.erase(leaving.value);
  return leaving;
}

std::uint32_t Mirror::position_of(std::uint64_t alias) const {
  if (alias >= by_alias_.size() || by_alias_[alias] == 0) throw BadFrame("it uses an alias that is free");
  return by_alias_[alias];
}

void Mirror::read_state(const wire::Update& update, Entity& entity) const {
  if (update.has_motion()) entity.motion = read(update.motion());
  if (update.has_action()) entity.action = read(update.action());
  if (update.has_health()) entity.health = update.health();
  if (update.has_max_health()) entity.max_health = update.max_health();
  if (!update.has_effects()) return;

  entity.effects.clear();
  for (const auto& active : update.effects().active()) {
    entity.effects.push_back({row_of(rules_.effects, active.effect()), active.stacks(), time_of(active.ends())});
  }
}

void Mirror::read_events(const wire::Update& update, Time time, Events& events) const {
  const EntityId entity{update.entity()};

  for (const wire::Strike& strike : update.strikes()) {
    const Pose at = strike.at().empty() ? Pose{} : read_pose(strike.at());
    events.strikes.push_back({time, entity, row_of(rules_.skills, strike.skill()), {strike.target()}, at});
  }
  for (const wire::Hit& hit : update.hits()) {
    if (!hit.has_skill() && !hit.has_effect()) continue;

    const auto cause =
        hit.has_skill() ? Cause{row_of(rules_.skills, hit.skill())} : Cause{row_of(rules_.effects, hit.effect())};
    events.hits.push_back({.time = time,
                           .source = {hit.source()},
                           .target = entity,
                           .cause = cause,
                           .kind = hit.heal() ? Amount::Kind::heal : Amount::Kind::damage,
                           .amount = hit.amount(),
                           .absorbed = hit.absorbed(),
                           .missed = hit.missed(),
                           .crit = hit.crit(),
                           .killed = hit.killed()});
  }
}

Motion Mirror::read(const wire::Motion& in) const {
  if (!wire::Motion::State_IsValid(in.state())) return {};

  Motion motion{.state = static_cast<MotionState>(in.state()),
                .start = time_of(in.start()),
                .speed = measure_of(in.speed()),
                .duration = span_of(in.duration()),
                .height = measure_of(in.height()),
                .clip = static_cast<ClipId>(in.clip()),
                .scale = measure_of(in.scale()),
                .vehicle = {in.vehicle()},
                .seat = in.seat()};
  if (motion.curve()) {
    motion.from = read_pose(in.from());
    motion.to = read_pose(in.to()).position;
  }
  return motion;
}

Action Mirror::read(const wire::Action& in) const {
  if (!wire::Action::State_IsValid(in.state())) return {};

  Action action{.state = static_cast<ActionState>(in.state()),
                .start = time_of(in.start()),
                .duration = span_of(in.duration()),
                .target = {in.target()}};
  if (action.casting()) action.skill = row_of(rules_.skills, in.skill());
  return action;
}

Pose Mirror::unpack(const proto::PackedPose& packed) const {
  const auto along = [&](double origin, std::uint16_t value) { return proto::Axis{origin, scene_.step}.unpack(value); };

  Vec3 position{along(origin_.x, packed.x), origin_.y, along(origin_.z, packed.z)};
  position.y = packed.y ? along(origin_.y, *packed.y) : scene_.terrain->ground(position).value_or(origin_.y);
  return {position, proto::unpack_yaw(packed.yaw)};
}

}  // namespace fray::client
