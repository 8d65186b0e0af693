// What stands outside a shard: plain sockets on loopback, other processes, and a game to serve.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <sys/types.h>

#include "support/temp_folder.hpp"

namespace fray::testing {

/// What a test does while it waits.
using Turn = std::function<void()>;
void nap();

/// Takes turns until `done`. Throws if that plainly will never be.
void wait_until(const std::function<bool()>& done, const Turn& turn = nap);

struct Response {
  int status = 0;
  std::string head;
  std::string body;
};
Response http_get(std::uint16_t port, const std::string& target, const std::string& host, const Turn& turn = nap);
/// Each of the `headers` ends its own line.
Response http_post(std::uint16_t port, const std::string& target, const std::string& body,
                   const std::string& headers = "Host: localhost\r\nContent-Type: application/json\r\n",
                   const Turn& turn = nap);

/// A port on loopback where nobody listens. It stays bound, so that no other test can be given it meanwhile.
class DeadPort {
 public:
  DeadPort();
  DeadPort(const DeadPort&) = delete;
  DeadPort& operator=(const DeadPort&) = delete;
  ~DeadPort();

  /// From now on nobody else can bind it either.
  void occupy() const;
  const std::string& address() const { return address_; }

 private:
  int socket_;
  std::string address_;
};

/// Killed if it is still running at the end.
class Process {
 public:
  struct Outcome {
    /// As a shell gives it: 128 and the signal, for one that was killed.
    int status = 0;
    std::string out;
    std::string err;
  };

  Process(const std::string& program, std::vector<std::string> arguments);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  /// Waits for it. Throws if the process ends without one.
  std::string first_line();
  pid_t pid() const { return pid_; }
  void signal(int number) const;
  Outcome wait();

 private:
  bool ended();
  std::string read(const char* name) const;

  TempFolder output_;
  pid_t pid_ = 0;
  std::optional<int> status_;
};

using Arguments = std::vector<std::string>;
/// Runs the program `fray` to its end.
Process::Outcome run(const Arguments& arguments);

/// Writes it in `folder`, and returns its path. In its yard, blue starts at (10, 10) beside a wagon at (12, 10), and
/// red at (30, 10). It ticks every 10 ms, and its window forgives any stall of the machine.
std::filesystem::path write_quick_game(const TempFolder& folder);

}  // namespace fray::testing
