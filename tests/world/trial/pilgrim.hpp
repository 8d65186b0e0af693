// A bot that rests, steps to another shard, and checks its counter wherever it arrives. The SDK follows the handover;
// the bot only logs in again, at any shard, when its client is closed or its patience runs out.
#pragma once

#include <deque>
#include <optional>
#include <random>

#include "station.hpp"
#include "world/ledger.hpp"

namespace fray::testing {

/// What all the bots share.
struct Road {
  std::deque<Station>& stations;
  Tally& tally;
  std::mt19937_64 random;
  /// The mean of their rests; none once they are to stop stepping.
  std::optional<Millis> rest;
  std::shared_ptr<client::AssetCache> assets = std::make_shared<client::AssetCache>();
  client::Transport transport{link::Conditions{}};
};

class Pilgrim {
 public:
  Pilgrim(std::string name, Millis patience, Road& road) : name_(std::move(name)), patience_(patience), road_(road) {}
  Pilgrim(const Pilgrim&) = delete;
  Pilgrim& operator=(const Pilgrim&) = delete;
  ~Pilgrim() { hang_up(); }

  void act(Millis now);
  /// Judges what the character holds in a place.
  void check(const std::string& place, std::int64_t count, std::int64_t digest);

  const std::string& name() const { return name_; }
  bool resting() const { return client_ && client_->status() == client::Status::playing && !journey_; }
  std::size_t acknowledged() const { return ledger_.acknowledged(); }

 private:
  struct Journey {
    const Station* to = nullptr;
    Handover times;
  };

  const Station& any_station() const;
  void log_in(Millis now);
  void give_up(std::string why, Millis now);
  /// Without logging out, so that the character stays wherever it is.
  void hang_up();
  void arrive(Millis now);
  void rest(Millis now);
  void step(Millis now);

  std::string name_;
  Millis patience_;
  Road& road_;

  std::optional<client::Client> client_;
  Ledger ledger_;
  std::optional<Journey> journey_;
  /// When it next logs in or steps, and when it was last at rest.
  Millis next_move_{};
  Millis waiting_since_{};
};

}  // namespace fray::testing
