// `fray ticket`, and the tickets of `fray bots`.
#include <cstdlib>
#include <stdexcept>

#include <fmt/core.h>

#include <fray/ticket/ticket.hpp>

#include "output.hpp"

namespace fray::cli {

std::optional<std::string> ticket_key_in_environment() {
  const char* key = std::getenv("FRAY_TICKET_KEY");
  return key == nullptr || *key == '\0' ? std::nullopt : std::optional<std::string>{key};
}

std::optional<ticket::Key> signing_key(const std::filesystem::path& file) {
  if (std::filesystem::is_directory(file)) throw std::runtime_error(file.string() + ": give the one key to sign with");
  if (!file.empty()) return ticket::read_keys(file).front();

  const auto text = ticket_key_in_environment();
  return text ? std::optional{ticket::Key{*text, "FRAY_TICKET_KEY"}} : std::nullopt;
}

std::string ticket_for(const ticket::Key& key, const ticket::Claims& claims, const ticket::Terms& terms) {
  return ticket::issue(key, claims, std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now()), terms);
}

int print_ticket(const TicketOptions& options, Format format) {
  const auto key = signing_key(options.key);
  if (!key) throw std::runtime_error("there is no key to sign with: give --key, or set FRAY_TICKET_KEY");

  const std::string text = ticket_for(*key, options.claims, {options.audience, std::chrono::seconds{options.seconds}});
  if (format == Format::json) {
    Record{}.add("ticket", text).print(format);
  } else {
    fmt::print("{}\n", text);
  }
  return 0;
}

}  // namespace fray::cli
