#include <algorithm>
#include <utility>

#include <fray/prefetch/prefetch.hpp>
#include <fray/replication/player_table.hpp>
#include <fray/replication/replicator.hpp>

#include "blocker_news.hpp"
#include "confidences.hpp"
#include "mail.hpp"
#include "view_writer.hpp"

namespace fray {
namespace {

/// A client with nothing to be told still hears the time this often.
constexpr Millis kHeartbeat{1000};
/// Changes to a player that do not wait for its next frame. Its own walking it knows of already.
constexpr unsigned kUrgentParts = Change::kAction | Change::kHealth | Change::kMaxHealth | Change::kEffects |
                                  Change::kSide | Change::kLevel | Describer::kOwnParts;

/// The nearest whole number of `unit`s, and at least one.
Tick count_of(Millis period, Millis unit) {
  return static_cast<Tick>(std::max<std::int64_t>(1, (period + unit / 2) / unit));
}

struct Observer {
  EntityId entity;
  KnownView known;
  Confided confided;
  /// The game's own messages, and its stays, that wait for its next frame.
  std::string messages;
  bool introduced = false;
  Time last_frame;
  /// The edition of the diplomacy that it has been sent.
  std::uint32_t diplomacy = 0;
  /// Set when something that concerns the player itself has happened in this tick.
  wire::Own* own = nullptr;
};

void add_crossing(RegionId region, bool entered, wire::Own& out) {
  wire::Crossing& crossing = *out.add_crossings();
  crossing.set_region(static_cast<std::uint32_t>(region));
  crossing.set_entered(entered);
}

void add_question(const Question& question, wire::Own& out) {
  const auto write = [](Vec3 point, wire::Point& to) {
    to.set_x(point.x);
    to.set_y(point.y);
    to.set_z(point.z);
  };
  wire::Question& added = *out.add_questions();
  added.set_number(question.number);
  write(question.from, *added.mutable_from());
  write(question.to, *added.mutable_to());
}

}  // namespace

struct Replicator::State {
  explicit State(const Scene& replicated)
      : scene(replicated), frame_ticks(count_of(scene.definition().frame, scene.definition().tick)) {
    const SceneDefinition& definition = scene.definition();
    for (const Millis period : definition.tier_periods) {
      tier_ticks.push_back(count_of(period, definition.tick));
    }
    const Diplomacy& first = scene.world().diplomacy();
    if (!first.factions.empty() || !first.wars.empty()) note_diplomacy();
  }

  void note_diplomacy();
  wire::Own* own(EntityId entity);
  wire::Own* own_if_introduced(EntityId entity);
  void collect_own(const Events& events);
  void collect_messages(const Events& events);
  void collect_stay(const Stay& stay);
  bool sheds(std::size_t tier) const;
  DueTiers due_tiers(Tick phase) const;
  void write_self(Observer& observer);
  Tick phase_of(const Observer& observer) const;
  bool is_due(const Observer& observer) const;
  bool write_frame(Observer& observer);

  const Scene& scene;
  /// The ticks from one regular frame to the next, and from one movement record to the next by tier.
  Tick frame_ticks;
  std::vector<Tick> tier_ticks;
  Shedding shedding = Shedding::none;

