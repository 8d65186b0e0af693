// The World's calls other than step(): each checks what it is given and asks the system concerned.
#include <cmath>
#include <stdexcept>
#include <string>

#include "world/check_rules.hpp"
#include "world/sanity.hpp"
#include "world/systems.hpp"

namespace fray {

EntityId Systems::checked(EntityId entity) const {
  if (!context.roster.exists(entity)) throw std::invalid_argument("there is no entity " + std::to_string(entity.value));
  return entity;
}

Vec3 Systems::grounded(Vec3 point) const {
  const auto ground = sane(point, context.terrain) ? context.terrain.ground(point) : std::nullopt;
  if (!ground) {
    throw std::invalid_argument("there is no ground at x " + std::to_string(point.x) + ", z " +
                                std::to_string(point.z));
  }
  return {point.x, *ground, point.z};
}

World::World(const Definition& definition) : systems_(std::make_unique<Systems>(definition)) {
  check_rules(definition.rules, definition.hooks != nullptr);
}

World::~World() = default;

EntityId World::spawn(const Spawn& spawn) {
  const auto noted = systems_->tape.note<Spawn>(spawn);
  Systems& s = *systems_;
  if (!s.context.rules->archetypes.contains(spawn.archetype)) throw std::invalid_argument("there is no such archetype");
  if (!sane_yaw(spawn.yaw)) throw std::invalid_argument("a yaw must be a finite number of radians");
  s.context.space.check_spawn(s.context.rules->archetypes[spawn.archetype]);

  if (spawn.respawn.value_or(Millis{0}) < Millis{0}) throw std::invalid_argument("a respawn time cannot be negative");
  if (spawn.keeps) {
    const bool free = static_cast<std::size_t>(*spawn.keeps) < terrain().blockers().size() && !keeper(*spawn.keeps);
    if (!free) throw std::invalid_argument("there is no such blocker, or it has a keeper already");
    if (!s.context.rules->archetypes[spawn.archetype].seats.empty())
      throw std::invalid_argument("a vehicle cannot keep a blocker");
  }

  const EntityId entity = s.spawn(spawn);
  if (spawn.observes) s.context.space.observe(entity);
  if (spawn.enters) s.dispatch.hush(entity);
  s.settle();
  return entity;
}

void World::despawn(EntityId entity) {
  const auto noted = systems_->tape.note<taped::Despawn>(entity);
  systems_->despawn(systems_->checked(entity));
  systems_->settle();
}

void World::send_off(EntityId vehicle) {
  const auto noted = systems_->tape.note<taped::SendOff>(vehicle);
  Systems& s = *systems_;
  if (riders(vehicle).empty() || s.players.find(vehicle) != nullptr)
    throw std::invalid_argument("only a vehicle that is no character can be sent off");

  s.visits.depart(vehicle);
  despawn(vehicle);
}

bool World::seat(EntityId rider, EntityId vehicle, std::uint32_t seat) {
  const auto noted = systems_->tape.note<taped::Seat>(rider, vehicle, seat);
  Systems& s = *systems_;
  const bool seated = s.vehicles.place_in_seat(s.checked(rider), s.checked(vehicle), seat);
  s.context.borders.forget_entrances(rider);
  s.settle();
  return seated;
}

void World::teleport(EntityId entity, Pose to) {
  perform({.target = entity, .deed = deed::Teleport{{systems_->grounded(to.position), to.yaw}}});
}

void World::perform(const Order& order) {
  const auto noted = systems_->tape.note<Order>(order);
  Systems& s = *systems_;
  if (const std::string_view fault = fault_of(order.deed, *s.context.rules); !fault.empty()) {
    throw std::invalid_argument(std::string{fault});
  }
  if (order.target) s.checked(order.target);
  if (const auto* set = std::get_if<deed::SetBlocker>(&order.deed);
      set != nullptr && !s.context.blockers.find(set->key)) {
    throw std::invalid_argument("there is no blocker \"" + set->key + '"');
  }

  s.scripts.post(order);
  s.settle();
}

void World::set_modifiers(EntityId entity, std::uint32_t source, std::span<const Modifier> modifiers) {
  const auto noted =
      systems_->tape.note<taped::SetModifiers>(entity, source, std::vector(modifiers.begin(), modifiers.end()));
  for (const Modifier& modifier : modifiers) {
    if (!systems_->context.rules->attributes.contains(modifier.attribute) ||
        !std::isfinite(modifier.flat + modifier.percent)) {
      throw std::invalid_argument("a modifier needs one of the game's attributes, and finite numbers");
    }
  }
  systems_->stats.set_source(systems_->checked(entity), Stats::Origin::host, source, modifiers);
  systems_->settle();
}

void World::set_skill_enabled(SkillId skill, bool enabled) {
  const auto noted = systems_->tape.note<taped::SwitchSkill>(skill, enabled);
  if (!systems_->context.rules->skills.contains(skill)) throw std::invalid_argument("there is no such skill");

  if (enabled) {
    systems_->casts.disabled().erase(skill);
  } else {
    systems_->casts.disabled().insert(skill);
  }
}

const std::set<SkillId>& World::disabled_skills() const {
  return systems_->casts.disabled();
}

Time World::now() const {
  return systems_->context.now;
}

const std::string& World::instance() const {
  return systems_->context.instance;
}

const Terrain& World::terrain() const {
  return systems_->context.terrain;
}

EntityId World::keeper(BlockerId blocker) const {
  return systems_->context.blockers.keeper(blocker);
}

std::span<const RegionId> World::regions_of(EntityId entity) const {
  return systems_->context.borders.of(systems_->checked(entity));
}

bool World::exists(EntityId entity) const {
  return systems_->context.roster.exists(entity);
}

EntityId World::at_index(std::uint32_t index) const {
  return systems_->context.roster.at_index(index);
}

std::vector<EntityId> World::entities() const {
  return systems_->context.roster.all();
}

ArchetypeId World::archetype(EntityId entity) const {
  return systems_->context.roster.archetype(systems_->checked(entity));
}

Pose World::pose(EntityId entity) const {
  return systems_->bodies.pose(systems_->checked(entity));
}

Pose World::footing(EntityId entity) const {
  return systems_->bodies.footing(systems_->checked(entity));
}

const Motion& World::motion(EntityId entity) const {
  return systems_->bodies[systems_->checked(entity)].motion;
}

const Action& World::action(EntityId entity) const {
  return systems_->bodies[systems_->checked(entity)].action;
}

const Acting& World::acting(EntityId entity) const {
  return systems_->actors.acting(systems_->checked(entity));
}

std::optional<Cue> World::cue(EntityId entity) const {
  return systems_->actors.cue(systems_->checked(entity), motion(entity), action(entity));
}

std::int64_t World::health(EntityId entity) const {
  return systems_->stats.health(systems_->checked(entity));
}

std::int64_t World::max_health(EntityId entity) const {
  return systems_->stats.max_health(systems_->checked(entity));
}

double World::attribute(EntityId entity, AttributeId attribute) const {
  if (!systems_->context.rules->attributes.contains(attribute)) {
    throw std::invalid_argument("there is no such attribute");
  }
  return systems_->stats.attribute(systems_->checked(entity), attribute);
}

std::span<const Pool> World::pools(EntityId entity) const {
  return systems_->stats.pools(systems_->checked(entity));
}

std::span<const ActiveEffect> World::effects(EntityId entity) const {
  return systems_->effects.on(systems_->checked(entity));
}

bool World::hidden(EntityId entity) const {
  return systems_->targeting.hidden(systems_->checked(entity));
}

std::span<const KnownSkill> World::skills(EntityId entity) const {
  return systems_->books.skills(systems_->checked(entity));
}

const std::map<std::string, GearId>& World::gear(EntityId entity) const {
  return systems_->books.gear(systems_->checked(entity));
}

const Side& World::side(EntityId entity) const {
  return systems_->sides[systems_->checked(entity)];
}

const Diplomacy& World::diplomacy() const {
  return systems_->sides.diplomacy();
}

EntityId World::owner(EntityId entity) const {
  return systems_->summons.owner(systems_->checked(entity));
}

std::uint32_t World::phase(EntityId entity) const {
  return systems_->notes.phase(systems_->checked(entity));
}

std::uint32_t World::level(EntityId entity) const {
  return systems_->books.level(systems_->checked(entity));
}

const Value& World::property(EntityId entity, PropertyId property) const {
  if (!systems_->context.rules->properties.contains(property)) throw std::invalid_argument("there is no such property");
  return systems_->properties.get(systems_->checked(entity), property);
}

const Zone* World::zone(EntityId entity) const {
  return systems_->areas.zone(systems_->checked(entity));
}

std::span<const Threat> World::threats(EntityId entity) const {
  return systems_->threats.list(systems_->checked(entity));
}

EntityId World::victim(EntityId entity) const {
  return systems_->threats.victim(systems_->checked(entity));
}

Facts& World::facts() {
  return systems_->scripts;
}

const Cooldowns& World::cooldowns(EntityId entity) const {
  return systems_->books.cooldowns(systems_->checked(entity));
}

std::span<const EntityId> World::riders(EntityId vehicle) const {
  return systems_->vehicles.riders(systems_->checked(vehicle));
}

const Control& World::control(EntityId entity) const {
  return systems_->steering.control(systems_->checked(entity));
}

Conduct World::conduct(EntityId entity) const {
  const Systems& s = *systems_;
  return {s.casts.error(s.checked(entity)), s.steering.error(entity), s.suspects.score(entity),
          s.witnesses.reputation(entity)};
}

}  // namespace fray
