#include "mirror.hpp"

#include <algorithm>

#include <fray/prefetch/prefetch.hpp>
#include <fray/proto/values.hpp>

#include "bad_frame.hpp"
#include "decode_assets.hpp"

namespace fray::client {
namespace {

proto::PackedPose packed(std::string_view bytes) {
  const auto pose = proto::read_pose(bytes);
  if (!pose) throw BadFrame("a pose has the wrong length");
  return *pose;
}

template <class Message>
Cause cause_of(const Message& in, const Rules& rules) {
  if (in.has_skill()) return row_of(rules.skills, in.skill());
  return in.has_effect() ? Cause{row_of(rules.effects, in.effect())} : Cause{};
}

Entity::Effect effect_of(const wire::Effects::Active& in, EntityId bearer, const Rules& rules) {
  return {.effect = row_of(rules.effects, in.effect()),
          .stacks = in.has_stacks() ? in.stacks() : 1,
          .ends = in.has_ends() ? time_of(in.ends()) : kNever,
          .rank = in.has_rank() ? in.rank() : 1,
          .source = in.has_source() ? EntityId{in.source()} : bearer,
          .dormant = in.dormant()};
}

Flight flight_of(const wire::Flight& in) {
  return {.lift = measure_of(in.lift()),
          .gravity = measure_of(in.gravity()),
          .top_at = Millis{in.top_at()},
          .drift = Millis{in.drift()},
          .held_at = Millis{in.held_at()},
          .held_for = Millis{in.held_for()}};
}

Gesture read_gesture(const wire::Acting::Gesture& in, const Rules& rules) {
  Gesture gesture{.clips = {.length = span_of(in.length())},
                  .start = time_of(in.start()),
                  .duration = span_of(in.has_duration() ? in.duration() : in.length()),
                  .led = in.led()};
  if (in.has_wind_up()) gesture.clips.wind_up = clip_of(rules, in.wind_up());
  if (in.has_loop()) gesture.clips.loop = clip_of(rules, in.loop());
  if (in.has_end()) gesture.clips.end = clip_of(rules, in.end());

  if (gesture.clips.empty() || std::min(gesture.clips.length, gesture.duration) <= Millis{0}) {
    throw BadFrame("a gesture has no clip or takes no time");
  }
  return gesture;
}

Acting read_acting(const wire::Acting& in, const Rules& rules) {
  Acting acting{.hit_stop = {time_of(in.hit_stop().start()), Millis{in.hit_stop().duration()}}};
  if (in.has_gesture()) acting.gesture = read_gesture(in.gesture(), rules);
  if (in.has_stop_frame())
    acting.stop_frame = Cue{clip_of(rules, in.stop_frame().clip()), Millis{in.stop_frame().at()}};
  return acting;
}

Diplomacy diplomacy_of(const wire::Diplomacy& in) {
  Diplomacy diplomacy;
  for (const auto& entry : in.factions()) {
    const bool known = wire::Diplomacy::Stance_IsValid(entry.stance());
    diplomacy.factions[Diplomacy::pair(entry.faction(), entry.other())] =
        known ? static_cast<Stance>(entry.stance()) : Stance::neutral;
  }
  for (const auto& war : in.wars()) diplomacy.wars.insert(Diplomacy::pair(war.guild(), war.other()));
  return diplomacy;
}

}  // namespace

Mirror::Mirror(const SceneInfo& scene, Vec3 origin, const wire::Enter& self)
    : scene_(scene), origin_(origin), by_alias_(scene.cap) {
  enter(self);
}

void Mirror::prefetch() const {
  fray::prefetch(self());
  prefetch_all<std::uint32_t>(by_alias_);
  for (const Entity& entity : visible()) fray::prefetch(entity.packed_pose);
}

void Mirror::apply(const wire::ServerFrame& frame, Events& events, Traffic& traffic) {
  for (const std::uint32_t alias : frame.leaves()) events.left.push_back(leave(alias));

  for (const wire::Enter& entering : frame.enters()) {
    if (entering.alias() >= by_alias_.size() || by_alias_[entering.alias()] != 0) throw BadFrame("an alias is in use");
    enter(entering);
    by_alias_[entering.alias()] = static_cast<std::uint32_t>(entities_.size() - 1);
    events.entered.push_back(entities_.back().id);
  }

  for (const wire::Update& update : frame.updates()) {
    const auto found = by_id_.find(update.entity());
    if (found == by_id_.end()) throw BadFrame("it updates an entity that is not in view");
    read_state(update, entities_[found->second]);
    read_events(update, time_of(frame.time()), events);
  }

  proto::MoveReader moves{frame.moves()};
  while (const auto alias = moves.next_alias()) {
    moves.apply(entities_[position_of(*alias)].packed_pose);
    ++traffic.moves;
  }
  if (moves.cut_short()) throw BadFrame("a movement record is cut short");
  traffic.move_bytes += frame.moves().size();

  for (const wire::Message& message : frame.messages()) {
    events.messages.push_back({{message.entity()}, message.name(), proto::read(message.body())});
  }
  for (const wire::Stay& stay : frame.stays()) {
    const bool known = wire::Stay::Reason_IsValid(stay.reason());
    events.stays.push_back({stay.scene(), known ? static_cast<Stay::Reason>(stay.reason()) : Stay::Reason::unknown});
  }
  if (frame.has_diplomacy()) diplomacy_ = diplomacy_of(frame.diplomacy());
}

void Mirror::clear(Events& events) {
  while (entities_.size() > 1) events.left.push_back(leave(aliases_.back()));
}

const Entity* Mirror::find(EntityId entity) const {
  const auto found = by_id_.find(entity.value);
  return found == by_id_.end() ? nullptr : &entities_[found->second];
}

Pose Mirror::pose(const Entity& entity, Time time) const {
  if (!entity.motion.curve()) return unpack(entity.packed_pose);
  return curve_pose(entity.motion, time, *scene_.terrain, scene_.catalog->rules.clips);
}

Pose Mirror::read_pose(std::string_view bytes) const {
  return unpack(packed(bytes));
}

void Mirror::enter(const wire::Enter& enter) {
  if (enter.state().entity() == 0) throw BadFrame("an entity has no id");

  Entity entity{.id = {enter.state().entity()},
                .archetype = row_of(rules().archetypes, enter.archetype()),
                .packed_pose = packed(enter.pose())};
  read_side(enter.state().side(), entity);
  read_parts(enter.state().parts(), entity);
  read_state(enter.state(), entity);

  if (!by_id_.emplace(entity.id.value, entities_.size()).second) throw BadFrame("an entity enters twice");
  entities_.push_back(std::move(entity));
  aliases_.push_back(enter.alias());
}

EntityId Mirror::leave(std::uint32_t alias) {
  const std::uint32_t position = position_of(alias);
  const EntityId leaving = entities_[position].id;

  // The last entity fills the gap.
  by_alias_[aliases_.back()] = position;
  by_id_[entities_.back().id.value] = position;
  std::swap(entities_[position], entities_.back());
  aliases_[position] = aliases_.back();

  entities_.pop_back();
  aliases_.pop_back();
  by_alias_[alias] = 0;
  by_id_.erase(leaving.value);
  return leaving;
}

std::uint32_t Mirror::position_of(std::uint64_t alias) const {
  if (alias >= by_alias_.size() || by_alias_[alias] == 0) throw BadFrame("it uses an alias that is free");
  return by_alias_[alias];
}

void Mirror::read_state(const wire::Update& update, Entity& entity) const {
  if (update.has_side()) read_side(update.side(), entity);
  if (update.has_motion()) {
    entity.motion = read(update.motion());
    if (entity.side.crew != entity.id) entity.side.crew = entity.motion.vehicle;
  }
  if (update.has_action()) entity.action = read(update.action());
  if (update.has_acting()) entity.acting = read_acting(update.acting(), rules());
  if (update.has_health()) entity.health = update.health();
  if (update.has_max_health()) entity.max_health = update.max_health();
  if (update.has_phase()) entity.phase = update.phase();
  if (update.has_level()) entity.level = update.level();
  if (update.has_parts()) read_parts(update.parts(), entity);

  for (const wire::Property& in : update.properties()) {
    const PropertyId property = row_of(rules().properties, in.property());
    entity.properties[property] = proto::read(in.value());
    if (entity.properties[property].nothing()) entity.properties.erase(property);
  }

  if (update.has_zone()) {
    const wire::Zone& zone = update.zone();
    entity.zone = std::make_shared<const Zone>(
        Zone{cause_of(zone, rules()), zone.step(), decode_shape(zone.shape()), time_of(zone.ends())});
  }
  if (update.has_effects()) {
    entity.effects.clear();
    for (const auto& active : update.effects().active())
      entity.effects.push_back(effect_of(active, entity.id, rules()));
  }
}

void Mirror::read_side(const wire::Side& in, Entity& entity) const {
  const Archetype& archetype = rules().archetypes[entity.archetype];
  entity.owner = {in.owner()};
  entity.side = {.faction = in.has_faction() ? in.faction() : archetype.faction,
                 .party = in.has_party() ? in.party() : archetype.party,
                 .guild = in.guild(),
                 .duel = in.duel(),
                 .master = in.has_master() ? EntityId{in.master()} : entity.id,
                 .crew = in.crewed() ? entity.id : entity.motion.vehicle};
}

void Mirror::read_parts(const wire::Parts& in, Entity& entity) const {
  entity.parts.assign(rules().archetypes[entity.archetype].slots.size(), std::nullopt);
  for (const auto& fitted : in.fitted()) {
    if (fitted.slot() >= entity.parts.size()) throw BadFrame("it fills a slot that the vehicle lacks");
    entity.parts[fitted.slot()] = row_of(rules().gear, fitted.gear());
  }
}

void Mirror::read_events(const wire::Update& update, Time time, Events& events) const {
  const EntityId entity{update.entity()};

  for (const wire::Property& in : update.properties()) events.properties.push_back({entity, PropertyId{in.property()}});
  for (const wire::Strike& strike : update.strikes()) {
    if (wire::Strike::Kind_IsValid(strike.kind())) events.strikes.push_back(read(strike, entity, time));
  }
  for (const wire::Hit& in : update.hits()) {
    const Hit& hit = events.hits.emplace_back(read(in, entity, time));
    if (!in.strike()) continue;
    events.strikes.push_back(
        {.time = time, .caster = hit.source, .cause = hit.cause, .target = entity, .witness = entity});
  }
  for (const wire::Interruption& cut : update.interruptions()) {
    events.interruptions.push_back({time, {cut.source()}, entity, row_of(rules().skills, cut.skill())});
  }
}

Strike Mirror::read(const wire::Strike& in, EntityId witness, Time time) const {
  Strike strike{.time = time,
                .caster = in.has_caster() ? EntityId{in.caster()} : witness,
                .target = {in.target()},
                .kind = static_cast<Strike::Kind>(in.kind()),
                .step = in.step(),
                .flight = Millis{in.flight()},
                .witness = witness};
  if (!in.at().empty()) strike.at = read_pose(in.at());
  if (!in.from().empty()) strike.from = read_pose(in.from()).position;

  if (in.has_effect()) {
    strike.cause = row_of(rules().effects, in.effect());
  } else {
    const SkillId skill = row_of(rules().skills, in.skill());
    const auto& steps = rules().skills[skill].steps;
    strike.cause = skill;
    if (in.step() < steps.size() && !in.shapeless()) strike.shape = steps[in.step()].shape;
  }
  if (in.has_shape()) strike.shape = decode_shape(in.shape());
  return strike;
}

Hit Mirror::read(const wire::Hit& in, EntityId target, Time time) const {
  return {.time = time,
          .source = in.has_source() ? EntityId{in.source()} : target,
          .target = target,
          .cause = cause_of(in, rules()),
          .kind = in.heal() ? Amount::Kind::heal : Amount::Kind::damage,
          .amount = in.amount(),
          .absorbed = in.absorbed(),
          .missed = in.missed(),
          .immune = in.immune(),
          .crit = in.crit(),
          .killed = in.killed(),
          .school = in.has_school() ? std::optional{row_of(rules().schools, in.school())} : std::nullopt};
}

Motion Mirror::read(const wire::Motion& in) const {
  if (!wire::Motion::State_IsValid(in.state())) return {};

  Motion motion{.state = static_cast<MotionState>(in.state()),
                .start = time_of(in.start()),
                .speed = measure_of(in.speed()),
                .duration = span_of(in.duration()),
                .height = measure_of(in.height()),
                .vehicle = {in.vehicle()},
                .seat = in.seat(),
                .aim = proto::unpack_yaw(static_cast<std::uint16_t>(in.aim()))};
  if (in.has_clip()) motion.clip = static_cast<ClipId>(in.clip());
  if (in.has_scale()) motion.scale = measure_of(in.scale());
  if (motion.state == MotionState::knockback) motion.scale = std::clamp(motion.scale, 0.0, 1.0);
  if (in.has_height_scale()) motion.height_scale = measure_of(in.height_scale());
  if (in.has_span()) motion.span = Millis{std::max(1U, in.span())};
  if (in.has_flight()) motion.flight = flight_of(in.flight());
  if (motion.curve()) {
    motion.from = read_pose(in.from());
    const Pose end = read_pose(in.to());
    motion.to = end.position;
    motion.turn = end.yaw - motion.from.yaw;
  }
  return motion;
}

Action Mirror::read(const wire::Action& in) const {
  if (!wire::Action::State_IsValid(in.state())) return {};

  Action action{.state = static_cast<ActionState>(in.state()),
                .start = time_of(in.start()),
                .duration = span_of(in.duration()),
                .target = {in.target()}};
  if (action.casting()) action.skill = row_of(rules().skills, in.skill());
  return action;
}

Pose Mirror::unpack(const proto::PackedPose& packed) const {
  const auto along = [&](double origin, std::uint16_t value) { return proto::Axis{origin, scene_.step}.unpack(value); };

  Vec3 position{along(origin_.x, packed.x), origin_.y, along(origin_.z, packed.z)};
  position.y = packed.y ? along(origin_.y, *packed.y) : scene_.terrain->ground(position).value_or(origin_.y);
  return {position, proto::unpack_yaw(packed.yaw)};
}

}  // namespace fray::client
