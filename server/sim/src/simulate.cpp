#include <algorithm>
#include <deque>
#include <optional>
#include <utility>

#include <fmt/core.h>

#include <fray/scene/combat_log.hpp>
#include <fray/sim/invariants.hpp>
#include <fray/sim/simulate.hpp>

#include "faults.hpp"
#include "network.hpp"

namespace fray::sim {
namespace {

constexpr std::size_t kMaxExamples = 10;
/// Up to this many clients, each is checked in every tick. More take turns, so the checks cost no more per tick.
constexpr std::size_t kCheckedPerTick = 64;
/// With faults, clients act and hear between ticks too.
constexpr Millis kGrain{10};
/// By then the longest outage has drained, and whoever it cut off is back.
constexpr Millis kLongestQuiet{60'000};
constexpr Millis kShortestQuiet{2000};

Host::Settings host_settings(const Settings& settings) {
  if (!settings.faults) return {.seed = settings.bots.seed};
  return {.seed = settings.bots.seed, .grace = Faults::kGrace, .idle_time = Faults::kSilence};
}

class Simulation final : private Network::Watcher {
 public:
  Simulation(const Game& game, const Settings& settings)
      : game_(game),
        settings_(settings),
        network_(game, settings.bots.scene, host_settings(settings), *this),
        swarm_(settings.bots, [this](client::Client& client) { network_.connect(network_.lines().size(), client); }) {}

  Result run() {
    network_.answer(settings_.answers);
    while (swarm_.gathering()) tick();

    const Millis began = network_.now();
    const std::chrono::duration<double> duration = settings_.duration;
    swarm_.start_measuring(began);
    recording::Recorder recorder{game_, network_.scene(), {settings_.record ? std::nullopt : std::optional{Millis{0}}}};
    if (settings_.faults) faults_.emplace(network_, swarm_, settings_.bots.seed);
    if (settings_.swap_vm_every > Millis{0}) next_swap_ = began + settings_.swap_vm_every;

    for (; network_.now() - began < settings_.duration; ++result_.ticks) {
      tick();
      if (settings_.progress) settings_.progress((network_.now() - began) / duration);
    }
    if (faults_) end_quietly();

    result_.hash = recorder.hash();
    if (settings_.record) result_.recording = recorder.recording();
    result_.animations = network_.host().animations().stats();
    result_.warnings = network_.host().animations().take_warnings();
    result_.bots = swarm_.report(network_.now());
    for (const auto& [reason, count] : result_.bots.close_reasons) note({fmt::format("{} closed: {}", count, reason)});
    return std::move(result_);
  }

 private:
  void tick() {
    const bots::Swarm::Clocks clocks = [this](std::size_t bot) {
      return network_.lines()[bot].asleep ? std::nullopt : std::optional{network_.local(bot)};
    };
    do {
      if (faults_) note(faults_->act());
      swarm_.update(network_.now(), clocks);
    } while (!network_.advance(faults_ ? kGrain : network_.scene().definition().tick));

    if (next_swap_ && network_.now() >= *next_swap_) swap_vm();
  }

  void swap_vm() {
    const Millis late = network_.now() - *next_swap_;
    *next_swap_ += settings_.swap_vm_every * (1 + (late / settings_.swap_vm_every));

    const std::string refusal = network_.scene().scripts().swap_vm();
    if (!refusal.empty()) return note({"the scripts could not move to a fresh VM: " + refusal});
    ++result_.vm_swaps;
  }

  /// Plays on with no faults, until every client's mirror has been checked.
  void end_quietly() {
    faults_->relent();
    result_.faults = faults_->counts();
    unchecked_.assign(network_.lines().size(), true);

    const Millis began = network_.now();
    const auto waiting = [&] { return std::ranges::count(unchecked_, true); };
    for (Millis quiet{}; quiet < (waiting() > 0 ? kLongestQuiet : kShortestQuiet); quiet = network_.now() - began) {
      tick();
      ++result_.ticks;
      for (std::size_t line = 0; line < unchecked_.size(); ++line) {
        if (network_.lines()[line].client->status() != client::Status::playing) unchecked_[line] = true;
      }
    }
    if (waiting() > 0) note({fmt::format("{} clients never caught up on a quiet link", waiting())});
  }

  bool has_turn(std::size_t line) {
    // A stride that is odd cannot keep in step with frames that come every other tick.
    const std::size_t stride = network_.lines().size() / kCheckedPerTick | 1U;
    return (line + turn_) % stride == 0;
  }

  void caught_up(std::size_t line) override {
    const bool owed = !unchecked_.empty() && unchecked_[line];
    if (!owed && !has_turn(line)) return;

    if (owed) unchecked_[line] = false;
    ++result_.mirror_checks;
    note(check_mirror(network_.scene(), *network_.lines()[line].client, stalled()));
  }

  Millis stalled() {
    const Scene& scene = network_.scene();
    const auto ticks = static_cast<std::int64_t>(latest_steps_.size());
    return ticks == 0 ? Millis{0} : scene.world().now() - latest_steps_.front() - (ticks * scene.definition().tick);
  }

  void stepped(const Events& events) override {
    if (!settings_.meddle) return check(events);

    Events altered = events;
    settings_.meddle(network_.scene(), altered);
    check(altered);
  }

  void check(const Events& events) {
    const Scene& scene = network_.scene();
    const SceneDefinition& definition = scene.definition();
    latest_steps_.push_back(scene.world().now());
    if (std::ssize(latest_steps_) > definition.tier_periods.back() / definition.tick) latest_steps_.pop_front();

    result_.deaths += events.deaths.size();
    note(check_step(scene, events));
    note(lives_.check(scene.world(), events));

    for (std::size_t line = 0; line < network_.lines().size(); ++line) {
      const client::Client& client = *network_.lines()[line].client;
      if (!has_turn(line) || client.traffic().frames == 0 || !scene.world().exists(client.self().id)) continue;

      ++result_.view_checks;
      note(check_view(scene, client.self().id));
    }
    ++turn_;
    if (!settings_.log) return;

    const CombatLog log{scene.rules(), scene.world()};
    for (const std::string& line : log.lines(scene.world().now(), events)) settings_.log(line);
  }

  void note(const Violations& violations) {
    for (const std::string& violation : violations) {
      if (++result_.violations <= kMaxExamples)
        result_.examples.push_back(fmt::format("at {} ms: {}", network_.now().count(), violation));
    }
  }

  const Game& game_;
  const Settings& settings_;
  Network network_;
  bots::Swarm swarm_;
  std::optional<Faults> faults_;
  std::optional<Millis> next_swap_;
  Register lives_;
  std::size_t turn_ = 0;
  /// As many as the slowest tier waits for.
  std::deque<Time> latest_steps_;
  /// By line, in the quiet spell.
  std::vector<bool> unchecked_;
  Result result_;
};

}  // namespace

Result simulate(const Game& game, const Settings& settings) {
  return Simulation{game, settings}.run();
}

}  // namespace fray::sim
