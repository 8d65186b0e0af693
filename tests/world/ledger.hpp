// What one character's counter may be, given the steps that its client sent and what it has seen since.
//
// A step is acknowledged once its count has been seen on another shard than the one that made it, as it can have got
// there only through the database. Later steps may be lost to a crash, but only from the end.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace fray::testing {

class Ledger {
 public:
  enum class Verdict : std::uint8_t {
    sound,
    /// It lacks an acknowledged step.
    lost,
    /// No run of the steps sent gives it: one was counted twice, or came back after it was seen to be gone.
    doubled,
  };

  void step(const std::string& shard, std::int64_t token) {
    states_.push_back({(states_.back().digest * 31 + token) % 1'000'000'007, shard});
  }

  /// For what a character holds as it arrives. The ledger goes on from there, so a fault is reported once.
  Verdict see(const std::string& shard, std::size_t count, std::int64_t digest) {
    const bool possible = count < states_.size() && states_[count].digest == digest;
    const Verdict verdict = count < acknowledged_ ? Verdict::lost : possible ? Verdict::sound : Verdict::doubled;

    states_.resize(count + 1);
    states_.back().digest = digest;
    if (verdict != Verdict::sound) acknowledged_ = count;
    for (std::size_t number = acknowledged_ + 1; number <= count; ++number) {
      if (states_[number].shard != shard) acknowledged_ = number;
    }
    return verdict;
  }

  std::size_t acknowledged() const { return acknowledged_; }

 private:
  struct State {
    std::int64_t digest = 0;
    /// Where the step that led to it was sent.
    std::string shard;
  };

  /// By count.
  std::vector<State> states_{1};
  std::size_t acknowledged_ = 0;
};

}  // namespace fray::testing
