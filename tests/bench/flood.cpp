// Usage: flood [SECONDS [BOTS [FRAY]]]
//
// The figures of docs/limits.md: how honest bots fare while their shard has one kind of trouble after another. Each
// gets a `fray serve` of its own, on loopback. The status is 1 if a bot was dropped or the ticks fell behind, or if a
// trouble never reached the limit that it is meant to.
#include <algorithm>
#include <array>
#include <csignal>
#include <deque>
#include <filesystem>
#include <iostream>
#include <optional>
#include <string>
#include <system_error>
#include <vector>

#include <arpa/inet.h>
#include <boost/json/parse.hpp>
#include <fmt/core.h>
#include <netinet/tcp.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include <fray/proto/encoding.hpp>
#include <fray/proto/wire.pb.h>
#include <fray/transport/transport.hpp>

#include "e2e/outside.hpp"

namespace fray::testing {
namespace {

using namespace std::chrono_literals;
using client::local_time;

constexpr const char* kScene = "siege";

/// What some connections do. Each that the shard cuts off comes straight back.
struct Trouble {
  std::string name;
  std::size_t connections = 0;
  /// The key of their address, in what the shard prints.
  std::string port = "listen";
  bool logs_in = false;
  /// From then on they read nothing, and send this, once or again and again.
  std::string says;
  std::optional<Millis> every;
  /// The shard is left only a few descriptors more than it has.
  bool starves = false;
};

struct Options {
  int seconds = 40;
  int bots = 200;
  std::string fray = FRAY_PROGRAM;
};

std::string framed(std::string_view frame) {
  std::string bytes;
  proto::append_varint(bytes, frame.size());
  return bytes += frame;
}

std::vector<Trouble> troubles() {
  wire::ClientFrame frame;
  for (int command = 0; command < 50; ++command) frame.add_commands()->mutable_target();
  std::string torrent;
  while (torrent.size() < 65'536) torrent += framed(frame.SerializeAsString());

  return {{.name = "none"},
          {.name = "flooding", .connections = 20, .logs_in = true, .says = torrent, .every = 0ms},
          {.name = "never reading", .connections = 20, .logs_in = true, .says = framed(""), .every = 100ms},
          {.name = "half a frame", .connections = 2000, .says = framed("a frame of some length").substr(0, 9)},
          {.name = "half a request", .connections = 2000, .port = "http", .says = "GET /ws HTTP/1.1\r\nHost: loc"},
          {.name = "no descriptors", .connections = 500, .starves = true}};
}

class Pest {
 public:
  Pest(const Trouble& trouble, std::uint16_t port, const std::string& character)
      : trouble_(trouble), socket_(socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0)) {
    if (socket_ < 0) throw std::system_error(errno, std::generic_category(), "socket");
    if (trouble.logs_in) client_.emplace(client::Login{.character = character, .scene = kScene});

    // With loopback's own sizes, the kernel would hold minutes of frames before the shard had to queue one.
    constexpr int kSmall = 1024;
    setsockopt(socket_, IPPROTO_TCP, TCP_MAXSEG, &kSmall, sizeof kSmall);
    setsockopt(socket_, SOL_SOCKET, SO_RCVBUF, &kSmall, sizeof kSmall);

    const sockaddr_in to{.sin_family = AF_INET, .sin_port = htons(port), .sin_addr{htonl(INADDR_LOOPBACK)}};
    cut_off_ = connect(socket_, reinterpret_cast<const sockaddr*>(&to), sizeof to) != 0 && errno != EINPROGRESS;
  }
  Pest(const Pest&) = delete;
  Pest& operator=(const Pest&) = delete;
  ~Pest() { close(socket_); }

  /// Returns false once the shard has cut it off.
  bool turn(Millis now) {
    if (client_ && client_->status() == client::Status::connecting) {
      log_in(now);
    } else if (now >= next_ && unsent_.empty()) {
      unsent_ = trouble_.says;
      next_ = trouble_.every ? now + *trouble_.every : Millis::max();
    }

    if (!unsent_.empty()) unsent_.erase(0, moved(send(socket_, unsent_.data(), unsent_.size(), MSG_NOSIGNAL)));
    if (!client_ && now >= next_look_) {
      next_look_ = now + 250ms;
      read();
    }
    return !cut_off_;
  }

 private:
  void log_in(Millis now) {
    while (read()) {
      // A frame of a login is shorter than 2 MiB, so its length is a varint of at most three bytes.
      std::size_t size = 0;
      for (std::size_t at = 0; at < std::min<std::size_t>(unread_.size(), 3);) {
        const auto byte = static_cast<unsigned char>(unread_[at]);
        size |= std::size_t{byte & 127U} << (7 * at++);
        if (byte > 127) continue;
        if (unread_.size() < at + size) break;

        client_->receive(std::string_view{unread_}.substr(at, size), now);
        unread_.erase(0, at + size);
        at = size = 0;
      }
    }
    for (auto frame = client_->take_frame(); !frame.empty(); frame = client_->take_frame()) unsent_ += framed(frame);
  }

  bool read() {
    std::array<char, 4096> buffer{};
    const auto result = recv(socket_, buffer.data(), buffer.size(), 0);
    if (result == 0) cut_off_ = true;
    unread_.append(buffer.data(), moved(result));
    return result > 0;
  }

  std::size_t moved(ssize_t result) {
    if (result < 0 && errno != EAGAIN) cut_off_ = true;
    return static_cast<std::size_t>(std::max<ssize_t>(result, 0));
  }

  const Trouble& trouble_;
  int socket_;
  std::optional<client::Client> client_;
  std::string unread_;
  std::string unsent_;
  Millis next_{};
  Millis next_look_{};
  bool cut_off_ = false;
};

/// Returns how many times one was cut off.
std::size_t pester(const Trouble& trouble, std::uint16_t port, Millis length) {
  std::deque<std::optional<Pest>> pests(trouble.connections);
  std::size_t cut_off = 0;

  for (const Millis end = local_time() + length; local_time() < end; nap()) {
    for (std::size_t number = 0; std::optional<Pest> & pest : pests) {
      ++number;
      if (!pest) pest.emplace(trouble, port, "pest" + std::to_string(number));
      if (pest->turn(local_time())) continue;

      pest.reset();
      ++cut_off;
    }
  }
  return cut_off;
}

/// Lowers the shard's limit on open files for its own lifetime.
class Famine {
 public:
  explicit Famine(pid_t shard) : shard_(shard) {
    const std::filesystem::directory_iterator open{fmt::format("/proc/{}/fd", shard)};
    if (prlimit(shard_, RLIMIT_NOFILE, nullptr, &plenty_) == 0) {
      const rlimit scarce{static_cast<rlim_t>(std::distance(begin(open), end(open))) + 20, plenty_.rlim_max};
      if (prlimit(shard_, RLIMIT_NOFILE, &scarce, nullptr) == 0) return;
    }
    throw std::system_error(errno, std::generic_category(), "prlimit");
  }
  Famine(const Famine&) = delete;
  Famine& operator=(const Famine&) = delete;
  ~Famine() { prlimit(shard_, RLIMIT_NOFILE, &plenty_, nullptr); }

