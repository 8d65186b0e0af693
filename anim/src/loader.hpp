// Runs the cache's loads in the order that they were asked for, on a thread that begins with the first.
#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include <fray/anim/cache.hpp>

namespace fray::anim {

class Loader {
 public:
  struct Outcome {
    std::uint64_t hash = 0;
    /// Null if it failed.
    std::shared_ptr<const LoadedAction> action;
    std::string failure;
  };

  Loader(Cache::Load load, bool own_thread) : load_(std::move(load)), own_thread_(own_thread) {}

  /// The entry must outlive the loader.
  void start(const Entry& entry);
  /// Those that have ended since the last call. With no thread of its own, it runs them all now.
  std::vector<Outcome> take();

 private:
  void work(const std::stop_token& stop);
  /// Unlocks while it loads.
  void run_next(std::unique_lock<std::mutex>& lock);

  Cache::Load load_;
  bool own_thread_;

  std::mutex mutex_;
  std::condition_variable_any asked_;
  std::deque<const Entry*> queue_;
  std::vector<Outcome> ended_;
  /// Last, so that it stops before the rest goes.
  std::jthread thread_;
};

}  // namespace fray::anim
