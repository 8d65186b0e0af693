#include "file.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <fstream>

#include <boost/json/parser.hpp>
#include <fmt/core.h>

#include <fray/content/clip_table.hpp>

namespace fray::anim_import {

std::string read_bytes(const std::filesystem::path& file) {
  // This also fails for a folder, and for a pipe, which might never end.
  std::error_code error;
  const auto size = std::filesystem::file_size(file, error);
  if (error) throw Fault("cannot be read: " + error.message());
  if (size == 0) throw Fault("is empty");
  if (size > kMaxFileMebibytes << 20) throw Fault(fmt::format("is over the limit of {} MiB", kMaxFileMebibytes));

  std::string bytes(size, '\0');
  std::ifstream stream(file, std::ios::binary);
  if (!stream.read(bytes.data(), static_cast<std::streamsize>(size))) {
    throw Fault("cannot be read: check its permissions");
  }
  if (bytes.starts_with("version https://git-lfs")) {
    throw Fault("is a Git LFS pointer, not the file itself: run `git lfs pull`");
  }
  return bytes;
}

std::string_view as_text(std::string_view bytes) {
  if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff")) throw Fault("is UTF-16: save it as UTF-8");
  return bytes.substr(bytes.starts_with("\xef\xbb\xbf") ? 3 : 0);
}

boost::json::object parse_json(std::string_view text) {
  if (text.size() > kMaxMarkupMebibytes << 20) {
    throw Fault(fmt::format("its JSON is over the limit of {} MiB", kMaxMarkupMebibytes));
  }

  boost::json::parse_options options;
  options.max_depth = 64;
  options.allow_comments = true;
  options.allow_trailing_commas = true;
  boost::json::parser parser{{}, options};
  boost::json::error_code error;
  const std::size_t read = parser.write(text, error);
  if (error == boost::json::error::incomplete) throw Fault("is cut short: its JSON does not end");
  if (error) throw Fault(fmt::format("line {}: is not valid JSON: {}", line_at(text, read), error.message()));

  boost::json::value top = parser.release();
  if (!top.is_object()) throw Fault("its JSON is not an object");
  return std::move(top.get_object());
}

const boost::json::value* json_member(const boost::json::value* object, std::string_view key) {
  return object != nullptr && object->is_object() ? object->get_object().if_contains(key) : nullptr;
}

std::string json_text(const boost::json::value* value) {
  return value != nullptr && value->is_string() ? std::string{value->get_string().subview()} : "";
}

const boost::json::array& json_items(const boost::json::value* list) {
  static const boost::json::array none;
  return list != nullptr && list->is_array() ? list->get_array() : none;
}

std::size_t line_at(std::string_view text, std::size_t offset) {
  const char line_end = text.find('\n') == std::string_view::npos ? '\r' : '\n';
  return 1 + static_cast<std::size_t>(std::ranges::count(text.substr(0, offset), line_end));
}

std::string quote(std::string_view text) {
  return '"' + plain_text(text.substr(0, 80)) + '"';
}

std::string lowered(std::string_view text) {
  std::string lower;
  for (const unsigned char letter : text) lower += static_cast<char>(std::tolower(letter));
  return lower;
}

Millis clip_length(double seconds, std::string_view clip) {
  const double millis = std::round(seconds * 1000);
  if (!(millis >= 0 && millis <= static_cast<double>(anim::kLongestClip.count()))) {
    throw Fault(fmt::format("the clip {} lasts {:g} s, and the limit is {} s", quote(clip), seconds,
                            anim::kLongestClip.count() / 1000));
  }
  return Millis{static_cast<Millis::rep>(millis)};
}

}  // namespace fray::anim_import
