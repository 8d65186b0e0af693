// What ties a player to its client from one connection to the next: a secret, and how far each has heard the other.
// It is no part of the scene, so its random token changes no result.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <fray/combat/events.hpp>
#include <fray/proto/wire.pb.h>

#include "secrets.hpp"

namespace fray {

class Tether {
 public:
  /// Begins a session, which nothing of an earlier one can resume.
  void renew();
  /// Neither the session nor a ticket is good any longer.
  void cut() { secrets_ = {}; }
  /// For a player that has travelled here. The ticket is good until its client is heard from in play, since a join
  /// whose answer is lost leaves that client with nothing else.
  void expect(std::string ticket) { secrets_ = {.ticket = std::move(ticket)}; }
  const Secrets& secrets() const { return secrets_; }
  /// Whether the client may have the session. If so, the same request will not do again.
  bool resume(const wire::Resume& resume);

  void note(const wire::ClientFrame& frame);
  void note(const Verdict& verdict);

  /// For the first frame on a connection, before the verdicts of that step are noted.
  wire::Session describe(Millis grace) const;

 private:
  struct Kept {
    std::uint32_t request = 0;
    std::optional<Refusal> refusal;
    Millis wait{};
    std::string explanation;
  };

  void forget_before(std::uint64_t number);

  Secrets secrets_;
  std::uint32_t attempt_ = 0;
  std::uint64_t commands_ = 0;
  std::uint32_t last_request_ = 0;
  /// Those that the client has not acknowledged, and how many came before them.
  std::vector<Kept> verdicts_;
  std::uint64_t forgotten_ = 0;
};

}  // namespace fray
