// A file's text, for this module's readers and the importer's. They keep offsets into it, and a line is
// counted only when an error needs one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace fray::map {

/// Where something is in a Source, if its reader can tell.
using Offset = std::optional<std::size_t>;

/// All of a file. Throws Error, also if it is over the limit.
std::string read_bytes(const std::filesystem::path& file, std::uintmax_t max_mebibytes);

class Source {
 public:
  /// Throws Error.
  explicit Source(const std::filesystem::path& file);
  /// Of a file that has been read.
  Source(std::filesystem::path file, std::string bytes);

  const std::filesystem::path& file() const { return file_; }
  /// With no byte order mark.
  std::string_view text() const { return text_; }

  [[noreturn]] void fail(const std::string& message, Offset at = {}) const;

  /// Refuses a grid that is empty or too large.
  void check_size(std::int64_t width, std::int64_t height, Offset at = {}) const;

 private:
  std::filesystem::path file_;
  std::string text_;
};

/// Goes through the lines that are not blank, however they end.
class Lines {
 public:
  explicit Lines(const Source& source) : source_(&source), rest_(source.text()) {}

  /// False at the end of the file. Throws Error for a line that is too long.
  bool next();

  /// Trimmed.
  std::string_view text() const { return text_; }
  int number() const { return number_; }
  Offset offset() const { return text_.data() - source_->text().data(); }

  [[noreturn]] void fail(const std::string& message) const;

 private:
  const Source* source_;
  std::string_view rest_;
  std::string_view text_;
  int number_ = 0;
};

}  // namespace fray::map
