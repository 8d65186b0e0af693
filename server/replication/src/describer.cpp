#include "describer.hpp"

namespace fray {
namespace {

// The rules' enumerations go on the wire by number.
static_assert(static_cast<int>(MotionState::dead) == wire::Motion::DEAD);
static_assert(static_cast<int>(ActionState::stun) == wire::Action::STUN);
static_assert(static_cast<int>(Refusal::bad_hit_list) == wire::REFUSAL_BAD_HIT_LIST);

std::int64_t millis(Time time) {
  return time.time_since_epoch().count();
}

wire::Refusal on_wire(std::optional<Refusal> refusal) {
  return refusal ? static_cast<wire::Refusal>(*refusal) : wire::REFUSAL_NONE;
}

void write(const Control& control, wire::Control& out) {
  out.set_epoch(control.epoch);
  out.mutable_position()->set_x(control.pose.position.x);
  out.mutable_position()->set_y(control.pose.position.y);
  out.mutable_position()->set_z(control.pose.position.z);
  out.set_yaw(control.pose.yaw);
  out.set_correction(on_wire(control.correction));
  out.set_body(control.body.value);
  out.set_speed(control.speed);
  out.set_speed_serial(control.speed_serial);
}

void write(std::span<const ActiveEffect> effects, wire::Effects& out) {
  for (const ActiveEffect& effect : effects) {
    auto& entry = *out.add_active();
    entry.set_effect(static_cast<std::uint32_t>(effect.effect));
    entry.set_stacks(effect.stacks);
    entry.set_ends(millis(effect.ends));
  }
}

}  // namespace

proto::PackedPose Describer::pose(EntityId entity) const {
  const Motion& motion = world_.motion(entity);
  return packer_.pack(motion.curve() ? Pose{motion.to, motion.from.yaw} : world_.pose(entity));
}

void Describer::state(Change change, wire::Update& out) const {
  const EntityId entity = change.entity;
  out.set_entity(entity.value);

  if (change.has(Change::kMotion)) motion(world_.motion(entity), *out.mutable_motion());
  if (change.has(Change::kAction)) action(world_.action(entity), *out.mutable_action());
  if (change.has(Change::kHealth)) out.set_health(world_.health(entity));
  if (change.has(Change::kMaxHealth)) out.set_max_health(world_.max_health(entity));
  if (change.has(Change::kEffects)) write(world_.effects(entity), *out.mutable_effects());
}

void Describer::motion(const Motion& motion, wire::Motion& out) const {
  out.set_state(static_cast<wire::Motion::State>(motion.state));
  out.set_speed(static_cast<float>(motion.speed));
  out.set_vehicle(motion.vehicle.value);
  out.set_seat(motion.seat);
  if (!motion.curve()) return;

  out.set_start(millis(motion.start));
  out.set_duration(static_cast<std::uint32_t>(motion.duration.count()));
  out.set_from(proto::write_pose(packer_.pack(motion.from)));
  out.set_to(proto::write_pose(packer_.pack({motion.to, motion.from.yaw})));
  out.set_height(static_cast<float>(motion.height));
  if (motion.state != MotionState::dash) return;

  out.set_clip(static_cast<std::uint32_t>(motion.clip));
  out.set_scale(static_cast<float>(motion.scale));
}

void Describer::action(const Action& action, wire::Action& out) const {
  if (action.state == ActionState::none) return;

  out.set_state(static_cast<wire::Action::State>(action.state));
  out.set_start(millis(action.start));
  out.set_duration(action.duration.count());
  out.set_skill(static_cast<std::uint32_t>(action.skill));
  out.set_target(mention(action.target));
}

void Describer::strike(const Strike& strike, wire::Strike& out) const {
  out.set_skill(static_cast<std::uint32_t>(strike.skill));
  out.set_target(mention(strike.target));

  // A shape placed on a hidden target would give away where it stands.
  const bool on_hidden = strike.target.value != out.target();
  if (rules_.skills[strike.skill].shape && !on_hidden) out.set_at(proto::write_pose(packer_.pack(strike.at)));
}

void Describer::hit(const Hit& hit, wire::Hit& out) const {
  out.set_source(mention(hit.source));
  if (const auto* skill = std::get_if<SkillId>(&hit.cause)) {
    out.set_skill(static_cast<std::uint32_t>(*skill));
  } else {
    out.set_effect(static_cast<std::uint32_t>(std::get<EffectId>(hit.cause)));
  }

  out.set_amount(hit.amount);
  out.set_absorbed(hit.absorbed);
  out.set_heal(hit.kind == Amount::Kind::heal);
  out.set_missed(hit.missed);
  out.set_crit(hit.crit);
  out.set_killed(hit.killed);
}

bool Describer::driven(Change change) const {
  const EntityId entity = change.entity;
  return change.has(Change::kPose) && !world_.control(entity).body && !world_.riders(entity).empty() &&
         !world_.motion(entity).curve();
}

void Describer::own_state(Change change, wire::Own& out) const {
  const EntityId entity = change.entity;
  if (change.has(Change::kControl)) write(world_.control(entity), *out.mutable_control());
  if (driven(change)) out.set_driven_to(proto::write_pose(pose(entity)));

  if (change.has(Change::kPools)) {
    for (const Pool& pool : world_.pools(entity)) {
      auto& entry = *out.add_pools();
      entry.set_value(pool.value);
      entry.set_max(pool.max);
      entry.set_regen(pool.regen);
      entry.set_at(millis(pool.at));
    }
  }
  if (change.has(Change::kAttributes)) {
    for (std::size_t index = 0; index < rules_.attributes.size(); ++index) {
      out.add_attributes(world_.attribute(entity, static_cast<AttributeId>(index)));
    }
  }
}

void Describer::cooldowns(EntityId entity, wire::Cooldowns& out) const {
  const Cooldowns& cooldowns = world_.cooldowns(entity);
  out.set_global(millis(cooldowns.global));
  for (const Cooldowns::Entry& cooldown : cooldowns.skills) {
    auto& entry = *out.add_skills();
    entry.set_skill(static_cast<std::uint32_t>(cooldown.skill));
    entry.set_ready(millis(cooldown.ready));
  }
}

void Describer::verdict(const Verdict& verdict, wire::Verdict& out) {
  out.set_request(verdict.request);
  out.set_refusal(on_wire(verdict.refusal));
  out.set_wait(verdict.wait.count());
}

std::uint64_t Describer::mention(EntityId entity) const {
  return world_.exists(entity) && world_.hidden(entity) ? 0 : entity.value;
}

}  // namespace fray
