// Frames as binary WebSocket messages, on either side.
#include "websocket.hpp"

#include <algorithm>

#include <boost/beast/websocket/stream.hpp>

#include "pipe.hpp"

namespace fray::net {
namespace {

namespace websocket = beast::websocket;

/// A message's buffer starts at this and doubles as bytes arrive, whatever length its header claims.
constexpr std::size_t kFirstRead = 256;
/// A client masks its output in pieces of this size.
constexpr std::size_t kMaskingBuffer = 512;

class WebSocket : public Protocol {
 public:
  explicit WebSocket(Link& link) : link_(link), stream_(link) {
    stream_.binary(true);
    stream_.auto_fragment(false);
    stream_.write_buffer_bytes(kMaskingBuffer);
    // At its own limit Beast would close at once, before the handler could say why.
    stream_.read_message_max(0);
  }

  void feed(std::string_view bytes) override { pipe().feed(bytes); }
  bool busy() const override { return !stream_.next_layer().starved(); }

  void encode(std::string_view frame) override {
    beast::error_code ignored;
    if (stream_.is_open()) stream_.write(boost::asio::buffer(frame.data(), frame.size()), ignored);
  }

  void say_goodbye() override {
    beast::error_code ignored;
    if (stream_.is_open()) stream_.close(close_code_, ignored);
  }

 protected:
  Pipe& pipe() { return stream_.next_layer(); }

  void finish_handshake(beast::error_code error) {
    if (error) return link_.close("the WebSocket handshake failed: " + error.message());

    link_.open();
    read();
  }

  Link& link_;
  websocket::stream<Pipe, false> stream_;

 private:
  void read() {
    if (!link_.live()) return;

    if (filled_ == message_.size()) message_.resize(std::max(kFirstRead, 2 * filled_));
    stream_.async_read_some(boost::asio::buffer(message_) + filled_,
                            pipe().pooled([this](beast::error_code error, std::size_t size) { take(error, size); }));
  }

  void take(beast::error_code error, std::size_t size) {
    if (!link_.live()) return;
    if (error == websocket::error::closed) return link_.close(kPeerClosed);
    if (error) return violate(websocket::close_code::protocol_error, "not a WebSocket frame: " + error.message());
    if (stream_.got_text()) return violate(websocket::close_code::unknown_data, "a message is text, not binary");

    filled_ += size;
    if (too_long()) return violate(websocket::close_code::too_big, oversize_reason(link_.limits()));

    if (stream_.is_message_done()) {
      link_.deliver({message_.data(), std::exchange(filled_, 0)});
      recycle(message_);
    }
    read();
  }

  /// In mid-message Beast's hint is what the current fragment has yet to bring, or 1 between fragments.
  bool too_long() const {
    const auto limit = link_.limits().max_frame;
    if (filled_ > limit) return true;

    const auto promised = stream_.read_size_hint(1);
    return promised > 1 && promised > limit - filled_;
  }

  void violate(websocket::close_code code, const std::string& reason) {
    close_code_ = code;
    link_.violate(reason);
  }

  std::string message_;
  std::size_t filled_ = 0;
  websocket::close_code close_code_ = websocket::close_code::normal;
};

class WebSocketServer final : public WebSocket {
 public:
  WebSocketServer(Link& link, Request upgrade, std::string_view input) : WebSocket(link), upgrade_(std::move(upgrade)) {
    pipe().feed(input);
    stream_.set_option(websocket::stream_base::decorator([](websocket::response_type& response) {
      response.set(http::field::server, "fray");
      for (const auto& [name, value] : kStandingHeaders) response.set(name, value);
    }));
  }

  void start() override {
    beast::error_code error;
    stream_.accept(std::exchange(upgrade_, {}), error);
    link_.flush();
    finish_handshake(error);
  }

 private:
  Request upgrade_;
};

class WebSocketClient final : public WebSocket {
 public:
  WebSocketClient(Link& link, std::string host) : WebSocket(link), host_(std::move(host)) {}

  void start() override {
    stream_.async_handshake(host_, kWebSocketPath, [this](beast::error_code error) { finish_handshake(error); });
  }

 private:
  std::string host_;
};

}  // namespace

std::unique_ptr<Protocol> make_websocket_server(Link& link, Request upgrade, std::string_view input) {
  return std::make_unique<WebSocketServer>(link, std::move(upgrade), input);
}

std::unique_ptr<Protocol> make_websocket_client(Link& link, std::string host) {
  return std::make_unique<WebSocketClient>(link, std::move(host));
}

}  // namespace fray::net
