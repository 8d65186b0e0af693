// What only an entity's own client is told.
#include <optional>

#include <fray/combat/utf8.hpp>

#include "catalog.hpp"
#include "describer.hpp"

namespace fray {
namespace {

// A refusal goes on the wire by number.
static_assert(static_cast<int>(Refusal::declined) == wire::REFUSAL_DECLINED);

wire::Refusal on_wire(std::optional<Refusal> refusal) {
  return refusal ? static_cast<wire::Refusal>(*refusal) : wire::REFUSAL_NONE;
}

void write_control(const Control& control, wire::Control& out) {
  out.set_epoch(control.epoch);
  write(control.pose.position, *out.mutable_position());
  out.set_yaw(control.pose.yaw);
  out.set_correction(on_wire(control.correction));
  out.set_body(control.body.value);
  out.set_speed(control.speed);
  out.set_speed_serial(control.speed_serial);
}

void write_cooldowns(const Cooldowns& cooldowns, wire::Cooldowns& out) {
  const auto write_lock = [](const Cooldowns::Lock& lock, wire::Cooldowns::Lock& entry) {
    entry.set_tag(position(lock.tag));
    entry.set_until(millis(lock.until));
  };

  out.set_global(millis(cooldowns.global));
  for (const Cooldowns::Entry& cooldown : cooldowns.skills) {
    auto& entry = *out.add_skills();
    entry.set_skill(position(cooldown.skill));
    entry.set_ready(millis(cooldown.ready));
  }
  for (const Cooldowns::Lock& lock : cooldowns.groups) write_lock(lock, *out.add_groups());
  for (const Cooldowns::Lock& lock : cooldowns.lockouts) write_lock(lock, *out.add_lockouts());
  if (cooldowns.latest) {
    out.mutable_latest()->set_skill(position(cooldowns.latest->skill));
    out.mutable_latest()->set_stamp(millis(cooldowns.latest->stamp));
  }
}

}  // namespace

bool Describer::driven(Change change) const {
  if (!change.has(Change::kPose) || world_.control(change.entity).body) return false;

  const Motion& motion = world_.motion(change.entity);
  return !motion.curve() && motion.state != MotionState::ride;
}

void Describer::own_state(Change change, wire::Own& out) const {
  const EntityId entity = change.entity;
  if (change.has(Change::kControl)) write_control(world_.control(entity), *out.mutable_control());
  if (change.has(Change::kCooldowns)) write_cooldowns(world_.cooldowns(entity), *out.mutable_cooldowns());
  if (change.has(Change::kBuild)) build(entity, *out.mutable_build());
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
    for (std::size_t index = 0; index < scene_.rules().attributes.size(); ++index) {
      out.add_attributes(world_.attribute(entity, static_cast<AttributeId>(index)));
    }
  }
}

void Describer::build(EntityId entity, wire::Build& out) const {
  for (const KnownSkill& known : world_.skills(entity)) {
    auto& entry = *out.add_skills();
    entry.set_skill(position(known.id));
    entry.set_rank(known.rank);
    entry.set_mounted(known.mounted);
    if (known.tweaked) write(*known.skill, *entry.mutable_tweaked());
  }
  for (const auto& [slot, gear] : world_.gear(entity)) {
    // A script may give a slot any bytes for a name, and such a string would make the whole frame unreadable.
    if (!is_utf8(slot)) continue;

    auto& entry = *out.add_gear();
    entry.set_slot(slot);
    entry.set_gear(position(gear));
  }
}

void Describer::verdict(const Verdict& verdict, wire::Verdict& out) {
  out.set_request(verdict.request);
  out.set_refusal(on_wire(verdict.refusal));
  out.set_wait(verdict.wait.count());
  if (!verdict.explanation.empty()) out.set_explanation(verdict.explanation);
}

}  // namespace fray
