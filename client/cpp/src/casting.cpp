// The Client's calls that judge, hold and send casts.
#include <algorithm>
#include <cmath>
#include <numbers>
#include <stdexcept>
#include <utility>

#include "aiming.hpp"
#include "playing.hpp"
#include "prediction.hpp"
#include "state.hpp"

namespace fray::client {
namespace {

/// For one that is not known now, the catalog's.
const Skill& as_known(const Client& client, SkillId id) {
  if (!client.rules().skills.contains(id)) throw std::out_of_range("there is no such skill");

  const Skill* known = client.skill(id);
  return known != nullptr ? *known : client.rules().skills[id];
}

bool bears(const Client& client, Tag tag, Time time) {
  return std::ranges::any_of(client.self().effects, [&](const Entity::Effect& active) {
    return !active.dormant && time < active.ends &&
           at_rank(client.rules().effects[active.effect], active.rank).tags[tag];
  });
}

bool needs_stillness(const Skill& skill) {
  return skill.moving_ends && !skill.instant();
}

bool able(const Entity& self, const Motion& motion) {
  return !restrained(self) && may_pair(motion.state, ActionState::cast);
}

std::optional<Refusal> check_state(const Client& client, const KnownSkill& known, const Motion& motion, Time time) {
  const Skill& skill = *known.skill;
  const Entity& self = client.self();
  const Entity* mount = known.mounted ? client.find(self.motion.vehicle) : nullptr;
  const bool held_back = !able(self, motion) || (mount != nullptr && restrained(*mount));
  const bool on_foot = motion.state == MotionState::idle || motion.state == MotionState::move;

  if (self.health <= 0 || (held_back && !(skill.unstoppable && skill.instant()))) return Refusal::unable;
  if (skill.moves_caster() && (!on_foot || bears(client, kRoot, time))) return Refusal::unable;
  if (motion.flight && needs_stillness(skill) && !client.toggled(known.id)) return Refusal::interrupted;
  return skill.spell && bears(client, kSilence, time) ? std::optional{Refusal::silenced} : std::nullopt;
}

double haste(const Client& client) {
  const auto attribute = client.rules().haste;
  const double value = attribute ? client.attribute(*attribute) : 0;
  return std::isnan(value) ? 0 : value;
}

/// Nothing that the shard would blame.
std::vector<EntityId> hits_to_send(const Client& client, const Cast& cast, const Skill& skill, Pose aim) {
  const Step* step = skill.listed_step();
  if (step == nullptr) return {};
  if (cast.hits.empty()) return hit_list(client, *step, aim);

  std::vector<EntityId> hits;
  for (const EntityId hit : cast.hits) {
    if (hits.size() < step->max_targets && std::ranges::find(hits, hit) == hits.end()) hits.push_back(hit);
  }
  return hits;
}

}  // namespace

std::span<const KnownSkill> Client::skills() const {
  return state_->play().casts.skills();
}

const Skill* Client::skill(SkillId id) const {
  const KnownSkill* known = state_->play().casts.find(id);
  return known != nullptr ? known->skill.get() : nullptr;
}

const std::map<std::string, GearId>& Client::gear() const {
  return state_->play().casts.gear();
}

double Client::resource(ResourceId resource) const {
  return state_->play().casts.resource(resource, now());
}

const Cooldowns& Client::cooldowns() const {
  return state_->play().casts.cooldowns();
}

Time Client::ready_at(SkillId id) const {
  const Skill& skill = as_known(*this, id);
  return std::max(cooldowns().ready_at(id, skill), cooldowns().locked_out_until(skill));
}

std::uint32_t Client::charges(SkillId id) const {
  return cooldowns().charges(id, as_known(*this, id), now());
}

bool Client::toggled(SkillId id) const {
  const auto toggle = as_known(*this, id).toggle;
  return toggle && state_->play().casts.toggled(
                       *toggle, std::ranges::count(self().effects, *toggle, &Entity::Effect::effect) > 0);
}

bool Client::casting() const {
  return state_->play().casts.casting(now());
}

std::optional<Refusal> Client::check(const Cast& cast) const {
  return state_->check(*this, cast, now());
}

Attempt Client::cast(Cast cast) {
  State& s = *state_;
  const KnownSkill* known = s.play().casts.find(cast.skill);
  const Time ready = known != nullptr ? s.earliest(*known) : now();
  const bool holds = ready > now() && ready - now() <= rules().input_queue;
  if (const auto refusal = s.check(*this, cast, holds ? ready : now())) return {refusal};

  s.drop_held(Refusal::interrupted);
  cast.request = ++s.requests;
  if (holds) {
    s.play().held = std::move(cast);
  } else {
    s.send(*this, std::move(cast));
  }
  return {.request = s.requests, .held = holds};
}

Time Client::State::earliest(const KnownSkill& known) {
  const Skill& skill = *known.skill;
  const Time ready = play().casts.earliest(known);
  const Motion* curve = playing->walker.curve(clock.now());
  if (curve == nullptr) return ready;

  const bool held_back = !may_pair(curve->state, ActionState::cast) && !(skill.unstoppable && skill.instant());
  const bool waits = held_back || skill.moves_caster() || needs_stillness(skill);
  return waits ? std::max(ready, curve->start + curve->duration) : ready;
}

std::optional<Refusal> Client::State::check(const Client& client, const Cast& cast, Time time) {
  const CastBook& casts = play().casts;
  if (cut_off()) return Refusal::unable;

  const KnownSkill* known = casts.find(cast.skill);
  if (known == nullptr) return Refusal::unknown_skill;
  if (!std::isfinite(cast.yaw.value_or(0))) return Refusal::bad_value;

  const Skill& skill = *known->skill;
  if (const auto refusal = casts.check_timing(*known, time)) return refusal;
  if (const auto refusal = check_state(client, *known, own_motion(time), time)) return refusal;
  if (skill.moves_caster() && playing->walker.planned()) return Refusal::busy;
  if (!client.toggled(cast.skill) && !casts.affords(skill, time)) return Refusal::cost;
  return check_aim(client, cast, skill);
}

void Client::State::send(const Client& client, Cast cast) {
  const KnownSkill& known = *playing->casts.find(cast.skill);
  const Skill& skill = *known.skill;
  const bool switches_off = client.toggled(cast.skill);
  if (!switches_off && (needs_stillness(skill) || skill.moves_caster())) playing->walker.stop();
  playing->walker.flush();

  const Pose aim = placement(client, cast, skill);
  const double yaw = std::remainder(aim.yaw, 2 * std::numbers::pi);
  if (!switches_off && able(client.self(), own_motion(clock.now()))) turn(client, yaw);

  // Only what the skill reads is sent.
  cast.hits = hits_to_send(client, cast, skill, aim);
  cast.target = skill.targeted() ? cast.target : EntityId{};
  cast.point = skill.aim == Skill::Aim::point ? aim.position : Vec3{};
  cast.yaw = skill.aim == Skill::Aim::self ? std::optional{yaw} : std::nullopt;
  cast.heard = clock.heard();
  cast.stamp = clock.now();
  cast.lead.reset();

  const auto replacements = replacements_of(client.self(), client.rules(), clock.now());
  const Actor actor{client.rules(), client.rules().archetypes[client.self().archetype], replacements};
  if (const auto curve = switches_off ? std::nullopt : predict_move(client, cast, skill, actor, aim, haste(client))) {
    cast.lead->epoch = playing->walker.epoch();
    playing->walker.lead(*curve, clock.now());
  }
  outbox.add(cast);
  playing->casts.start(
      {cast.request, known, clock.now(), haste(client), switches_off, local, schedule_of(skill, actor)});
}

void Client::State::release_held(const Client& client) {
  std::optional<Cast>& held = playing->held;
  if (!held) return;

  const KnownSkill* known = playing->casts.find(held->skill);
  const Millis wait = known != nullptr ? earliest(*known) - clock.now() : Millis{0};
  if (wait > Millis{0} && wait <= client.rules().input_queue) return;
  if (const auto refusal = check(client, *held, clock.now())) return drop_held(*refusal);

  send(client, std::move(*held));
  held.reset();
}

void Client::State::drop_held(Refusal refusal) {
  if (playing->held) events.verdicts.push_back({.request = playing->held->request, .refusal = refusal, .unsent = true});
  playing->held.reset();
}

void Client::State::note_walking() {
  playing->casts.note_walking(clock.now());

  const KnownSkill* known = playing->held ? playing->casts.find(playing->held->skill) : nullptr;
  if (known != nullptr && needs_stillness(*known->skill)) drop_held(Refusal::interrupted);
}

}  // namespace fray::client
