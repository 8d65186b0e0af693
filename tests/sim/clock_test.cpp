// The SDK's clock, on machines whose own clocks drift and sleep.
#include <algorithm>
#include <deque>
#include <utility>

#include <gtest/gtest.h>

#include <fray/client/client.hpp>
#include <fray/session/host.hpp>

#include "support/small_game.hpp"

namespace fray::testing {
namespace {

using namespace std::chrono_literals;

/// A client with no delay at all, which is the worst case for running ahead.
class Laptop : public ::testing::Test, private Host::Handler {
 protected:
  Laptop() {
    host_.opened(PeerId{});
    run(500ms);
  }

  Millis behind() const { return Time{now_} - client.now(); }

  void run(Millis time) {
    for (const Millis end = now_ + time; now_ < end;) {
      now_ += 50ms;
      local += 50ms * rate;
      host_.step(Time{now_}, Date{});
      if (!asleep) turn();
    }
  }

  client::Client client{{.character = "me", .archetype = "hero"}};
  std::chrono::duration<double, std::milli> local = 1h;
  double rate = 1;
  bool asleep = false;
  /// Frames wait.
  bool deaf = false;
  /// It keeps walking and casting.
  bool busy = false;

  Millis most_ahead = -1h;
  int suspicions = 0;
  int accepted = 0;

 private:
  void turn() {
    const auto reading = std::chrono::floor<Millis>(local);
    for (; !deaf && !frames_.empty(); frames_.pop_front()) client.receive(frames_.front(), reading);
    client.update(reading);

    if (client.status() == client::Status::playing) {
      EXPECT_GE(client.now(), std::exchange(last_, client.now()));
      most_ahead = std::max(most_ahead, -behind());
      if (busy) client.cast({.skill = game_.skill("shout")});
      if (busy && !client.walking()) client.walk({{.x = 10, .z = 10}, {.x = 190, .z = 190}});
    }
    if (const auto frame = client.take_frame(); !frame.empty()) host_.received(PeerId{}, frame);
  }

  void send(PeerId /*peer*/, std::string_view frame) override { frames_.emplace_back(frame); }
  void dismiss(PeerId /*peer*/, std::string_view reason) override { ADD_FAILURE() << reason; }
  void stepped(std::size_t /*scene*/, const Events& events) override {
    suspicions += static_cast<int>(events.suspicions.size());
    for (const Verdict& verdict : events.verdicts) accepted += verdict.refusal ? 0 : 1;
  }

  Game game_ = small_game();
  Host host_{game_, *this, {}, Date{}};
  std::deque<std::string> frames_;
  Millis now_{};
  Time last_;
};

TEST_F(Laptop, AClock200PpmFastIsNeverAheadEvenWithNoNews) {
  rate = 1.0002;
  run(10min);
  deaf = true;
  run(10min);
  EXPECT_LE(most_ahead, 0ms);
  EXPECT_LE(behind(), 3ms);
}

TEST_F(Laptop, AClock200PpmSlowIsKeptUpByTheFrames) {
  rate = 0.9998;
  run(10min);
  EXPECT_LE(most_ahead, 0ms);
  EXPECT_LE(behind(), 3ms);
}

TEST_F(Laptop, AClockFarTooSlowLosesNoMoreThanItDoesBetweenTwoFrames) {
  rate = 0.9;
  run(1min);
  EXPECT_LE(behind(), 100ms + 3ms);
}

TEST_F(Laptop, AClockBeyond200PpmGainsTheExcessUntilItIsSuspected) {
  rate = 1.0012;
  run(40s);
  // The allowance for whole milliseconds hides the first few seconds' gain.
  EXPECT_LE(most_ahead, 40ms);
  EXPECT_GE(most_ahead, 30ms);

  // Its commands take a tick to arrive.
  run(20s);
  busy = true;
  run(1s);
  EXPECT_GT(suspicions, 0);
}

TEST_F(Laptop, AClockThatStoppedInASleepCatchesUpWithoutBlame) {
  busy = true;
  run(1s);
  asleep = true;
  rate = 0;
  run(20s);

  asleep = false;
  rate = 1;
  deaf = true;
  run(500ms);
  EXPECT_GE(behind(), 20s);

  deaf = false;
  const int before = accepted;
  run(2s);
  EXPECT_LE(behind(), 3ms);
  EXPECT_GT(accepted, before);
  EXPECT_EQ(suspicions, 0);
}

TEST_F(Laptop, AClockThatJumpedTooFarOnAfterASleepIsNeverAhead) {
  busy = true;
  run(1s);
  asleep = true;
  run(20s);
  local += 900ms;

  asleep = false;
  deaf = true;
  run(500ms);
  deaf = false;
  const int before = accepted;
  run(2s);
  EXPECT_LE(most_ahead, 0ms);
  EXPECT_LE(behind(), 3ms);
  EXPECT_GT(accepted, before);
  EXPECT_EQ(suspicions, 0);
}

}  // namespace
}  // namespace fray::testing
