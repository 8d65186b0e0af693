#include "rehearsal.hpp"

#include <utility>

#include "stage.hpp"

namespace fray::fuzz {
namespace {

enum Gambit : std::uint8_t {
  kStroll,
  kWalkToPortal,
  kJump,
  kFace,
  kBoardWagon,
  kBoardTank,
  kFit,
  kAlight,
  kSend,
  kTarget,
  kFetch,
  kWitness,
  kLogOut,
  kDrop,
  /// And so on, for each skill that it knows.
  kCast
};

EntityId first_seen(const client::Client& client, std::string_view archetype) {
  for (const client::Entity& entity : client.visible()) {
    if (client.rules().archetypes[entity.archetype].key == archetype) return entity.id;
  }
  return {};
}

class Director {
 public:
  explicit Director(bool cold) : actor_(cold ? std::make_shared<client::AssetCache>() : warm_cache()) {}

  Rehearsal run(const std::vector<int>& moves) {
    await_play();
    for (const int move : moves) {
      cue(number_field(Actor::moves, move));
      if (move == kDrop) act(number_field(Stage::closes, 0));
      pass(4);
      await_play();
    }
    require(moves.front() != kWalkToPortal || actor_.arrivals() > 1, "the walk to the portal leads to another scene");
    return std::move(record_);
  }

 private:
  void await_play() {
    for (int tries = 0; !playing_or_closed(); ++tries) {
      require(tries < 100, "the SDK can join");
      pass(2);
    }
  }

  bool playing_or_closed() const {
    return actor_.client.status() == client::Status::playing || actor_.client.status() == client::Status::closed;
  }

  void pass(int ticks) {
    for (const std::string& frame : actor_.take_frames()) act(bytes_field(Stage::first_sends, frame));
    act(number_field(Stage::ticks, ticks));
    cue(number_field(Actor::waits, ticks * 50));
    for (const std::string& frame : stage_.take_frames(0)) cue(bytes_field(Actor::receives, frame));
  }

  void act(Field action) { stage_.act(record_.actions.emplace_back(std::move(action))); }
  void cue(Field cue) { actor_.follow(record_.cues.emplace_back(std::move(cue))); }

  Stage stage_;
  Actor actor_;
  Rehearsal record_;
};

}  // namespace

Actor::Actor(std::shared_ptr<client::AssetCache> cache)
    : client({.character = "actor", .archetype = "adept"}, std::move(cache)) {}

void Actor::follow(const Field& cue) {
  if (cue.number == receives) client.receive(cue.bytes, local_);
  if (cue.number == waits) {
    local_ += Millis{cue.value % 5000};
    if (client.update(local_).arrived) ++arrivals_;
  }
  if (client.status() == client::Status::playing) {
    if (cue.number == waits) look();
    if (cue.number == moves) move(cue.value);
  }

  if (client.status() == client::Status::travelling && client.link_dead(local_)) drop();
  client.redial(local_);
  for (auto frame = client.take_frame(); !frame.empty(); frame = client.take_frame()) said_.emplace_back(frame);
}

void Actor::drop() {
  said_.clear();
  client.dropped("the connection has ended", local_);
}

void Actor::look() {
  const auto look_at = [&](const client::Entity& entity) {
    client.pose(entity);
    client.motion(entity);
    client.playing(entity);
    client.stance(entity);
  };
  look_at(client.self());
  for (const client::Entity& entity : client.visible()) look_at(entity);

  for (const KnownSkill& known : client.skills()) {
    client.ready_at(known.id);
    client.charges(known.id);
    client.toggled(known.id);
  }
  for (std::size_t row = 0; row < client.rules().resources.size(); ++row) client.resource(static_cast<ResourceId>(row));
  client.casting();
}

void Actor::move(std::uint64_t number) {
  const Vec3 here = client.pose(client.self()).position;
  const EntityId wolf = first_seen(client, "wolf");
  const auto& actions = client.scene().animations->actions;

  switch (number) {
    case kStroll: client.walk({here + Vec3{0, 0, 1}, here + Vec3{6, 0, 0}}); break;
    case kWalkToPortal: client.walk({{8, 0, 10}}); break;
    case kJump: client.jump(Vec3{1, 0, 0}); break;
    case kFace: client.face(1); break;
    case kBoardWagon: client.board(first_seen(client, "wagon")); break;
    case kBoardTank: client.board(first_seen(client, "tank"), 1); break;
    case kFit: client.fit(0, client.rules().gear.find("cannon")); break;
    case kAlight: client.alight(); break;
    case kSend: client.send("note", Value::Map{{"text", "hi"}, {"extra", Value::List{1, 2.5, true}}}); break;
    case kTarget: client.set_target(wolf); break;
    case kFetch:
      for (const anim::Entry& entry : actions) client.action(entry);
      break;
    case kWitness: client.set_witness([](Vec3 /*from*/, Vec3 /*to*/) { return true; }); break;
    case kLogOut: client.close("it has done"); break;
    case kDrop: drop(); break;
    default:
      if (const auto skills = client.skills(); !skills.empty()) {
        client.cast({.skill = skills[(number - kCast) % skills.size()].id, .target = wolf, .point = here + Vec3{2}});
      }
  }
}

std::vector<Rehearsal> rehearsals(bool cold) {
  std::vector<std::vector<int>> scripts{{kWitness, kFetch, kSend, kTarget, kLogOut}};
  if (!cold) {
    scripts.insert(scripts.end(), {{kStroll, kFace, kJump, kFace},
                                   {kBoardWagon, kStroll, kFace, kAlight},
                                   {kBoardTank, kFit, kFace, kCast},
                                   {kCast, kDrop, kStroll},
                                   {kWalkToPortal, kFetch, kSend, kStroll, kFetch, kSend}});
    for (int skill = 0; skill < 18; skill += 2) scripts.push_back({kCast + skill, kTarget, kCast + skill + 1, kFace});
  }

  std::vector<Rehearsal> recorded;
  recorded.reserve(scripts.size());
  for (const auto& script : scripts) recorded.push_back(Director{cold}.run(script));
  return recorded;
}

}  // namespace fray::fuzz
