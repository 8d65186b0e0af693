// The SDK against frames that this shard does not send: late ones, broken ones, and those of a later version.
#include <cmath>
#include <limits>

#include <gmock/gmock.h>

#include <fray/combat/random.hpp>
#include <fray/proto/encoding.hpp>

#include "support/playground.hpp"

namespace fray::testing {
namespace {

using client::Client;
using client::Status;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using Frame = wire::ServerFrame;

/// A real session's frames, to play to other clients. The player sees a wolf, which has alias 0.
class StrangeShard : public ::testing::Test {
 protected:
  StrangeShard() {
    ground.await(player);
    joining = player.frames;
  }

  static std::unique_ptr<Client> after(std::span<const Frame> frames) {
    auto client = std::make_unique<Client>(client::Login{.character = "ann"});
    for (const Frame& frame : frames) client->receive(frame.SerializeAsString(), 0ms);
    return client;
  }

  std::unique_ptr<Client> joined_and_sent(const std::function<void(Frame&)>& write) const {
    std::vector<Frame> frames = joining;
    write(frames.emplace_back());
    return after(frames);
  }

  wire::Update& update_of_wolf(Frame& frame) const {
    frame.add_updates()->set_entity(wolf.value);
    return *frame.mutable_updates()->rbegin();
  }

