// Stands in for Agones's sidecar and controller, on a free port of loopback. It refuses what the real one does, and as
// there, a state that is asked for shows only a moment later.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

namespace fray::testing {

class MockSidecar {
 public:
  struct Cluster {
    std::string state = "Scheduled";
    /// Each read of the GameServer takes the next.
    std::deque<std::string> coming;
    std::string address = "node.example";
    std::map<std::string, int> ports{{"listen", 7042}, {"http", 7043}};
    std::map<std::string, std::string> labels;
    std::map<std::string, std::string> annotations;

    /// Empty for a Fleet with no counter.
    std::string counter_path = "/v1beta1/counters/players";
    std::int64_t count = 0;
    std::int64_t capacity = 1000;
    /// Every request then gets 503.
    bool failing = false;

    int reads = 0;
    int pings = 0;
    int counter_updates = 0;
    /// The paths that asked for a state.
    std::vector<std::string> asked;
    /// Requests that were at fault.
    std::vector<std::string> refused;
  };

  /// It has its port, but refuses connections until start().
  MockSidecar();
  MockSidecar(const MockSidecar&) = delete;
  MockSidecar& operator=(const MockSidecar&) = delete;
  ~MockSidecar();

  void start();
  std::uint16_t port() const { return port_; }

  Cluster cluster() const;
  void change(const std::function<void(Cluster&)>& edit);

 private:
  void serve(int connection);

  int listener_;
  std::uint16_t port_ = 0;
  mutable std::mutex mutex_;
  Cluster cluster_;
  std::thread thread_;
};

}  // namespace fray::testing
