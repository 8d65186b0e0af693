// Finding players, kicking one, and saving some.
#pragma once

#include "admin/request.hpp"

namespace fray::admin {

struct Whereabouts {
  std::size_t scene = 0;
  EntityId entity;
};

std::optional<Whereabouts> find_player(const Host& host, std::string_view character);

/// The first by name of those whose names contain `find`.
json::object list_players(const Host& host, std::size_t scene, std::string_view find);

/// It is an order like the logic's own kick, so a recording has it. Returns the scene that it was in.
std::size_t kick(Host& host, const std::string& character, const std::string& reason);

/// Saves them as one, or with none everybody. The answer comes once they are on disk.
net::HttpResponse save_characters(Host& host, const std::vector<std::string>& characters);

}  // namespace fray::admin
