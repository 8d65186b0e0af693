#include "loopback.hpp"

#include <array>
#include <cerrno>
#include <random>
#include <stdexcept>
#include <system_error>
#include <thread>
#include <utility>

#include <arpa/inet.h>
#include <gtest/gtest.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <unistd.h>

namespace fray::testing {
namespace {

[[noreturn]] void fail(const char* call) {
  throw std::system_error(errno, std::generic_category(), call);
}

std::string big_endian(std::uint64_t value, int bytes) {
  std::string text;
  for (int byte = bytes - 1; byte >= 0; --byte) text += static_cast<char>(value >> (8 * byte));
  return text;
}

std::string websocket_header(int first_byte, int mask_bit, std::size_t size) {
  const auto first = big_endian(first_byte, 1);
  if (size < 126) return first + big_endian(mask_bit | size, 1);
  if (size < 65536) return first + big_endian(mask_bit | 126, 1) + big_endian(size, 2);
  return first + big_endian(mask_bit | 127, 1) + big_endian(size, 8);
}

std::string varint(std::size_t value) {
  if (value < 128) return big_endian(value, 1);
  return big_endian(128 + (value % 128), 1) + varint(value / 128);
}

}  // namespace

void Recorder::opened(net::ConnectionId connection) {
  EXPECT_FALSE(stories[connection].opened || stories[connection].closed);
  stories[connection].opened = true;
  ids.push_back(connection);
}

void Recorder::received(net::ConnectionId connection, std::string_view frame) {
  Story& story = stories[connection];
  EXPECT_TRUE(story.opened && story.violations.empty() && !story.closed);
  story.frames.emplace_back(frame);
  if (on_frame) on_frame(connection, frame);
}

void Recorder::violated(net::ConnectionId connection, std::string_view reason) {
  Story& story = stories[connection];
  EXPECT_TRUE(story.opened && story.violations.empty() && !story.closed);
  story.violations.emplace_back(reason);
  if (on_violation) on_violation(connection, reason);
}

void Recorder::closed(net::ConnectionId connection, std::string_view reason) {
  EXPECT_FALSE(std::exchange(stories[connection].closed, true)) << "closed twice";
  stories[connection].reason = reason;
  closed_ids.push_back(connection);
}

Server::Server(const net::Limits& limits)
    : network(limits),
      tcp(network.listen_tcp({}, heard)),
      http(network.listen_http({}, [this](const net::HttpRequest& request) { return routes(request); }, heard)) {}

void Server::until(const std::function<bool()>& done) {
  const auto give_up = std::chrono::steady_clock::now() + std::chrono::seconds(30);
  while (!done()) {
    if (std::chrono::steady_clock::now() > give_up) throw std::runtime_error("what the test waits for never came");
    network.poll();
    std::this_thread::yield();
  }
}

void Server::settle() {
  for (int polls = 0; polls < 10; ++polls) network.poll();
}

Peer::Peer(Server& server, const net::Address& address) : server_(server), socket_(socket(AF_INET, SOCK_STREAM, 0)) {
  const sockaddr_in to{
      .sin_family = AF_INET, .sin_port = htons(address.port), .sin_addr = {.s_addr = htonl(INADDR_LOOPBACK)}};
  const int on = 1;
  if (setsockopt(socket_, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on) != 0) fail("setsockopt");
  if (connect(socket_, reinterpret_cast<const sockaddr*>(&to), sizeof to) != 0) fail("connect");
}

void Peer::write(std::string_view bytes) {
  server_.until([&] {
    bytes.remove_prefix(offer(bytes));
    return bytes.empty();
  });
}

std::size_t Peer::offer(std::string_view bytes) const {
  const auto size = send(socket_, bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
  if (size < 0 && errno != EAGAIN) fail("send");
  return size < 0 ? 0 : size;
}

void Peer::pull() {
  std::array<char, 65536> buffer;
  const auto size = recv(socket_, buffer.data(), buffer.size(), MSG_DONTWAIT);
  if (size < 0 && errno != EAGAIN) fail("recv");
  if (size > 0) input_.append(buffer.data(), size);
  if (size == 0) over_ = true;
}

std::string Peer::read(std::size_t size) {
  server_.until([&] {
    if (input_.size() < size) pull();
    return over_ || input_.size() >= size;
  });

  auto bytes = input_.substr(0, size);
  input_.erase(0, size);
  return bytes;
}

std::string Peer::read_through(std::string_view ending) {
  std::string bytes;
  while (!bytes.ends_with(ending) && !(over_ && input_.empty())) bytes += read(1);
  return bytes;
}

std::string Peer::read_to_end() {
  return read(std::string::npos);
}

void Peer::stop_writing() const {
  shutdown(socket_, SHUT_WR);
}

void Peer::close() {
  if (socket_ >= 0) ::close(std::exchange(socket_, -1));
}

void Peer::reset() {
  const linger at_once{.l_onoff = 1, .l_linger = 0};
  setsockopt(socket_, SOL_SOCKET, SO_LINGER, &at_once, sizeof at_once);
  close();
}

std::string ws::from_client(int first_byte, std::string_view payload) {
  const std::string mask = "\x37\xfa\x21\x3d";
  auto bytes = websocket_header(first_byte, 0x80, payload.size()) + mask;
  for (std::size_t at = 0; at < payload.size(); ++at) bytes += static_cast<char>(payload[at] ^ mask[at % 4]);
  return bytes;
}

std::string ws::from_server(int first_byte, std::string_view payload) {
  return websocket_header(first_byte, 0, payload.size()).append(payload);
}

std::string ws::close_code(int code) {
  return big_endian(code, 2);
}

Player::Player(Server& server, net::Transport transport)
    : Peer(server, server.address(transport)), transport_(transport) {
  const auto earlier = server.heard.ids.size();
  if (transport == net::Transport::websocket) {
    write(ws::kUpgrade);
    read_through("\r\n\r\n");
  }

  server.until([&] { return server.heard.ids.size() > earlier; });
  id = server.heard.ids.back();
}

std::string Player::outgoing(std::string_view frame) const {
  return transport_ == net::Transport::tcp ? incoming(frame) : ws::from_client(ws::kFinal | ws::kBinary, frame);
}

std::string Player::incoming(std::string_view frame) const {
  if (transport_ == net::Transport::tcp) return varint(frame.size()).append(frame);
  return ws::from_server(ws::kFinal | ws::kBinary, frame);
}

std::string Player::goodbye(int code) const {
  return transport_ == net::Transport::tcp ? "" : ws::from_server(ws::kFinal | ws::kClose, ws::close_code(code));
}

std::string noise(std::size_t size) {
  std::minstd_rand random(size);
  std::string bytes(size, '\0');
  for (char& byte : bytes) byte = static_cast<char>(random() >> 8);
  return bytes;
}

}  // namespace fray::testing
