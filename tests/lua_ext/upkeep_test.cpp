#include <thread>

#include "scripted.hpp"

namespace fray::testing {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::Field;
using ::testing::IsEmpty;
using ::testing::StartsWith;
using Kind = lua::HeapEvent::Kind;

auto heap_event(Kind kind, const ::testing::Matcher<std::string>& text = ::testing::_) {
  return AllOf(Field(&lua::HeapEvent::kind, kind), Field(&lua::HeapEvent::text, text));
}

class Upkeep : public Scripted {
 protected:
  static constexpr std::size_t kMegabyte = 1'000'000;

  Upkeep() {
    budget_.instructions = 100'000'000;
    budget_.heap.min_free = kMegabyte;
  }

  /// Fills some 6 MB with strings, and then keeps one in so many.
  void churn(int keep_every) {
    load({formula("local all, pad = {}, ('x'):rep(280) for i = 1, 20000 do all[i] = pad .. i end GameState.all = all"),
          formula("local kept = {} for i = 1, 20000, blow.amount do kept[#kept + 1] = GameState.all[i] end "
                  "GameState.all = kept",
                  "b.lua")});
    ASSERT_EQ(run(Stage::value, 0), "");
    blow_.amount = keep_every;
    ASSERT_EQ(run(Stage::value, 1), "");
    ASSERT_EQ(run(Stage::after, 1), "");
  }

  void tick() {
    now_ += Millis{50};
    for (const auto& event : hooks_->tick(now_)) events_.push_back(event);
  }

  /// Ticks for two minutes of the scene, and then for as long as a new VM may take to build.
  void tick_until(Kind kind) {
    const auto seen = [&] { return std::ranges::count(events_, kind, &lua::HeapEvent::kind) > 0; };
    for (int ticks = 0; ticks < 30'000 && !seen(); ++ticks) {
      tick();
      if (ticks > 2400) std::this_thread::sleep_for(Millis{1});
    }
    ASSERT_TRUE(seen());
  }

  void load_logic(const std::string& hooks) {
    load({{.file = "logic.lua", .text = "GameState.n = 4 return { " + hooks + " }", .logic = true}});
  }

