// A Host and real Clients, joined in memory by links with any delay. Time is simulated, a millisecond at a time.
#pragma once

#include <algorithm>
#include <deque>
#include <functional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include <fray/client/client.hpp>
#include <fray/proto/wire.pb.h>
#include <fray/session/host.hpp>

#include "support/small_game.hpp"

namespace fray::testing {

using namespace std::chrono_literals;

/// Half the step of a small scene on each axis, with a little for a packed yaw.
inline constexpr double kPoseRounding = 0.02;

/// One direction of a connection. Like TCP it keeps order, so one long delay is a stall.
class Link {
 public:
  void put(std::string_view frame, Millis now) { frames_.emplace_back(now + delay(), frame); }
  void deliver(Millis now, const std::function<void(const std::string&)>& receive) {
    for (; !frames_.empty() && frames_.front().first <= now; frames_.pop_front()) receive(frames_.front().second);
  }

  void lose_all() { frames_.clear(); }

  std::function<Millis()> delay = [] { return 0ms; };

 private:
  std::deque<std::pair<Millis, std::string>> frames_;
};

struct Player {
  explicit Player(const client::Login& login, std::shared_ptr<client::AssetCache> cache)
      : client(login, std::move(cache)) {}

  EntityId id() const { return client.self().id; }
  void lag(Millis each_way) {
    up.delay = down.delay = [=] { return each_way; };
  }
  /// Of one who is in view.
  Vec3 place(EntityId entity) const {
    if (client.find(entity) == nullptr) throw std::logic_error("the entity is not in view");
    return client.pose(*client.find(entity)).position;
  }
  void forget() {
    frames.clear();
    heard = {};
  }

  client::Client client;
  /// Of its latest connection.
  PeerId peer{};
  Link up;
  Link down;
  /// The game's loop: the time to its next update, and what it does after each.
  std::function<Millis()> update_every = [] { return 10ms; };
  std::function<void()> act;
  Millis next_update{};

  /// All that the shard has sent, and all that the client has made of it, since forget().
  std::vector<wire::ServerFrame> frames;
  client::Events heard;
};

class Playground : private Host::Handler {
 public:
  /// A client's own clock has nothing to do with the scene's.
  static constexpr Millis kLocalOffset{7'654'321};

  explicit Playground(Game loaded = small_game(), const Host::Settings& settings = {})
      : game(std::move(loaded)), host(game, *this, settings, Date{}) {}

  Scene& scene() { return host.scene(0); }
  World& world() { return scene().world(); }
  Millis local() const { return now_ + kLocalOffset; }

  Player& connect(const std::string& archetype = "hero",
                  std::shared_ptr<client::AssetCache> cache = std::make_shared<client::AssetCache>()) {
    return log_in({.character = "player" + std::to_string(players_.size()), .archetype = archetype}, std::move(cache));
  }
  Player& log_in(const client::Login& login,
                 std::shared_ptr<client::AssetCache> cache = std::make_shared<client::AssetCache>()) {
    Player& player = players_.emplace_back(login, std::move(cache));
    open(player);
    return player;
  }

  /// The client finds its connection gone, with whatever was on its way. The host is not told.
  void drop(Player& player) {
    player.up.lose_all();
    player.down.lose_all();
    connections_[static_cast<std::size_t>(player.peer)] = nullptr;
    player.client.dropped("the link broke", local());
  }

  void await(const Player& player) {
    while (player.client.status() == client::Status::connecting) tick();
    if (player.client.status() == client::Status::closed) {
      throw std::runtime_error(std::string{player.client.close_reason()});
    }
  }

  /// A player who stands at `at`, has its view, and has forgotten how it got there.
  Player& join(Vec3 at, const std::string& archetype = "hero") {
    Player& player = connect(archetype);
    await(player);
    world().teleport(player.id(), {at});
    run(500ms);
    player.forget();
    return player;
  }

