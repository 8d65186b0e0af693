// Usage: lua_heap [churn|pause|formula|allocator]
//
// The figures of docs/heap.md: how a churned heap comes back, how long a scene pauses to move to a fresh VM, and what a
// formula costs. The status is 1 if a target is missed.
//
// Times are the CPU time of the scene's thread, with the kernel's work for it, so other programs hardly count.
#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include <lua.hpp>
#include <unistd.h>

#include <fray/scene/scene.hpp>

#include "../../lua_ext/src/heap.hpp"

namespace fray {
namespace {

using namespace std::chrono_literals;

constexpr int kRounds = 21;

// ---- Measuring ----

double cpu_ms(const auto& work) {
  const auto now = [] {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (static_cast<double>(time.tv_sec) * 1e3) + (static_cast<double>(time.tv_nsec) / 1e6);
  };
  const double start = now();
  work();
  return now() - start;
}

double median(std::vector<double> samples) {
  std::ranges::sort(samples);
  return samples[samples.size() / 2];
}

double mib(std::size_t bytes) {
  return static_cast<double>(bytes) / (1024 * 1024);
}

double resident_mib() {
  std::size_t mapped = 0;
  std::size_t resident = 0;
  if (!(std::ifstream{"/proc/self/statm"} >> mapped >> resident))
    throw std::runtime_error("cannot read /proc/self/statm");
  return mib(resident * sysconf(_SC_PAGESIZE));
}

bool target(const char* what, bool met) {
  std::printf("  %s: %s\n", met ? "met" : "MISSED", what);
  return met;
}

// ---- A scene of heap_game ----

/// Steps once, and returns how long that took.
double step_ms(Scene& scene) {
  return cpu_ms([&] {
    const Events& events = scene.step();
    if (!events.script_failures.empty()) throw std::runtime_error(events.script_failures[0].error.message);
  });
}

void notify(Scene& scene, const char* name, Value body) {
  scene.post(Notice{.name = name, .body = std::move(body)});
  step_ms(scene);
}

/// Asks for the full mode as an admin would, and returns the length of the tick that carried it out.
double swap_pause_ms(Scene& scene) {
  const double asking = cpu_ms([&] { scene.scripts().begin_swap(); });

  for (;; std::this_thread::sleep_for(1ms)) {
    const double tick = step_ms(scene);
    for (const lua::HeapEvent& event : scene.scripts().events()) {
      if (event.kind == lua::HeapEvent::Kind::swap_refused) throw std::runtime_error(event.text);
      if (event.kind == lua::HeapEvent::Kind::swap_completed) return asking + tick;
    }
  }
}

// ---- A churned heap ----

struct Reading {
  lua::HeapFigures heap;
  double resident = 0;
};

Reading show(const char* when, Scene& scene) {
  const Reading reading{scene.scripts().heap(), resident_mib()};
  const lua::HeapFigures& heap = reading.heap;
  std::printf("  %-22s %7.1f %7.1f %7.1f %6.1f%% %9.1f\n", when, mib(heap.held), mib(heap.in_use), mib(heap.free),
              heap.waste() * 100, reading.resident);
  return reading;
}

/// A million letters are posted in 25 s, and in the next 10 s all but 8% expire.
void churn(Scene& scene) {
  for (int tick = 0; tick < 500; ++tick) notify(scene, "post", 2000);
  show("a million letters", scene);
  for (int box = 0; box < 2000; box += 10) {
    notify(scene, "expire", Value::Map{{"first", box + 1}, {"last", box + 10}, {"keep", 0.08}});
  }
}

/// Three minutes in which no script runs.
void rest(Scene& scene) {
  double longest = 0;
  for (int tick = 1; tick <= 3600; ++tick) {
    const double took = step_ms(scene);
    const auto events = scene.scripts().events();
    if (events.empty()) longest = std::max(longest, took);

    for (const lua::HeapEvent& event : events) {
      const bool light = event.kind == lua::HeapEvent::Kind::trimmed;
      if (!light && event.kind != lua::HeapEvent::Kind::swap_completed) continue;
      std::printf("    after %.0f s the %s mode ended, in a tick of %.1f ms, from %.1f MiB held to %.1f\n", tick / 20.0,
                  light ? "light" : "full", took, mib(event.held_before), mib(event.held_after));
    }
  }
  std::printf("    the longest tick that only collected took %.1f ms\n", longest);
}

bool heal_by_hand(Game game) {
  game.script_budget.heap.min_free = SIZE_MAX;
  Scene scene{game, {}};

  std::printf("Churn, in MiB:              held  in use    free   waste  resident\n");
  show("at first", scene);
  churn(scene);
  rest(scene);
  const Reading churned = show("churned", scene);

  const double light = cpu_ms([&] { scene.scripts().trim(); });
  show("after the light mode", scene);
  const double full = swap_pause_ms(scene);
  const Reading healed = show("after the full mode", scene);
  std::printf("    asked for by hand, the light mode took %.0f ms and the full %.0f ms\n", light, full);

  const bool back = mib(healed.heap.in_use) >= 32 && churned.heap.waste() > 0.85 && healed.heap.waste() <= 0.15;
  const bool fell = churned.resident - healed.resident >= 0.9 * (mib(churned.heap.held) - mib(healed.heap.held));
  return target("with 32 MiB live, waste goes from over 85% to 15% or less, and resident memory falls too",
                back && fell);
}

bool heal_unasked(const Game& game) {
  Scene scene{game, {}};

  std::printf("The same, left to the default settings:\n");
  churn(scene);
  rest(scene);
  return target("waste ends at 15% or less", show("three minutes later", scene).heap.waste() <= 0.15);
}

// ---- The pause ----

/// Returns the longest.
double show_pause(const Game& game, const char* what) {
  Scene scene{game, {}};
  notify(scene, what, 10'000);

  std::vector<double> pauses(kRounds);
  std::ranges::generate(pauses, [&] { return swap_pause_ms(scene); });
  std::printf("  10,000 %-8s median %5.1f, longest %5.1f\n", what, median(pauses), std::ranges::max(pauses));
  return std::ranges::max(pauses);
}

bool pause_is_short(const Game& game) {
  std::printf("The tick that moves GameState, in ms:\n");
  const double numbers = show_pause(game, "numbers");
  show_pause(game, "tables");
  return target("under 25 ms with 10,000 numbers", numbers < 25);
}

// ---- Against plain Lua ----

using BareState = std::unique_ptr<lua_State, decltype(&lua_close)>;

BareState with_bare_lua(lua_State* lua) {
  BareState state{lua, lua_close};
  if (luaL_dofile(lua, FRAY_BENCH_DIR "/bare.lua")) throw std::runtime_error(lua_tostring(lua, -1));
  return state;
}

void call(lua_State* lua, int arguments) {
  if (lua_pcall(lua, arguments, 1, 0) != LUA_OK) throw std::runtime_error(lua_tostring(lua, -1));
}

double ns_a_call(const auto& work) {
  constexpr int kCalls = 200'000;
  const double took = cpu_ms([&] {
    for (int each = 0; each < kCalls; ++each) work();
  });
  return took * 1e6 / kCalls;
}

/// Leaves the skill's own formula and a blow on the stack of a plain state. Its blow is a table, and its `fray` checks
/// nothing and always answers 100: what Lua itself charges for that script, under any host.
BareState with_unguarded(const std::string& skill) {
  BareState state = with_bare_lua(luaL_newstate());
  lua_State* lua = state.get();
  const lua_CFunction answer = [](lua_State* caller) {
    lua_pushnumber(caller, 100);
    return 1;
  };
  const auto functions = std::to_array<luaL_Reg>({{"attribute", answer}, {"health", answer}, {}});
  lua_newtable(lua);
  luaL_setfuncs(lua, functions.data(), 0);
  lua_setglobal(lua, "fray");

  const std::string file = FRAY_BENCH_DIR "/heap_game/scripts/" + skill + ".lua";
  if (luaL_dofile(lua, file.c_str())) throw std::runtime_error(lua_tostring(lua, -1));
  lua_getfield(lua, -1, "value");
  lua_getglobal(lua, "blow");
  return state;
}

/// Returns how many bare calls it costs. They take turns, so that a busy spell slows all.
double show_formula(const Game& game, const std::string& skill, double expected) {
  const BareState state = with_bare_lua(luaL_newstate());
  const auto bare_call = [lua = state.get()] {
    lua_getglobal(lua, "formula");
    for (const double argument : {40, 25, 100, 100, 10, 1}) lua_pushnumber(lua, argument);
    call(lua, 6);
    if (lua_tonumber(lua, -1) != 25) throw std::runtime_error("the bare formula is wrong");
    lua_pop(lua, 1);
  };

  const BareState plain_state = with_unguarded(skill);
  const auto plain_call = [lua = plain_state.get()] {
    lua_pushvalue(lua, -2);
    lua_pushvalue(lua, -2);
    call(lua, 1);
    lua_pop(lua, 1);
  };

  Scene scene{game, {}};
  const auto script = std::ranges::find(game.scripts, "scripts/" + skill + ".lua", &lua::Script::file);
  const ScriptId id{static_cast<std::uint32_t>(script - game.scripts.begin())};
  Blow blow{
      .source = scene.spawn("hero", {5, 0, 5}), .target = scene.spawn("hero", {6, 0, 5}), .cause = game.skill(skill)};
  std::vector<Order> orders;
  const auto formula_call = [&, &scripts = scene.scripts(), &facts = scene.world().facts()] {
    blow.amount = 10;
    if (scripts.run(id, Stage::value, blow, facts, orders) || blow.amount != expected) {
      throw std::runtime_error("the formula of " + skill + " is wrong");
    }
  };

  std::vector<double> bare;
  std::vector<double> plain;
  std::vector<double> formula;
  for (int round = 0; round < kRounds; ++round) {
    bare.push_back(ns_a_call(bare_call));
    plain.push_back(ns_a_call(plain_call));
    formula.push_back(ns_a_call(formula_call));
  }
  const double ratio = median(formula) / median(bare);
  std::printf("  %-8s %4.0f: %.1f times a bare call (%.0f), and %.1f times the same script in plain Lua (%.0f)\n",
              skill.c_str(), median(formula), ratio, median(bare), median(formula) / median(plain), median(plain));
  return ratio;
}

bool formula_is_cheap(const Game& game) {
  std::printf("A formula call, in ns:\n");
  const bool simple = target("at most 4 times a bare call", show_formula(game, "strike", (40 * 1.5) + 10) <= 4);
  return target("at most 4 times a bare call", show_formula(game, "execute", 40 + 10 - 25) <= 4) && simple;
}

bool allocator_is_fast() {
  constexpr int kTables = 200'000;
  const auto litter_ns = [](lua_State* lua) {
    const BareState state = with_bare_lua(lua);
    lua_getglobal(lua, "litter");
    lua_pushinteger(lua, kTables);
    return cpu_ms([&] { call(lua, 1); }) * 1e6 / kTables;
  };
  const lua_Alloc from_heap = [](void* heap, void* block, std::size_t old_size, std::size_t size) {
    return static_cast<lua::Heap*>(heap)->resize(block, block ? old_size : 0, size);
  };

  std::vector<double> ours;
  std::vector<double> theirs;
  for (int round = 0; round < kRounds; ++round) {
    lua::Heap heap{SIZE_MAX};
    ours.push_back(litter_ns(lua_newstate(from_heap, &heap)));
    theirs.push_back(litter_ns(luaL_newstate()));
  }
  std::printf("Making and collecting a small table and a string, in ns:\n  %.0f on this heap, %.0f on malloc\n",
              median(ours), median(theirs));
  return target("no slower than malloc", median(ours) <= median(theirs));
}

/// All the parts, or the one that is named.
bool run(std::string_view part) {
  const Game game = load_game(FRAY_BENCH_DIR "/heap_game");
  std::vector<bool> met;
  const auto asked = [&](std::string_view name) { return part.empty() || part == name; };

  if (asked("churn")) met = {heal_by_hand(game), heal_unasked(game)};
  if (asked("pause")) met.push_back(pause_is_short(game));
  if (asked("formula")) met.push_back(formula_is_cheap(game));
  if (asked("allocator")) met.push_back(allocator_is_fast());

  if (met.empty()) throw std::invalid_argument("the parts are churn, pause, formula and allocator");
  return std::ranges::count(met, false) == 0;
}

}  // namespace
}  // namespace fray

int main(int argc, char** argv) try {
  return fray::run(argc > 1 ? argv[1] : "") ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const std::exception& error) {
  std::fprintf(stderr, "lua_heap: %s\n", error.what());
  return EXIT_FAILURE;
}
