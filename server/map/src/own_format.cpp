#include "own_format.hpp"

#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <stdexcept>
#include <string>
#include <string_view>
#include <system_error>

#include <fmt/core.h>
#include <unistd.h>
#include <zlib.h>

#include <fray/map/limits.hpp>
#include <fray/map/save.hpp>
#include <fray/mapcodec/codec.hpp>

namespace fray::map {
namespace {

namespace fs = std::filesystem;

/// Its first byte is not text, so that Git and editors leave the file alone.
constexpr std::string_view kMark{"\0FRAYMAP", 8};
constexpr std::uint32_t kVersion = 1;
constexpr std::size_t kHeader = kMark.size() + 3 * sizeof(std::uint32_t);

void put_word(std::string& bytes, std::uint32_t word) {
  for (unsigned shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(word >> shift);
}

/// Of the header, after the mark.
std::uint32_t word_at(std::string_view bytes, std::size_t number) {
  std::uint32_t word = 0;
  for (unsigned byte = 0; byte < 4; ++byte) {
    word |= std::uint32_t{static_cast<unsigned char>(bytes[kMark.size() + 4 * number + byte])} << (8 * byte);
  }
  return word;
}

std::uint32_t checksum(std::string_view bytes) {
  return static_cast<std::uint32_t>(crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

std::error_code write_synced(const fs::path& file, std::string_view bytes) {
  std::FILE* stream = std::fopen(file.c_str(), "wb");
  if (stream == nullptr) return {errno, std::generic_category()};

  const bool written = std::fwrite(bytes.data(), 1, bytes.size(), stream) == bytes.size() && std::fflush(stream) == 0 &&
                       fsync(fileno(stream)) == 0;
  const std::error_code error{written ? 0 : errno, std::generic_category()};
  std::fclose(stream);
  return error;
}

void replace_file(const fs::path& file, std::string_view bytes) {
  std::error_code error;
  const fs::file_status status = fs::status(file, error);
  if (fs::exists(status) && !fs::is_regular_file(status))
    throw Error(file, 0, "cannot write the map: this is not a plain file");

  // A link stays a link.
  const fs::path target = fs::exists(status) ? fs::canonical(file) : file;
  if (target.has_parent_path()) fs::create_directories(target.parent_path(), error);

  const fs::path draft = fmt::format("{}.{}.part", target.native(), getpid());
  error = write_synced(draft, bytes);
  if (!error) fs::rename(draft, target, error);
  if (!error) return;

  std::error_code ignored;
  fs::remove(draft, ignored);
  throw Error(file, 0, "cannot write the map: " + error.message());
}

}  // namespace

bool is_own_format(const Source& source) {
  return !source.text().empty() && kMark.starts_with(source.text().substr(0, kMark.size()));
}

GridMap read_own_format(const Source& source) {
  const std::string_view bytes = source.text();
  if (bytes.size() < kHeader) source.fail("the map is cut short: import the level again");
  if (const std::uint32_t version = word_at(bytes, 0); version != kVersion) {
    source.fail(fmt::format(
        "the map is of version {}, and this fray reads version {}: use a later fray, or import the level again",
        version, kVersion));
  }

  const std::string_view body = bytes.substr(kHeader);
  if (body.size() < word_at(bytes, 1)) {
    source.fail(fmt::format("the map is cut short, at {} of {} bytes: import the level again", bytes.size(),
                            kHeader + word_at(bytes, 1)));
  }
  if (body.size() > word_at(bytes, 1) || checksum(body) != word_at(bytes, 2)) {
    source.fail("the map is damaged, as its checksum shows: import the level again");
  }

  try {
    return mapcodec::decode_map(body);
  } catch (const std::invalid_argument& error) {
    source.fail(error.what());
  }
}

void save(const GridMap& map, const fs::path& file) {
  std::string body;
  try {
    body = mapcodec::encode_map(map);
  } catch (const std::invalid_argument& error) {
    throw Error(file, 0, error.what());
  }
  if (kHeader + body.size() > kMaxFileMebibytes * 1024 * 1024) {
    throw Error(file, 0, fmt::format("the map would be over the limit of {} MiB: raise --cell", kMaxFileMebibytes));
  }

  std::string header{kMark};
  put_word(header, kVersion);
  put_word(header, static_cast<std::uint32_t>(body.size()));
  put_word(header, checksum(body));
  replace_file(file, header + body);
}

}  // namespace fray::map
