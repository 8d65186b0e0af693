// The Client's calls that read the world and move in it.
#include <algorithm>
#include <cmath>
#include <numbers>
#include <stdexcept>
#include <string>
#include <utility>

#include "aiming.hpp"
#include "state.hpp"

namespace fray::client {

Client::State::Play& Client::State::play() {
  if (!playing) throw std::logic_error("the client has not joined a scene: wait for Status::playing");
  return *playing;
}

const SceneInfo& Client::scene() const {
  return *state_->play().scene;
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
    const Motion* led = body.id == self().id ? play.walker.curve(now()) : nullptr;
    if (led != nullptr) return curve_pose(*led, now(), *scene().terrain, rules().clips);

    // With nothing to walk, the walker holds the client's own place as the shard last set it.
    const bool held = !play.walker.body() && body.id == self().id && !body.motion.curve();
    return held || body.id == play.walker.body() ? play.walker.pose() : play.mirror.pose(body, state_->clock.now());
  };

  const Archetype::Seat* seat = seat_of(*this, entity);
  if (seat == nullptr) return on_foot(entity);

  const double aim = entity.id == self().id ? play.aim.value_or(entity.motion.aim) : entity.motion.aim;
  return seat_pose(on_foot(*find(entity.motion.vehicle)), seat->offset, aim);
}

const Value& Client::property(const Entity& entity, std::string_view key) const {
  static const Value kNothing;
  const auto id = rules().properties.find(key);
  if (!id || key.empty()) throw std::invalid_argument("clients are shown no property \"" + std::string{key} + '"');

  const auto found = entity.properties.find(*id);
  return found == entity.properties.end() ? kNothing : found->second;
}

EntityId Client::keeper(BlockerId blocker) const {
  state_->play();
  return state_->surroundings.keeper(blocker);
}

std::span<const RegionId> Client::regions() const {
  state_->play();
  return state_->surroundings.regions();
}

Motion Client::motion(const Entity& entity) const {
  return entity.id == self().id ? state_->own_motion(now()) : entity.motion;
}

Motion Client::State::own_motion(Time time) {
  if (const Motion* led = play().walker.curve(time)) return *led;

  // While the client keeps its body, a curve that the shard shows is a late copy of one that is over.
  const Entity& self = playing->mirror.self();
  return self.motion.curve() && playing->walker.body() == self.id ? Motion{.start = time} : self.motion;
}

const Diplomacy& Client::diplomacy() const {
  return state_->play().mirror.diplomacy();
}

double Client::attribute(AttributeId attribute) const {
  return state_->play().attributes.at(static_cast<std::size_t>(attribute));
}

EntityId Client::body() const {
  return state_->play().walker.body();
}

void Client::walk(std::vector<Vec3> route, Ledges ledges) {
  State::Play& play = state_->play();
  play.walker.walk(std::move(route), ledges == Ledges::drop, now());
  if (play.walker.walking()) state_->note_walking();
}

bool Client::jump(std::optional<Vec3> velocity) {
  const bool jumped = state_->play().walker.jump(velocity, now());
  if (jumped) state_->note_walking();
  return jumped;
}

void Client::stop() {
  state_->play().walker.stop();
}

bool Client::walking() const {
  return state_->play().walker.walking();
}

void Client::face(double yaw) {
  if (restrained(self()) || !std::isfinite(yaw)) return;

  yaw = std::remainder(yaw, 2 * std::numbers::pi);
  if (self().motion.state == MotionState::ride) {
    // The shard aims from where it last heard that the vehicle pointed.
    state_->play().walker.flush();
    state_->turn(*this, yaw);
    state_->outbox.add(Aim{yaw});
  } else {
    state_->play().walker.turn(yaw, now());
  }
}

void Client::State::turn(const Client& client, double yaw) {
  const Entity& self = client.self();
  if (client.body() == self.id && playing->walker.curve(clock.now()) == nullptr) playing->walker.face(yaw);

  const Archetype::Seat* seat = seat_of(client, self);
  if (seat == nullptr) return;

  const double ahead = client.pose(*client.find(self.motion.vehicle)).yaw + seat->yaw;
  const double half_arc = seat->arc.value_or(2 * std::numbers::pi) / 2;
  playing->aim = seat->yaw + std::clamp(std::remainder(yaw - ahead, 2 * std::numbers::pi), -half_arc, half_arc);
}

std::uint32_t Client::board(EntityId vehicle, std::optional<std::uint32_t> seat) {
  stop();
  state_->outbox.add(Board{vehicle, seat, ++state_->requests});
  return state_->requests;
}

std::uint32_t Client::alight() {
  stop();
  state_->outbox.add(Alight{++state_->requests});
  return state_->requests;
}

std::uint32_t Client::fit(std::uint32_t slot, std::optional<GearId> part) {
  state_->play();
  state_->outbox.add(Fit{slot, part, ++state_->requests});
  return state_->requests;
}

std::uint32_t Client::send(std::string_view name, Value body) {
  // The logic may ask where the player stands.
  state_->play().walker.flush();

  const Message message{std::string{name}, std::move(body), ++state_->requests};
  if (!fault_of(Value{name}).empty() || !fault_of(message.body).empty() || !state_->outbox.add(message)) {
    state_->events.verdicts.push_back({.request = message.request, .refusal = Refusal::bad_value, .unsent = true});
  }
  return message.request;
}

void Client::set_target(EntityId entity) {
  state_->play();
  state_->outbox.frame().add_commands()->mutable_target()->set_entity(entity.value);
}

}  // namespace fray::client
