// Writes lines to a descriptor from a thread of its own, so that a reader that stalls holds up nobody else.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <thread>

namespace fray::logging {

class Writer {
 public:
  /// Makes the line that stands where so many were left out. It runs on the writer's thread, which may outlive the
  /// Writer.
  using Gap = std::function<std::string(std::size_t lines)>;

  Writer(int descriptor, std::size_t most_waiting, Gap gap);
  Writer(const Writer&) = delete;
  Writer& operator=(const Writer&) = delete;
  ~Writer();

  /// For any thread.
  void put(std::string line);

 private:
  class Queue;
  std::shared_ptr<Queue> queue_;
  std::thread thread_;
};

}  // namespace fray::logging
