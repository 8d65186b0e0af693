// Where characters have lately gone, for clients that missed being told.
#pragma once

#include <map>
#include <optional>
#include <string>

#include <fray/proto/wire.pb.h>
#include <fray/session/host.hpp>

#include "secrets.hpp"

namespace fray {

class Trails {
 public:
  void note(const std::string& character, const Secrets& secrets, const wire::Onward& onward, Time until) {
    Trail& trail = trails_[character];
    // One that goes on before its client has caught up has no session, but that client may still show the last.
    trail = {{secrets.token.empty() ? trail.secrets.token : secrets.token, secrets.ticket}, onward, until};
  }

  /// None unless the hello has a secret that the character left with.
  std::optional<wire::Onward> follow(const wire::Hello& hello) const {
    const auto found = trails_.find(hello.character());
    if (found == trails_.end()) return std::nullopt;

    const auto& [token, ticket] = found->second.secrets;
    if (!matches(token, hello.resume().token()) && !matches(ticket, hello.onward_ticket())) return std::nullopt;
    return found->second.onward;
  }

  void forget(const std::string& character) { trails_.erase(character); }

  void step(Time now) {
    if (now < next_sweep_) return;

    next_sweep_ = now + Millis{1000};
    std::erase_if(trails_, [&](const auto& entry) { return now >= entry.second.until; });
  }

 private:
  struct Trail {
    Secrets secrets;
    wire::Onward onward;
    Time until;
  };

  std::map<std::string, Trail> trails_;
  Time next_sweep_;
};

}  // namespace fray
