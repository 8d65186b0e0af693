// The last frame of a session that the shard ends.
#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <utility>

#include <fray/proto/wire.pb.h>
#include <fray/session/host.hpp>

namespace fray {

/// Thrown at what ends one session. what() is for its client.
struct Dismissal : std::runtime_error {
  Dismissal(wire::Goodbye::Reason why, const std::string& message, std::string more = {})
      : std::runtime_error(message), reason(why), detail(std::move(more)) {}
  explicit Dismissal(wire::Onward way)
      : std::runtime_error("the character is elsewhere"), reason(wire::Goodbye::REASON_MOVED), onward(std::move(way)) {}

  wire::Goodbye::Reason reason;
  /// For the operator alone.
  std::string detail;
  std::optional<wire::Onward> onward;
};

inline void say_goodbye(Host::Handler& handler, PeerId peer, const Dismissal& dismissal) {
  wire::ServerFrame frame;
  wire::Goodbye& goodbye = *frame.mutable_goodbye();
  goodbye.set_reason(dismissal.reason);
  goodbye.set_message(dismissal.what());
  if (dismissal.onward) *goodbye.mutable_onward() = *dismissal.onward;
  handler.send(peer, frame.SerializeAsString());

  if (dismissal.onward) return handler.hang_up(peer);
  handler.dismiss(peer, dismissal.what() + (dismissal.detail.empty() ? "" : ": " + dismissal.detail));
}

}  // namespace fray
