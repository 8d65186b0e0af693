// TOML, as a tree of values. No other file includes its parser.
#pragma once

#include <optional>
#include <string_view>

#include "reader/problems.hpp"
#include "reader/value.hpp"

namespace fray::content {

/// The top table. Throws TomlFault.
Value parse_toml(std::string_view text);

/// The file's top table, or none after reporting the first fault in its syntax.
std::optional<Value> parse_toml(std::string_view text, std::string_view file, Problems& problems);

}  // namespace fray::content
