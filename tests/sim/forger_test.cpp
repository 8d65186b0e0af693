// Seeded cheats that write their own frames to a real Host: they forge stamps, withhold frames and reconnect.
#include <algorithm>
#include <utility>

#include <gtest/gtest.h>

#include <fray/combat/random.hpp>
#include <fray/proto/packing.hpp>
#include <fray/proto/wire.pb.h>
#include <fray/session/host.hpp>

#include "support/small_game.hpp"

namespace fray::testing {
namespace {

using namespace std::chrono_literals;

constexpr Millis kWindow = 1s;
constexpr Millis kCooldown = 300ms;
constexpr double kMetresPerMilli = 0.005;
/// docs/movement.md allows it for rounding.
constexpr double kRounding = 11;

Game forgers_game() {
  return small_game("size = [4000, 20]\nstarts = [{ at = [10, 10] }]\nlag = { window = '1s' }",
                    {{"skills.toml", "[shout]\ncooldown = 300\nglobal_cooldown = 0\n"},
                     {"archetypes.toml", "[hero]\nplayer = true\nskills = ['shout']\nattributes = { speed = 5 }\n"}});
}

/// The most that play has ever run ahead of real time, over any stretch.
struct Headway {
  void note(double played, Millis passed) {
    ahead = std::max(0.0, ahead - static_cast<double>(passed.count())) + played;
    most = std::max(most, ahead);
  }

  double ahead = 0;
  double most = 0;
};

/// It reads the scene, so it knows all that a client could and at once.
class Forger final : private Host::Handler {
 public:
  Forger(const Game& game, std::uint64_t seed) : game_(game), random_(seed), host_(game, *this, {}, Date{}) {
    connect();
  }

  void play(Millis duration) {
    while (world().now() < Time{duration}) {
      if (self_ && random_.chance(0.02)) change_plan();
      if (self_ && random_.chance(0.004)) world().perform({{}, self_, deed::Apply{game_.effect("daze")}});
      if (self_) forge();
      if (joined_ && world().now() >= withhold_until_) {
        for (const std::string& frame : std::exchange(withheld_, {})) host_.received(peer_, frame);
      }
      if (std::exchange(welcomed_, false)) join();
      host_.step(host_.next_step(), Date{});
    }
  }

  Headway casts;
  Headway walk;
  int stunned_ticks = 0;
  int acts_through_stuns = 0;
  int reconnects = 0;

 private:
  World& world() { return host_.scene(0).world(); }
  Millis up_to(Millis most) { return Millis{random_.below(most.count() + 1)}; }

  void change_plan() {
    lag_ = random_.chance(0.7) ? kWindow - 50ms - up_to(100ms) : up_to(2 * kWindow);
    greed_ = random_.chance(0.7) ? 1 : random_.between(0.9, 3);
    if (random_.chance(0.3)) withhold_until_ = world().now() + up_to(2 * kWindow);
    if (random_.chance(0.4)) idle_until_ = world().now() + up_to(3 * kWindow);
    if (joined_ && random_.chance(0.3)) connect();
  }

  /// Spends all the time from as far back as it dares up to now, or by its greed beyond.
  void forge() {
    const Time now = world().now();
    if (now < idle_until_) return;

    const Time until = now + std::chrono::round<Millis>(200ms * std::max(0.0, greed_ - 1));
    wire::ClientFrame frame;
    for (cast_at_ = std::max(cast_at_, now - lag_); cast_at_ <= until;
         cast_at_ += std::chrono::round<Millis>(kCooldown / greed_)) {
      wire::Cast& cast = *frame.add_commands()->mutable_cast();
      stamps_.push_back(cast_at_);
      cast.set_request(static_cast<std::uint32_t>(stamps_.size()));
      cast.set_stamp(cast_at_.time_since_epoch().count());
      cast.set_heard(random_.below(1'000'000));
    }

    const Control& control = world().control(self_);
    if (std::exchange(epoch_, control.epoch) != control.epoch) {
      x_ = control.pose.position.x;
      walked_to_ = random_.chance(0.8) ? now : Time{};
    }
    for (walked_to_ = std::max(walked_to_, now - lag_); walked_to_ + 50ms <= until;) {
      walked_to_ += 50ms;
      x_ += 49.9 * kMetresPerMilli * greed_;

      wire::Move& move = *frame.add_commands()->mutable_move();
      move.set_stamp(walked_to_.time_since_epoch().count());
      move.set_x(static_cast<float>(x_));
      move.set_z(10);
      move.set_epoch(epoch_);
    }
    withheld_.push_back(frame.SerializeAsString());
  }

