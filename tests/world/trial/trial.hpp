// Three shards, their database and a crowd of bots, and the faults that befall them in turn.
#pragma once

#include <deque>
#include <functional>
#include <utility>

#include "pilgrim.hpp"
#include "support/postgres.hpp"

namespace fray::testing {

class Trial {
 public:
  struct Plan {
    std::size_t bots = 300;
    std::size_t handovers = 10'000;
    std::size_t faults = 16;
    Millis rest{3000};
    std::uint64_t seed = 1;
    bool fsync = true;
    /// Edits the database behind the shards' backs, so that the trial must fail.
    bool sabotage = false;
    std::string program;
  };

  explicit Trial(Plan plan);

  /// Throws if the world does not come back from a fault, or a shard fails to stop cleanly.
  void run();
  /// Prints the figures, and returns whether the world passed.
  bool report() const;
  /// Kills the shards, and prints the ends of their logs.
  void show_logs();

 private:
  void turn();
  void play_until(const std::function<bool()>& done);
  void play_for(Millis time);
  void play_until_shards_answer();

  void strike(std::size_t number);
  void kill(Station& station);
  void pause(Station& station);
  void restart_database(Millis outage);
  void audit();

  Plan plan_;
  Tally tally_;
  Postgres database_;
  std::deque<Station> stations_;
  Road road_;
  std::deque<Pilgrim> pilgrims_;

  /// From each fault until every shard answers again.
  std::vector<std::pair<Millis, Millis>> troubles_;
  Millis duration_{};
  std::uint64_t wal_bytes_ = 0;
};

}  // namespace fray::testing