  void run(Millis time) {
    for (const Millis end = now_ + time; now_ < end;) pass_millisecond();
  }
  /// Runs to just after the scene's next step.
  void tick() { run(std::max(1ms, host.next_step().time_since_epoch() - now_)); }

  void cast(EntityId caster, std::string_view skill, EntityId target = {}) {
    scene().submit(caster, Cast{.skill = game.skill(skill), .target = target});
  }
  void apply(std::string_view effect, EntityId target) { order(target, deed::Apply{game.effect(effect)}); }
  void order(EntityId target, Deed deed, EntityId source = {}) { world().perform({source, target, std::move(deed)}); }
  /// Walks an entity of the host's own by `step` in each tick.
  void walk(EntityId entity, Vec3 step, int ticks) {
    for (int walked = 0; walked < ticks; ++walked) {
      scene().submit(entity, Move{.to = {world().pose(entity).position + step}});
      tick();
    }
  }

  Game game;
  Host host;
  std::vector<Suspicion> suspicions;

 private:
  void open(Player& player) {
    player.peer = PeerId{connections_.size()};
    connections_.push_back(&player);
    host.opened(player.peer);
  }

  /// A player's link is never given up for its silence, so that a test may stall it for as long as it likes.
  bool sent_on(const Player& player) const {
    const client::Status status = player.client.status();
    return (status == client::Status::travelling || status == client::Status::connecting) &&
           player.client.link_dead(local());
  }

  void pass_millisecond() {
    ++now_;
    for (Player& player : players_) {
      if (sent_on(player)) {
        drop(player);
        host.closed(player.peer);
      }
      if (player.client.redial(local())) open(player);
      receive(player);
      if (now_ >= player.next_update) update(player);

      for (auto frame = player.client.take_frame(); !frame.empty(); frame = player.client.take_frame()) {
        player.up.put(frame, now_);
      }
      player.up.deliver(now_, [&](const std::string& frame) { host.received(player.peer, frame); });
    }
    if (Time{now_} < host.next_step()) return;

    host.step(Time{now_}, Date{now_});
    for (Player& player : players_) receive(player);
  }

  void receive(Player& player) const {
    player.down.deliver(now_, [&](const std::string& frame) { player.client.receive(frame, now_ + kLocalOffset); });
  }

  void update(Player& player) const {
    const client::Events& events = player.client.update(now_ + kLocalOffset);
    const auto keep = [&](auto array) {
      auto& kept = player.heard.*array;
      kept.insert(kept.end(), (events.*array).begin(), (events.*array).end());
    };
    using Events = client::Events;
    [&](auto... arrays) { (keep(arrays), ...); }(&Events::left, &Events::entered, &Events::strikes, &Events::hits,
                                                 &Events::interruptions, &Events::verdicts, &Events::switches,
                                                 &Events::crossings, &Events::properties, &Events::messages,
                                                 &Events::corrections, &Events::stays);
    if (events.departed) player.heard.departed = events.departed;
    player.heard.arrived = player.heard.arrived || events.arrived;

    if (player.act) player.act();
    player.next_update = now_ + player.update_every();
  }

  void send(PeerId peer, std::string_view frame) override {
    if (connections_[static_cast<std::size_t>(peer)] == nullptr) return;

    Player& player = *connections_[static_cast<std::size_t>(peer)];
    player.frames.emplace_back().ParseFromArray(frame.data(), static_cast<int>(frame.size()));
    player.down.put(frame, now_);
  }
  void dismiss(PeerId /*peer*/, std::string_view /*reason*/) override {}
  void stepped(std::size_t /*scene*/, const Events& events) override {
    suspicions.insert(suspicions.end(), events.suspicions.begin(), events.suspicions.end());
  }

  std::deque<Player> players_;
  /// By PeerId; null once dropped.
  std::vector<Player*> connections_;
  Millis now_{};
};

}  // namespace fray::testing
