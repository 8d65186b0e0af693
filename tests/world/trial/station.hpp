// One shard of the trial: a `fray serve` with one scene on a port that stays its own, and a watcher that is logged in
// to it and calls the roll.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include <fray/transport/transport.hpp>

#include "e2e/outside.hpp"
#include "tally.hpp"

namespace fray::testing {

class Station {
 public:
  /// `options` are more flags for `fray serve`.
  Station(std::string program, std::string scene, std::vector<std::string> options, Tally& tally);
  Station(const Station&) = delete;
  Station& operator=(const Station&) = delete;
  ~Station();

  const std::string& scene() const { return scene_; }
  const std::string& address() const { return address_; }

  void start();
  /// Returns how it ended, and its log.
  Process::Outcome end(int signal);
  void pause();
  /// With a roll call waiting, which its first tick will find.
  void resume();

  void watch();
  /// When the latest roll that it answered was asked for, and who was on it.
  Millis last_roll() const { return last_roll_; }
  const std::set<std::string>& present() const { return present_; }

 private:
  void call_roll();
  void hear(const Value& roll, Millis now);

  std::string program_;
  std::string scene_;
  std::vector<std::string> options_;
  Tally& tally_;

  int reservation_;
  std::string address_;
  std::optional<Process> process_;
  int runs_ = 0;

  std::optional<client::Client> watcher_;
  client::Transport transport_;
  /// Were the watcher to notice a pause, it would hang up.
  Millis deaf_until_{};
  Millis next_call_{};
  Millis last_roll_{};
  std::set<std::string> present_;
};

}  // namespace fray::testing
