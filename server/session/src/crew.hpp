// Threads that share out one list of jobs at a time, while their caller takes a share too and waits for the rest.
#pragma once

#include <condition_variable>
#include <cstddef>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace fray {

class Crew {
 public:
  using Job = std::function<void(std::size_t number)>;

  /// The caller's thread is one of `threads`.
  explicit Crew(std::size_t threads);

  /// Runs the job for each number below `count`, beginning them in order. Once all are over, it throws one of their
  /// exceptions, if any threw.
  void run(std::size_t count, const Job& job);

 private:
  /// Returns once no job is left to begin.
  void work(std::unique_lock<std::mutex>& lock);

  std::mutex mutex_;
  std::condition_variable_any posted_;
  std::condition_variable finished_;
  const Job* job_ = nullptr;
  std::size_t count_ = 0;
  std::size_t begun_ = 0;
  std::size_t done_ = 0;
  std::exception_ptr failure_;
  /// Last, so that they stop before the rest goes.
  std::vector<std::jthread> threads_;
};

}  // namespace fray
