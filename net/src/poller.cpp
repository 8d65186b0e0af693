#include "poller.hpp"

#include <algorithm>
#include <cerrno>
#include <utility>

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <unistd.h>

namespace fray::net {
namespace {

constexpr std::uint32_t kInput = EPOLLIN | EPOLLRDHUP | EPOLLET;

std::error_code last_error() {
  return {errno, std::generic_category()};
}

Channel::Moved outcome(ssize_t result) {
  if (result >= 0) return {static_cast<std::size_t>(result)};
  return {.error = errno == EAGAIN || errno == EINTR ? std::error_code{} : last_error()};
}

}  // namespace

Poller::Poller() : epoll_(epoll_create1(EPOLL_CLOEXEC)) {
  if (epoll_ < 0) throw std::system_error(last_error(), "cannot watch sockets");
}

Poller::~Poller() {
  ::close(epoll_);
}

std::span<const epoll_event> Poller::ready() {
  const int count = epoll_wait(epoll_, events_.data(), static_cast<int>(events_.size()), 0);
  return std::span{events_}.first(std::max(count, 0));
}

std::error_code Channel::open(int descriptor) {
  descriptor_ = descriptor;

  const int on = 1;
  epoll_event event{.events = kInput, .data = {.ptr = owner_}};
  const bool failed = setsockopt(descriptor_, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on) != 0 ||
                      epoll_ctl(poller_.epoll_, EPOLL_CTL_ADD, descriptor_, &event) != 0;
  return failed ? last_error() : std::error_code{};
}

void Channel::watch(bool output) {
  epoll_event event{.events = output ? kInput | EPOLLOUT : kInput, .data = {.ptr = owner_}};
  epoll_ctl(poller_.epoll_, EPOLL_CTL_MOD, descriptor_, &event);
}

Channel::Moved Channel::read(std::span<char> into) const {
  const ssize_t result = recv(descriptor_, into.data(), into.size(), MSG_DONTWAIT);
  return result == 0 ? Moved{.finished = true} : outcome(result);
}

Channel::Moved Channel::write(std::string_view bytes) const {
  return outcome(send(descriptor_, bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL));
}

void Channel::shut(int how) const {
  shutdown(descriptor_, how);
}

void Channel::close() {
  if (descriptor_ < 0) return;

  // Closing alone would leave it watched while a child process has a copy.
  epoll_ctl(poller_.epoll_, EPOLL_CTL_DEL, descriptor_, nullptr);
  ::close(std::exchange(descriptor_, -1));
}

void Channel::reset() {
  const linger none{.l_onoff = 1, .l_linger = 0};
  setsockopt(descriptor_, SOL_SOCKET, SO_LINGER, &none, sizeof none);
  close();
}

}  // namespace fray::net
