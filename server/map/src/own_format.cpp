#include "own_format.hpp"

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

#include <fmt/core.h>
#include <zlib.h>

#include <fray/disk/replace.hpp>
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
  if (const auto why = disk::replace(file, header + body)) throw Error(file, 0, "cannot write the map: " + *why);
}

}  // namespace fray::map
