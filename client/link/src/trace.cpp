#include <algorithm>
#include <charconv>
#include <cstdint>
#include <fstream>
#include <optional>
#include <stdexcept>
#include <utility>

#include <fray/link/trace.hpp>

namespace fray::link {
namespace {

constexpr std::size_t kLargestFile = std::size_t{64} * 1024 * 1024;
constexpr Millis kLongestTrace = std::chrono::hours{24};

/// Without a byte order mark. Of UTF-16, which PowerShell writes, only the ASCII is kept.
std::string narrowed(std::string_view text) {
  if (text.starts_with("\xEF\xBB\xBF")) return std::string{text.substr(3)};

  const bool little = text.starts_with("\xFF\xFE");
  if (!little && !text.starts_with("\xFE\xFF")) return std::string{text};

  std::string narrow;
  for (std::size_t at = 2; at + 1 < text.size(); at += 2) {
    narrow += text[little ? at + 1 : at] == 0 ? text[little ? at : at + 1] : '?';
  }
  return narrow;
}

/// Takes one line off the text, without what a spreadsheet puts around a lone cell.
std::string_view take_line(std::string_view& text) {
  const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
  const std::string_view line = text.substr(0, end);
  text.remove_prefix(std::min(text.size(), end + (text.substr(end).starts_with("\r\n") ? 2 : 1)));

  const std::size_t last = line.find_last_not_of(" \t\",;");
  if (last == std::string_view::npos) return {};

  const std::size_t first = line.find_first_not_of(" \t\"");
  return line.substr(first, last + 1 - first);
}

std::optional<Millis> time_in(std::string_view line) {
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(line.data(), line.data() + line.size(), number);
  const bool whole = error == std::errc{} && end == line.data() + line.size();
  return whole && number >= 0 && number <= kLongestTrace.count() ? std::optional{Millis{number}} : std::nullopt;
}

}  // namespace

Trace Trace::load(const std::filesystem::path& file) {
  std::error_code error;
  std::ifstream stream{file, std::ios::binary};
  if (!stream || std::filesystem::is_directory(file, error)) {
    throw std::runtime_error(file.string() + ": the trace cannot be read");
  }

  // A piece at a time, since a pipe has no size to ask for.
  std::string text;
  std::string piece(std::size_t{64} * 1024, '\0');
  while (stream.read(piece.data(), std::ssize(piece)).gcount() > 0) {
    text.append(piece, 0, static_cast<std::size_t>(stream.gcount()));
    if (text.size() > kLargestFile) throw std::runtime_error(file.string() + ": a trace may have at most 64 MiB");
  }
  return {text, file.string()};
}

Trace::Trace(std::string_view text, const std::string& name) {
  if (text.starts_with("\x1F\x8B")) throw std::runtime_error(name + ": the trace is compressed: gunzip it first");

  const std::string narrow = narrowed(text);
  std::string_view rest = narrow;
  bool first = true;
  for (std::size_t number = 1; !rest.empty(); ++number) {
    const std::string_view line = take_line(rest);
    if (line.empty() || line.starts_with('#')) continue;

    const bool title = std::exchange(first, false) && line.find_first_of("+-.0123456789") != 0;
    if (title) continue;

    const auto refuse = [&](const std::string& why) {
      return std::runtime_error(name + ':' + std::to_string(number) + ": " + why);
    };
    const auto time = time_in(line);
    if (!time) throw refuse("a line must be one whole number of milliseconds, from 0 to 86400000");
    if (!deliveries_.empty() && *time < duration()) {
      throw refuse("times may not go back, but " + std::to_string(time->count()) + " follows " +
                   std::to_string(duration().count()));
    }
    if (deliveries_.empty() || *time > duration()) deliveries_.push_back(*time);
  }
  if (deliveries_.empty() || duration() == Millis{0})
    throw std::runtime_error(name + ": the trace has no time above 0");
}

Millis Trace::next(Millis time) const {
  // A round's last delivery is at the next one's 0.
  const Millis round = std::max(time - Millis{1}, Millis{0}) / duration() * duration();
  return round + *std::ranges::lower_bound(deliveries_, time - round);
}

}  // namespace fray::link