  Describer describer{scene};
  Bulletin bulletin{scene, describer, frame_ticks};
  ViewWriter views{scene, bulletin, PosePacker{*scene.definition().terrain}.step()};
  Confidences confidences{scene, describer};
  Mail mail{scene};
  BlockerNews blockers{scene.world()};
  PlayerTable<Observer> observers;
  std::vector<Observer*> due;
  proto::Scratch scratch;
  std::string frame;
  /// As a field of a frame. Edition 0 is the empty one that a client begins with.
  std::string diplomacy;
  std::uint32_t diplomacy_edition = 0;
};

void Replicator::State::note_diplomacy() {
  auto& message = scratch.make<wire::Diplomacy>();
  describer.diplomacy(message);
  diplomacy.clear();
  proto::append_message(diplomacy, wire::ServerFrame::kDiplomacyFieldNumber, message);
  ++diplomacy_edition;
}

/// Null for an entity that is no player.
wire::Own* Replicator::State::own(EntityId entity) {
  Observer* observer = observers.find(entity);
  if (observer == nullptr) return nullptr;

  if (observer->own == nullptr) observer->own = &scratch.make<wire::Own>();
  return observer->own;
}

/// Null also for a player that has had no frame yet, since its first tells it everything.
wire::Own* Replicator::State::own_if_introduced(EntityId entity) {
  const Observer* observer = observers.find(entity);
  return observer != nullptr && observer->introduced ? own(entity) : nullptr;
}

void Replicator::State::collect_own(const Events& events) {
  scratch.clear();

  for (const Verdict& verdict : events.verdicts) {
    if (auto* out = own(verdict.entity)) Describer::verdict(verdict, *out->add_verdicts());
  }
  for (const Change& change : events.changes) {
    if (!scene.world().exists(change.entity) || !(change.has(kUrgentParts) || describer.driven(change))) continue;

    if (auto* out = own_if_introduced(change.entity)) describer.own_state(change, *out);
  }
  for (const Hit& hit : events.hits) own(hit.target);
  for (const Question& question : events.questions) {
    if (auto* out = own_if_introduced(question.witness)) add_question(question, *out);
  }
  for (const auto& [entity, region, entered] : events.crossings) {
    if (auto* out = own_if_introduced(entity)) add_crossing(region, entered, *out);
  }
  for (const auto& [entity, property] : events.properties) {
    if (scene.rules().properties[property].visible != Audience::none) own(entity);
  }
}

void Replicator::State::collect_messages(const Events& events) {
  mail.sort(events.messages);
  for (Observer& observer : observers.all()) {
    if (scene.world().exists(observer.entity) && mail.deliver(observer.entity, observer.messages)) own(observer.entity);
  }
}

void Replicator::State::collect_stay(const Stay& stay) {
  if (own(stay.entity) == nullptr) return;

  auto& message = scratch.make<wire::Stay>();
  message.set_scene(stay.scene);
  message.set_reason(static_cast<wire::Stay::Reason>(stay.reason));
  proto::append_message(observers.find(stay.entity)->messages, wire::ServerFrame::kStaysFieldNumber, message);
}

bool Replicator::State::sheds(std::size_t tier) const {
  if (shedding == Shedding::none || tier == 0) return false;
  return shedding == Shedding::middle || tier + 1 == tier_ticks.size();
}

/// Those whose turn has come since the last regular frame, so a period need not be a whole number of frames.
DueTiers Replicator::State::due_tiers(Tick phase) const {
  DueTiers tiers;
  for (std::size_t tier = 0; tier < tier_ticks.size(); ++tier) {
    const bool skipped = sheds(tier) && phase / tier_ticks[tier] % 2 == 1;
    (skipped ? tiers.shed : tiers.whole)[tier] = phase % tier_ticks[tier] < frame_ticks;
  }
  return tiers;
}

void Replicator::State::write_self(Observer& observer) {
  const EntityId entity = observer.entity;
  if (observer.introduced) {
    frame += bulletin.news_after(entity.index(), observer.known.tick);
    frame += blockers.changes();
  } else {
    proto::append_bytes(frame, wire::ServerFrame::kSelfFieldNumber, bulletin.introduction(entity));
    describer.own_state({entity, Describer::kOwnParts}, *own(entity));
    for (const RegionId region : scene.world().regions_of(entity)) add_crossing(region, true, *own(entity));
    blockers.write_all(frame);
    observer.introduced = true;
  }

  if (observer.own != nullptr && observer.own->ByteSizeLong() > 0) {
    proto::append_message(frame, wire::ServerFrame::kOwnFieldNumber, *observer.own);
  }
  observer.own = nullptr;
}

/// Adding the index spreads the players' frames over the ticks.
Tick Replicator::State::phase_of(const Observer& observer) const {
  return scene.interest().updates() + observer.entity.index();
}

bool Replicator::State::is_due(const Observer& observer) const {
  return phase_of(observer) % frame_ticks == 0 || observer.own != nullptr || !observer.introduced ||
         !blockers.changes().empty();
}

/// Whether there is a frame to send.
bool Replicator::State::write_frame(Observer& observer) {
  const Tick phase = phase_of(observer);
  const bool regular = phase % frame_ticks == 0;

  frame.clear();
  write_self(observer);
  if (std::exchange(observer.diplomacy, diplomacy_edition) != diplomacy_edition) frame += diplomacy;
  views.write(observer.entity, observer.known, regular ? due_tiers(phase) : DueTiers{}, frame);
  confidences.write(observer.entity, observer.confided, frame);
  if (!observer.messages.empty()) frame += std::exchange(observer.messages, {});

  const Time now = scene.world().now();
  if (frame.empty() && now - observer.last_frame < kHeartbeat) return false;

  proto::append_number(frame, wire::ServerFrame::kTimeFieldNumber, now.time_since_epoch().count());
  observer.last_frame = now;
  return true;
}

Replicator::Replicator(const Scene& scene) : state_(std::make_unique<State>(scene)) {}

Replicator::~Replicator() = default;

void Replicator::add(EntityId player) {
  state_->observers.place_of(player) = {.entity = player};
  state_->bulletin.follow(player);
}

void Replicator::set_shedding(Shedding shedding) {
  state_->shedding = shedding;
}

void Replicator::publish(const Events& events, const Send& send) {
  State& s = *state_;
  s.bulletin.post(events);
  s.confidences.post(events);
  s.blockers.update();
  s.collect_own(events);
  if (!events.messages.empty()) s.collect_messages(events);
  for (const Stay& stay : events.stays) s.collect_stay(stay);
  if (events.diplomacy_changed) s.note_diplomacy();

  s.due.clear();
  for (Observer& observer : s.observers.all()) {
    if (!s.scene.world().exists(observer.entity)) {
      observer = {};
    } else if (s.is_due(observer)) {
      s.due.push_back(&observer);
    }
  }
  s.observers.sweep();

  for_each_prefetched(
      std::span{s.due}, [&](const Observer* observer) { s.views.prefetch(observer->entity, observer->known); },
      [&](Observer* observer) {
        if (s.write_frame(*observer)) send(observer->entity, s.frame);
      });
}

}  // namespace fray
