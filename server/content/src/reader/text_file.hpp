// Reads a game's file as UTF-8, however an editor saved it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "reader/problems.hpp"

namespace fray::content {

enum class Encodings : std::uint8_t { unicode, unicode_or_gbk };

/// The text of `folder / file` without its byte order mark, or none after reporting why.
std::optional<std::string> read_text(const std::filesystem::path& folder, const std::string& file, Problems& problems,
                                     Encodings encodings = Encodings::unicode);

}  // namespace fray::content
