#include "world/targeting.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

namespace fray {
namespace {

constexpr Vec3 kChest{.y = kChestHeight};
constexpr double kPackingError = Hindsight::kPackingError;
/// A listed hit that misses its shape by more than this, and by more than the shape's own size, is no mistake.
constexpr double kFarOut = 5;
/// A client may go on showing one who has left its view for this long.
constexpr Millis kAfterimage{1000};
/// How long a client may go without hearing of a reload.
constexpr Millis kLongestIgnorance{60'000};
/// A cast that has begun still lands on a target that has got this far out of range.
constexpr double kRangeSlack = 3;
/// In radians. Without a limit, a point at the caster's feet would be inside any arc.
constexpr double kMostPointError = 0.05;
/// How many in a circle it takes to find one target, when half are foes and the shape is a quarter of it.
constexpr double kCandidatesForEach = 8;

}  // namespace

Targeting::Targeting(Context& context, const Stats& stats, const Bodies& bodies, const Sides& sides,
                     const Influence& influence, Suspects& suspects)
    : context_(context), stats_(stats), bodies_(bodies), sides_(sides), influence_(influence), suspects_(suspects) {
  measure();
}

void Targeting::measure() {
  double radius = 0;
  double seat_reach = 0;
  for (const Archetype& archetype : context_.rules->archetypes) {
    radius = std::max(radius, archetype.radius);
    for (const auto& seat : archetype.seats) seat_reach = std::max(seat_reach, flat_distance({}, seat.offset));
  }
  overhang_ = radius + seat_reach;
}

bool Targeting::may_name(EntityId caster, const Cast& cast, const Skill& skill) const {
  if (!affects(kind_for(skill.aim), {caster, sides_[caster]}, cast.target)) return false;

  const bool concealed = hidden(cast.target) && bodies_.carrier(cast.target) != bodies_.carrier(caster);
  if (concealed && skill.aim == Skill::Aim::enemy) return false;
  return (!concealed && !cast.stamp) || shown(caster, cast.target);
}

std::optional<Refusal> Targeting::check_aim(EntityId caster, const Cast& cast, const Skill& skill,
                                            bool under_way) const {
  if (skill.aim == Skill::Aim::self) return std::nullopt;

  if (skill.targeted() && !may_name(caster, cast, skill)) return Refusal::no_target;

  const Vec3 from = bodies_.footing(caster).position;
  const double radius = skill.targeted() ? context_.archetype(cast.target).radius : 0;
  const double allowance = cast.stamp || !skill.targeted() ? kPackingError : 0;
  const auto check_place = [&](Vec3 place, Vec3 foot) -> std::optional<Refusal> {
    const double gap = flat_distance(bodies_.pose(caster).position, place) - radius;
    const double least_gap = gap - allowance - (under_way ? kRangeSlack : 0);
    if (!spans(context_.terrain, from, foot, least_gap, skill.range)) return Refusal::out_of_range;
    if (!under_way && skill.min_range > 0 && gap < skill.min_range - allowance) return Refusal::too_close;
    if (!skill.targeted() && !context_.terrain.ground(place)) return Refusal::out_of_sight;

    const bool seen = !skill.needs_sight || context_.terrain.sight(from + kChest, foot + kChest);
    return seen ? std::nullopt : std::optional{Refusal::out_of_sight};
  };

  const Vec3 place = skill.targeted() ? bodies_.pose(cast.target).position : cast.point;
  const auto refusal = check_place(place, aim(caster, cast, skill).position);
  if (!refusal || !skill.targeted() || !cast.stamp) return refusal;

  const Hindsight shown_at{context_, bodies_, caster, cast, cast.target};
  return shown_at.any([&](Vec3 base, Vec3 foot) { return !check_place(base, foot); }) ? std::nullopt : refusal;
}

bool Targeting::facing(EntityId caster, const Cast& cast, const Skill& skill) const {
  const Body& body = bodies_[caster];
  if (!skill.arc && !body.riding()) return true;

  // A target has width, and may have moved since the client saw it.
  const Pose at = aim(caster, cast, skill);
  const double width = skill.targeted() ? context_.archetype(cast.target).radius + leeway(caster, cast) : kPackingError;
  const double distance = flat_distance(bodies_.footing(caster).position, at.position);
  const double allowance = std::min(std::atan2(width, distance), skill.targeted() ? std::numbers::pi : kMostPointError);
  const auto within = [&](std::optional<double> arc, double middle) {
    return !arc || std::abs(std::remainder(at.yaw - middle, 2 * std::numbers::pi)) <= *arc / 2 + allowance;
  };

  if (skill.aim != Skill::Aim::self && !within(skill.arc, bodies_.pose(caster).yaw)) return false;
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
  if (!context_.roster.exists(target) || context_.roster.archetype(target) == context_.rules->area) return false;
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
  const auto find_within = [&](double radius) {
    nearby_.clear();
    context_.space.near(query.at.position, radius + overhang_, nearby_);
  };
  const double whole = reach(query.shape);
  find_within(whole);

  // In a crowd, a small circle mostly holds as many as are wanted, and nobody outside it could come before them.
  const double part = kCandidatesForEach * std::max(query.limit, 1U) / static_cast<double>(nearby_.size() + 1);
  if (part < 0.5) {
    for (double radius = whole * std::sqrt(part); radius < whole; radius *= 2) {
      find_within(radius);
      select_nearest(query, radius);
      if (selected_.size() == query.limit) return selected_;
    }
    find_within(whole);
  }

  select_nearest(query, std::numeric_limits<double>::infinity());
  return selected_;
}

void Targeting::select_nearest(const Query& query, double within) {
  touched_.clear();
  for (const EntityId target : nearby_) {
    if (!selects(query, target)) continue;

    const Cylinder body = cylinder(target);
    const double distance = flat_distance(query.at.position, body.base);
    if (distance <= within && touches(query.shape, query.at, body)) touched_.emplace_back(distance, target);
  }

  selected_.clear();
  std::ranges::sort(touched_);
  for (const auto& [distance, target] : touched_) {
    if (selected_.size() == query.limit) break;
    if (exposed_to(query, bodies_.footing(target).position)) selected_.push_back(target);
  }
}

std::span<const EntityId> Targeting::verify(const Query& query, const Cast& cast) {
  // Under friendly fire it would pay to leave friends off a list.
  const bool fresh = cast.stamp && context_.now - *cast.stamp <= context_.lag.max_hit_age;
  if (!fresh || (context_.rules->friendly_fire > 0 && query.affects == Step::Affects::enemies)) return search(query);

  const EntityId caster = query.source.entity;
  const auto list = std::span{cast.hits}.first(std::min<std::size_t>(cast.hits.size(), query.limit));
  selected_.clear();

  // A shape that is placed by the cast's target is placed by where that one is now.
  const bool anchored = cast.target != caster && context_.roster.exists(cast.target);
  const double slack = anchored ? leeway(caster, cast) + kPackingError : kPackingError;

  bool blamed = false;
  for (auto entry = list.begin(); entry != list.end(); ++entry) {
    if (std::find(list.begin(), entry, *entry) != entry) continue;

    if (const auto refusal = check_entry(query, cast, *entry, slack)) {
      context_.journal.events().lost_hits.push_back({caster, *entry, *refusal});
      blamed = blamed || forged(query, cast, *entry);
    } else {
      selected_.push_back(*entry);
    }
  }
  // It may have listed them by the shape that the skill had before.
  const bool outdated = cast.heard <= context_.reloaded && context_.now <= context_.reloaded + kLongestIgnorance;
  if (blamed && !outdated) suspects_.blame(caster, Refusal::bad_hit_list);
  return selected_;
}

std::optional<Refusal> Targeting::check_entry(const Query& query, const Cast& cast, EntityId target,
                                              double slack) const {
  const EntityId caster = query.source.entity;
  if (!context_.roster.exists(target) || !selects(query, target) || !shown(caster, target)) return Refusal::no_target;

  const Cylinder body = cylinder(target);
  Refusal refusal = Refusal::out_of_range;
  const bool holds = Hindsight{context_, bodies_, caster, cast, target}.any([&](Vec3 base, Vec3 foot) {
    if (!touches(query.shape, query.at, {base, body.radius + slack, body.height})) return false;

    refusal = Refusal::out_of_sight;
    return exposed_to(query, foot);
  });
  return holds ? std::nullopt : std::optional{refusal};
}

bool Targeting::forged(const Query& query, const Cast& cast, EntityId target) const {
  const EntityId caster = query.source.entity;
  const Time heard = std::min(cast.heard, *cast.stamp);
  if (target != caster && !context_.space.seen_since(caster, target, heard - kAfterimage)) return true;

  // Targets die, leave and run while a list is on its way, and its client may not have known where it stood itself.
  const bool placed = !bodies_[caster].riding() && bodies_[caster].taken_over_at < heard - kAfterimage && !cast.target;
  if (!placed || !context_.roster.exists(target) || !shown(caster, target)) return false;

  const Cylinder body = cylinder(target);
  const double furthest = 2 * reach(query.shape) + body.radius + kFarOut;
  const Hindsight shown_at{context_, bodies_, caster, cast, target};
  return shown_at.whole() &&
         !shown_at.any([&](Vec3 base, Vec3 /*foot*/) { return flat_distance(query.at.position, base) <= furthest; });
}

bool Targeting::selects(const Query& query, EntityId target) const {
  if (std::ranges::find(query.except, target) != query.except.end()) return false;
  if (!query.finds_hidden && hidden(target)) return false;
  if (affects(query.affects, query.source, target)) return true;

  // Friendly fire spares the source, its summons and its crew.
  const Side& side = query.source.side;
  return context_.rules->friendly_fire > 0 && query.indiscriminate && query.affects == Step::Affects::enemies &&
         affects(Step::Affects::allies, query.source, target) && !bodies_.sheltered(target) &&
         sides_[target].master != side.master && (!side.crew || sides_[target].crew != side.crew);
}

/// Whether no floor or wall keeps the shape from a target that it touches.
bool Targeting::exposed_to(const Query& query, Vec3 foot) const {
  const Vec3 at = query.at.position;
  return on_its_floor(context_.terrain, query.shape, at, foot) && context_.terrain.sight(at + kChest, foot + kChest);
}

bool Targeting::shown(EntityId caster, EntityId target) const {
  return target == caster || context_.space.sees(caster, target);
}

Cylinder Targeting::cylinder(EntityId entity) const {
  const Archetype& archetype = context_.archetype(entity);
  return {bodies_.pose(entity).position, archetype.radius, archetype.height};
}

double Targeting::leeway(EntityId caster, const Cast& cast) const {
  return cast.stamp ? kPackingError + Hindsight{context_, bodies_, caster, cast, cast.target}.drift() : 0;
}

}  // namespace fray
