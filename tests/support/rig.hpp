// A Host and its bots in one process and in simulated time. Each tick has two halves, the bots' and the Host's, so that
// the second can be measured alone.
#pragma once

#include <cstddef>
#include <deque>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <fray/bots/swarm.hpp>
#include <fray/session/host.hpp>

namespace fray::testing {

class Rig final : private Host::Handler {
 public:
  Rig(const Game& game, const Host::Settings& settings) : host_(game, *this, settings, Date{}) {}

  /// Plays until they are all in.
  bots::Swarm& gather(const bots::Swarm::Settings& settings) {
    bots::Swarm& swarm = swarms_.emplace_back(settings, [this](client::Client& client) {
      host_.opened(PeerId{clients_.size()});
      clients_.push_back(&client);
    });
    while (swarm.gathering()) tick();
    return swarm;
  }

  /// The bots read their frames, and act.
  void play() {
    down_.drain([this](PeerId peer, std::string_view frame) { client(peer).receive(frame, now_); });
    for (bots::Swarm& swarm : swarms_) swarm.update(now_);

    for (std::size_t index = 0; index < clients_.size(); ++index) {
      client::Client& each = *clients_[index];
      for (auto frame = each.take_frame(); !frame.empty(); frame = each.take_frame()) up_.put(PeerId{index}, frame);
    }
    now_ = host_.next_step().time_since_epoch();
  }

  /// The Host reads theirs, and steps.
  void serve() {
    up_.drain([this](PeerId peer, std::string_view frame) { host_.received(peer, frame); });
    host_.step(Time{now_}, Date{now_});
  }

  void tick() {
    play();
    serve();
  }

  /// Frees all that is not the Host's. Nothing can be played after it.
  void drop_bots() {
    swarms_.clear();
    clients_ = {};
    std::exchange(up_, {});
    std::exchange(down_, {});
  }

  Host& host() { return host_; }
  Millis now() const { return now_; }
  std::size_t deaths() const { return deaths_; }
  client::Client& client(PeerId peer) { return *clients_.at(static_cast<std::size_t>(peer)); }

 private:
  class Frames {
   public:
    void put(PeerId peer, std::string_view frame) {
      sizes_.emplace_back(peer, frame.size());
      bytes_ += frame;
    }

    void drain(const auto& take) {
      std::size_t at = 0;
      for (const auto& [peer, size] : sizes_) {
        take(peer, std::string_view{bytes_}.substr(at, size));
        at += size;
      }
      sizes_.clear();
      bytes_.clear();
    }

   private:
    std::vector<std::pair<PeerId, std::size_t>> sizes_;
    std::string bytes_;
  };

  void send(PeerId peer, std::string_view frame) override { down_.put(peer, frame); }
  void dismiss(PeerId /*peer*/, std::string_view reason) override {
    throw std::runtime_error("a bot was dismissed: " + std::string{reason});
  }
  void stepped(std::size_t /*scene*/, const Events& events) override { deaths_ += events.deaths.size(); }

  Frames up_;
  Frames down_;
  Host host_;
  std::deque<bots::Swarm> swarms_;
  /// By peer.
  std::vector<client::Client*> clients_;
  Millis now_{};
  std::size_t deaths_ = 0;
};

}  // namespace fray::testing
