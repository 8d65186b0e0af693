// Writes long answers on a thread of its own, so that a tick has only to copy what they are about.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <mutex>
#include <thread>

#include "admin/request.hpp"

namespace fray::admin {

class Clerk {
 public:
  /// It must own all that it reads.
  using Draft = std::function<json::value()>;

  /// Gives a response that comes later, or throws Refused if too many wait. The first call starts the thread.
  net::HttpResponse write(Draft draft);

 private:
  void work(const std::stop_token& stop);

  std::mutex mutex_;
  std::condition_variable_any wake_;
  std::deque<std::packaged_task<net::HttpResponse()>> tasks_;
  std::jthread thread_;
};

}  // namespace fray::admin
