// Reads the target of an HTTP request, such as /map?scene=arena.
#pragma once

#include <optional>
#include <string_view>

#include <fray/net/network.hpp>

namespace fray::net {

/// Fills the path and the query; of a repeated key the first value counts. None if the target does not start with a
/// slash, or holds a broken escape or an escaped NUL.
std::optional<HttpRequest> read_target(std::string_view target);

}  // namespace fray::net
