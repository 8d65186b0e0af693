#include "writer.hpp"

#include <cerrno>
#include <chrono>
#include <condition_variable>
#include <csignal>
#include <mutex>
#include <string_view>
#include <utility>
#include <vector>

#include <fcntl.h>
#include <pthread.h>
#include <sys/poll.h>
#include <unistd.h>

namespace fray::logging {
namespace {

constexpr std::chrono::seconds kLastLines{2};

/// In one write where the system allows, so that processes that share a pipe do not mix their lines.
void write_line(int descriptor, std::string_view line) {
  while (!line.empty()) {
    const ssize_t written = write(descriptor, line.data(), line.size());
    if (written >= 0) {
      line.remove_prefix(static_cast<std::size_t>(written));
    } else if (errno == EAGAIN) {
      pollfd waiting{.fd = descriptor, .events = POLLOUT};
      poll(&waiting, 1, -1);
    } else if (errno != EINTR) {
      return;
    }
  }
}

/// A reader that has gone then only fails this thread's writes, and does not end the process.
void block_sigpipe() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGPIPE);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
}

}  // namespace

class Writer::Queue {
 public:
  Queue(int descriptor, std::size_t most_waiting, Gap gap)
      : descriptor_(fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1)),
        most_waiting_(most_waiting),
        gap_(std::move(gap)) {}

  void put(std::string line) {
    const std::scoped_lock lock{mutex_};
    // Once one is left out so are all, until the writer is back, so that the gap is where the log says.
    if (left_out_ > 0 || waiting_bytes_ + line.size() > most_waiting_) {
      ++left_out_;
    } else {
      waiting_bytes_ += line.size();
      waiting_.push_back(std::move(line));
    }
    changed_.notify_all();
  }

  void run() {
    block_sigpipe();
    std::unique_lock lock{mutex_};
    const auto has_work = [this] { return !waiting_.empty() || left_out_ > 0; };
    while (true) {
      changed_.wait(lock, [&] { return closing_ || has_work(); });
      if (!has_work()) break;

      const std::vector<std::string> lines = std::exchange(waiting_, {});
      const std::size_t left_out = std::exchange(left_out_, 0);
      waiting_bytes_ = 0;

      lock.unlock();
      for (const std::string& line : lines) write_line(descriptor_, line);
      if (left_out > 0) write_line(descriptor_, gap_(left_out));
      lock.lock();
    }

    close(descriptor_);
    finished_ = true;
    changed_.notify_all();
  }

  /// Whether run() has written everything in time.
  bool finish() {
    std::unique_lock lock{mutex_};
    closing_ = true;
    changed_.notify_all();
    return changed_.wait_for(lock, kLastLines, [this] { return finished_; });
  }

 private:
  int descriptor_;
  std::size_t most_waiting_;
  Gap gap_;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<std::string> waiting_;
  std::size_t waiting_bytes_ = 0;
  std::size_t left_out_ = 0;
  bool closing_ = false;
  bool finished_ = false;
};

Writer::Writer(int descriptor, std::size_t most_waiting, Gap gap)
    : queue_(std::make_shared<Queue>(descriptor, most_waiting, std::move(gap))),
      thread_([queue = queue_] { queue->run(); }) {}

Writer::~Writer() {
  if (queue_->finish()) {
    thread_.join();
  } else {
    // Nothing can call it out of a blocked write, and it must not keep the process from ending.
    thread_.detach();
  }
}

void Writer::put(std::string line) {
  queue_->put(std::move(line));
}

}  // namespace fray::logging
