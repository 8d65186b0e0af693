// A session's hold on the shard: it notices a dead link, keeps a quiet one alive, and times the tries to resume.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <fray/combat/units.hpp>
#include <fray/proto/wire.pb.h>

#include "backoff.hpp"

namespace fray::client {

class Lifeline {
 public:
  /// `hello` is the login's.
  explicit Lifeline(wire::Hello hello);

  /// The first frame of a connection has come.
  void begin(const wire::Session& session, Millis local);
  void heard_frame(Millis local) { heard_ = local; }
  void heard_verdict() { ++verdicts_; }
  bool silent(Millis local) const;

  /// Returns whether it is worth trying to resume, or trying again.
  bool drop(Millis local);
  bool redial(Millis local);
  bool resuming() const { return dropped_.has_value(); }
  /// Whether there is a connection, as far as it knows.
  bool linked() const { return !dropped_ || dialed_; }

  /// The frame with whatever the session has to add to it. Both may be empty.
  std::string_view complete(std::string_view frame, Millis local);
  /// Ends the next frame that has nothing else to say.
  void log_out() { logging_out_ = true; }

 private:
  /// Without its credential or scene. It has a `resume` once there is a token.
  wire::Hello hello_;
  Millis grace_{};
  std::uint64_t verdicts_ = 0;
  std::uint64_t verdicts_told_ = 0;
  Millis heard_{};
  Millis spoke_{};

  /// When the session lost its connection, and when the try that is under way began.
  std::optional<Millis> dropped_;
  std::optional<Millis> dialed_;
  Backoff backoff_;

  bool greeting_ = false;
  bool logging_out_ = false;
  std::string bytes_;
};

}  // namespace fray::client
