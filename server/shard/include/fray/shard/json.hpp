// A game's plain data as JSON, and back, as services at a URL have it.
#pragma once

#include <string>
#include <string_view>

#include <fray/combat/value.hpp>

namespace fray {

std::string to_json(const Value& value);

/// Throws std::invalid_argument, saying why, for what is not JSON or is nested too deeply. It may begin with a BOM.
/// The value may yet have a fault.
Value from_json(std::string_view text);

}  // namespace fray
