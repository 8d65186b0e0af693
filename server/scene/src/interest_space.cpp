#include "interest_space.hpp"

#include <stdexcept>
#include <string>

namespace fray {
namespace {

/// More than rounding to floats can move a point within 100 km of the origin.
constexpr double kFloatError = 0.05;

aoi::Point flat(Vec3 point) {
  return {static_cast<float>(point.x), static_cast<float>(point.z)};
}

}  // namespace

InterestSpace::InterestSpace(const aoi::Settings& settings, Bounds bounds)
    : settings_(settings), interest_(settings, flat(bounds.min), flat(bounds.max)) {}

void InterestSpace::set_target(EntityId observer, EntityId target) {
  if (holds(observer)) interest_.set_target(observer.index(), sees(observer, target) ? target.index() : aoi::kNobody);
}

void InterestSpace::note_priorities(const World& world, const Events& events) {
  const auto aimed = [&](EntityId caster, EntityId target) {
    if (sees(caster, target)) set_target(caster, target);
  };

  for (const Strike& strike : events.strikes) {
    const bool by_choice = std::holds_alternative<SkillId>(strike.cause) && strike.witness == strike.caster;
    if (by_choice) aimed(strike.caster, strike.target);
  }
  for (const Change& change : events.changes) {
    if (change.has(Change::kAction) && holds(change.entity)) aimed(change.entity, world.action(change.entity).target);
  }
  for (const Hit& hit : events.hits) {
    if (hit.kind != Amount::Kind::damage || hit.source == hit.target) continue;
    if (holds(hit.source) && holds(hit.target)) interest_.note_attacker(hit.target.index(), hit.source.index());
  }
}

/// Otherwise it would be aoi that refused, in the middle of the step in which one rider too many boarded.
void InterestSpace::check_spawn(const Archetype& archetype) const {
  const std::size_t group = 1 + archetype.seats.size();
  const auto require = [&](std::size_t room, const char* setting) {
    if (group == 1 || group <= room) return;
    throw std::invalid_argument("group of " + std::to_string(group) + " cannot fit a view of " + std::to_string(room) +
                                ": raise " + setting + " (the group is \"" + archetype.key + "\" and its riders)");
  };

  require(settings_.cap, "`interest.cap`");
  // A group may borrow across the quotas, so it is their sum that limits it.
  if (settings_.player_quota && settings_.npc_quota) {
    require(std::size_t{*settings_.player_quota} + *settings_.npc_quota,
            "`interest.player_quota` or `interest.npc_quota`");
  }
}

void InterestSpace::add(EntityId entity, const Archetype& archetype, Vec3 at) {
  if (entity.index() >= entities_.size()) entities_.resize(entity.index() + 1);
  entities_[entity.index()] = entity;
  interest_.add(entity.index(),
                {.at = flat(at), .player = archetype.player, .boss = archetype.boss, .party = archetype.party});
}

void InterestSpace::remove(EntityId entity) {
  entities_[entity.index()] = {};
  interest_.remove(entity.index());
}

void InterestSpace::move(EntityId entity, Vec3 to) {
  interest_.move(entity.index(), flat(to));
}

void InterestSpace::teleport(EntityId entity, Vec3 to) {
  interest_.teleport(entity.index(), flat(to));
}

void InterestSpace::board(EntityId rider, EntityId vehicle) {
  interest_.board(rider.index(), vehicle.index());
}

void InterestSpace::leave(EntityId rider, Vec3 at) {
  interest_.leave(rider.index(), flat(at));
}

void InterestSpace::set_hidden(EntityId entity, bool hidden) {
  interest_.set_hidden(entity.index(), hidden);
}

void InterestSpace::set_party(EntityId entity, std::uint32_t party) {
  interest_.set_party(entity.index(), party);
}

void InterestSpace::near(Vec3 centre, double radius, std::vector<EntityId>& found) {
  nearby_.clear();
  interest_.near(flat(centre), static_cast<float>(radius + kFloatError), nearby_);
  for (const aoi::Id index : nearby_) found.push_back(entities_[index]);
}

bool InterestSpace::sees(EntityId observer, EntityId subject) const {
  return holds(observer) && holds(subject) && interest_.sees(observer.index(), subject.index());
}

bool InterestSpace::holds(EntityId entity) const {
  return entity && entity.index() < entities_.size() && entities_[entity.index()] == entity;
}

}  // namespace fray
