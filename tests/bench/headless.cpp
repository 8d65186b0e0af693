// Usage: headless GAME ROUNDS SCENE[+SCENE...]:BOTS:THREADS SCENE[+SCENE...]:BOTS:THREADS
//
// Compares two Hosts with no sockets and no store, each with so many bots fighting in each of its scenes, and prints
// one line of JSON. The bots play between ticks, and neither their time nor their memory is counted. A machine's speed
// drifts, so the two take turns of a second, and `time_ratio` is the median of the second's over the first's.
#include <algorithm>
#include <chrono>
#include <exception>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>
#include <fmt/core.h>
#include <malloc.h>

#include "support/rig.hpp"

namespace fray {
namespace {

using Fractional = std::chrono::duration<double, std::milli>;

constexpr Millis kWarmUp{3000};
/// Before each turn, since the other's has emptied the caches.
constexpr Millis kRunUp{200};
constexpr Millis kTurn{1000};

std::chrono::nanoseconds stopwatch() {
  return std::chrono::steady_clock::now().time_since_epoch();
}

std::size_t heap_in_use() {
  const auto heap = mallinfo2();
  return heap.uordblks + heap.hblkhd;
}

std::vector<std::string> split(const std::string& text, const char* separator) {
  std::vector<std::string> parts;
  return boost::split(parts, text, boost::is_any_of(separator));
}

class Contestant {
 public:
  Contestant(const char* folder, const std::string& description) {
    const auto parts = split(description, ":");
    if (parts.size() != 3) throw std::invalid_argument(description + " is not SCENE:BOTS:THREADS");

    const auto scenes = split(parts[0], "+");
    rig_.emplace(load_game(folder),
                 Host::Settings{.scenes = scenes, .threads = std::stoul(parts[2]), .stopwatch = stopwatch});
    for (const std::string& scene : scenes) {
      swarm_ = &rig_->gather({.count = std::stoul(parts[1]), .play = bots::Play::fight, .scene = scene, .name = scene});
    }
    play(kWarmUp);
    swarm_->start_measuring(rig_->now());
  }

  /// Returns the time that its Host took.
  Fractional take_turn() {
    play(kRunUp);

    const Fractional before = total_;
    for (const Millis end = rig_->now() + kTurn; rig_->now() < end;) time_tick();
    return total_ - before;
  }

  /// Ends it, since its memory is what that frees.
  std::string report() {
    const bots::Report heard = swarm_->report(rig_->now());
    rig_->drop_bots();
    const std::size_t heap = heap_in_use();
    rig_.reset();

    const auto mean = [this](Fractional sum) { return sum.count() / static_cast<double>(ticks_); };
    return fmt::format(R"({{"tick_ms_mean":{:.3f},"rules_ms":{:.3f},"views_ms":{:.3f},"frames_ms":{:.3f},)"
                       R"("heap_bytes":{},"bytes_per_bot_s":{:.0f},"visible_mean":{:.1f}}})",
                       mean(total_), mean(phases_.rules), mean(phases_.views), mean(phases_.frames),
                       heap - heap_in_use(), heard.bytes_per_bot_s, heard.visible_mean);
  }

 private:
  void play(Millis duration) {
    for (const Millis end = rig_->now() + duration; rig_->now() < end;) rig_->tick();
  }

  void time_tick() {
    rig_->play();
    const auto began = stopwatch();
    rig_->serve();
    total_ += stopwatch() - began;
    ++ticks_;

    for (const std::size_t scene : rig_->host().scenes()) {
      const Host::Cost& cost = rig_->host().cost(scene);
      phases_.rules += cost.rules;
      phases_.views += cost.views;
      phases_.frames += cost.frames;
    }
  }

  std::optional<testing::Rig> rig_;
  /// That of its last scene.
  bots::Swarm* swarm_ = nullptr;
  std::size_t ticks_ = 0;
  Fractional total_{};
  /// Summed over ticks and scenes.
  Host::Cost phases_;
};

void compare(Contestant& first, Contestant& second, std::size_t rounds) {
  std::vector<double> ratios;
  while (ratios.size() < rounds) {
    const Fractional base = first.take_turn();
    ratios.push_back(second.take_turn() / base);
  }
  std::ranges::sort(ratios);

  const std::string of_first = first.report();
  const std::string of_second = second.report();
  fmt::print(R"({{"time_ratio":{:.3f},"least":{:.3f},"most":{:.3f},"first":{},"second":{}}})"
             "\n",
             ratios[rounds / 2], ratios.front(), ratios.back(), of_first, of_second);
}

}  // namespace
}  // namespace fray

int main(int argc, char** argv) try {
  if (argc != 5 || std::stoi(argv[2]) < 1) {
    fmt::print(stderr, "usage: headless GAME ROUNDS SCENE[+SCENE...]:BOTS:THREADS SCENE[+SCENE...]:BOTS:THREADS\n");
    return 2;
  }
  fray::Contestant first{argv[1], argv[3]};
  fray::Contestant second{argv[1], argv[4]};
  fray::compare(first, second, std::stoul(argv[2]));
} catch (const std::exception& error) {
  fmt::print(stderr, "headless: {}\n", error.what());
  return 1;
}
