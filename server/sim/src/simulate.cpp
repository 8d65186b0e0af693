#include <utility>

#include <fmt/core.h>

#include <fray/proto/wire.pb.h>
#include <fray/scene/combat_log.hpp>
#include <fray/session/host.hpp>
#include <fray/sim/invariants.hpp>
#include <fray/sim/simulate.hpp>

namespace fray::sim {
namespace {

constexpr std::size_t kMaxExamples = 10;
/// Up to this many clients, every frame's result is checked. More take turns, so the checks cost no more per tick.
constexpr std::size_t kCheckedPerTick = 64;

Game with_one_scene(Game game, const std::string& scene) {
  game.scenes = {game.scene(scene)};
  // Simulated time does not wait for a thread.
  game.animation_cache.own_thread = false;
  return game;
}

/// Such a frame holds nothing else, so it does not bring a mirror up to date.
bool holds_actions(std::string_view frame) {
  // A frame begins with its first field's number, above three bits of its type.
  return !frame.empty() && static_cast<unsigned char>(frame.front()) >> 3 == wire::ServerFrame::kActionsFieldNumber;
}

/// Stands where the network would: a frame arrives in the moment that it is sent.
class Simulation final : private Host::Handler {
 public:
  Simulation(const Game& game, const Settings& settings)
      : game_(game),
        settings_(settings),
        host_(with_one_scene(game, settings.bots.scene), *this, {.seed = settings.bots.seed}, Date{}),
        swarm_(settings.bots, [this](client::Client& client) { connect(client); }) {}

  Result run() {
    while (swarm_.gathering()) tick();

    const Millis began = now_;
    const std::chrono::duration<double> duration = settings_.duration;
    swarm_.start_measuring(began);
    recording::Recorder recorder{game_, host_.scene(0), {settings_.record ? std::nullopt : std::optional{Millis{0}}}};

    for (; now_ - began < settings_.duration; ++result_.ticks) {
      tick();
      if (settings_.progress) settings_.progress((now_ - began) / duration);
    }

    result_.hash = recorder.hash();
    if (settings_.record) result_.recording = recorder.recording();
    result_.animations = host_.animations().stats();
    result_.warnings = host_.animations().take_warnings();
    result_.bots = swarm_.report(now_);
    for (const auto& [reason, count] : result_.bots.close_reasons) note({fmt::format("{} closed: {}", count, reason)});
    return std::move(result_);
  }

 private:
  void connect(client::Client& client) {
    clients_.push_back(&client);
    host_.opened(PeerId{clients_.size() - 1});
  }

  void tick() {
    swarm_.update(now_);
    for (std::size_t peer = 0; peer < clients_.size(); ++peer) {
      if (const auto frame = clients_[peer]->take_frame(); !frame.empty()) host_.received(PeerId{peer}, frame);
    }

    now_ = host_.next_step().time_since_epoch();
    ++turn_;
    host_.step(Time{now_}, Date{now_});
  }

  void send(PeerId peer, std::string_view frame) override {
    const auto number = static_cast<std::size_t>(peer);
    client::Client& client = *clients_[number];
    client.receive(frame, now_);
    if (holds_actions(frame)) return;

    // A stride that is odd cannot keep in step with frames that come every other tick.
    const std::size_t stride = clients_.size() / kCheckedPerTick | 1U;
    if (client.status() != client::Status::playing || (number + turn_) % stride != 0) return;
    note(check_view(host_.scene(0), client.self().id));
    note(check_mirror(host_.scene(0), client));
  }

  void dismiss(PeerId peer, std::string_view reason) override {
    clients_[static_cast<std::size_t>(peer)]->close(reason);
  }

  void stepped(std::size_t scene, const Events& events) override {
    result_.deaths += events.deaths.size();
    note(check_step(host_.scene(scene), events));
    if (!settings_.log) return;

    const CombatLog log{host_.scene(scene).rules(), host_.scene(scene).world()};
    for (const std::string& line : log.lines(Time{now_}, events)) settings_.log(line);
  }

  void note(const Violations& violations) {
    for (const std::string& violation : violations) {
      if (++result_.violations <= kMaxExamples)
        result_.examples.push_back(fmt::format("at {} ms: {}", now_.count(), violation));
    }
  }

  const Game& game_;
  const Settings& settings_;
  Host host_;
  bots::Swarm swarm_;
  /// By PeerId.
  std::vector<client::Client*> clients_;
  Millis now_{};
  std::size_t turn_ = 0;
  Result result_;
};

}  // namespace

Result simulate(const Game& game, const Settings& settings) {
  return Simulation{game, settings}.run();
}

}  // namespace fray::sim
