// Bots that a real Host sends to another scene, whose clock is far behind their last.
#include <gmock/gmock.h>

#include <fray/bots/swarm.hpp>
#include <fray/session/host.hpp>

#include "support/small_game.hpp"

namespace fray::testing {
namespace {

using namespace std::chrono_literals;

constexpr std::string_view kYardAndDen = R"(size = [40, 40]
bots.chase = false
[den]
size = [30, 30]
bots.chase = false
instanced = { exit = "yard", exit_at = [20, 20] }
)";

/// A bot casts once a second, and first within a second of joining.
constexpr const char* kCrier = R"([crier]
player = true
skills = ["shout"]
)";

class TravellingBots : public ::testing::Test, private Host::Handler {
 protected:
  void run(Millis time) {
    for (const Millis end = now + time; now < end; now += 10ms) {
      swarm.update(now);
      for (auto& [client, peer] : lines_) carry(*client, peer);
      if (Time{now} >= host.next_step()) host.step(Time{now}, Date{now});
    }
  }

  Millis now{};
  std::size_t suspicions = 0;
  Host host{small_game(kYardAndDen, {{"archetypes.toml", kCrier}}), *this, {}, Date{}};
  bots::Swarm swarm{{.count = 3}, [this](client::Client& client) { lines_.emplace_back(&client, dial(client)); }};

 private:
  PeerId dial(client::Client& client) {
    const PeerId peer{peers_.size()};
    peers_.push_back(&client);
    host.opened(peer);
    return peer;
  }

  void carry(client::Client& client, PeerId& peer) {
    if (client.link_dead(now)) client.dropped("sent on", now);
    if (client.redial(now)) peer = dial(client);
    for (std::string frame{client.take_frame()}; !frame.empty(); frame = client.take_frame())
      host.received(peer, frame);
  }

  void send(PeerId peer, std::string_view frame) override {
    peers_[static_cast<std::size_t>(peer)]->receive(frame, now);
  }
  void dismiss(PeerId /*peer*/, std::string_view reason) override { ADD_FAILURE() << reason; }
  void stepped(std::size_t /*scene*/, const Events& events) override { suspicions += events.suspicions.size(); }

  std::vector<std::pair<client::Client*, PeerId>> lines_;
  /// By PeerId.
  std::vector<client::Client*> peers_;
};

TEST_F(TravellingBots, TheyGoOnCastingAtOnceAndAreNotSuspected) {
  run(20s);
  swarm.start_measuring(now);
  for (const char* bot : {"bot1", "bot2", "bot3"}) host.travel(bot, {.scene = "den", .instance = "pack"});
  run(3500ms);

  const bots::Report report = swarm.report(now);
  EXPECT_EQ(report.travels, 3U);
  EXPECT_GE(report.casts, 3U * 2);
  EXPECT_EQ(report.dropped + report.corrections + suspicions, 0U);
  EXPECT_EQ(swarm.playing(), 3U);
}

}  // namespace
}  // namespace fray::testing
