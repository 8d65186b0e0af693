#include "world/targeting.hpp"

#include <algorithm>
#include <numbers>

namespace fray {
namespace {

constexpr Vec3 kChest{.y = kChestHeight};
/// How much older than a client's clock the positions on its screen can be: a tier's wait, then interpolation.
constexpr Millis kScreenAge{300};
/// The most that packing for the wire moves a position.
constexpr double kPackingError = 0.1;
/// A cast that has begun still lands on a target that has got this far out of range.
constexpr double kRangeSlack = 3;
/// In radians. Without a limit, a point at the caster's feet would be inside any arc.
constexpr double kMostPointError = 0.05;

}  // namespace

Targeting::Targeting(Context& context, const Stats& stats, const Bodies& bodies, const Sides& sides,
                     const Influence& influence)
    : context_(context), stats_(stats), bodies_(bodies), sides_(sides), influence_(influence) {
  double radius = 0;
  double seat_reach = 0;
  for (const Archetype& archetype : context.rules.archetypes) {
    radius = std::max(radius, archetype.radius);
    for (const auto& seat : archetype.seats) seat_reach = std::max(seat_reach, flat_distance({}, seat.offset));
  }
  overhang_ = radius + seat_reach;
}

std::optional<Refusal> Targeting::check_aim(EntityId caster, const Cast& cast, const Skill& skill,
                                            bool under_way) const {
  if (skill.aim == Skill::Aim::self) return std::nullopt;

  Vec3 place = cast.point;
  double radius = 0;
  double allowance = kPackingError;
  if (skill.targeted()) {
    if (!affects(kind_for(skill.aim), {caster, sides_[caster]}, cast.target)) return Refusal::no_target;

    const bool concealed = hidden(cast.target) && bodies_.carrier(cast.target) != bodies_.carrier(caster);
    if (concealed && (skill.aim == Skill::Aim::enemy || !shown(caster, cast.target))) return Refusal::no_target;
    if (cast.stamp && !shown(caster, cast.target)) return Refusal::no_target;

    place = bodies_.pose(cast.target).position;
    radius = context_.archetype(cast.target).radius;
    allowance = leeway(cast.target, cast.stamp);
  }

  const double gap = flat_distance(bodies_.pose(caster).position, place) - radius;
  const double least_gap = gap - allowance - (under_way ? kRangeSlack : 0);
  const Vec3 from = bodies_.footing(caster).position;
  const Vec3 to = aim(caster, cast, skill).position;
  if (!spans(context_.terrain, from, to, least_gap, skill.range)) return Refusal::out_of_range;
  if (!under_way && skill.min_range > 0 && gap < skill.min_range - allowance) return Refusal::too_close;
  if (!skill.targeted() && !context_.terrain.ground(place)) return Refusal::out_of_sight;

  const bool seen = !skill.needs_sight || context_.terrain.sight(from + kChest, to + kChest);
  return seen ? std::nullopt : std::optional{Refusal::out_of_sight};
}

bool Targeting::facing(EntityId caster, const Cast& cast, const Skill& skill) const {
  const Body& body = bodies_[caster];
  if (!skill.facing && !body.riding()) return true;

  // A target has width, and may have moved since the client saw it.
  const Pose at = aim(caster, cast, skill);
  const double width =
      skill.targeted() ? context_.archetype(cast.target).radius + leeway(cast.target, cast.stamp) : kPackingError;
  const double distance = flat_distance(bodies_.footing(caster).position, at.position);
  const double allowance = std::min(std::atan2(width, distance), skill.targeted() ? std::numbers::pi : kMostPointError);
  const auto within = [&](std::optional<double> arc, double middle) {
    return !arc || std::abs(std::remainder(at.yaw - middle, 2 * std::numbers::pi)) <= *arc / 2 + allowance;
  };

  if (skill.aim != Skill::Aim::self && !within(skill.facing, bodies_.pose(caster).yaw)) return false;
  if (!body.riding() || (skill.targeted() && cast.target == caster)) return true;

  const Archetype::Seat& seat = context_.archetype(body.motion.vehicle).seats[body.motion.seat];
  return within(seat.arc, bodies_[body.motion.vehicle].pose.yaw + seat.yaw);
}

Pose Targeting::aim(EntityId caster, const Cast& cast, const Skill& skill) const {
  const Pose own = bodies_.footing(caster);
  if (skill.aim == Skill::Aim::self) return {own.position, cast.yaw.value_or(own.yaw)};

  Vec3 place = skill.targeted() ? bodies_.footing(cast.target).position : cast.point;
  place.y = context_.terrain.ground(place).value_or(place.y);
  return {place, flat_distance(own.position, place) > 0 ? yaw_toward(own.position, place) : own.yaw};
}

bool Targeting::affects(Step::Affects kind, const Source& source, EntityId target) const {
  if (!context_.roster.exists(target) || context_.roster.archetype(target) == context_.rules.area) return false;
  if (stats_.alive(target) == (kind == Step::Affects::corpses)) return false;

  const Stance stance = sides_.stance(source.side, target);
  if (stance != Stance::friendly && bodies_.sheltered(target)) return false;

  switch (kind) {
    case Step::Affects::enemies: return stance == Stance::hostile;
    case Step::Affects::all: return target != source.entity;
    case Step::Affects::party:
      return stance == Stance::friendly && (source.side.master == sides_[target].master ||
                                            (source.side.party != 0 && source.side.party == sides_[target].party));
    default: return stance == Stance::friendly;
  }
}

Step::Affects Targeting::kind_for(Skill::Aim aim) {
  if (aim == Skill::Aim::corpse) return Step::Affects::corpses;
  return aim == Skill::Aim::enemy ? Step::Affects::enemies : Step::Affects::allies;
}

bool Targeting::in_sight(Vec3 from, EntityId target) const {
  return context_.terrain.sight(from + kChest, bodies_.footing(target).position + kChest);
}

bool Targeting::within(Vec3 from, EntityId target, double range, double edge) const {
  const double gap = flat_distance(from, bodies_.pose(target).position) - edge;
  return gap <= range && spans(context_.terrain, from, bodies_.footing(target).position, gap, range);
}

std::span<const EntityId> Targeting::search(const Query& query) {
  nearby_.clear();
  context_.space.near(query.at.position, reach(query.shape) + overhang_, nearby_);

  touched_.clear();
  for (const EntityId target : nearby_) {
    if (!selects(query, target)) continue;

    const Cylinder body = cylinder(target);
    if (touches(query.shape, query.at, body))
      touched_.emplace_back(flat_distance(query.at.position, body.base), target);
  }

  selected_.clear();
  std::ranges::sort(touched_);
  for (const auto& [distance, target] : touched_) {
    if (selected_.size() == query.limit) break;
    if (exposed_to(query, target)) selected_.push_back(target);
  }
  return selected_;
}

std::span<const EntityId> Targeting::verify(const Query& query, const Cast& cast) {
  // Under friendly fire it would pay to leave friends off a list.
  const bool fresh = cast.stamp && context_.now - *cast.stamp <= context_.lag.max_hit_age;
  if (!fresh || (context_.rules.friendly_fire > 0 && query.affects == Step::Affects::enemies)) return search(query);

  const EntityId caster = query.source.entity;
  const auto list = std::span{cast.hits}.first(std::min<std::size_t>(cast.hits.size(), query.limit));
  selected_.clear();

  // Targets die, leave and run while a list is on its way, so an entry that fails is lost without blame.
  for (auto entry = list.begin(); entry != list.end(); ++entry) {
    const EntityId target = *entry;
    if (std::find(list.begin(), entry, target) != entry || !selects(query, target) || !shown(caster, target)) continue;

    Cylinder body = cylinder(target);
    body.radius += leeway(target, cast.stamp);
    if (touches(query.shape, query.at, body) && exposed_to(query, target)) selected_.push_back(target);
  }
  return selected_;
}

bool Targeting::selects(const Query& query, EntityId target) const {
  if (std::ranges::find(query.except, target) != query.except.end()) return false;
  if (!query.finds_hidden && hidden(target)) return false;
  if (affects(query.affects, query.source, target)) return true;

  // Friendly fire spares the source, its summons and its crew.
  const Side& side = query.source.side;
  return context_.rules.friendly_fire > 0 && query.indiscriminate && query.affects == Step::Affects::enemies &&
         affects(Step::Affects::allies, query.source, target) && !bodies_.sheltered(target) &&
         sides_[target].master != side.master && (!side.crew || sides_[target].crew != side.crew);
}

/// Whether no floor or wall keeps the shape from a target that it touches.
bool Targeting::exposed_to(const Query& query, EntityId target) const {
  const Vec3 at = query.at.position;
  const Vec3 foot = bodies_.footing(target).position;
  return on_its_floor(context_.terrain, query.shape, at, foot) && context_.terrain.sight(at + kChest, foot + kChest);
}

bool Targeting::shown(EntityId caster, EntityId target) const {
  return target == caster || context_.space.sees(caster, target);
}

Cylinder Targeting::cylinder(EntityId entity) const {
  const Archetype& archetype = context_.archetype(entity);
  return {bodies_.pose(entity).position, archetype.radius, archetype.height};
}

double Targeting::leeway(EntityId target, std::optional<Time> stamp) const {
  if (!stamp) return 0;

  const EntityId mover = bodies_.carrier(target);
  const Millis moving =
      std::clamp(bodies_[mover].moved_at - (*stamp - kScreenAge), Millis{0}, context_.lag.max_hit_age);
  return kPackingError + stats_.attribute(mover, kSpeed) * static_cast<double>(moving.count()) / 1000;
}

}  // namespace fray
