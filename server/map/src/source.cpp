
#include <algorithm>
#include <fstream>
#include <utility>

#include <fmt/core.h>

#include <fray/map/limits.hpp>
#include <fray/map/load.hpp>
#include <fray/map/source.hpp>
#include <fray/map/text.hpp>

namespace fray::map {

std::string read_bytes(const std::filesystem::path& file, std::uintmax_t max_mebibytes) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(file, error);
  if (error) throw Error(file, 0, "cannot read the file: " + error.message());
  if (size > max_mebibytes * 1024 * 1024) {
    throw Error(file, 0, fmt::format("the file is over the limit of {} MiB", max_mebibytes));
  }

  std::string bytes(size, '\0');
  std::ifstream stream(file, std::ios::binary);
  if (!stream.read(bytes.data(), static_cast<std::streamsize>(size))) {
    throw Error(file, 0, "cannot read the file: check its permissions");
  }
  return bytes;
}

Source::Source(const std::filesystem::path& file) : Source(file, read_bytes(file, kMaxFileMebibytes)) {}

Source::Source(std::filesystem::path file, std::string bytes) : file_(std::move(file)), text_(std::move(bytes)) {
  if (text_.starts_with("\xff\xfe") || text_.starts_with("\xfe\xff")) fail("the file is UTF-16: save it as UTF-8");
  if (text_.starts_with("\xef\xbb\xbf")) text_.erase(0, 3);
}

void Source::fail(const std::string& message, Offset at) const {
  const char line_end = text().find('\n') == std::string_view::npos ? '\r' : '\n';
  const int line = at ? 1 + static_cast<int>(std::ranges::count(text().substr(0, *at), line_end)) : 0;
  throw Error(file_, line, message);
}

void Source::check_size(std::int64_t width, std::int64_t height, Offset at) const {
  if (width < 1 || height < 1) fail(fmt::format("a size of {} x {} holds no cell", width, height), at);
  if (width > kMaxSide || height > kMaxSide || width * height > kMaxCells) {
    fail(fmt::format("a size of {} x {} is over the limit of {} cells, or {} a side", width, height, kMaxCells,
                     kMaxSide),
         at);
  }
}

bool Lines::next() {
  while (!rest_.empty()) {
    const auto ends_line = [](char letter) { return letter == '\n' || letter == '\r'; };
    const std::string_view line(rest_.begin(), std::ranges::find_if(rest_, ends_line));
    rest_.remove_prefix(line.size());
    if (rest_.starts_with('\r')) rest_.remove_prefix(1);
    if (rest_.starts_with('\n')) rest_.remove_prefix(1);

    ++number_;
    if (line.size() > kMaxLineMebibytes * 1024 * 1024) {
      fail(fmt::format("the line is over the limit of {} MiB", kMaxLineMebibytes));
    }
    text_ = trim(line);
    if (!text_.empty()) return true;
  }
  return false;
}

void Lines::fail(const std::string& message) const {
  throw Error(source_->file(), number_, message);
}

}  // namespace fray::map
