// The Client's calls that take in frames and time.
#include <cmath>
#include <numbers>

#include <fray/combat/utf8.hpp>
#include <fray/prefetch/prefetch.hpp>
#include <fray/proto/encoding.hpp>

#include "bad_frame.hpp"
#include "state.hpp"

namespace fray::client {
namespace {

std::optional<Refusal> refusal_of(wire::Refusal refusal) {
  if (refusal == wire::REFUSAL_NONE) return std::nullopt;
  return wire::Refusal_IsValid(refusal) ? static_cast<Refusal>(refusal) : Refusal::unable;
}

Control control_of(const wire::Control& in) {
  return {.epoch = in.epoch(),
          .pose = {point_of(in.position()), measure_of(in.yaw())},
          .correction = refusal_of(in.correction()),
          .body = {in.body()},
          .speed = measure_of(in.speed()),
          .speed_serial = in.speed_serial()};
}

/// Whether the shard shows a rider's aim, or never will.
bool aim_is_settled(double aim, const Motion& before, const Entity& self) {
  const Motion& motion = self.motion;
  return restrained(self) || motion.vehicle != before.vehicle || motion.seat != before.seat ||
         std::abs(std::remainder(aim - motion.aim, 2 * std::numbers::pi)) < 0.001;
}

std::size_t size_on_tcp(std::size_t size) {
  return size + google::protobuf::io::CodedOutputStream::VarintSize64(size);
}

}  // namespace

Client::Client(const Login& login, std::shared_ptr<AssetCache> cache)
    : state_(std::make_unique<State>(login, std::move(cache))) {
  if (!is_utf8(login.character)) close("the login's character is not UTF-8 text");
  if (!is_utf8(login.archetype)) close("the login's archetype is not UTF-8 text");
  if (!is_utf8(login.scene)) close("the login's scene is not UTF-8 text");
  if (!is_utf8(login.credential)) close("the login's credential is not UTF-8 text");
}

Client::~Client() = default;

void Client::receive(std::string_view frame, Millis local) {
  prefetch(*state_);
  if (status() == Status::closed || state_->journey.between()) return;
  if (state_->playing) state_->playing->mirror.prefetch();

  // One for the thread, so that thousands of bots parse into the same warm memory.
  thread_local proto::Scratch scratch;
  State& s = *state_;
  s.local = std::max(s.local, local);
  s.lifeline.heard_frame(s.local);
  s.journey.heard_frame(s.local);
  try {
    const auto* message = scratch.parse<wire::ServerFrame>(frame);
    if (message == nullptr) throw BadFrame("it is not a ServerFrame");
    s.read(*message);
  } catch (const BadFrame& error) {
    close(std::string{"bad frame from the shard: "} + error.what());
  }

  if (!s.playing) return;
  ++s.traffic.frames;
  s.traffic.bytes += size_on_tcp(frame.size());
}

void Client::State::read(const wire::ServerFrame& frame) {
  if (frame.actions_size() > 0) {
    for (const wire::ActionChunk& chunk : frame.actions()) actions.receive(chunk, local);
    return;
  }

  if (!frame.catalog().empty() && handshake.replace_catalog(frame.catalog()) && joined()) take_up_catalog();

  const bool resumes = frame.has_self() && joined();
  const std::size_t entered_before = events.entered.size();
  const std::vector<Entity> known = frame.has_self() ? begin(frame) : std::vector<Entity>{};

  if (playing && !cut_off()) {
    clock.hear(time_of(frame.time()), local);
    playing->walker.keep_time(clock.now());
    const Motion before = playing->mirror.self().motion;
    surroundings.apply(frame, playing->mirror.self().id, resumes, events);
    playing->mirror.apply(frame, events, traffic);
    if (resumes) compare_views(known, entered_before);
    if (playing->aim && aim_is_settled(*playing->aim, before, playing->mirror.self())) playing->aim.reset();
    if (frame.has_own()) read(frame.own());
    playing->casts.note_states(playing->mirror.self().motion, playing->mirror.self().action, clock.now());
  }

  if (frame.has_welcome()) handshake.receive(frame.welcome());
  if (frame.has_chunk()) handshake.receive(frame.chunk());
  if (frame.has_goodbye()) read(frame.goodbye());
}

void Client::State::read(const wire::Goodbye& goodbye) {
  if (goodbye.reason() == wire::Goodbye::REASON_MOVED) return depart(goodbye.onward());
  end(goodbye.message().empty() ? "the shard gave no reason" : goodbye.message());
}

void Client::State::take_up_catalog() {
  const auto& catalog = handshake.scene()->catalog;
  playing->casts.set_catalog(catalog);
  playing->walker.refit(catalog->rules.jumping.gravity, catalog->rules.archetypes[playing->mirror.self().archetype]);
  playing->attributes.resize(catalog->rules.attributes.size());
  events.reloaded = true;
}

std::vector<Entity> Client::State::begin(const wire::ServerFrame& frame) {
  if (joined() ? !lifeline.resuming() : !handshake.scene()) throw BadFrame("it brings the client's entity out of turn");

  std::vector<Entity> known;
  if (joined()) {
    known = rejoin(frame);
    actions.ask_again();
  } else {
    enter_scene(frame);
  }

  lifeline.begin(frame.session(), local);
  witnessing.begin();
  for (const wire::Verdict& verdict : frame.session().missed()) read(verdict);
  return known;
}

void Client::State::read(const wire::Verdict& told) {
  lifeline.heard_verdict();
  if (told.request() != 0 && told.request() <= inherited_requests) return;

  outbox.answered(told.request());
  Verdict verdict{.request = told.request(), .refusal = refusal_of(told.refusal()), .explanation = told.explanation()};
  if (const auto sent = playing->casts.settle(told)) verdict.delay = local - *sent;
  events.verdicts.push_back(verdict);
  heed(verdict.refusal);
}

void Client::State::heed(std::optional<Refusal> refusal) {
  if (refusal == Refusal::bad_stamp) clock.restart();
}

void Client::State::read(const wire::Own& own) {
  playing->casts.read(own);
  witnessing.read(own);
  if (own.attributes_size() == std::ssize(playing->attributes)) {
    playing->attributes.assign(own.attributes().begin(), own.attributes().end());
  }

  for (const wire::Verdict& verdict : own.verdicts()) read(verdict);

  if (own.has_control()) {
    const Control control = control_of(own.control());
    const Entity* body = playing->mirror.find(control.body);
    const auto& archetypes = handshake.scene()->catalog->rules.archetypes;
    const Handling handling = body != nullptr ? archetypes[body->archetype].handling : Handling{};
    const bool own_legs = body == &playing->mirror.self() && on_legs(archetypes[body->archetype]);
    const Archetype* legs = own_legs ? &archetypes[body->archetype] : nullptr;
    const bool new_epoch = playing->walker.obey(control, handling, legs, clock.now());
    if (new_epoch && control.correction) {
      events.corrections.push_back(*control.correction);
      heed(control.correction);
    }
  }
  if (!own.driven_to().empty()) playing->walker.carry(playing->mirror.read_pose(own.driven_to()));
}

std::string_view Client::take_frame() {
  State& s = *state_;
  if (s.close_reason && !s.parting) return {};

  std::string_view frame = s.handshake.take();
  if (frame.empty() && !s.cut_off()) frame = s.outbox.take();
  frame = s.lifeline.complete(frame, s.local);
  if (frame.empty()) s.parting = false;
  return frame;
}

const Events& Client::update(Millis local) {
  State& s = *state_;
  prefetch(s);
  s.local = std::max(s.local, local);
  s.clock.advance(s.local);
  if (status() == Status::playing) {
    s.playing->walker.advance(s.clock.now());
    s.release_held(*this);
    s.witnessing.speak(s.outbox);
  }
  if (status() == Status::resuming || status() == Status::travelling) s.give_up_unsent();

  std::swap(s.events, s.published);
  auto& [left, entered, strikes, hits, interruptions, verdicts, properties, messages, switches, crossings, corrections,
         reloaded, stays, departed, arrived] = s.events;
  reloaded = false;
  departed.reset();
  arrived = false;
  [](auto&... arrays) { (arrays.clear(), ...); }(left, entered, strikes, hits, interruptions, verdicts, properties,
                                                 messages, switches, crossings, corrections, stays);
  return s.published;
}

void Client::set_witness(Witness witness) {
  state_->witnessing.set(std::move(witness));
}

Status Client::status() const {
  if (state_->close_reason) return Status::closed;
  if (state_->lifeline.resuming()) return Status::resuming;
  if (!state_->playing) return Status::connecting;
  return state_->journey.under_way() ? Status::travelling : Status::playing;
}

std::string_view Client::close_reason() const {
  return state_->close_reason ? *state_->close_reason : std::string_view{};
}

const Traffic& Client::traffic() const {
  return state_->traffic;
}

}  // namespace fray::client
