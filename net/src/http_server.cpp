// Answers GET, HEAD and POST, one request at a time, with keep-alive, and spots a request to become a WebSocket.
#include <algorithm>
#include <cctype>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/websocket/rfc6455.hpp>

#include "http_target.hpp"
#include "protocol.hpp"
#include "websocket.hpp"

namespace fray::net {
namespace {

constexpr int kRequestsPerPoll = 8;
constexpr std::size_t kLongestHead = std::size_t{16} * 1024;
constexpr std::string_view kLastChunk = "0\r\n\r\n";

struct Manner {
  bool head = false;
  bool keep_alive = false;
};

using HeadParser = http::request_parser<http::empty_body>;

std::string lower_case(std::string_view text) {
  std::string lower{text};
  for (char& letter : lower) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return lower;
}

class HttpServer final : public Protocol {
 public:
  HttpServer(Link& link, const HttpRoutes& routes, bool upgrades) : link_(link), routes_(routes), upgrades_(upgrades) {}

  void feed(std::string_view bytes) override {
    input_ += bytes;

    backlog_ = true;
    for (int served = 0; served < kRequestsPerPoll && backlog_ && link_.live() && link_.drained(); ++served) {
      backlog_ = serve_next();
    }
    if (input_.empty()) recycle(input_);
  }

  /// A peer that asks faster than it reads is made to wait.
  bool busy() const override { return !link_.drained() || later_ || (backlog_ && !input_.empty()); }

 private:
  /// False if there is no whole request to answer.
  bool serve_next() {
    if (later_) return answer_if_ready();
    if (body_) return read_body();

    HeadParser parser;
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
      return serve(parser);
    }
    return false;
  }

  bool serve(HeadParser& parser) {
    const Request& request = parser.get();
    const bool post = request.method() == http::verb::post;
    manner_ = {.head = request.method() == http::verb::head, .keep_alive = request.keep_alive() && !link_.unwelcome()};
    if (!manner_.head && !post && request.method() != http::verb::get) {
      respond({.status = 405, .body = "only GET, HEAD and POST are answered\n", .allow = "GET, HEAD, POST"}, {});
      return false;
    }

    auto asked = read_target(request.target());
    if (!asked || (!post && !parser.is_done())) {
      respond({.status = 400, .body = asked ? "only a POST may have a body\n" : "the path or query is malformed\n"},
              {.head = manner_.head});
      return false;
    }

    if (upgrades_ && !post && asked->path == kWebSocketPath && beast::websocket::is_upgrade(request)) {
      link_.switch_to(make_websocket_server(link_, parser.release(), input_));
      return false;
    }

    asked->host = request[http::field::host];
    for (const auto& field : request) asked->headers.emplace(lower_case(field.name_string()), field.value());
    asked->post = post;
    asked->peer = link_.peer();
    asked_ = std::move(*asked);
    return parser.is_done() ? answer() : begin_body(parser);
  }

  bool begin_body(HeadParser& parser) {
    if (parser.content_length().value_or(0) > link_.limits().max_body) return refuse_size();

    if (beast::iequals(parser.get()[http::field::expect], "100-continue")) {
      link_.stage("HTTP/1.1 100 Continue\r\n\r\n");
      link_.flush();
    }
    body_.emplace(std::move(parser));
    body_->body_limit(link_.limits().max_body);
    body_->eager(true);
    return read_body();
  }

  bool read_body() {
    // Boost 1.81 asserts that it is never asked again with less than a whole last chunk.
    const bool cut_short = body_->chunked() && input_.starts_with('0') && input_.size() < kLastChunk.size();
    if (input_.empty() || cut_short) return false;

    beast::error_code error;
    input_.erase(0, body_->put(boost::asio::buffer(input_), error));
    if (error == http::error::body_limit) return refuse_size();
    if (error && (error != http::error::need_more || input_.size() > kLongestHead)) {
      refuse(400, "the request's body is malformed");
      return false;
    }
    if (!body_->is_done()) return false;

    asked_.body = std::move(body_->get().body());
    body_.reset();
    return answer();
  }

  bool answer() {
    HttpResponse response = route(std::exchange(asked_, {}));
    if (!response.later) {
      respond(response, manner_);
      return true;
    }
    later_ = std::move(response.later);
    link_.set_deadline();
    return false;
  }

  bool answer_if_ready() {
    const std::optional<HttpResponse> response = later_();
    if (!response) return false;

    later_ = nullptr;
    respond(*response, manner_);
    return true;
  }

  bool refuse_size() {
    refuse(413, "a request's body may take " + std::to_string(link_.limits().max_body) + " bytes");
    return false;
  }

  HttpResponse route(const HttpRequest& request) const {
    // What went wrong is not for the peer to see.
    const auto failure = [] { return HttpResponse{.status = 500, .body = "the server could not answer\n"}; };
    try {
      auto response = routes_(request);
      std::string headers = response.content_type + response.allow + response.etag + response.cache_control;
      for (const auto& [name, value] : response.headers) headers.append(name).append(value);
      const bool breaks_header = headers.find_first_of("\r\n") != std::string::npos;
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
    if (status == http::status::method_not_allowed) stage_header("Allow", response.allow);
    for (const auto& [name, value] : kStandingHeaders) {
      stage_header(name, name == "Cache-Control" ? response.cache_control : value);
    }
    if (!response.etag.empty()) stage_header("ETag", response.etag);
    for (const auto& [name, value] : response.headers) stage_header(name, value);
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
  bool upgrades_;
  std::string input_;
  /// Whether `input_` may hold a whole request.
  bool backlog_ = false;

  // The request in hand, while its body or its answer is awaited.
  HttpRequest asked_;
  Manner manner_;
  std::optional<http::request_parser<http::string_body>> body_;
  std::function<std::optional<HttpResponse>()> later_;
};

}  // namespace

std::unique_ptr<Protocol> make_http_server(Link& link, const HttpRoutes& routes, bool upgrades) {
  return std::make_unique<HttpServer>(link, routes, upgrades);
}

}  // namespace fray::net
