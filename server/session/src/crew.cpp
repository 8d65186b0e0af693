#include "crew.hpp"

#include <utility>

namespace fray {

Crew::Crew(std::size_t threads) {
  while (threads_.size() + 1 < threads) {
    threads_.emplace_back([this](const std::stop_token& stop) {
      std::unique_lock lock{mutex_};
      while (posted_.wait(lock, stop, [this] { return begun_ < count_; })) work(lock);
    });
  }
}

void Crew::run(std::size_t count, const Job& job) {
  std::unique_lock lock{mutex_};
  job_ = &job;
  count_ = count;
  begun_ = done_ = 0;
  for (std::size_t woken = 1; woken < count && woken <= threads_.size(); ++woken) posted_.notify_one();

  work(lock);
  finished_.wait(lock, [this] { return done_ == count_; });
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

void Crew::work(std::unique_lock<std::mutex>& lock) {
  while (begun_ < count_) {
    const std::size_t number = begun_++;
    std::exception_ptr failure;

    lock.unlock();
    try {
      (*job_)(number);
    } catch (...) {
      failure = std::current_exception();
    }
    lock.lock();

    if (failure) failure_ = failure;
    if (++done_ == count_) finished_.notify_one();
  }
}

}  // namespace fray
