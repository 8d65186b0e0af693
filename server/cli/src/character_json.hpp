// A stored character as JSON, with the names of stored.proto.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include <boost/json/object.hpp>

#include <fray/proto/stored.pb.h>

namespace fray::cli {

boost::json::object character_json(std::string_view id, const stored::Character& record);

/// As in 2023-11-14T22:13:20.000Z.
std::string date_text(std::int64_t milliseconds);

}  // namespace fray::cli
