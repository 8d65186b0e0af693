// Usage: headless GAME walk|fight BOTS SECONDS THREADS SCENE...
//
// Times a Host with no sockets and no store, with so many bots in each scene, and prints one line of JSON. The bots
// play between its ticks, and neither their time nor their memory is counted.
#include <algorithm>
#include <chrono>
#include <exception>
#include <numeric>
#include <span>
#include <string>
#include <vector>

#include <fmt/core.h>
#include <malloc.h>

#include "support/rig.hpp"

namespace fray {
namespace {

using Fractional = std::chrono::duration<double, std::milli>;

constexpr Millis kWarmUp{3000};

std::chrono::nanoseconds stopwatch() {
  return std::chrono::steady_clock::now().time_since_epoch();
}

std::size_t heap_in_use() {
  const auto heap = mallinfo2();
  return heap.uordblks + heap.hblkhd;
}

struct Timings {
  std::vector<Fractional> ticks;
  /// Summed over ticks and scenes.
  Host::Cost phases;
};

Timings time_ticks(testing::Rig& rig, Millis duration) {
  Timings timings;
  for (const Millis end = rig.now() + duration; rig.now() < end;) {
    rig.play();
    const auto began = stopwatch();
    rig.serve();
    timings.ticks.emplace_back(stopwatch() - began);

    for (const std::size_t scene : rig.host().scenes()) {
      const Host::Cost& cost = rig.host().cost(scene);
      timings.phases.rules += cost.rules;
      timings.phases.views += cost.views;
      timings.phases.frames += cost.frames;
    }
  }
  return timings;
}

void run(std::span<const std::string> arguments) {
  const bots::Play play = arguments[1] == "walk" ? bots::Play::walk : bots::Play::fight;
  const std::size_t count = std::stoul(arguments[2]);
  const std::chrono::seconds duration{std::stoul(arguments[3])};
  const std::vector scenes(arguments.begin() + 5, arguments.end());

  const std::size_t heap_before = heap_in_use();
  testing::Rig rig{load_game(arguments[0]),
                   {.scenes = scenes, .threads = std::stoul(arguments[4]), .stopwatch = stopwatch}};
  bots::Swarm* last = nullptr;
  for (const std::string& scene : scenes)
    last = &rig.gather({.count = count, .play = play, .scene = scene, .name = scene});
  time_ticks(rig, kWarmUp);

  last->start_measuring(rig.now());
  auto [ticks, phases] = time_ticks(rig, duration);
  const bots::Report report = last->report(rig.now());
  rig.drop_bots();

  std::ranges::sort(ticks);
  const auto mean = [&, size = static_cast<double>(ticks.size())](Fractional total) { return total.count() / size; };
  fmt::print(R"({{"tick_ms_mean":{:.3f},"tick_ms_median":{:.3f},"tick_ms_max":{:.3f},)",
             mean(std::reduce(ticks.begin(), ticks.end())), ticks[ticks.size() / 2].count(), ticks.back().count());
  fmt::print(R"("rules_ms":{:.3f},"views_ms":{:.3f},"frames_ms":{:.3f},)", mean(phases.rules), mean(phases.views),
             mean(phases.frames));
  fmt::print(R"("heap_bytes":{},)", heap_in_use() - heap_before);
  fmt::print(R"("bytes_per_bot_s":{:.0f},"moves_per_bot_s":{:.1f},"bytes_per_move":{:.2f},"visible_mean":{:.1f}}})"
             "\n",
             report.bytes_per_bot_s, report.moves_per_bot_s, report.bytes_per_move, report.visible_mean);
}

}  // namespace
}  // namespace fray

int main(int argc, char** argv) try {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  if (arguments.size() < 6 || (arguments[1] != "walk" && arguments[1] != "fight") || std::stoul(arguments[3]) == 0) {
    fmt::print(stderr, "usage: headless GAME walk|fight BOTS SECONDS THREADS SCENE...\n");
    return 2;
  }
  fray::run(arguments);
} catch (const std::exception& error) {
  fmt::print(stderr, "headless: {}\n", error.what());
  return 1;
}
