#include "mock_sidecar.hpp"

#include <array>
#include <optional>
#include <sstream>
#include <system_error>

#include <arpa/inet.h>
#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <boost/json/value_from.hpp>
#include <sys/socket.h>
#include <unistd.h>

namespace fray::testing {
namespace {

namespace json = boost::json;
using Cluster = MockSidecar::Cluster;

struct Call {
  std::string method;
  std::string path;
  std::string body;
};

struct Answer {
  int status = 200;
  json::object body;
};

/// With a gRPC status code, as the sidecar's gateway gives it.
Answer refusal(int status, int code, const char* message) {
  return {status, {{"code", code}, {"message", message}, {"details", json::array{}}}};
}

std::optional<Call> read_call(int connection) {
  constexpr std::string_view kLength = "Content-Length: ";
  std::string text;
  while (true) {
    if (const std::size_t gap = text.find("\r\n\r\n"); gap != std::string::npos) {
      const std::size_t header = text.find(kLength);
      const std::size_t length = header < gap ? std::stoul(text.substr(header + kLength.size())) : 0;
      Call call{.body = text.substr(gap + 4)};
      std::istringstream{text} >> call.method >> call.path;
      if (call.body.size() >= length) return call;
    }

    std::array<char, 4096> buffer{};
    const ssize_t size = read(connection, buffer.data(), buffer.size());
    if (size <= 0) return std::nullopt;
    text.append(buffer.data(), size);
  }
}

json::object game_server(Cluster& cluster) {
  ++cluster.reads;
  json::array ports;
  for (const auto& [name, port] : cluster.ports) ports.push_back(json::object{{"name", name}, {"port", port}});
  json::object counters;
  if (!cluster.counter_path.empty()) {
    counters["players"] = {{"count", std::to_string(cluster.count)}, {"capacity", std::to_string(cluster.capacity)}};
  }

  json::object server{
      {"object_meta",
       {{"name", "arena-x7k2p"},
        {"deletion_timestamp", "0"},
        {"labels", json::value_from(cluster.labels)},
        {"annotations", json::value_from(cluster.annotations)}}},
      {"status", {{"state", cluster.state}, {"address", cluster.address}, {"ports", ports}, {"counters", counters}}}};
  if (!cluster.coming.empty()) {
    cluster.state = cluster.coming.front();
    cluster.coming.pop_front();
  }
  return server;
}

/// It holds to the API's description, which has these numbers as strings. The real one also takes bare numbers.
Answer update_counter(Cluster& cluster, const json::object& body) {
  const auto field = [&](const char* name, std::int64_t otherwise) -> std::int64_t {
    return body.contains(name) ? std::stoll(body.at(name).as_string().c_str()) : otherwise;
  };
  if (!body.contains("count") && !body.contains("capacity")) return refusal(500, 2, "nothing to update");

  const std::int64_t capacity = field("capacity", cluster.capacity);
  const std::int64_t count = field("count", std::min(cluster.count, capacity));
  if (count < 0 || count > capacity) return refusal(500, 2, "out of range");

  ++cluster.counter_updates;
  cluster.count = count;
  cluster.capacity = capacity;
  return {200, {{"name", "players"}, {"count", std::to_string(count)}, {"capacity", std::to_string(capacity)}}};
}

Answer answer(Cluster& cluster, const Call& call) {
  const std::map<std::string, std::deque<std::string>> changes{
      {"/ready", {"RequestReady", "RequestReady", "Ready"}}, {"/allocate", {"Allocated"}}, {"/shutdown", {"Shutdown"}}};
  const bool posted = changes.contains(call.path) || call.path == "/health";
  const bool counter = call.path == cluster.counter_path;

  if (!posted && !counter && call.path != "/gameserver") return refusal(404, 5, "Not Found");
  if (call.method != (posted ? "POST" : counter ? "PATCH" : "GET")) return refusal(501, 12, "Method Not Allowed");
  if (call.path == "/gameserver") return {200, game_server(cluster)};

  try {
    const json::object body = json::parse(call.body).as_object();
    if (counter) return update_counter(cluster, body);
  } catch (const std::exception& error) {
    return refusal(400, 3, error.what());
  }

  if (call.path == "/health") {
    ++cluster.pings;
  } else {
    cluster.asked.push_back(call.path);
    cluster.coming = changes.at(call.path);
  }
  return {};
}

}  // namespace

MockSidecar::MockSidecar() : listener_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  auto* any = reinterpret_cast<sockaddr*>(&address);
  if (bind(listener_, any, size) != 0 || getsockname(listener_, any, &size) != 0) {
    throw std::system_error(errno, std::generic_category(), "bind");
  }
  port_ = ntohs(address.sin_port);
}

MockSidecar::~MockSidecar() {
  shutdown(listener_, SHUT_RDWR);
  if (thread_.joinable()) thread_.join();
  close(listener_);
}

void MockSidecar::start() {
  if (listen(listener_, SOMAXCONN) != 0) throw std::system_error(errno, std::generic_category(), "listen");

  thread_ = std::thread{[this] {
    for (int connection = 0; (connection = accept4(listener_, nullptr, nullptr, SOCK_CLOEXEC)) >= 0;
         close(connection)) {
      serve(connection);
    }
  }};
}

MockSidecar::Cluster MockSidecar::cluster() const {
  const std::scoped_lock lock{mutex_};
  return cluster_;
}

void MockSidecar::change(const std::function<void(Cluster&)>& edit) {
  const std::scoped_lock lock{mutex_};
  edit(cluster_);
}

void MockSidecar::serve(int connection) {
  const std::optional<Call> call = read_call(connection);
  if (!call) return;

  const std::scoped_lock lock{mutex_};
  const auto [status, body] = cluster_.failing ? refusal(503, 14, "unavailable") : answer(cluster_, *call);
  if (status != 200 && status != 503) cluster_.refused.push_back(call->method + ' ' + call->path);

  const std::string response = "HTTP/1.1 " + std::to_string(status) +
                               " -\r\nContent-Type: application/json\r\nConnection: close\r\n\r\n" +
                               json::serialize(body);
  send(connection, response.data(), response.size(), MSG_NOSIGNAL);
}

}  // namespace fray::testing
