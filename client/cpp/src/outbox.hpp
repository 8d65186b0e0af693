// The frame that the client will send next, and the requests that it has sent and had no answer to.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <fray/combat/commands.hpp>
#include <fray/proto/wire.pb.h>

namespace fray::client {

/// A number as the shard will read it.
inline float to_float(double value) {
  // Without volatile, g++ 12 vectorises a pair of such conversions away.
  const volatile auto rounded = static_cast<float>(value);
  return rounded;
}

class Outbox {
 public:
  wire::ClientFrame& frame() {
    used_ = true;
    return frame_;
  }

  void add(const Move& move);
  void add(const Jump& jump);
  void add(const Cast& cast);
  void add(const Board& board);
  void add(const Alight& alight);
  void add(const Aim& aim);
  void add(const Fit& fit);
  /// Returns false, and adds nothing, if it is too long for a frame.
  bool add(const Message& message);

  /// Empty if nothing has been added. Commands that would make it too long for the shard wait for the next.
  std::string_view take();

  void answered(std::uint32_t request);
  /// These three return requests, which are then forgotten. This one drops the commands that have not been taken.
  std::vector<std::uint32_t> abandon();
  /// Those that were taken, and are not among the first `received` commands of the session.
  std::vector<std::uint32_t> resume(std::uint64_t received);
  /// All, taken or not.
  std::vector<std::uint32_t> take_unanswered();

 private:
  struct Sent {
    /// Among the session's commands, from 1.
    std::uint64_t number = 0;
    std::uint32_t request = 0;
  };

  void take_commands();
  void note(const wire::Command& command, std::uint64_t number);

  std::uint64_t sent_ = 0;
  std::vector<Sent> unanswered_;
  /// The latest Target has no answer to be refused by, so it is sent again if it was lost.
  std::uint64_t target_ = 0;
  std::uint64_t target_number_ = 0;

  wire::ClientFrame frame_;
  bool used_ = false;
  std::string bytes_;
};

}  // namespace fray::client
