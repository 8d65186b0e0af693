// A source file's bytes, and what every reader shares: its limits, and how it refuses.
#pragma once

#include <cstddef>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <string_view>

#include <boost/json/value.hpp>

#include <fray/anim/archive.hpp>

namespace fray::anim_import {

inline constexpr std::size_t kMaxFileMebibytes = 512;
inline constexpr std::size_t kMaxMarkupMebibytes = 64;
inline constexpr std::size_t kMaxClips = 10'000;

/// A cause, to which read_source() adds the file.
struct Fault : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Refuses a file that is empty, too large, or only a pointer to the real one.
std::string read_bytes(const std::filesystem::path& file);

/// Without a UTF-8 byte order mark. Refuses UTF-16.
std::string_view as_text(std::string_view bytes);

boost::json::object parse_json(std::string_view text);

/// Each gives nothing for a value that is null, or of another kind.
const boost::json::value* json_member(const boost::json::value* object, std::string_view key);
std::string json_text(const boost::json::value* value);
const boost::json::array& json_items(const boost::json::value* list);

/// The line, from 1, that an offset is on.
std::size_t line_at(std::string_view text, std::size_t offset);

/// A file's own text, made fit for a message: in quotes, short, and on one line.
std::string quote(std::string_view text);

std::string lowered(std::string_view text);

/// To the nearest millisecond. Refuses, naming `clip`, a length that is negative, too long or not a number.
Millis clip_length(double seconds, std::string_view clip);

}  // namespace fray::anim_import
