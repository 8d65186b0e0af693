#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <utility>

#include <spdlog/spdlog.h>

#include <fray/agones/lifecycle.hpp>

#include "sidecar.hpp"

namespace fray::agones {
namespace {

/// Beats between two like requests. Each is a write to the cluster, and takes a moment to show.
constexpr int kSettling = 5;
constexpr int kShutdownTries = 3;

/// Before the first /ready.
bool is_starting(const std::string& state) {
  return state == "PortAllocation" || state == "Creating" || state == "Starting" || state == "Scheduled";
}

}  // namespace

class Lifecycle::State {
 public:
  State(const Settings& settings, std::function<Vitals()> vitals)
      : settings_(settings),
        vitals_(std::move(vitals)),
        sidecar_(settings.sidecar_port),
        thread_([this](const std::stop_token& stop) { run(stop); }) {}

  bool retiring() const { return retiring_; }

  void shut_down(const std::function<void()>& save) {
    stopping_ = true;
    save();
    thread_.request_stop();
    thread_.join();

    for (int tries = 0; tries < kShutdownTries; ++tries) {
      if (tries > 0) std::this_thread::sleep_for(settings_.beat);
      if (attempt([this] { sidecar_.post("/shutdown"); })) return;
    }
    spdlog::error("Agones was not told of the shutdown, and will take it for a crash: {}", failure_);
  }

 private:
  void run(const std::stop_token& stop) {
    std::mutex mutex;
    std::condition_variable_any never;
    std::unique_lock lock{mutex};
    while (!stop.stop_requested()) {
      beat();
      never.wait_for(lock, stop, settings_.beat, [] { return false; });
    }
  }

  void beat() {
    ++beats_;
    const Vitals vitals = vitals_();
    const bool ticking = std::exchange(ticks_, vitals.ticks) != vitals.ticks;

    const bool was_failing = !failure_.empty();
    const bool done = attempt([&] {
      if (ticking || stopping_) sidecar_.post("/health");
      if (!stopping_) reconcile(sidecar_.game_server(), vitals);
    });
    if (!done && !was_failing) spdlog::warn("Agones's sidecar fails, and will be tried again: {}", failure_);
    if (done && was_failing) spdlog::info("Agones's sidecar answers again");
  }

  bool attempt(const std::function<void()>& calls) {
    try {
      calls();
      failure_.clear();
    } catch (const SidecarError& error) {
      failure_ = error.what();
    }
    return failure_.empty();
  }

  void reconcile(const GameServer& server, const Vitals& vitals) {
    if (server.retire) retiring_ = true;

    // Whoever has just been given this shard needs time to arrive.
    const bool allocated_anew = std::exchange(last_allocated_, server.last_allocated) != server.last_allocated;
    if (vitals.players > 0 || allocated_anew || server.state != "Allocated") wanted_at_ = beats_;

    if (is_starting(server.state)) {
      if (vitals.ready) ask("/ready");
    } else if (server.state == "Ready" || server.state == "Reserved") {
      // Not while it is RequestReady, or the controller would never see it become Ready.
      if (vitals.players > 0) ask("/allocate");
    } else if (beats_ - wanted_at_ >= settings_.linger && server.state == "Allocated" && vitals.ready && !retiring_) {
      ask("/ready");
    }
    if (server.players) count(*server.players, vitals);
  }

  void ask(const std::string& path) {
    if (path == asked_ && beats_ - asked_at_ < kSettling) return;

    sidecar_.post(path);
    spdlog::info("told Agones {}", path);
    asked_ = path;
    asked_at_ = beats_;
  }

  void count(Counter known, const Vitals& vitals) {
    // With no room to offer, the autoscaler starts a successor and allocations go elsewhere. Agones refuses a count
    // above the capacity.
    const std::size_t capacity = retiring_ ? vitals.players : std::max(settings_.capacity, vitals.players);
    const Counter actual{static_cast<std::int64_t>(vitals.players), static_cast<std::int64_t>(capacity)};
    if (actual == known || beats_ - counted_at_ < kSettling) return;

    sidecar_.set_players(actual);
    spdlog::debug("told Agones of {} players, with a capacity of {}", actual.count, actual.capacity);
    counted_at_ = beats_;
  }

  Settings settings_;
  std::function<Vitals()> vitals_;
  std::atomic<bool> retiring_ = false;
  std::atomic<bool> stopping_ = false;

  /// These are the thread's own until it has ended. Times are in beats.
  Sidecar sidecar_;
  std::int64_t beats_ = 0;
  std::uint64_t ticks_ = 0;
  std::string failure_;
  std::string last_allocated_;
  std::int64_t wanted_at_ = 0;
  std::string asked_;
  std::int64_t asked_at_ = 0;
  std::int64_t counted_at_ = -kSettling;

  std::jthread thread_;
};

Lifecycle::Lifecycle(const Settings& settings, std::function<Vitals()> vitals)
    : state_(std::make_unique<State>(settings, std::move(vitals))) {}

Lifecycle::~Lifecycle() = default;

bool Lifecycle::retiring() const {
  return state_->retiring();
}

void Lifecycle::shut_down(const std::function<void()>& save) {
  state_->shut_down(save);
}

}  // namespace fray::agones
