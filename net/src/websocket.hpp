// Where the HTTP server hands a connection over to WebSocket.
#pragma once

#include <array>
#include <memory>
#include <string_view>
#include <utility>

#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/message.hpp>

#include "protocol.hpp"

namespace fray::net {

namespace beast = boost::beast;
namespace http = beast::http;

using Request = http::request<http::empty_body>;

inline constexpr const char* kWebSocketPath = "/ws";

/// On every HTTP response, the answer to an upgrade included.
inline constexpr std::array<std::pair<std::string_view, std::string_view>, 2> kStandingHeaders{
    {{"X-Content-Type-Options", "nosniff"}, {"Cache-Control", "no-store"}}};

/// `input` is what the peer sent after `upgrade`.
std::unique_ptr<Protocol> make_websocket_server(Link& link, Request upgrade, std::string_view input);

}  // namespace fray::net
