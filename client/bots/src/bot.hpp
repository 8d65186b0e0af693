// One bot: a client, and what it does with each turn.
#pragma once

#include <map>
#include <optional>

#include <fray/bots/swarm.hpp>

#include "fetching.hpp"
#include "fighting.hpp"
#include "riding.hpp"
#include "sending.hpp"

namespace fray::bots {

/// What all the bots of a swarm count together.
struct Tally {
  /// The fields that are plain counts.
  Report counts;
  std::uint64_t turns = 0;
  std::uint64_t visible = 0;
  /// How many casts waited each time for their answer.
  std::map<Millis, std::uint64_t> confirms;
};

class Bot {
 public:
  Bot(const client::Login& login, std::shared_ptr<client::AssetCache> cache, const Swarm::Settings& settings,
      std::uint64_t seed);

  client::Client& client() { return client_; }
  const client::Client& client() const { return client_; }
  bool joined() const { return client_.traffic().frames > 0; }

  void take_turn(Millis local, Tally& tally);

 private:
  void count(const client::Events& events, Tally& tally) const;
  /// Drops its plans, whose times were on the last scene's clock.
  void start_afresh();
  void fight(Tally& tally);
  /// Jumps now and then as it walks.
  void hop();

  client::Client client_;
  Play play_;
  Random random_;
  Fighter fighter_;
  Rider rider_;
  std::optional<ActionFetcher> fetcher_;
  std::optional<Sender> sender_;
  Time next_jump_;
  bool arrived_before_ = false;
  /// In this turn.
  std::uint64_t testimonies_ = 0;
};

}  // namespace fray::bots
