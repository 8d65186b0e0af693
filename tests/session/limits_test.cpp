#include "hosted.hpp"

namespace fray::testing {
namespace {

using wire::Goodbye;

wire::ClientFrame targets(int count) {
  wire::ClientFrame frame;
  for (int added = 0; added < count; ++added) frame.add_commands()->mutable_target();
  return frame;
}

class Limits : public Hosted {
 protected:
  void set(const Host::Limits& limits) {
    settings.limits = limits;
    restart();
  }
};

TEST_F(Limits, AClientMayKeepToTheRateForEverButNotPassIt) {
  set({.rate = 100, .burst = 200});
  const Guest& steady = log_in("ann");
  const Guest& hasty = log_in("bob");

  // 80 and 120 a second. The hasty one has used its burst after 10 s.
  for (int ticks = 1; ticks <= 400; ++ticks) {
    say(steady, targets(4));
    say(hasty, targets(6));
    tick();
    if (ticks == 160) {
      EXPECT_FALSE(hasty.goodbye);
    }
  }
  EXPECT_FALSE(steady.goodbye);
  EXPECT_TRUE(hasty.told(Goodbye::REASON_FLOOD, "more than 100 commands a second"));
}

TEST_F(Limits, AMinuteOfPlayMayArriveAtOnce) {
  const Guest& ann = log_in("ann");
  for (int frames = 0; frames < 60 * 30; ++frames) say(ann, targets(1));
  tick();
  EXPECT_FALSE(ann.goodbye);
}

TEST_F(Limits, EmptyFramesCountBeforeTheJoinToo) {
  set({.burst = 100});
  const Guest& ann = greet(hello("ann"));
  for (int frames = 0; frames < 101; ++frames) say(ann, {});
  EXPECT_TRUE(ann.told(Goodbye::REASON_FLOOD, "commands a second"));
}

TEST_F(Limits, AHitListPastTheLimitEndsTheSession) {
  set({.list = 3});
  const Guest& ann = log_in("ann");
  wire::ClientFrame frame;
  wire::Cast& cast = *frame.add_commands()->mutable_cast();
  for (const int hit : {1, 2, 3}) cast.add_hits(hit);
  say(ann, frame);
  EXPECT_FALSE(ann.goodbye);

  cast.add_hits(4);
  say(ann, frame);
  EXPECT_TRUE(ann.told(Goodbye::REASON_BAD_FRAME, "a list of more than 3 entries"));
}

TEST_F(Limits, AFullShardSaysSoButLetsItsOwnPlayersBackIn) {
  set({.players = 2});
  log_in("ann");
  const Guest& bob = greet(hello("bob"));
  EXPECT_TRUE(greet(hello("cy")).told(Goodbye::REASON_FULL, "full, with 2 players"));
  EXPECT_FALSE(bob.goodbye);

  const Guest& again = log_in("ann");
  EXPECT_FALSE(again.goodbye);
  log_out(again);
  EXPECT_TRUE(greet(hello("cy")).welcome);
}

TEST_F(Limits, TheTimesForTheHelloAndTheJoinAreSettings) {
  set({.hello_time = 1s, .join_time = 2s});
  const Guest& mute = connect();
  const Guest& slow = greet(hello("ann"));
  pass(1200ms);
  EXPECT_TRUE(mute.told(Goodbye::REASON_TIMEOUT, "no hello within 1 s"));
  EXPECT_FALSE(slow.goodbye);
  pass(1s);
  EXPECT_TRUE(slow.told(Goodbye::REASON_TIMEOUT, "no join within 2 s"));
}

}  // namespace
}  // namespace fray::testing
