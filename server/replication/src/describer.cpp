#include "describer.hpp"

#include <fray/proto/values.hpp>

#include "catalog.hpp"

namespace fray {
namespace {

// The rules' enumerations go on the wire by number.
static_assert(static_cast<int>(MotionState::dead) == wire::Motion::DEAD);
static_assert(static_cast<int>(ActionState::fear) == wire::Action::FEAR);
static_assert(static_cast<int>(Strike::Kind::chain) == wire::Strike::CHAIN);
static_assert(static_cast<int>(Stance::hostile) == wire::Diplomacy::HOSTILE);

constexpr unsigned kPublicParts = Change::kMotion | Change::kAction | Change::kHealth | Change::kMaxHealth |
                                  Change::kEffects | Change::kSide | Change::kPhase | Change::kLevel | Change::kActing;

void write_flight(const Flight& flight, wire::Flight& out) {
  out.set_lift(static_cast<float>(flight.lift));
  out.set_gravity(static_cast<float>(flight.gravity));
  out.set_top_at(static_cast<std::uint32_t>(flight.top_at.count()));
  out.set_drift(static_cast<std::uint32_t>(flight.drift.count()));
  out.set_held_at(static_cast<std::uint32_t>(flight.held_at.count()));
  out.set_held_for(static_cast<std::uint32_t>(flight.held_for.count()));
}

void write_gesture(const Gesture& gesture, wire::Acting::Gesture& out) {
  const Composite& clips = gesture.clips;
  if (clips.wind_up) out.set_wind_up(position(*clips.wind_up));
  if (clips.loop) out.set_loop(position(*clips.loop));
  if (clips.end) out.set_end(position(*clips.end));
  out.set_length(clips.length.count());

  out.set_start(millis(gesture.start));
  if (gesture.duration != clips.length) out.set_duration(gesture.duration.count());
  out.set_led(gesture.led);
}

void write_acting(const Acting& acting, Time now, wire::Acting& out) {
  const HitStop& stop = acting.hit_stop;
  const bool stopped = now < stop.caught_up();
  if (stopped) {
    out.mutable_hit_stop()->set_start(millis(stop.start));
    out.mutable_hit_stop()->set_duration(static_cast<std::uint32_t>(stop.duration.count()));
  }
  if (acting.gesture && (stopped ? stop.start : now) < acting.gesture->ends()) {
    write_gesture(*acting.gesture, *out.mutable_gesture());
  }
  if (acting.stop_frame) {
    out.mutable_stop_frame()->set_clip(position(acting.stop_frame->clip));
    out.mutable_stop_frame()->set_at(static_cast<std::uint32_t>(acting.stop_frame->at.count()));
  }
}

template <class Message>
void write_cause(const Cause& cause, Message& out) {
  if (const auto* skill = std::get_if<SkillId>(&cause)) out.set_skill(position(*skill));
  if (const auto* effect = std::get_if<EffectId>(&cause)) out.set_effect(position(*effect));
}

void write_zone(const Zone& zone, wire::Zone& out) {
  write_cause(zone.cause, out);
  out.set_step(zone.step);
  write(zone.shape, *out.mutable_shape());
  out.set_ends(millis(zone.ends));
}

/// The shape that a client takes a strike to have, unless it is told otherwise.
std::optional<Shape> catalog_shape(const Strike& strike, const Rules& rules) {
  const auto* skill = std::get_if<SkillId>(&strike.cause);
  if (skill == nullptr || strike.step >= rules.skills[*skill].steps.size()) return std::nullopt;
  return rules.skills[*skill].steps[strike.step].shape;
}

}  // namespace

proto::PackedPose Describer::pose(EntityId entity) const {
  const Motion& motion = world_.motion(entity);
  return packer_.pack(motion.curve() ? motion.end() : world_.pose(entity));
}

bool Describer::is_public(Change change) const {
  return change.has(kPublicParts) || (change.has(Change::kBuild) && !archetype(change.entity).slots.empty());
}

void Describer::state(Change change, wire::Update& out, EntityId reader) const {
  const EntityId entity = change.entity;
  out.set_entity(entity.value);

  if (change.has(Change::kMotion)) motion(world_.motion(entity), *out.mutable_motion());
  if (change.has(Change::kAction)) action(world_.action(entity), *out.mutable_action());
  if (change.has(Change::kActing)) write_acting(world_.acting(entity), world_.now(), *out.mutable_acting());
  if (change.has(Change::kMotion) && world_.motion(entity).state == MotionState::dead &&
      !archetype(entity).clips.empty()) {
    out.mutable_motion()->set_start(millis(world_.motion(entity).start));
  }
  if (change.has(Change::kHealth)) out.set_health(world_.health(entity));
  if (change.has(Change::kMaxHealth)) out.set_max_health(world_.max_health(entity));
  if (change.has(Change::kEffects)) effects(entity, *out.mutable_effects());
  if (change.has(Change::kSide)) side(entity, reader, *out.mutable_side());
  if (change.has(Change::kPhase)) out.set_phase(world_.phase(entity));
  if (change.has(Change::kLevel)) out.set_level(world_.level(entity));
  if (change.has(Change::kBuild) && !archetype(entity).slots.empty()) parts(entity, *out.mutable_parts());
}

void Describer::whole_state(EntityId entity, wire::Update& out) const {
  state({entity, kPublicParts | Change::kBuild}, out);
  if (const Zone* zone = world_.zone(entity)) write_zone(*zone, *out.mutable_zone());

  if (out.motion().ByteSizeLong() == 0) out.clear_motion();
  if (out.action().ByteSizeLong() == 0) out.clear_action();
  if (out.acting().ByteSizeLong() == 0) out.clear_acting();
  if (out.effects().active().empty()) out.clear_effects();
  if (out.side().ByteSizeLong() == 0) out.clear_side();
  if (out.phase() == 1) out.clear_phase();
  if (out.level() == 1) out.clear_level();

  for (std::size_t row = 0; row < scene_.rules().properties.size(); ++row) {
    const auto id = static_cast<PropertyId>(row);
    if (scene_.rules().properties[id].visible == Audience::all && !world_.property(entity, id).nothing())
      property(entity, id, out);
  }
}

void Describer::property(EntityId entity, PropertyId id, wire::Update& out) const {
  auto& entry = *out.add_properties();
  entry.set_property(position(id));
  if (const Value& value = world_.property(entity, id); !value.nothing()) proto::write(value, *entry.mutable_value());
}

bool Describer::veiled(EntityId entity) const {
  const EntityId master = world_.side(entity).master;
  return (master != entity && hidden(master)) || hidden(world_.owner(entity));
}

void Describer::motion(const Motion& motion, wire::Motion& out) const {
  out.set_state(static_cast<wire::Motion::State>(motion.state));
  out.set_speed(static_cast<float>(motion.speed));
  out.set_vehicle(motion.vehicle.value);
  out.set_seat(motion.seat);
  out.set_aim(proto::pack_yaw(motion.aim));
  if (!motion.curve()) return;

  out.set_start(millis(motion.start));
  out.set_duration(static_cast<std::uint32_t>(motion.duration.count()));
  out.set_from(proto::write_pose(packer_.pack(motion.from)));
  out.set_to(proto::write_pose(packer_.pack(motion.end())));
  out.set_height(static_cast<float>(motion.height));
  if (motion.clip) out.set_clip(position(*motion.clip));
  if (motion.scale != 1) out.set_scale(static_cast<float>(motion.scale));
  if (motion.height_scale) out.set_height_scale(static_cast<float>(*motion.height_scale));
  if (motion.span) out.set_span(static_cast<std::uint32_t>(motion.span->count()));
  if (motion.flight) write_flight(*motion.flight, *out.mutable_flight());
}

void Describer::action(const Action& action, wire::Action& out) const {
  if (action.state == ActionState::none) return;

  out.set_state(static_cast<wire::Action::State>(action.state));
  out.set_start(millis(action.start));
  out.set_duration(action.duration.count());
  out.set_skill(position(action.skill));
  out.set_target(mention(action.target));
}

void Describer::effects(EntityId bearer, wire::Effects& out) const {
  for (const ActiveEffect& effect : world_.effects(bearer)) {
    auto& entry = *out.add_active();
    entry.set_effect(position(effect.effect));
    if (effect.stacks != 1) entry.set_stacks(effect.stacks);
    if (effect.ends != kNever) entry.set_ends(millis(effect.ends));
    if (effect.rank != 1) entry.set_rank(effect.rank);
    if (effect.source.entity != bearer) entry.set_source(mention(effect.source.entity));
    entry.set_dormant(effect.dormant);
  }
}

void Describer::side(EntityId entity, EntityId reader, wire::Side& out) const {
  const Side& side = world_.side(entity);
  const auto name = [&](EntityId other) { return other == reader ? other.value : mention(other); };

  if (side.faction != archetype(entity).faction) out.set_faction(side.faction);
  if (side.party != archetype(entity).party) out.set_party(side.party);
  out.set_guild(side.guild);
  out.set_duel(side.duel);
  if (side.master != entity) out.set_master(name(side.master));
  out.set_crewed(side.crew == entity);
  out.set_owner(name(world_.owner(entity)));
}

void Describer::parts(EntityId vehicle, wire::Parts& out) const {
  const auto& slots = archetype(vehicle).slots;
  const auto& gear = world_.gear(vehicle);
  for (std::uint32_t slot = 0; slot < slots.size(); ++slot) {
    const auto part = gear.find(slots[slot].key);
    if (part == gear.end()) continue;

    auto& entry = *out.add_fitted();
    entry.set_slot(slot);
    entry.set_gear(position(part->second));
  }
}

void Describer::strike(const Strike& strike, EntityId previous, wire::Strike& out) const {
  write_cause(strike.cause, out);
  out.set_step(strike.step);
  out.set_kind(static_cast<wire::Strike::Kind>(strike.kind));
  if (strike.caster != strike.witness) out.set_caster(mention(strike.caster));
  out.set_target(mention(strike.target));

  if (strike.shape != catalog_shape(strike, scene_.rules())) {
    strike.shape ? write(*strike.shape, *out.mutable_shape()) : out.set_shapeless(true);
  }

  // A place on a hidden target would give away where it stands.
  const bool travels = strike.kind != Strike::Kind::land;
  if ((travels || strike.shape) && !hidden(strike.target)) {
    out.set_at(proto::write_pose(packer_.pack(strike.at)));
    out.set_flight(static_cast<std::uint32_t>(strike.flight.count()));
  }
  if (travels && (strike.kind != Strike::Kind::chain || !hidden(previous))) {
    out.set_from(proto::write_pose(packer_.pack({strike.from})));
  }
}

bool Describer::plain(const Strike& strike) const {
  return strike.kind == Strike::Kind::land && std::holds_alternative<SkillId>(strike.cause) && strike.step == 0 &&
         !strike.shape && world_.exists(strike.target) && !hidden(strike.target) && !hidden(strike.caster);
}

void Describer::hit(const Hit& hit, wire::Hit& out) const {
  if (const auto source = mention(hit.source); source != hit.target.value) out.set_source(source);
  write_cause(hit.cause, out);
  if (hit.school) out.set_school(position(*hit.school));

  out.set_amount(hit.amount);
  out.set_absorbed(hit.absorbed);
  out.set_heal(hit.kind == Amount::Kind::heal);
  out.set_missed(hit.missed);
  out.set_crit(hit.crit);
  out.set_killed(hit.killed);
  out.set_immune(hit.immune);
}

void Describer::interruption(const Interruption& interruption, wire::Interruption& out) const {
  out.set_source(mention(interruption.source));
  out.set_skill(position(interruption.skill));
}

void Describer::diplomacy(wire::Diplomacy& out) const {
  for (const auto& [pair, stance] : world_.diplomacy().factions) {
    auto& entry = *out.add_factions();
    entry.set_faction(pair.first);
    entry.set_other(pair.second);
    entry.set_stance(static_cast<wire::Diplomacy::Stance>(stance));
  }
  for (const auto& [guild, other] : world_.diplomacy().wars) {
    auto& entry = *out.add_wars();
    entry.set_guild(guild);
    entry.set_other(other);
  }
}

}  // namespace fray
