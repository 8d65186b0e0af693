#include "world/targeting.hpp"

#include <algorithm>

namespace fray {
namespace {

constexpr Vec3 kChest{.y = kChestHeight};
/// How much older than a client's clock the positions on its screen can be: a tier's wait, then interpolation.
constexpr Millis kScreenAge{300};
/// The most that packing for the wire moves a position.
constexpr double kPackingError = 0.1;

}  // namespace

Targeting::Targeting(Context& context, const Stats& stats, const Bodies& bodies, Suspects& suspects)
    : context_(context), stats_(stats), bodies_(bodies), suspects_(suspects) {
  double radius = 0;
  double seat_reach = 0;
  for (const Archetype& archetype : context.rules.archetypes) {
    radius = std::max(radius, archetype.radius);
    for (const auto& seat : archetype.seats) seat_reach = std::max(seat_reach, flat_distance({}, seat.offset));
  }
  overhang_ = radius + seat_reach;
}

std::optional<Refusal> Targeting::check_aim(EntityId caster, const Cast& cast) const {
  const Skill& skill = context_.rules.skills[cast.skill];
  if (skill.aim == Skill::Aim::self) return std::nullopt;

  const Vec3 from = bodies_.footing(caster).position;
  if (skill.aim == Skill::Aim::point) {
    const auto ground = context_.terrain.ground(cast.point);
    if (flat_distance(bodies_.pose(caster).position, cast.point) > skill.range + kPackingError) {
      return Refusal::out_of_range;
    }
    if (!ground || !context_.terrain.sight(from + kChest, Vec3{cast.point.x, *ground, cast.point.z} + kChest)) {
      return Refusal::out_of_sight;
    }
    return std::nullopt;
  }

  const auto side = skill.aim == Skill::Aim::enemy ? Skill::Affects::enemies : Skill::Affects::allies;
  if (!affects(side, caster, cast.target)) return Refusal::no_target;
  if (cast.stamp && !shown(caster, cast.target)) return Refusal::no_target;

  const Cylinder target = cylinder(cast.target);
  const double gap = flat_distance(bodies_.pose(caster).position, target.base) - target.radius;
  if (gap > skill.range + leeway(cast.target, cast.stamp)) return Refusal::out_of_range;
  if (!in_sight(from, cast.target)) return Refusal::out_of_sight;
  return std::nullopt;
}

std::span<const EntityId> Targeting::select(EntityId caster, const Cast& cast, Pose at) {
  const Skill& skill = context_.rules.skills[cast.skill];
  const bool fresh_list = cast.stamp && context_.now - *cast.stamp <= context_.lag.max_hit_age;

  selected_.clear();
  if (!skill.shape) {
    selected_.push_back(skill.aim == Skill::Aim::self ? caster : cast.target);
  } else if (skill.select == Skill::Select::client && fresh_list) {
    verify(caster, cast, at);
  } else {
    search(caster, skill, at);
  }
  return selected_;
}

void Targeting::search(EntityId caster, const Skill& skill, Pose at) {
  nearby_.clear();
  context_.space.near(at.position, reach(*skill.shape) + overhang_, nearby_);

  touched_.clear();
  for (const EntityId target : nearby_) {
    if (!affects(skill.affects, caster, target)) continue;

    const Cylinder body = cylinder(target);
    if (touches(*skill.shape, at, body)) touched_.emplace_back(flat_distance(at.position, body.base), target);
  }

  std::ranges::sort(touched_);
  for (const auto& [distance, target] : touched_) {
    if (selected_.size() == skill.max_targets) break;
    if (in_sight(at.position, target)) selected_.push_back(target);
  }
}

void Targeting::verify(EntityId caster, const Cast& cast, Pose at) {
  const Skill& skill = context_.rules.skills[cast.skill];
  const auto list = std::span{cast.hits}.first(std::min<std::size_t>(cast.hits.size(), skill.max_targets));
  bool forged = list.size() < cast.hits.size();

  // Targets die, leave and run while a list is on its way, so an entry that fails is lost without blame.
  for (auto entry = list.begin(); entry != list.end(); ++entry) {
    const EntityId target = *entry;
    if (std::find(list.begin(), entry, target) != entry) {
      forged = true;
      continue;
    }
    if (!affects(skill.affects, caster, target) || !shown(caster, target)) continue;

    Cylinder body = cylinder(target);
    body.radius += leeway(target, cast.stamp);
    if (touches(*skill.shape, at, body) && in_sight(at.position, target)) selected_.push_back(target);
  }

  if (forged) suspects_.blame(caster, Refusal::bad_hit_list);
}

bool Targeting::affects(Skill::Affects side, EntityId caster, EntityId target) const {
  if (!stats_.alive(target)) return false;
  if (side == Skill::Affects::all) return target != caster;

  const auto carrier = [&](EntityId entity) {
    return bodies_[entity].riding() ? bodies_[entity].motion.vehicle : entity;
  };
  const bool enemy =
      hostile(context_.archetype(caster), context_.archetype(target)) && carrier(caster) != carrier(target);
  return enemy == (side == Skill::Affects::enemies);
}

bool Targeting::shown(EntityId caster, EntityId target) const {
  return target == caster || context_.space.sees(caster, target);
}

bool Targeting::in_sight(Vec3 from, EntityId target) const {
  return context_.terrain.sight(from + kChest, bodies_.footing(target).position + kChest);
}

Cylinder Targeting::cylinder(EntityId entity) const {
  const Archetype& archetype = context_.archetype(entity);
  return {bodies_.pose(entity).position, archetype.radius, archetype.height};
}

double Targeting::leeway(EntityId target, std::optional<Time> stamp) const {
  if (!stamp) return 0;

  const EntityId mover = bodies_[target].riding() ? bodies_[target].motion.vehicle : target;
  const Millis moving =
      std::clamp(bodies_[mover].moved_at - (*stamp - kScreenAge), Millis{0}, context_.lag.max_hit_age);
  return kPackingError + stats_.attribute(mover, kSpeed) * static_cast<double>(moving.count()) / 1000;
}

}  // namespace fray
