// Exercises the shard's animation cache: a bot fetches one action after another, and keeps none.
#pragma once

#include <memory>

#include <fray/bots/swarm.hpp>
#include <fray/combat/random.hpp>

namespace fray::bots {

class ActionFetcher {
 public:
  /// It has its own random numbers, so that how soon an action comes cannot change the bot's play.
  ActionFetcher(std::shared_ptr<client::AssetCache> cache, std::uint64_t seed)
      : cache_(std::move(cache)), random_(seed) {}

  void act(client::Client& client, Report& counts);

 private:
  std::shared_ptr<client::AssetCache> cache_;
  Random random_;
  /// Its remainder is a position in the index.
  std::uint64_t wanted_ = random_.next();
};

}  // namespace fray::bots
