#include "tiled/unpack.hpp"

#include <algorithm>
#include <array>
#include <new>
#include <string_view>

#include <fmt/core.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <fray/map/text.hpp>

namespace fray::map::tiled {
namespace {

using Bytes = std::vector<unsigned char>;

/// The four bits above these say how the tile is flipped or turned.
constexpr Gid kGidBits = 0x0fffffff;

constexpr auto kBase64Values = [] {
  constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::array<int, 256> values{};
  values.fill(-1);
  for (int value = 0; const char digit : kDigits) values[static_cast<unsigned char>(digit)] = value++;
  return values;
}();

class Unpacker {
 public:
  Unpacker(const Source& source, const Layer& layer, const Chunk& chunk)
      : source_(&source),
        layer_(&layer),
        chunk_(&chunk),
        count_(static_cast<std::size_t>(chunk.width) * chunk.height) {}

  std::vector<Gid> gids() const {
    const auto* text = std::get_if<std::string>(&chunk_->tiles);
    std::vector<Gid> gids = text ? decode(*text) : std::get<std::vector<Gid>>(chunk_->tiles);
    if (gids.size() != count_) fail_count(fmt::format("{}", gids.size()));

    for (Gid& gid : gids) gid &= kGidBits;
    return gids;
  }

 private:
  [[noreturn]] void fail(const std::string& message, std::size_t into_text = 0) const {
    source_->fail(fmt::format("layer {}: {}", quote(layer_->name), message),
                  chunk_->at ? Offset{*chunk_->at + into_text} : Offset{});
  }

  [[noreturn]] void fail_count(std::string_view found) const {
    fail(fmt::format("expected {} tiles ({} x {}), found {}", count_, chunk_->width, chunk_->height, found));
  }

  std::vector<Gid> decode(std::string_view text) const {
    if (same_name(layer_->encoding, "csv")) return from_csv(text);
    if (same_name(layer_->encoding, "base64")) return from_little_endian(decompress(from_base64(text)));
    fail(fmt::format("the encoding must be csv or base64, not {}", quote(layer_->encoding)));
  }

  std::vector<Gid> from_csv(std::string_view text) const {
    std::vector<Gid> gids;
    for (std::string_view rest = trim(text); !rest.empty();) {
      const std::string_view field = rest.substr(0, rest.find(','));
      const auto gid = parse<Gid>(field);
      if (!gid) fail(fmt::format("{} is not a tile id", quote(trim(field))), rest.data() - text.data());

      gids.push_back(*gid);
      rest = trim(rest.substr(std::min(field.size() + 1, rest.size())));
    }
    return gids;
  }

  Bytes from_base64(std::string_view text) const {
    Bytes bytes;
    unsigned bits = 0;
    int bit_count = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
      if (is_space(text[at]) || text[at] == '=') continue;
      const int value = kBase64Values[static_cast<unsigned char>(text[at])];
      if (value < 0) fail(fmt::format("bad base64 at {}", quote(trim(text.substr(at, 16)))), at);

      bits = bits << 6U | static_cast<unsigned>(value);
      bit_count += 6;
      if (bit_count >= 8) {
        bit_count -= 8;
        bytes.push_back(static_cast<unsigned char>(bits >> bit_count));
      }
    }
    return bytes;
  }

  Bytes decompress(Bytes packed) const {
    const std::string& compression = layer_->compression;
    if (compression.empty()) return packed;
    if (same_name(compression, "zlib") || same_name(compression, "gzip")) return from_deflate(packed);
    if (same_name(compression, "zstd")) return from_zstd(packed);
    fail(fmt::format("the compression must be zlib, gzip or zstd, not {}", quote(compression)));
  }

  Bytes from_deflate(Bytes& packed) const {
    // One spare byte tells data that is too long from data that is cut short.
    Bytes bytes(count_ * sizeof(Gid) + 1);
    z_stream stream{.next_in = packed.data(),
                    .avail_in = static_cast<uInt>(packed.size()),
                    .next_out = bytes.data(),
                    .avail_out = static_cast<uInt>(bytes.size())};

    constexpr int kZlibOrGzipHeader = MAX_WBITS + 32;
    if (inflateInit2(&stream, kZlibOrGzipHeader) != Z_OK) throw std::bad_alloc();
    const int status = inflate(&stream, Z_FINISH);
    const std::string reason = stream.msg ? stream.msg : "it is cut short";
    inflateEnd(&stream);

    if (stream.avail_out == 0) fail_count("more");
    if (status != Z_STREAM_END) fail("the compressed data is damaged: " + reason);
    bytes.resize(stream.total_out);
    return bytes;
  }

  Bytes from_zstd(const Bytes& packed) const {
    Bytes bytes(count_ * sizeof(Gid));
    const std::size_t size = ZSTD_decompress(bytes.data(), bytes.size(), packed.data(), packed.size());

    if (ZSTD_getErrorCode(size) == ZSTD_error_dstSize_tooSmall) fail_count("more");
    if (ZSTD_isError(size) != 0) fail(fmt::format("the compressed data is damaged: {}", ZSTD_getErrorName(size)));
    bytes.resize(size);
    return bytes;
  }

  std::vector<Gid> from_little_endian(const Bytes& bytes) const {
    if (bytes.size() % sizeof(Gid) != 0) fail_count(fmt::format("{} bytes, at 4 for each tile", bytes.size()));

    std::vector<Gid> gids(bytes.size() / sizeof(Gid));
    for (std::size_t at = 0; Gid & gid : gids) {
      gid = Gid{bytes[at]} | Gid{bytes[at + 1]} << 8U | Gid{bytes[at + 2]} << 16U | Gid{bytes[at + 3]} << 24U;
      at += sizeof(Gid);
    }
    return gids;
  }

  const Source* source_;
  const Layer* layer_;
  const Chunk* chunk_;
  std::size_t count_;
};

}  // namespace

std::vector<Gid> unpack(const Source& source, const Layer& layer, const Chunk& chunk) {
  return Unpacker(source, layer, chunk).gids();
}

}  // namespace fray::map::tiled
