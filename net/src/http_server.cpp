// Answers GET and HEAD, one request at a time, with keep-alive, and spots a request to become a WebSocket.
#include <algorithm>
#include <limits>
#include <memory>
#include <string>
#include <utility>

#include <boost/beast/http/parser.hpp>
#include <boost/beast/websocket/rfc6455.hpp>

#include "http_target.hpp"
#include "protocol.hpp"
#include "websocket.hpp"

namespace fray::net {
namespace {

constexpr int kRequestsPerPoll = 8;
constexpr std::size_t kLongestHead = std::size_t{16} * 1024;

struct Manner {
  bool head = false;
  bool keep_alive = false;
};

class HttpServer final : public Protocol {
 public:
  HttpServer(Link& link, const HttpRoutes& routes) : link_(link), routes_(routes) {}

  void feed(std::string_view bytes) override {
    input_ += bytes;

    backlog_ = true;
    for (int served = 0; served < kRequestsPerPoll && backlog_ && link_.live() && link_.drained(); ++served) {
      backlog_ = serve_next();
    }
    if (input_.empty()) recycle(input_);
  }

  /// A peer that asks faster than it reads is made to wait.
  bool busy() const override { return !link_.drained() || (backlog_ && !input_.empty()); }

 private:
  /// False if there is no whole request to answer.
  bool serve_next() {
    http::request_parser<http::empty_body> parser;
    parser.header_limit(kLongestHead);
    parser.body_limit(std::numeric_limits<std::uint64_t>::max());

    beast::error_code error;
    const auto used = parser.put(boost::asio::buffer(input_.data(), std::min(input_.size(), kLongestHead)), error);
    const bool unfinished = error == http::error::need_more;
    if (unfinished && input_.size() < kLongestHead) return false;

    if (unfinished || error == http::error::header_limit) {
      refuse(431, "a request's headers may take " + std::to_string(kLongestHead) + " bytes");
    } else if (error) {
      refuse(400, "not an HTTP request: " + error.message());
    } else {
      input_.erase(0, used);
      const bool has_body = !parser.is_done();
      return serve(parser.release(), has_body);
    }
    return false;
  }

  bool serve(Request request, bool has_body) {
    const bool head = request.method() == http::verb::head;
    if (!head && request.method() != http::verb::get) {
      refuse(405, "only GET and HEAD are answered");
      return false;
    }

    auto asked = read_target(request.target());
    if (!asked || has_body) {
      respond({.status = 400, .body = asked ? "a request may have no body\n" : "the path or query is malformed\n"},
              {.head = head});
      return false;
    }

    if (asked->path == kWebSocketPath && beast::websocket::is_upgrade(request)) {
      link_.switch_to(make_websocket_server(link_, std::move(request), input_));
      return false;
    }

    asked->host = request[http::field::host];
    respond(route(*asked), {.head = head, .keep_alive = request.keep_alive()});
    return true;
  }

  HttpResponse route(const HttpRequest& request) const {
    // What went wrong is not for the peer to see.
    const auto failure = [] { return HttpResponse{.status = 500, .body = "the server could not answer\n"}; };
    try {
      auto response = routes_(request);
      const bool breaks_header = response.content_type.find_first_of("\r\n") != std::string::npos;
      if (breaks_header || response.status < 200 || response.status > 599) return failure();
      return response;
    } catch (...) {
      return failure();
    }
  }

  void refuse(unsigned status, const std::string& why) { respond({.status = status, .body = why + "\n"}, {}); }

  void respond(const HttpResponse& response, Manner manner) {
    const auto status = http::int_to_status(response.status);
    const bool has_body = status != http::status::no_content && status != http::status::not_modified;

    link_.stage("HTTP/1.1 " + std::to_string(response.status) + " " + std::string(http::obsolete_reason(status)) +
                "\r\n");
    stage_header("Content-Type", response.content_type);
    if (has_body) stage_header("Content-Length", std::to_string(response.body.size()));
    if (status == http::status::method_not_allowed) stage_header("Allow", "GET, HEAD");
    for (const auto& [name, value] : kStandingHeaders) stage_header(name, value);
    stage_header("Connection", manner.keep_alive ? "keep-alive" : "close");
    link_.stage("\r\n");
    if (has_body && !manner.head) link_.stage(response.body);
    link_.flush();

    if (manner.keep_alive) {
      link_.set_deadline();
    } else {
      link_.close("answered");
    }
  }

  void stage_header(std::string_view name, std::string_view value) {
    for (const std::string_view part : {name, std::string_view(": "), value, std::string_view("\r\n")})
      link_.stage(part);
  }

  Link& link_;
  const HttpRoutes& routes_;
  std::string input_;
  /// Whether `input_` may hold a whole request.
  bool backlog_ = false;
};

}  // namespace

std::unique_ptr<Protocol> make_http_server(Link& link, const HttpRoutes& routes) {
  return std::make_unique<HttpServer>(link, routes);
}

}  // namespace fray::net
