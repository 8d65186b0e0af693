// Writes a file whole or not at all: whoever reads it, even after a crash, finds the old bytes or the new.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace fray::disk {

/// `anyone` is as far as the umask allows.
enum class Readers : std::uint8_t { anyone, owner };

/// Makes any folder that is missing, and writes through a link. Returns why it failed, if it did.
std::optional<std::string> replace(const std::filesystem::path& file, std::string_view bytes,
                                   Readers readers = Readers::anyone);

}  // namespace fray::disk
