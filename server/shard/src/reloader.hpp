// Loads the game again on a thread of its own, hands it to the Host between two steps, and logs what came of it.
//
// One load runs at a time. Requests that come meanwhile share the next, since the running one may have read too early.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <future>
#include <memory>
#include <optional>
#include <vector>

#include <fray/session/host.hpp>

#include "folder_watch.hpp"

namespace fray {

class Reloader {
 public:
  struct Outcome {
    /// Counts the loads, from 1.
    std::uint64_t number = 0;
    Time time;
    std::chrono::duration<double, std::milli> load{};
    /// How long the scenes stood still.
    std::chrono::duration<double, std::milli> swap{};
    /// None if the new content is running.
    std::vector<Problem> problems;
  };

  /// `load` and `watched` are as in Shard::Settings. The Host must outlive it.
  Reloader(Host& host, std::function<Game()> load, const std::optional<std::filesystem::path>& watched);

  /// Returns the number of the load that will answer it.
  std::uint64_t request();
  /// For between two steps. Returns whether a load has ended.
  bool tick(Time now);

  bool watching() const { return watch_.has_value(); }
  bool loading() const { return wanted_ || loading_.valid(); }
  const std::optional<Outcome>& last() const { return last_; }

 private:
  struct Loaded {
    /// Null if there are problems.
    std::unique_ptr<Host::Reload> content;
    Outcome outcome;
  };

  void begin();
  void finish(Time now);

  Host& host_;
  std::function<Game()> load_;
  std::optional<FolderWatch> watch_;
  bool wanted_ = false;
  std::uint64_t begun_ = 0;
  std::optional<Outcome> last_;
  std::future<Loaded> loading_;
  /// Of the content that the last reload replaced.
  std::future<void> freeing_;
};

}  // namespace fray
