// The stream that Beast's WebSocket runs on, in place of a socket: it reads what the link was fed, and writes to the
// link. A write therefore never waits, and any number of messages can be sent between two polls.
#pragma once

#include <string>
#include <string_view>
#include <utility>

#include <boost/asio/any_completion_handler.hpp>
#include <boost/asio/bind_allocator.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/beast/core/buffers_prefix.hpp>
#include <boost/beast/core/buffers_range.hpp>
#include <boost/beast/core/error.hpp>
#include <boost/beast/core/role.hpp>

#include "protocol.hpp"

namespace fray::net {

class Pipe {
 public:
  using executor_type = boost::asio::io_context::executor_type;
  using Error = boost::beast::error_code;

  explicit Pipe(Link& link) : link_(link) {}

  executor_type get_executor() { return link_.context().get_executor(); }

  template <typename Function>
  auto pooled(Function function) {
    return boost::asio::bind_allocator(std::pmr::polymorphic_allocator<>(&link_.pool()), std::move(function));
  }

  void feed(std::string_view bytes) {
    input_.erase(0, std::exchange(taken_, 0));
    input_ += bytes;
    resume_reader();
  }

  /// Whether all that was fed has been dealt with.
  bool starved() const { return reader_ && input_.empty(); }

  template <typename Buffers, typename Reader>
  void async_read_some(const Buffers& buffers, Reader&& reader) {
    destination_ = boost::beast::buffers_front(buffers);
    // Not an assignment: in Boost 1.81 that recurses until the stack is gone.
    Completion(std::forward<Reader>(reader)).swap(reader_);
    if (!input_.empty()) boost::asio::post(get_executor(), pooled([this] { resume_reader(); }));
  }

  /// Beast writes this way of its own accord: the client's handshake, pongs, and the answer to a close.
  template <typename Buffers, typename Writer>
  void async_write_some(const Buffers& buffers, Writer&& writer) {
    const auto size = write_some(buffers);
    link_.flush();
    complete_later(Completion(std::forward<Writer>(writer)), size);
  }

  /// Leaves the flush to the caller, so that a message written in pieces is still one system call.
  template <typename Buffers>
  std::size_t write_some(const Buffers& buffers) {
    std::size_t size = 0;
    for (const boost::asio::const_buffer piece : boost::beast::buffers_range_ref(buffers)) {
      link_.stage({static_cast<const char*>(piece.data()), piece.size()});
      size += piece.size();
    }
    return size;
  }

  template <typename Buffers>
  std::size_t write_some(const Buffers& buffers, Error& error) {
    error = {};
    return write_some(buffers);
  }

  /// Beast reads this way only to await the answer to our close, which the link does for it.
  template <typename Buffers>
  std::size_t read_some(const Buffers& /*buffers*/, Error& error) {
    error = boost::asio::error::eof;
    return 0;
  }

  /// Beast requires the declaration, and never calls it.
  template <typename Buffers>
  std::size_t read_some(const Buffers& buffers);

  /// The link shuts the socket, so these three have nothing to do.
  friend void beast_close_socket(Pipe& /*pipe*/) {}
  friend void teardown(boost::beast::role_type /*role*/, Pipe& /*pipe*/, Error& error) { error = {}; }

  template <typename Waiter>
  friend void async_teardown(boost::beast::role_type /*role*/, Pipe& pipe, Waiter&& waiter) {
    pipe.complete_later(Completion(std::forward<Waiter>(waiter)), 0);
  }

 private:
  using Completion = boost::asio::any_completion_handler<void(Error, std::size_t)>;

  void complete_later(Completion completion, std::size_t size) {
    boost::asio::post(get_executor(),
                      pooled([waiting = std::move(completion), size]() mutable { std::move(waiting)(Error{}, size); }));
  }

  void resume_reader() {
    if (!reader_ || input_.empty() || !link_.live()) return;

    const auto size = input_.copy(static_cast<char*>(destination_.data()), destination_.size(), taken_);
    taken_ += size;
    if (taken_ == input_.size()) {
      recycle(input_);
      taken_ = 0;
    }
    std::exchange(reader_, nullptr)(Error{}, size);
  }

  Link& link_;
  std::string input_;
  std::size_t taken_ = 0;

  Completion reader_;
  boost::asio::mutable_buffer destination_;
};

}  // namespace fray::net