  Time now_;
  std::vector<lua::HeapEvent> events_;
};

TEST_F(Upkeep, GarbageIsCollectedOverSeveralTicks) {
  load({formula("local all = {} for i = 1, 100000 do all[i] = i .. '' end GameState.all = all"),
        formula("GameState.all = nil", "b.lua")});
  ASSERT_EQ(run(), "");
  hooks_->trim();
  ASSERT_EQ(run(Stage::value, 1), "");
  ASSERT_EQ(run(Stage::after, 1), "");

  tick();
  EXPECT_GT(hooks_->heap().in_use, kMegabyte);
  for (int ticks = 0; ticks < 100; ++ticks) tick();
  EXPECT_LT(hooks_->heap().in_use, kMegabyte);
}

TEST_F(Upkeep, EmptyPagesAreHandedBackWithNoSwap) {
  churn(20000);
  tick_until(Kind::trimmed);

  EXPECT_GT(events_.back().held_before, 5 * kMegabyte);
  EXPECT_LT(events_.back().held_after, kMegabyte);
  EXPECT_EQ(std::ranges::count(events_, Kind::trimmed, &lua::HeapEvent::kind), 1);
  EXPECT_EQ(std::ranges::count(events_, Kind::swap_completed, &lua::HeapEvent::kind), 0);
}

TEST_F(Upkeep, ScatteredHeapHealsItselfAndKeepsGameState) {
  churn(20);
  const std::string before = hooks_->save_state().bytes;
  tick_until(Kind::swap_completed);

  EXPECT_THAT(events_, ElementsAre(heap_event(Kind::warning), heap_event(Kind::trimmed), heap_event(Kind::swap_started),
                                   heap_event(Kind::swap_completed)));
  EXPECT_GT(events_.back().held_before, 5 * kMegabyte);
  EXPECT_LT(hooks_->heap().held, kMegabyte);
  EXPECT_EQ(hooks_->save_state().bytes, before);
}

TEST_F(Upkeep, HealthyHeapIsLeftAlone) {
  churn(1);
  for (int ticks = 0; ticks < 1500; ++ticks) tick();
  EXPECT_THAT(events_, IsEmpty());
}

TEST_F(Upkeep, ScriptsAndTheHostHearOfASwap) {
  load_logic("swap_start = function() return 'going' end, swap_complete = function() return 'n=' .. GameState.n end");
  hooks_->begin_swap();
  tick_until(Kind::swap_completed);

  EXPECT_THAT(events_, ElementsAre(heap_event(Kind::swap_started, "going"), heap_event(Kind::swap_completed, "n=4")));
  EXPECT_THAT(hooks_->tick(now_), IsEmpty());
}

TEST_F(Upkeep, ScriptCanPutOffASwap) {
  load_logic("swap_start = function() return GameState.n ~= 4 end");
  EXPECT_EQ(hooks_->swap_vm(), "the logic's `swap_start` returned false");

  tick();
  EXPECT_THAT(events_, ElementsAre(heap_event(Kind::swap_started), heap_event(Kind::swap_refused)));
}

TEST_F(Upkeep, HooksOfASwapCanChangeNothing) {
  for (const auto& [body, complaint] : {std::pair{"GameState.n = 5", "swap_complete cannot change GameState"},
                                        std::pair{"fray.random()", "logic.lua:1: there is no scene"},
                                        std::pair{"fray.broadcast('say')", "logic.lua:1: there is no scene"}}) {
    load_logic(std::string{"swap_start = function() "} + body + " end, swap_complete = function() " + body + " end");
    const std::string before = hooks_->save_state().bytes;

    EXPECT_EQ(hooks_->swap_vm(), "");
    EXPECT_EQ(hooks_->save_state().bytes, before);
    EXPECT_THAT(hooks_->tick(now_), Contains(heap_event(Kind::swap_completed, StartsWith(complaint))));
  }
}

// ---- The profile ----

class Profile : public Scripted {
 protected:
  std::vector<std::string> rows() const {
    std::vector<std::string> lines;
    for (const auto& row : hooks_->profile()) {
      lines.push_back(row.file + ':' + std::to_string(row.line) + ' ' + row.name + ' ' + std::to_string(row.calls));
      EXPECT_GT(row.time.count(), 0);
    }
    std::ranges::sort(lines);
    return lines;
  }
};

TEST_F(Profile, CountsTheCallsOfEachFunctionWhileItIsOn) {
  load({formula("for _ = 1, 3 do require('lib').twice(1) end pcall(require('lib').twice)"),
        {.file = "lib.lua", .text = "local lib = {}\nfunction lib.twice(n) return 2 * math.abs(n) end return lib"}});
  run();
  EXPECT_THAT(rows(), IsEmpty());

  hooks_->set_profiling(true);
  run();
  EXPECT_EQ(hooks_->swap_vm(), "");
  run();
  hooks_->set_profiling(false);
  run();
  EXPECT_THAT(rows(), ElementsAre("lib.lua:2 twice 8", "scripts/a.lua:1 value 2"));

  hooks_->reset_profile();
  EXPECT_THAT(rows(), IsEmpty());
}

TEST_F(Profile, LeavesTheBudgetAsItWas) {
  budget_.instructions = 5000;
  load({formula("local function f() end for _ = 1, blow.amount do f() end")});

  const auto most_turns = [&] {
    for (blow_.amount = 900; run().empty();) blow_.amount += 1;
    return blow_.amount;
  };
  const double plain = most_turns();
  EXPECT_GT(plain, 900);
  hooks_->set_profiling(true);
  EXPECT_EQ(most_turns(), plain);
}

}  // namespace
}  // namespace fray::testing
