#include "admin_token.hpp"

#include <cstdlib>
#include <fstream>
#include <random>
#include <stdexcept>
#include <string_view>

#include <fmt/core.h>

namespace fray::cli {
namespace {

std::string trimmed_token(std::string_view text) {
  constexpr std::string_view kBom = "\xef\xbb\xbf";
  constexpr std::string_view kSpace = " \t\r\n";
  if (text.starts_with(kBom)) text.remove_prefix(kBom.size());

  const std::size_t first = text.find_first_not_of(kSpace);
  if (first == std::string_view::npos) return {};
  return std::string{text.substr(first, text.find_last_not_of(kSpace) + 1 - first)};
}

}  // namespace

std::optional<std::string> read_admin_token(const std::optional<std::filesystem::path>& file) {
  if (!file) {
    const char* variable = std::getenv("FRAY_ADMIN_TOKEN");
    return variable == nullptr || *variable == '\0' ? std::nullopt : std::optional{trimmed_token(variable)};
  }

  // More than the longest token, so that a longer one is refused and not cut short.
  std::string text(4096, '\0');
  std::ifstream stream{*file, std::ios::binary};
  stream.read(text.data(), std::ssize(text));
  // The path is not quoted, in case the token itself was given in its place.
  if (!stream.is_open() || stream.bad()) throw std::runtime_error("--admin-token-file: the file cannot be read");

  text.resize(stream.gcount());
  return trimmed_token(text);
}

std::string make_admin_token() {
  std::random_device system{"/dev/urandom"};
  return fmt::format("{:08x}{:08x}{:08x}{:08x}", system(), system(), system(), system());
}

}  // namespace fray::cli
