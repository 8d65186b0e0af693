// The Client's calls that read the world and act in it.
#include <algorithm>
#include <cmath>
#include <numbers>
#include <stdexcept>

#include "aiming.hpp"
#include "state.hpp"

namespace fray::client {

Client::State::Play& Client::State::play() {
  if (!playing) throw std::logic_error("the client has not joined a scene: wait for Status::playing");
  return *playing;
}

const SceneInfo& Client::scene() const {
  state_->play();
  return *state_->handshake.scene();
}

Time Client::now() const {
  state_->play();
  return state_->clock.now();
}

const Entity& Client::self() const {
  return state_->play().mirror.self();
}

std::span<const Entity> Client::visible() const {
  return state_->play().mirror.visible();
}

const Entity* Client::find(EntityId entity) const {
  return state_->play().mirror.find(entity);
}

Pose Client::pose(const Entity& entity) const {
  const State::Play& play = state_->play();
  const auto on_foot = [&](const Entity& body) {
    // With nothing to walk, the walker holds the client's own place as the shard last set it.
    const bool held = !play.walker.body() && body.id == self().id && !body.motion.curve();
    return held || body.id == play.walker.body() ? play.walker.pose() : play.mirror.pose(body, state_->clock.now());
  };

  const Entity* vehicle = entity.motion.state == MotionState::ride ? find(entity.motion.vehicle) : nullptr;
  if (vehicle == nullptr) return on_foot(entity);

  const auto& seats = rules().archetypes[vehicle->archetype].seats;
  return seat_pose(on_foot(*vehicle), entity.motion.seat < seats.size() ? seats[entity.motion.seat].offset : Vec3{});
}

double Client::attribute(AttributeId attribute) const {
  return state_->play().attributes.at(static_cast<std::size_t>(attribute));
}

double Client::resource(ResourceId resource) const {
  return state_->play().casts.resource(resource, now());
}

Time Client::ready_at(SkillId skill) const {
  if (!rules().skills.contains(skill)) throw std::out_of_range("there is no such skill");
  return state_->play().casts.ready_at(skill);
}

EntityId Client::body() const {
  return state_->play().walker.body();
}

void Client::walk(std::vector<Vec3> route) {
  State::Play& play = state_->play();
  play.walker.walk(std::move(route), now());
  if (play.walker.walking()) play.casts.note_walking();
}

void Client::stop() {
  state_->play().walker.stop();
}

bool Client::walking() const {
  return state_->play().walker.walking();
}

std::optional<Refusal> Client::check(const Cast& cast) const {
  const Entity& self = this->self();
  const auto& known = rules().archetypes[self.archetype].skills;
  if (std::ranges::find(known, cast.skill) == known.end()) return Refusal::unknown_skill;
  if (!std::isfinite(cast.yaw.value_or(0))) return Refusal::bad_value;
  if (const auto refusal = state_->play().casts.check(cast.skill, now())) return refusal;

  const bool dashes = !rules().skills[cast.skill].dash.empty();
  if (self.action.state == ActionState::stun || !may_pair(self.motion.state, ActionState::cast) ||
      (dashes && !may_enter(self.motion.state, MotionState::dash))) {
    return Refusal::unable;
  }
  return check_aim(*this, cast);
}

Attempt Client::cast(Cast cast) {
  if (const auto refusal = check(cast)) return {refusal};

  State::Play& play = state_->play();
  const Skill& skill = rules().skills[cast.skill];
  const bool needs_stillness = skill.moving_ends && skill.cast_time + skill.channel_time > Millis{0};
  if (needs_stillness || !skill.dash.empty()) play.walker.stop();
  play.walker.flush();

  const double yaw = std::remainder(placement(*this, cast).yaw, 2 * std::numbers::pi);
  if (body() == self().id) play.walker.face(yaw);

  // Only what the skill reads is sent, and nothing that the shard would blame.
  if (!skill.shape || skill.select == Skill::Select::server) {
    cast.hits.clear();
  } else if (cast.hits.empty()) {
    cast.hits = hit_list(*this, cast);
  }
  std::vector<EntityId> hits;
  for (const EntityId hit : cast.hits) {
    if (hits.size() < skill.max_targets && std::ranges::find(hits, hit) == hits.end()) hits.push_back(hit);
  }

  const Cast sent{.skill = cast.skill,
                  .target = skill.targeted() ? cast.target : EntityId{},
                  .point = skill.aim == Skill::Aim::point ? placement(*this, cast).position : Vec3{},
                  .yaw = skill.aim == Skill::Aim::self ? std::optional{yaw} : std::nullopt,
                  .hits = std::move(hits),
                  .stamp = now(),
                  .request = ++state_->requests};
  state_->outbox.add(sent);
  play.casts.start(sent, state_->local);
  return {.request = sent.request};
}

bool Client::casting() const {
  return state_->play().casts.casting(now());
}

std::uint32_t Client::board(EntityId vehicle, std::optional<std::uint32_t> seat) {
  stop();
  state_->outbox.add(Board{vehicle, seat, ++state_->requests});
  return state_->requests;
}

std::uint32_t Client::leave() {
  stop();
  state_->outbox.add(Leave{++state_->requests});
  return state_->requests;
}

void Client::set_target(EntityId entity) {
  state_->play();
  state_->outbox.frame().add_commands()->mutable_target()->set_entity(entity.value);
}

}  // namespace fray::client