  Playground ground{small_game("size = [60, 60]\nstarts = [{ at = [10, 10] }]")};
  EntityId wolf = ground.scene().spawn("wolf", {.x = 12, .z = 10});
  Player& player = ground.connect();
  /// The welcome, a chunk each of the catalog, the animations and the terrain, and the first frame of play.
  std::vector<Frame> joining;
};

TEST_F(StrangeShard, TheClockIsNeverAheadNeverGoesBackAndKeepsUp) {
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    Random random{seed};
    const double rate = std::array{1.0002, 1.0, 0.9998}[seed % 3];
    const double most_delay = seed % 2 == 0 ? 0 : 400;
    // Both clocks are read in whole milliseconds, at any phase to each other.
    const auto local = [rate, phase = random.unit()](double real) {
      return Millis{static_cast<std::int64_t>(real * rate + phase)};
    };
    joining.back().set_time(0);
    const auto client = after(joining);
    Time last = client->now();

    for (double real = 1000; real < 600'000;) {
      Frame frame;
      frame.set_time(static_cast<std::int64_t>(real));
      real = std::floor(real) + random.between(0, most_delay);
      client->receive(frame.SerializeAsString(), local(real));

      for (int update = 0; update < 5; ++update) {
        // A gap of over 2 s would be taken for a sleep.
        real += 1 + random.between(0, 1990);
        client->update(local(real));
        const auto behind = real - static_cast<double>(client->now().time_since_epoch().count());
        ASSERT_GE(behind, 0) << "seed " << seed;
        ASSERT_LE(behind, most_delay + 10'000 * 0.0004 + 4) << "seed " << seed;
        ASSERT_GE(client->now(), std::exchange(last, client->now()));
      }
    }
  }
}

TEST_F(StrangeShard, StatesEventsAndFieldsOfALaterVersionAreSkipped) {
  Frame frame;
  wire::Update& update = update_of_wolf(frame);
  update.mutable_motion()->set_state(static_cast<wire::Motion::State>(40));
  update.mutable_action()->set_state(static_cast<wire::Action::State>(40));
  update.mutable_action()->set_skill(999);
  update.add_strikes()->set_kind(static_cast<wire::Strike::Kind>(40));
  update.set_health(7);
  frame.mutable_own()->add_verdicts()->set_refusal(static_cast<wire::Refusal>(200));
  std::string bytes = frame.SerializeAsString();
  proto::append_bytes(bytes, 99, "weather");

  const auto client = after(joining);
  client->receive(bytes, 0ms);
  ASSERT_EQ(client->close_reason(), "");
  const client::Entity& seen = *client->find(wolf);
  EXPECT_EQ(seen.motion.state, MotionState::idle);
  EXPECT_EQ(seen.action.state, ActionState::none);
  EXPECT_EQ(seen.health, 7);
  EXPECT_NEAR(client->pose(seen).position.x, 12, 0.01);

  const client::Events& events = client->update(0ms);
  EXPECT_THAT(events.strikes, IsEmpty());
  EXPECT_EQ(events.verdicts.at(0).refusal, Refusal::unable);
}

TEST_F(StrangeShard, AMalformedFrameClosesTheClientWithItsReason) {
  constexpr auto kLeast = std::numeric_limits<std::int64_t>::min();
  const wire::Enter enter = joining.back().enters(0);
  const auto enter_as = [&](Frame& frame, std::uint32_t alias) -> wire::Enter& {
    wire::Enter& added = *frame.add_enters() = enter;
    added.set_alias(alias);
    return added;
  };

  const std::vector<std::pair<const char*, std::function<void(Frame&)>>> cases{
      {"alias that is free", [](Frame& frame) { frame.add_leaves(1); }},
      {"alias that is free", [](Frame& frame) { frame.set_moves("\x1f\xff\xff\1\1"); }},
      {"cut short", [](Frame& frame) { frame.set_moves("\x20\1"); }},
      {"alias is in use", [&](Frame& frame) { enter_as(frame, 0); }},
      {"alias is in use", [&](Frame& frame) { enter_as(frame, 128); }},
      {"enters twice", [&](Frame& frame) { enter_as(frame, 1); }},
      {"no id", [&](Frame& frame) { enter_as(frame, 1).clear_state(); }},
      {"wrong length", [&](Frame& frame) { enter_as(frame, 1).set_pose("12345"); }},
      {"catalog lacks", [&](Frame& frame) { enter_as(frame, 1).set_archetype(99); }},
      {"not in view", [](Frame& frame) { frame.add_updates()->set_entity(12345); }},
      {"catalog lacks", [&](Frame& frame) { update_of_wolf(frame).add_strikes()->set_skill(99); }},
      {"catalog lacks", [&](Frame& frame) { update_of_wolf(frame).add_hits()->set_effect(99); }},
      {"wrong length", [&](Frame& frame) { update_of_wolf(frame).mutable_motion()->set_state(wire::Motion::DASH); }},
      {"impossible", [&](Frame& frame) { update_of_wolf(frame).mutable_motion()->set_start(kLeast); }},
      {"impossible", [&](Frame& frame) { update_of_wolf(frame).mutable_motion()->set_height(std::nanf("")); }},
      {"impossible", [](Frame& frame) { frame.set_time(std::numeric_limits<std::int64_t>::max()); }},
      {"impossible", [&](Frame& frame) { frame.mutable_own()->add_pools()->set_at(kLeast); }},
      {"impossible", [](Frame& frame) { frame.mutable_own()->mutable_control()->set_speed(HUGE_VAL); }},
      {"impossible", [](Frame& frame) { frame.mutable_own()->mutable_control()->mutable_position()->set_x(NAN); }},
      {"vehicle lacks", [&](Frame& frame) { update_of_wolf(frame).mutable_parts()->add_fitted(); }},
      {"catalog lacks", [](Frame& frame) { frame.mutable_own()->mutable_build()->add_skills()->set_skill(99); }},
      {"impossible tag", [](Frame& frame) { frame.mutable_own()->mutable_cooldowns()->add_lockouts()->set_tag(256); }},
      {"second welcome", [&](Frame& frame) { frame = joining.front(); }},
      {"not asked for", [&](Frame& frame) { frame = joining[1]; }},
      {"out of turn", [&](Frame& frame) { frame = joining.back(); }},
      {"no reason", [](Frame& frame) { frame.mutable_goodbye(); }},
      {"closing time", [](Frame& frame) { frame.mutable_goodbye()->set_message("closing time"); }},
  };
  for (const auto& [reason, write] : cases) {
    const auto client = joined_and_sent(write);
    EXPECT_EQ(client->status(), Status::closed) << reason;
    EXPECT_THAT(std::string{client->close_reason()}, HasSubstr(reason));

    // All that it has left to say is what it had not sent yet, and that it logs out.
    if (!client->take_frame().empty()) {
      wire::ClientFrame last;
      EXPECT_TRUE(last.ParseFromString(std::string{client->take_frame()}) && last.logout()) << reason;
    }
    EXPECT_EQ(client->take_frame(), "");
  }
}

TEST_F(StrangeShard, AHandshakeThatGoesWrongClosesTheClientWithItsReason) {
  const auto reason_if = [&](std::size_t position, const std::function<void(Frame&)>& change) {
    std::vector<Frame> frames = joining;
    change(frames.at(position));
    return std::string{after(frames)->close_reason()};
  };

  EXPECT_THAT(reason_if(0, [](Frame& frame) { frame.mutable_welcome()->set_version(2); }), HasSubstr("version"));
  EXPECT_THAT(reason_if(0, [](Frame& frame) { frame.mutable_welcome()->set_cap(1U << 30U); }), HasSubstr("cap"));
  EXPECT_THAT(reason_if(0, [](Frame& frame) { frame.mutable_welcome()->set_step(HUGE_VAL); }), HasSubstr("impossible"));
  EXPECT_THAT(reason_if(1, [](Frame& frame) { ++frame.mutable_chunk()->mutable_data()->back(); }), HasSubstr("hash"));
  EXPECT_THAT(reason_if(1, [&](Frame& frame) { frame = joining.back(); }), HasSubstr("out of turn"));

  const auto early = after({});
  EXPECT_THROW(early->self(), std::logic_error);
  early->receive("\xff\xff", 0ms);
  EXPECT_THAT(std::string{early->close_reason()}, HasSubstr("not a ServerFrame"));
}

TEST_F(StrangeShard, AStringThatIsNotUtf8ClosesTheClientAndIsNotLogged) {
  std::string goodbye;
  std::string frame;
  proto::append_bytes(goodbye, wire::Goodbye::kMessageFieldNumber, "caf\xe9");
  proto::append_bytes(frame, Frame::kGoodbyeFieldNumber, goodbye);

  const auto client = after(joining);
  ::testing::internal::CaptureStderr();
  client->receive(frame, 0ms);
  EXPECT_EQ(::testing::internal::GetCapturedStderr(), "");
  EXPECT_THAT(std::string{client->close_reason()}, HasSubstr("not a ServerFrame"));
}

TEST(Login, OneThatIsNotUtf8IsRefusedBeforeAnythingIsSent) {
  Client latin{{.character = "Ren\xe9"}};
  EXPECT_EQ(latin.close_reason(), "the login's character is not UTF-8 text");
  EXPECT_EQ(latin.take_frame(), "");
  EXPECT_THAT(std::string{Client({.character = "ann", .scene = "\xed\xa0\x80"}).close_reason()}, HasSubstr("scene"));
  EXPECT_EQ(Client({.character = "Ren\xc3\xa9"}).status(), Status::connecting);
}

void damage(std::string& bytes, Random& random) {
  for (auto changes = 1 + random.below(3); changes > 0 && !bytes.empty(); --changes) {
    const auto at = random.below(bytes.size());
    if (random.below(8) == 0) {
      bytes.resize(at);
    } else {
      bytes[at] = static_cast<char>(random.below(2) == 0 ? random.next() : bytes[at] ^ 1U << random.below(8));
    }
  }
}

/// Damages a chunk's asset, and gives it and the welcome the hash that it then has.
void forge_asset(wire::Welcome& welcome, wire::Chunk& chunk, Random& random) {
  damage(*chunk.mutable_data(), random);
  for (wire::Asset* asset : {welcome.mutable_catalog(), welcome.mutable_animations(), welcome.mutable_terrain()}) {
    if (asset->hash() != chunk.hash()) continue;
    asset->set_hash(proto::content_hash(chunk.data()));
    asset->set_size(chunk.data().size());
  }
  chunk.set_hash(proto::content_hash(chunk.data()));
}

/// Does all that a game would, and returns whether every pose was a number.
bool play_on(Client& client, Millis local) {
  client.update(local);
  if (client.status() != Status::playing) return true;

  client.walk({{.x = 30, .z = 30}});
  bool finite = true;
  for (const client::Entity& other : client.visible()) {
    const Vec3 place = client.pose(other).position;
    finite = finite && std::isfinite(place.x + place.y + place.z);
    for (std::uint32_t skill = 0; skill < client.rules().skills.size(); ++skill) {
      client.cast({.skill = SkillId{skill}, .target = other.id, .point = place});
    }
  }
  return finite && std::isfinite(client.pose(client.self()).position.x);
}

TEST_F(StrangeShard, DamagedFramesAndAssetsNeverCrashTheClient) {
  const EntityId wagon = ground.scene().spawn("wagon", {.x = 10, .z = 12});
  for (const char* skill : {"ignite", "toss", "tumble", "bolt"}) {
    ground.cast(wolf, skill, player.id());
    player.client.cast({.skill = ground.game.skill("blast"), .target = wolf});
    ground.run(1100ms);
  }
  player.client.board(wagon);
  ground.walk(wolf, {.x = 0.2}, 5);
  ground.world().despawn(wolf);
  ground.run(200ms);

  Random random{5};
  int closed = 0;
  constexpr int kTrials = 4000;
  for (int trial = 0; trial < kTrials; ++trial) {
    std::vector<Frame> frames = player.frames;
    const bool forged = trial % 3 == 0;
    if (forged) forge_asset(*frames[0].mutable_welcome(), *frames[1 + random.below(3)].mutable_chunk(), random);
    const std::size_t damaged = forged ? frames.size() : random.below(frames.size());

    Client client{{.character = "ann"}};
    for (std::size_t index = 0; index < frames.size(); ++index) {
      std::string bytes = frames[index].SerializeAsString();
      if (index == damaged) damage(bytes, random);
      client.receive(bytes, 100ms * index);
      ASSERT_TRUE(play_on(client, 100ms * index + 50ms)) << "trial " << trial;
    }
    closed += client.status() == Status::closed ? 1 : 0;
    ASSERT_EQ(client.status() == Status::closed, !client.close_reason().empty()) << "trial " << trial;
  }
  // Some damage is caught, and some makes another frame that is just as good.
  EXPECT_GT(closed, 0);
  EXPECT_LT(closed, kTrials);
}

}  // namespace
}  // namespace fray::testing
