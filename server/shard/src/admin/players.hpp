// Finding players, and kicking one.
#pragma once

#include "admin/request.hpp"

namespace fray::admin {

/// The first by name of those whose names contain `find`.
json::object list_players(const Host& host, std::size_t scene, std::string_view find);

/// It is an order like the logic's own kick, so a recording has it. Returns the scene's key.
const std::string& kick(Host& host, const std::string& character, const std::string& reason);

}  // namespace fray::admin