  /// By resuming, or by logging in over its own session.
  void connect() {
    if (random_.chance(0.5)) host_.closed(peer_);
    peer_ = PeerId{++peers_};
    joined_ = false;

    wire::ClientFrame frame;
    wire::Hello& hello = *frame.mutable_hello();
    hello.add_versions(proto::kVersion);
    hello.add_codecs(wire::CODEC_PACKED_16);
    hello.set_character("forger");
    if (!token_.empty() && random_.chance(0.5)) {
      hello.mutable_resume()->set_token(token_);
      hello.mutable_resume()->set_attempt(static_cast<std::uint32_t>(peers_));
    }
    host_.opened(peer_);
    host_.received(peer_, frame.SerializeAsString());
  }

  void join() {
    wire::ClientFrame frame;
    frame.set_join(true);
    host_.received(peer_, frame.SerializeAsString());
  }

  void send(PeerId peer, std::string_view bytes) override {
    wire::ServerFrame frame;
    if (peer != peer_ || !frame.ParseFromString(std::string{bytes})) return;

    EXPECT_FALSE(frame.has_goodbye()) << frame.goodbye().message();
    welcomed_ = welcomed_ || frame.has_welcome();
    if (!frame.has_session()) return;

    if (self_) ++reconnects;
    token_ = frame.session().token();
    joined_ = true;
  }

  void dismiss(PeerId /*peer*/, std::string_view /*reason*/) override {}

  void stepped(std::size_t /*scene*/, const Events& events) override {
    if (!joined_ && !self_) return;
    if (!self_) {
      self_ = world().entities().front();
      place_ = world().pose(self_).position;
    }

    const bool stunned = world().action(self_).state == ActionState::stun;
    const double metres =
        flat_distance(std::exchange(place_, world().pose(self_).position), world().pose(self_).position);
    if (stunned) stunned_at_ = world().now();
    stunned_ticks += stunned ? 1 : 0;
    acts_through_stuns += stunned && metres > 0 ? 1 : 0;

    int accepted = 0;
    for (const Verdict& verdict : events.verdicts) {
      if (verdict.refusal) continue;
      ++accepted;
      acts_through_stuns += stamps_.at(verdict.request - 1) <= stunned_at_ ? 1 : 0;
    }
    casts.note(static_cast<double>(accepted * kCooldown.count()), 50ms);
    walk.note(metres / kMetresPerMilli, 50ms);

    // Nor may the time of a stun be walked afterwards.
    walkable_ = stunned ? 0 : walkable_ + 50 - metres / kMetresPerMilli;
    acts_through_stuns += walkable_ < -kRounding ? 1 : 0;
  }

  const Game& game_;
  Random random_;
  Host host_;
  PeerId peer_{};
  std::uint64_t peers_ = 0;
  std::string token_;
  bool welcomed_ = false;
  bool joined_ = false;
  EntityId self_;

  Millis lag_{};
  double greed_ = 1;
  Time withhold_until_;
  Time idle_until_;
  std::vector<std::string> withheld_;
  Time cast_at_;
  Time walked_to_;
  double x_ = 0;
  std::uint32_t epoch_ = 0;

  /// By request, from 1.
  std::vector<Time> stamps_;
  Vec3 place_;
  Time stunned_at_ = Time::min();
  double walkable_ = 0;
};

TEST(Forgers, NeverLeadByMoreThanTheWindowNorActThroughAStun) {
  const Game game = forgers_game();
  double cast_lead = 0;
  double walk_lead = 0;
  int reconnects = 0;
  int stunned_ticks = 0;

  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    Forger forger{game, seed};
    forger.play(60s);
    EXPECT_EQ(forger.acts_through_stuns, 0) << "seed " << seed;

    // The first cast of a stretch needs no time before it.
    cast_lead = std::max(cast_lead, forger.casts.most - kCooldown.count());
    walk_lead = std::max(walk_lead, forger.walk.most);
    reconnects += forger.reconnects;
    stunned_ticks += forger.stunned_ticks;
  }

  RecordProperty("cast_lead_ms", static_cast<int>(cast_lead));
  RecordProperty("walk_lead_ms", static_cast<int>(walk_lead));
  RecordProperty("reconnects", reconnects);
  EXPECT_LE(cast_lead, kWindow.count());
  EXPECT_LE(walk_lead, kWindow.count() + kRounding);

  // They are good enough to come near the bound.
  EXPECT_GT(cast_lead, kWindow.count() * 0.8);
  EXPECT_GT(walk_lead, kWindow.count() * 0.8);
  EXPECT_GT(reconnects, 100);
  EXPECT_GT(stunned_ticks, 100);
}

}  // namespace
}  // namespace fray::testing
