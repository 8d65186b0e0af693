#include "admin/clerk.hpp"

#include <memory>
#include <utility>

namespace fray::admin {

net::HttpResponse Clerk::write(Draft draft) {
  constexpr std::size_t kMostWaiting = 32;

  std::packaged_task<net::HttpResponse()> task{[own = std::move(draft)] { return reply(own()); }};
  const auto written = std::make_shared<std::future<net::HttpResponse>>(task.get_future());
  {
    const std::scoped_lock lock{mutex_};
    if (tasks_.size() >= kMostWaiting) throw Refused(503, "too many answers are being written: ask again");
    tasks_.push_back(std::move(task));
  }
  if (!thread_.joinable()) thread_ = std::jthread{[this](const std::stop_token& stop) { work(stop); }};
  wake_.notify_one();

  return {.later = [written]() -> std::optional<net::HttpResponse> {
    if (written->wait_for(Millis{0}) != std::future_status::ready) return std::nullopt;
    try {
      return written->get();
    } catch (const std::exception& error) {
      return refusal(500, error.what());
    }
  }};
}

void Clerk::work(const std::stop_token& stop) {
  std::unique_lock lock{mutex_};
  while (wake_.wait(lock, stop, [this] { return !tasks_.empty(); }) && !stop.stop_requested()) {
    std::packaged_task<net::HttpResponse()> task = std::move(tasks_.front());
    tasks_.pop_front();

    lock.unlock();
    task();
    task = {};
    lock.lock();
  }
}

}  // namespace fray::admin
