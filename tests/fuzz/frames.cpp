// A peer's bytes, on their way to being frames and requests. No socket is opened.
#include <memory_resource>
#include <utility>

#include <boost/asio/io_context.hpp>

#include "protocol.hpp"
#include "target.hpp"

namespace fray::fuzz {
namespace {

constexpr std::string_view kHandshake =
    "GET /ws HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\nConnection: keep-alive, Upgrade\r\n"
    "Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\nSec-WebSocket-Version: 13\r\n\r\n";

/// Stands in for a connection, whose handler echoes each frame.
class Wire final : public net::Link {
 public:
  explicit Wire(bool http) {
    protocol_ = http ? net::make_http_server(*this, routes_, true) : net::make_tcp_frames(*this);
    protocol_->start();
  }

  /// Returns the frames and requests that came of the bytes, when they arrive `piece` at a time.
  Inputs hear(std::string_view bytes, std::size_t piece) {
    for (std::size_t at = 0; at < bytes.size() && live_; at += piece) {
      feed(bytes.substr(at, piece));
      for (std::size_t polls = 0; live_ && protocol_->busy(); ++polls) {
        require(polls <= bytes.size(), "a protocol gets through its input");
        feed({});
      }
    }
    return std::move(heard_);
  }

  const net::Limits& limits() const override { return limits_; }
  net::Address peer() const override { return {}; }
  bool unwelcome() const override { return false; }
  boost::asio::io_context& context() override { return context_; }
  std::pmr::memory_resource& pool() override { return *std::pmr::new_delete_resource(); }

  void stage(std::string_view bytes) override { staged_ += bytes; }
  void flush() override { staged_.clear(); }
  bool drained() const override { return true; }

  bool live() const override { return live_; }
  void open() override { open_ = true; }
  void deliver(std::string_view frame) override {
    require(open_ && live_, "frames come only while a connection is open");
    require(frame.size() <= limits_.max_frame, "no frame is over the limit");
    heard_.emplace_back(frame);
    protocol_->encode(frame);
  }
  void violate(std::string_view reason) override { close(reason); }
  void close(std::string_view /*reason*/) override {
    if (live_) protocol_->say_goodbye();
    live_ = false;
  }

  void set_deadline() override {}
  void switch_to(std::unique_ptr<net::Protocol> next) override { next_ = std::move(next); }

 private:
  void feed(std::string_view bytes) {
    protocol_->feed(bytes);
    if (next_) {
      protocol_ = std::move(next_);
      protocol_->start();
    }
    context_.restart();
    context_.poll();
  }

  net::Limits limits_{.max_frame = 600, .max_body = 600};
  net::HttpRoutes routes_ = [this](const net::HttpRequest& request) {
    // An exception from here would become a 500.
    heard_.push_back(request.path + ' ' + request.body);
    return net::HttpResponse{.body = request.body, .etag = request.path};
  };
  boost::asio::io_context context_{BOOST_ASIO_CONCURRENCY_HINT_UNSAFE};
  std::unique_ptr<net::Protocol> protocol_;
  std::unique_ptr<net::Protocol> next_;
  bool open_ = false;
  bool live_ = true;
  std::string staged_;
  Inputs heard_;
};

bool hear_both_ways(bool http, std::string_view bytes) {
  const Inputs whole = Wire{http}.hear(bytes, bytes.size());
  require(Wire{http}.hear(bytes, 1 + bytes.size() % 23) == whole, "bytes mean the same however they are split");
  return !whole.empty();
}

Inputs tcp_seeds() {
  return {std::string{"\x05hello\0\x01!", 9}, "\xac\x02" + std::string(300, 'x')};
}

Inputs http_seeds() {
  return {"GET /a%20b?scene=1&x=%41+b HTTP/1.1\r\nHost: h\r\n\r\nHEAD / HTTP/1.0\r\n\r\n",
          "POST /kick HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: 2\r\n\r\n{}GET / HTTP/1.1\r\n\r\n",
          "POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n2;a=b\r\nab\r\n0\r\nLast: 1\r\n\r\n",
          std::string{kHandshake} + "\x82\x81maskx"};
}

/// A message in two fragments with a ping between them, a long one, and a close.
Inputs websocket_seeds() {
  return {"\x02\x82maskxy\x89\x81maskp\x80\x81maskz",
          "\x82\xfe\x01\x2cmask" + std::string(300, 'x') + "\x88\x82mask\x6e\x89"};
}

const Target kFrames{
    "frames",
    {{"tcp", Form::bytes, [](std::string_view bytes) { return hear_both_ways(false, bytes); }, tcp_seeds},
     {"http", Form::text, [](std::string_view bytes) { return hear_both_ways(true, bytes); }, http_seeds},
     {"websocket", Form::bytes,
      [](std::string_view bytes) { return hear_both_ways(true, std::string{kHandshake}.append(bytes)); },
      websocket_seeds},
     {"address", Form::text,
      [](std::string_view text) {
        return unless<std::invalid_argument>([&] { net::Address::parse(text).loopback(); });
      },
      [] { return Inputs{"localhost:7000", "[::1]:80", ":1"}; }}}};

}  // namespace
}  // namespace fray::fuzz