 private:
  pid_t shard_;
  rlimit plenty_{};
};

struct Ticks {
  explicit Ticks(std::uint16_t port) {
    const std::string metrics = http_get(port, "/metrics", "localhost").body;
    const auto value = [&](const std::string& name) {
      return std::stod(metrics.substr(metrics.find('\n' + name + ' ') + name.size() + 2));
    };
    at = local_time();
    count = value("fray_tick_seconds_count");
    seconds = value("fray_tick_seconds_sum");
    late = count - value("fray_tick_seconds_bucket{le=\"0.05\"}");
  }

  Millis at{};
  double count = 0;
  double seconds = 0;
  double late = 0;
};

/// Prints a row of the table, and returns whether the honest were served.
bool endure(const Trouble& trouble, const Options& options) {
  const TempFolder data;
  const std::string longest = std::to_string(options.seconds + 120);
  Process shard{options.fray,
                {"serve", FRAY_BENCH_GAME, "--listen", "127.0.0.1:0", "--http", "127.0.0.1:0", "--admin", "127.0.0.1:0",
                 "--data", data.path() / "saves", "--max-queued", "262144", "--seconds", longest, "--json"}};
  const boost::json::value addresses = boost::json::parse(shard.first_line());
  const auto address = [&](const std::string& key) { return net::Address::parse(addresses.at(key).as_string()); };

  Process bots{options.fray,
               {"bots", "--connect", address("listen").text(), "--scene", kScene, "--count",
                std::to_string(options.bots), "--seconds", longest, "--json"}};
  bots.first_line();

  const Ticks before{address("admin").port};
  std::optional<Famine> famine;
  if (trouble.starves) famine.emplace(shard.pid());
  const std::size_t cut_off = pester(trouble, address(trouble.port).port, std::chrono::seconds{options.seconds});
  famine.reset();
  const Ticks after{address("admin").port};

  bots.signal(SIGINT);
  const Process::Outcome played = bots.wait();
  const boost::json::value report = boost::json::parse(played.out.substr(played.out.find('\n')));
  const auto figure = [&](const char* key) { return report.at(key).to_number<double>(); };

  const double ticks = after.count - before.count;
  const double rate = ticks / std::chrono::duration<double>{after.at - before.at}.count();
  const double late = after.late - before.late;
  fmt::print("| {} | {} | {} | {:.1f} | {:.1f} ms | {} | {:.1f} | {} ms | {} |\n", trouble.name, trouble.connections,
             cut_off, rate, (after.seconds - before.seconds) / ticks * 1000, late, figure("frames_per_bot_s"),
             figure("confirm_ms_p99"), figure("dropped"));
  std::fflush(stdout);

  return played.status == 0 && rate >= 19.5 && late <= ticks / 100 && (trouble.connections == 0 || cut_off > 0);
}

int endure_all(const std::vector<std::string>& words) {
  Options options;
  if (!words.empty()) options.seconds = std::stoi(words[0]);
  if (words.size() > 1) options.bots = std::stoi(words[1]);
  if (words.size() > 2) options.fray = words[2];
  net::raise_descriptor_limit();

  fmt::print(
      "| trouble | connections | cut off | ticks a second | mean tick | ticks over 50 ms | a bot's frames a "
      "second | 99% of casts answered in | bots dropped |\n");
  bool served = true;
  for (const Trouble& trouble : troubles()) served = endure(trouble, options) && served;
  return served ? 0 : 1;
}

}  // namespace
}  // namespace fray::testing

int main(int argc, char** argv) try {
  return fray::testing::endure_all({argv + 1, argv + argc});
} catch (const std::exception& error) {
  std::cerr << "flood: " << error.what() << "\nusage: flood [SECONDS [BOTS [FRAY]]]\n";
  return 1;
}
