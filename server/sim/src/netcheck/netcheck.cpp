#include <optional>
#include <stdexcept>
#include <utility>

#include <fray/sim/netcheck.hpp>

#include "netcheck/ledger.hpp"
#include "netcheck/runner.hpp"
#include "network.hpp"

namespace fray::sim {
namespace {

/// The player's game runs at 100 frames a second.
constexpr Millis kGameFrame{10};
constexpr Millis kUpsetEvery{3000};
/// For the last casts to arrive and land, beyond the window.
constexpr Millis kTimeToLand{5000};
/// A shard's own.
constexpr Millis kShardSilence{30'000};

class Outing final : private Network::Watcher {
 public:
  Outing(const Course& course, const Netcheck& settings)
      : course_(course),
        settings_(settings),
        network_(course.game, "", {.seed = settings.seed, .idle_time = kShardSilence}, *this),
        target_(world().spawn({.archetype = course.target})),
        runner_(course, target_) {}

  /// `progress` is given the part done.
  const Ledger& run(const std::function<void(double)>& progress) {
    join();
    const Millis start = network_.now();
    const Millis end = start + settings_.duration;
    Millis stall_at = start + settings_.duration / 4;
    next_upset_ = start + kUpsetEvery;

    while (network_.now() < end) {
      if (network_.now() >= stall_at) {
        network_.stall(settings_.server_stall);
        stall_at = end;
      }
      if (settings_.upsets && network_.now() >= next_upset_) upset();
      if (pass(true)) progress(std::chrono::duration<double>{network_.now() - start} / settings_.duration);
    }

    if (playing()) client_->stop();
    while (network_.now() < end + network_.scene().definition().lag.window + kTimeToLand) pass(false);
    return *ledger_;
  }

  std::uint64_t resumes() const { return resumes_; }

 private:
  World& world() { return network_.scene().world(); }
  bool playing() const { return client_->status() == client::Status::playing; }

  void log_in() {
    network_.connect(0, client_.emplace(client::Login{"netcheck", course_.game.rules->archetypes[course_.player].key}));
  }

  void join() {
    log_in();
    Network::Line& line = network_.lines().front();
    line.link = link::Link{{.rtt = settings_.link.rtt}};
    while (client_->status() == client::Status::connecting) network_.advance(kGameFrame);
    if (!playing()) throw std::runtime_error("the player could not join: " + std::string{client_->close_reason()});

    line.link = link::Link{settings_.link, settings_.seed, network_.now()};
    line.rate = settings_.speed;
    line.cheats = settings_.speed > 1;
    line.offset = network_.now() - network_.local(0);
    ledger_.emplace(settings_, network_.scene(), target_, network_.now());
  }

  /// One frame of the player's game. Returns whether the scene stepped in it.
  bool pass(bool acts) {
    if (client_->status() == client::Status::closed) {
      network_.hang_up(0);
      log_in();
    }
    const client::Events& events = client_->update(network_.local(0));
    for (std::size_t count = events.corrections.size(); count > 0; --count) ledger_->corrected(network_.now());
    if (std::exchange(status_, client_->status()) == client::Status::resuming && playing()) ++resumes_;

    if (playing()) player_ = client_->self().id;
    if (playing() && acts && runner_.act(*client_)) ledger_->cast_sent();
    if (!network_.advance(playing() ? runner_.patience(*client_, kGameFrame) : kGameFrame)) return false;

    heal(target_);
    heal(player_);
    return true;
  }

  void heal(EntityId entity) {
    if (!world().exists(entity) || world().health(entity) == world().max_health(entity)) return;

    const auto all = static_cast<double>(world().max_health(entity));
    world().perform(
        {{},
         entity,
         world().health(entity) == 0 ? Deed{deed::Revive{}} : deed::Deal{Amount::Kind::heal, all, {}, true}});
  }

  void upset() {
    next_upset_ += kUpsetEvery;
    if (!world().exists(player_)) return;
    if (!cart_) cart_ = world().spawn({.archetype = course_.cart});

    switch (upsets_++ % 5) {
      case 0: return world().perform({target_, player_, deed::Apply{course_.slow}});
      case 1: return world().teleport(player_, {rotate({.z = course_.radius + 4}, upsets_)});
      case 2: return world().perform({target_, player_, deed::Knockback{4, Millis{400}}});
      case 3:
        world().teleport(cart_, world().footing(player_));
        if (playing()) client_->board(cart_);
        return;
      default:
        if (playing()) client_->alight();
    }
  }

  void arriving(const link::Packet& packet) override {
    if (ledger_) ledger_->arriving(packet, network_.now());
  }
  void stepped(const Events& events) override {
    if (ledger_) ledger_->stepped(events, player_);
  }

  const Course& course_;
  const Netcheck& settings_;
  Network network_;
  EntityId target_;
  Runner runner_;
  std::optional<client::Client> client_;
  client::Status status_ = client::Status::connecting;
  EntityId player_;
  std::optional<Ledger> ledger_;
  std::uint64_t resumes_ = 0;

  EntityId cart_;
  Millis next_upset_{};
  int upsets_ = 0;
};

void check_limits(const Netcheck& settings, Millis tick) {
  if (settings.duration <= Millis{0}) throw std::invalid_argument("a netcheck must last at least 1 ms");
  if (!(settings.speed > 0 && settings.speed <= 100)) {
    throw std::invalid_argument("a clock's speed must be above 0, and at most 100");
  }
  if (settings.window && *settings.window <= tick) {
    throw std::invalid_argument("a window must be above the scene's tick of " + std::to_string(tick.count()) + " ms");
  }
}

}  // namespace

NetReport netcheck(const Game& game, const Netcheck& settings) {
  check_limits(settings, game.scene(settings.scene).tick);
  const Course course{game, settings};
  const auto half = [&](double done) {
    return [&settings, done](double part) {
      if (settings.progress) settings.progress(done + part / 2);
    };
  };

  Outing lagged{course, settings};
  const Ledger& ledger = lagged.run(half(0));
  const Netcheck perfect{.duration = settings.duration, .seed = settings.seed, .upsets = settings.upsets};
  // The measure is the scene's own window, or a shorter one would seem to cost nothing.
  Netcheck usual = settings;
  usual.window.reset();
  const Course usual_course{game, usual};
  const double most = Outing{usual_course, perfect}.run(half(0.5)).damage();

  NetReport report = ledger.report();
  report.settings.progress = {};
  report.settings.archetype = course.game.rules->archetypes[course.player].key;
  for (const SkillId skill : course.rotation) report.rotation.push_back(course.game.rules->skills[skill].key);
  report.resumes = lagged.resumes();
  report.dps_ratio = most > 0 ? ledger.damage() / most : 1;
  return report;
}

}  // namespace fray::sim
