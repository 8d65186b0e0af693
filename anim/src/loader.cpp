#include "loader.hpp"

#include <utility>

namespace fray::anim {

void Loader::start(const Entry& entry) {
  if (own_thread_ && !thread_.joinable()) thread_ = std::jthread{[this](const std::stop_token& stop) { work(stop); }};

  const std::scoped_lock lock{mutex_};
  queue_.push_back(&entry);
  asked_.notify_one();
}

std::vector<Loader::Outcome> Loader::take() {
  std::unique_lock lock{mutex_};
  while (!own_thread_ && !queue_.empty()) run_next(lock);
  return std::exchange(ended_, {});
}

void Loader::work(const std::stop_token& stop) {
  std::unique_lock lock{mutex_};
  while (asked_.wait(lock, stop, [this] { return !queue_.empty(); }) && !stop.stop_requested()) run_next(lock);
}

void Loader::run_next(std::unique_lock<std::mutex>& lock) {
  const Entry& entry = *queue_.front();
  queue_.pop_front();
  lock.unlock();

  Outcome outcome{.hash = entry.hash};
  try {
    outcome.action = load_(entry);
  } catch (const std::exception& error) {
    outcome.failure = error.what();
  }
  if (!outcome.action && outcome.failure.empty()) outcome.failure = "its load gave nothing";

  lock.lock();
  ended_.push_back(std::move(outcome));
}

}  // namespace fray::anim
