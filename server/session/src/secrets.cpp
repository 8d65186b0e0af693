#include "secrets.hpp"

#include <cerrno>
#include <system_error>

#include <sys/random.h>

namespace fray {

std::string new_secret() {
  std::string secret(16, '\0');
  if (getentropy(secret.data(), secret.size()) != 0) {
    throw std::system_error(errno, std::generic_category(), "the system gave no random bytes");
  }
  return secret;
}

bool matches(std::string_view secret, std::string_view shown) {
  if (secret.empty() || secret.size() != shown.size()) return false;

  int difference = 0;
  for (std::size_t index = 0; index < secret.size(); ++index) difference |= secret[index] ^ shown[index];
  return difference == 0;
}

}  // namespace fray
