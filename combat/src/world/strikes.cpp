#include "world/strikes.hpp"

#include "world/curves.hpp"

namespace fray {

Pose Strikes::aim(EntityId caster, const Cast& cast) const {
  const Skill& skill = context_.rules.skills[cast.skill];
  const Pose own = bodies_.footing(caster);
  if (skill.aim == Skill::Aim::self) return {own.position, cast.yaw.value_or(own.yaw)};

  Vec3 place = skill.targeted() ? bodies_.footing(cast.target).position : cast.point;
  place.y = context_.terrain.ground(place).value_or(place.y);
  return {place, flat_distance(own.position, place) > 0 ? yaw_toward(own.position, place) : own.yaw};
}

bool Strikes::land(EntityId caster, const Cast& cast) {
  const Skill& skill = context_.rules.skills[cast.skill];
  if (skill.targeted() && !stats_.alive(cast.target)) return false;

  const Pose at = aim(caster, cast);
  const EntityId aimed_at = skill.targeted() ? cast.target : EntityId{};
  context_.journal.events().strikes.push_back({context_.now, caster, cast.skill, aimed_at, at});

  for (const EntityId target : targeting_.select(caster, cast, at)) affect(caster, cast.skill, at, target);

  const Archetype& archetype = context_.archetype(caster);
  const auto dash = archetype.dashes.find(cast.skill);
  if (dash != archetype.dashes.end() && stats_.alive(caster) && bodies_[caster].able()) {
    const Pose from{bodies_.pose(caster).position, at.yaw};
    bodies_.enter(caster, dash_curve(context_, from, dash->second, archetype.root_scale));
  }
  return true;
}

void Strikes::affect(EntityId caster, SkillId id, Pose at, EntityId target) {
  const Skill& skill = context_.rules.skills[id];

  if (skill.amount) {
    const double value = stats_.value(*skill.amount, caster);
    const Blow blow{.source = caster, .target = target, .cause = id, .kind = skill.amount->kind, .amount = value};
    if (!pipeline_.deal(blow)) return;
  }
  if (!stats_.alive(target)) return;

  for (const EffectId effect : skill.effects) effects_.apply(caster, target, effect);

  if (skill.knock_up) bodies_.enter(target, knock_up_curve(bodies_, target, *skill.knock_up));
  if (skill.knockback) {
    // Away from the middle of the shape; one who stands right there goes the way that the caster faces.
    const Vec3 place = bodies_.pose(target).position;
    const double yaw = flat_distance(at.position, place) > 0 ? yaw_toward(at.position, place) : at.yaw;
    bodies_.enter(target, knockback_curve(context_, bodies_, target, yaw, *skill.knockback));
  }
}

}  // namespace fray
