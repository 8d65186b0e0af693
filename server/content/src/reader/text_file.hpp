// Reads a game's file as UTF-8, however an editor saved it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "reader/problems.hpp"

namespace fray::content {

/// `spreadsheet` adds GBK and Windows-1252. Its text may hold kUnreadable, for the reader to refuse where it counts.
enum class Encodings : std::uint8_t { unicode, spreadsheet };

/// The text of `folder / file` without its byte order mark, or none after reporting why.
std::optional<std::string> read_text(const std::filesystem::path& folder, const std::string& file, Problems& problems,
                                     Encodings encodings = Encodings::unicode);

}  // namespace fray::content
