// What a client proves itself with on a new connection, in place of logging in.
#pragma once

#include <string>
#include <string_view>

namespace fray {

/// Each is empty while there is none.
struct Secrets {
  /// Resumes a session.
  std::string token;
  /// Takes up a player that has travelled.
  std::string ticket;
};

/// 128 random bits.
std::string new_secret();
/// Nothing matches an empty secret. How long it takes says nothing of where they differ.
bool matches(std::string_view secret, std::string_view shown);

}  // namespace fray
