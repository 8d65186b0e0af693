// Connected sockets, and which of them are ready.
//
// Asio would have each one armed again after every read, which is a system call as dear as the read itself. Here a
// socket is named to epoll once, and is reported when something new happens to it. (To report it for as long as it is
// ready, the kernel would look at each socket again in the poll after the one that emptied it.)
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string_view>
#include <system_error>

#include <sys/epoll.h>

namespace fray::net {

class Poller {
 public:
  /// Throws std::system_error if descriptors have run out.
  Poller();
  Poller(const Poller&) = delete;
  Poller& operator=(const Poller&) = delete;
  ~Poller();

  /// So few that what the kernel has touched to report a socket is still in the cache when that is read.
  static constexpr std::size_t kBatch = 32;

  /// The next batch of ready sockets, longest waiting first, each with its owner in `data.ptr`. It does not wait, and
  /// the span lasts until the next call.
  std::span<const epoll_event> ready();

 private:
  friend class Channel;

  int epoll_;
  std::array<epoll_event, kBatch> events_{};
};

/// A socket that never blocks. One that is not open fails every call.
class Channel {
 public:
  struct Moved {
    std::size_t size = 0;
    /// None if it merely would have blocked.
    std::error_code error;
    /// The peer will send no more.
    bool finished = false;
  };

  Channel(Poller& poller, void* owner) : poller_(poller), owner_(owner) {}
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;
  ~Channel() { close(); }

  /// Takes the descriptor, even if it fails, and has it watched for input.
  std::error_code open(int descriptor);
  /// Has it watched for output too, or no longer. If it is ready now, the next poll reports it.
  void watch(bool output);

  Moved read(std::span<char> into) const;
  Moved write(std::string_view bytes) const;

  /// `how` is as for shutdown(2).
  void shut(int how) const;
  void close();
  /// Closes it, and has the kernel drop whatever is unsent.
  void reset();

 private:
  Poller& poller_;
  void* owner_;
  int descriptor_ = -1;
};

}  // namespace fray::net
