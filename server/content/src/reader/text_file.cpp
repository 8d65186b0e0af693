#include "reader/text_file.hpp"

#include <algorithm>
#include <cstdint>
#include <fstream>

#include <fmt/core.h>

#include "reader/unicode.hpp"

namespace fray::content {
namespace {

constexpr std::uintmax_t kMaxMebibytes = 4;
constexpr std::string_view kNotUtf8 = "is not UTF-8 text: save it as UTF-8";
constexpr std::string_view kUtf8Mark = "\xef\xbb\xbf";

}  // namespace

std::optional<std::string> read_text(const std::filesystem::path& folder, const std::string& file, Problems& problems,
                                     Encodings encodings) {
  const auto refuse = [&](std::string_view why) {
    problems.add(file, 0, why);
    return std::nullopt;
  };

  // This also fails for a folder, and for a pipe, which might never end.
  std::error_code error;
  const auto size = std::filesystem::file_size(folder / file, error);
  if (error) return refuse("cannot be read: " + error.message());
  if (size > kMaxMebibytes << 20) return refuse(fmt::format("is larger than the limit of {} MiB", kMaxMebibytes));

  std::string bytes(size, '\0');
  std::ifstream stream(folder / file, std::ios::binary);
  if (!stream.read(bytes.data(), static_cast<std::streamsize>(size))) return refuse("cannot be read");

  const bool wide = bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff");
  auto text = wide ? from_utf16(bytes) : std::move(bytes);
  if (!text || text->find('\0') != std::string::npos) return refuse(kNotUtf8);

  if (const auto valid = std::string_view{*text}.substr(0, utf8_length(*text)); valid.size() < text->size()) {
    if (encodings == Encodings::spreadsheet && !text->starts_with(kUtf8Mark)) {
      if (auto chinese = from_gbk(*text)) return chinese;
      return from_western(std::move(*text));
    }

    problems.add(file, 1 + static_cast<int>(std::ranges::count(valid, '\n')), kNotUtf8);
    return std::nullopt;
  }

  if (text->starts_with(kUtf8Mark)) text->erase(0, kUtf8Mark.size());
  return text;
}

}  // namespace fray::content
