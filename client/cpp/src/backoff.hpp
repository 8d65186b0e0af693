// Times the tries at a connection: each pause is twice the last, up to a limit.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <utility>

#include <fray/combat/units.hpp>
#include <fray/proto/encoding.hpp>

namespace fray::client {

class Backoff {
 public:
  /// Clients that lost one shard together come back apart. That goes by the character, so that a simulation repeats.
  explicit Backoff(std::string_view character) : spread_(proto::content_hash(character)) {}

  /// The next try is due at once.
  void reset(Millis local) {
    next_try_ = local;
    pause_ = kFirstPause;
  }

  void pause(Millis local) {
    const Millis pause = std::exchange(pause_, std::min(2 * pause_, kLongestPause));
    next_try_ = local + pause - Millis{spread_ % static_cast<std::uint64_t>(pause.count() / 2)};
  }

  bool due(Millis local) const { return local >= next_try_; }

 private:
  static constexpr Millis kFirstPause{250};
  static constexpr Millis kLongestPause{2000};

  std::uint64_t spread_;
  Millis next_try_{};
  Millis pause_ = kFirstPause;
};

}  // namespace fray::client
