#include "interest_space.hpp"

#include <algorithm>
#include <stdexcept>
#include <string>

namespace fray {
namespace {

/// More than rounding to floats can move a point within 100 km of the origin.
constexpr double kFloatError = 0.05;
/// Enough for the oldest hit list that is judged, from a client whose last frame was a heartbeat.
constexpr Millis kViewMemory{4000};
/// Forgetting moves all that is left, which in a crowd is hundreds.
constexpr Millis kForgetEvery{1000};

aoi::Point flat(Vec3 point) {
  return {static_cast<float>(point.x), static_cast<float>(point.z)};
}

}  // namespace

std::string misfit(const aoi::Settings& views, const Archetype& archetype) {
  const std::size_t group = 1 + archetype.seats.size();
  const auto lacking = [&](std::size_t room, const char* setting) {
    return "group of " + std::to_string(group) + " cannot fit a view of " + std::to_string(room) + ": raise " +
           setting + " (the group is \"" + archetype.key + "\" and its riders)";
  };

  if (group == 1) return {};
  if (group > views.cap) return lacking(views.cap, "`interest.cap`");
  if (!views.player_quota || !views.npc_quota) return {};

  // A group may borrow across the quotas, so it is their sum that limits it.
  const std::size_t quotas = std::size_t{*views.player_quota} + *views.npc_quota;
  return group > quotas ? lacking(quotas, "`interest.player_quota` or `interest.npc_quota`") : std::string{};
}

InterestSpace::InterestSpace(const SceneDefinition& scene)
    : scene_(scene), interest_(scene.interest, flat(scene.terrain->bounds().min), flat(scene.terrain->bounds().max)) {}

void InterestSpace::update(Time now) {
  now_ = now;
  for (const aoi::Change& change : interest_.update(now.time_since_epoch())) {
    if (change.kind != aoi::Change::Kind::leave) continue;

    if (change.observer >= departures_.size()) departures_.resize(change.observer + 1);
    auto& left = departures_[change.observer];
    if (!left.empty() && left.front().time < now - kViewMemory - kForgetEvery) {
      left.erase(left.begin(), std::ranges::lower_bound(left, now - kViewMemory, {}, &Departure::time));
    }
    left.push_back({change.subject, now});
  }
}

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
  if (const std::string why = misfit(scene_.interest, archetype); !why.empty()) throw std::invalid_argument(why);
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

void InterestSpace::alight(EntityId rider, Vec3 at) {
  interest_.alight(rider.index(), flat(at));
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

bool InterestSpace::seen_since(EntityId observer, EntityId subject, Time since) const {
  // It goes by index, so one who took the place of an entity that was seen has the benefit of the doubt.
  const auto is_subject = [&](const auto& entry) { return entry.subject == subject.index(); };
  if (since < now_ - kViewMemory || std::ranges::any_of(interest_.view(observer.index()), is_subject)) return true;

  return observer.index() < departures_.size() &&
         std::ranges::any_of(
             departures_[observer.index()],
             [&](const Departure& left) { return is_subject(left) && left.time >= since; });
}

Millis InterestSpace::screen_age(EntityId observer, EntityId subject) const {
  const auto view = interest_.view(observer.index());
  const auto slot = std::ranges::find(view, subject.index(), &aoi::Slot::subject);
  const std::size_t tier = slot != view.end() ? slot->tier : 0;

  // One period of waiting for the next record, and one of gliding to it.
  return 2 * scene_.tier_periods[tier] + scene_.tick;
}

bool InterestSpace::holds(EntityId entity) const {
  return entity && entity.index() < entities_.size() && entities_[entity.index()] == entity;
}

}  // namespace fray
