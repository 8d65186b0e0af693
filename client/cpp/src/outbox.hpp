// The frame that the client will send next.
#pragma once

#include <string>
#include <string_view>

#include <fray/combat/commands.hpp>
#include <fray/proto/wire.pb.h>

namespace fray::client {

class Outbox {
 public:
  wire::ClientFrame& frame() {
    used_ = true;
    return frame_;
  }

  void add(const Move& move);
  void add(const Cast& cast);
  void add(const Board& board);
  void add(const Leave& leave);
  void add(const Aim& aim);
  void add(const Fit& fit);
  /// Returns false, and adds nothing, if it is too long for a frame.
  bool add(const Message& message);

  /// Empty if nothing has been added. Commands that would make it too long for the shard wait for the next.
  std::string_view take();

 private:
  void take_commands();

  wire::ClientFrame frame_;
  bool used_ = false;
  std::string bytes_;
};

}  // namespace fray::client
