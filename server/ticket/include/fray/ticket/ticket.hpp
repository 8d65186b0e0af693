// Tickets: JSON Web Tokens from a studio's login service, each of which lets one character in, once.
//
// A key decides its own algorithm, so a ticket cannot choose how it is checked. No message quotes a key or a ticket.
// docs/tickets.md is the guide.
#pragma once

#include <chrono>
#include <filesystem>
#include <memory>
#include <set>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace fray::ticket {

using Date = std::chrono::sys_seconds;

/// Why a ticket will not do, in words for whoever showed it.
struct Refusal : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Copies share it.
class Key {
 public:
  /// A secret of at least 32 bytes for HS256, or a PEM key or certificate for ES256, RS256 or EdDSA. Space round it is
  /// dropped. Throws std::runtime_error, naming `source`.
  Key(std::string_view text, const std::string& source);

  std::string_view algorithm() const;
  /// Throws std::runtime_error for a public key.
  std::string sign(std::string_view message) const;
  bool verifies(std::string_view message, std::string_view signature) const;

 private:
  struct State;
  std::shared_ptr<const State> state_;
};

/// One file's key, or those of all the files in a folder whose names do not begin with a dot. There are 1 to 16.
std::vector<Key> read_keys(const std::filesystem::path& path);

struct Claims {
  std::string character;
  /// Empty for where the character was saved.
  std::string scene;
  /// For a new character; empty to let the client choose.
  std::string archetype;
  /// Its "jti" and "exp". Issuing ignores these two, and makes its own.
  std::string id;
  Date expires;
};

inline constexpr std::string_view kDefaultAudience = "fray";

struct Terms {
  std::string audience{kDefaultAudience};
  std::chrono::seconds life{60};
};

std::string issue(const Key& key, const Claims& claims, Date now, const Terms& terms = {});

/// Remembers the tickets that it has taken until they expire, and takes none from before it began.
class Collector {
 public:
  static constexpr std::chrono::seconds kLongestLife{600};

  Collector(std::vector<Key> keys, std::string audience, Date now);

  void set_keys(std::vector<Key> keys) { keys_ = std::move(keys); }
  /// Throws Refusal.
  Claims take(std::string_view ticket, Date now);

 private:
  std::vector<Key> keys_;
  std::string audience_;
  Date began_;
  /// It never goes back, or a ticket that has been forgotten could be good again.
  Date latest_;
  std::set<std::string> used_;
  std::set<std::pair<Date, std::string>> by_expiry_;
};

}  // namespace fray::ticket
