#include <algorithm>
#include <bit>
#include <cstdint>
#include <stdexcept>
#include <unordered_map>
#include <utility>

#include <fray/mapcodec/codec.hpp>
#include <fray/proto/assets.pb.h>
#include <fray/proto/encoding.hpp>

#include "number_stream.hpp"

namespace fray::mapcodec {
namespace {

constexpr std::uint32_t kFormat = 1;
/// All that a 16-bit heightmap can have, and as many again.
constexpr std::size_t kMostLevels = std::size_t{1} << 17;
constexpr std::size_t kMostBlockerBytes = std::size_t{2} << 20;
constexpr std::uint32_t kSignBit = 0x8000'0000;

/// A float's bits, changed so that near floats have near codes.
std::uint32_t code_of(float height) {
  const auto bits = std::bit_cast<std::uint32_t>(height);
  return (bits & kSignBit) != 0 ? ~bits : bits | kSignBit;
}

float height_of(std::uint32_t code) {
  return std::bit_cast<float>((code & kSignBit) != 0 ? code ^ kSignBit : ~code);
}

void write_vector(Vec3 vector, assets::Vector& out) {
  out.set_x(vector.x);
  out.set_y(vector.y);
  out.set_z(vector.z);
}

Vec3 vector_of(const assets::Vector& in) {
  return {in.x(), in.y(), in.z()};
}

void check_size(std::uint64_t width, std::uint64_t height, std::uint64_t slabs) {
  if (width == 0 || height == 0) throw std::invalid_argument("the map has no cells");
  if (width * height > kMostCells) {
    throw std::invalid_argument("the map has more than " + std::to_string(kMostCells) + " cells");
  }
  if (slabs > kMostSlabs) throw std::invalid_argument("the map has more than " + std::to_string(kMostSlabs) + " slabs");
}

/// Guesses each number of a grid, row by row, from the slope of the three before it.
class Slope {
 public:
  explicit Slope(int width) : width_(static_cast<std::size_t>(width)) {}

  std::uint32_t guess() const { return left_ + above() - above_left_; }

  void take(std::uint32_t number) {
    if (column_ == row_.size()) row_.push_back(0);
    above_left_ = std::exchange(row_[column_], number);
    left_ = number;
    if (++column_ < width_) return;

    column_ = 0;
    left_ = 0;
    above_left_ = 0;
  }

 private:
  std::uint32_t above() const { return column_ < row_.size() ? row_[column_] : 0; }

  std::size_t width_;
  std::vector<std::uint32_t> row_;
  std::size_t column_ = 0;
  std::uint32_t left_ = 0;
  std::uint32_t above_left_ = 0;
};

using Ranks = std::unordered_map<std::uint32_t, std::uint32_t>;

/// Lists the different heights and returns the rank of each one's code, unless they are too many.
Ranks write_levels(const GridMap& map, assets::Terrain& out) {
  Ranks ranks;
  std::vector<std::uint32_t> codes;
  for (const float height : map.heights) {
    if (ranks.try_emplace(code_of(height)).second) codes.push_back(code_of(height));
    if (codes.size() > kMostLevels) return {};
  }
  std::ranges::sort(codes);

  NumberWriter levels(Z_DEFAULT_STRATEGY);
  for (std::uint32_t rank = 0; rank < codes.size(); ++rank) {
    ranks[codes[rank]] = rank;
    levels.put_change(rank == 0 ? 0 : codes[rank - 1], codes[rank]);
  }
  out.set_level_count(static_cast<std::uint32_t>(codes.size()));
  out.set_levels(levels.finish());
  return ranks;
}

std::vector<float> read_levels(const assets::Terrain& in) {
  if (in.level_count() == 0) return {};

  NumberReader numbers(in.levels(), "levels");
  if (in.level_count() > kMostLevels) numbers.fail();

  std::vector<float> levels;
  for (std::uint32_t code = 0; levels.size() < in.level_count();) {
    code = numbers.next_change(code);
    levels.push_back(height_of(code));
  }
  numbers.finish();
  return levels;
}

void write_heights(const GridMap& map, assets::Terrain& out) {
  const Ranks ranks = write_levels(map, out);
  NumberWriter numbers(Z_RLE);
  Slope slope(map.width);
  for (const float height : map.heights) {
    const std::uint32_t number = ranks.empty() ? code_of(height) : ranks.at(code_of(height));
    numbers.put_change(slope.guess(), number);
    slope.take(number);
  }
  out.set_heights(numbers.finish());
}

void read_heights(const assets::Terrain& in, GridMap& map) {
  const std::vector<float> levels = read_levels(in);
  NumberReader numbers(in.heights(), "heights");
  Slope slope(map.width);

  map.heights.reserve(map.blocked.size());
  while (map.heights.size() < map.blocked.size()) {
    const std::uint32_t number = numbers.next_change(slope.guess());
    if (!levels.empty() && number >= levels.size()) numbers.fail();
    map.heights.push_back(levels.empty() ? height_of(number) : levels[number]);
    slope.take(number);
  }
  numbers.finish();
}

void write_ground(const GridMap& map, assets::Terrain& out) {
  NumberWriter numbers(Z_RLE);
  for (const std::uint8_t kind : map.blocked) numbers.put(kind);
  out.set_ground(numbers.finish());
}

void read_ground(const assets::Terrain& in, GridMap& map) {
  const std::size_t cells = std::size_t{in.width()} * in.height();
  NumberReader numbers(in.ground(), "ground");

  map.blocked.reserve(cells);
  while (map.blocked.size() < cells) {
    const std::uint32_t kind = numbers.next();
    if (kind > GridMap::kVoid) numbers.fail();
    map.blocked.push_back(static_cast<std::uint8_t>(kind));
  }
  numbers.finish();
}

void write_slabs(const GridMap& map, assets::Terrain& out) {
  NumberWriter numbers(Z_DEFAULT_STRATEGY);
  Slab last;
  for (const Slab& slab : map.slabs) {
    numbers.put_change(last.cell, slab.cell);
    numbers.put_change(code_of(last.bottom), code_of(slab.bottom));
    numbers.put_change(code_of(last.top), code_of(slab.top));
    numbers.put(slab.floor ? 1 : 0);
    last = slab;
  }
  out.set_slab_count(static_cast<std::uint32_t>(map.slabs.size()));
  out.set_slabs(numbers.finish());
}

void read_slabs(const assets::Terrain& in, GridMap& map) {
  NumberReader numbers(in.slabs(), "slabs");
  if (in.slab_count() > map.blocked.size() * GridMap::kMostSlabsInACell) numbers.fail();

  map.slabs.reserve(in.slab_count());
  for (Slab slab; map.slabs.size() < in.slab_count();) {
    slab.cell = numbers.next_change(slab.cell);
    slab.bottom = height_of(numbers.next_change(code_of(slab.bottom)));
    slab.top = height_of(numbers.next_change(code_of(slab.top)));
    slab.floor = numbers.next() != 0;
    map.slabs.push_back(slab);
  }
  numbers.finish();
}

}  // namespace

std::string encode_map(const GridMap& map) {
  check_size(static_cast<std::uint32_t>(map.width), static_cast<std::uint32_t>(map.height), map.slabs.size());

  assets::Terrain out;
  out.set_version(kFormat);
  out.set_width(static_cast<std::uint32_t>(map.width));
  out.set_height(static_cast<std::uint32_t>(map.height));
  out.set_cell(map.cell);
  write_vector(map.origin, *out.mutable_origin());
  out.set_max_step(map.max_step);
  out.set_headroom(map.headroom);

  write_ground(map, out);
  if (!map.heights.empty()) write_heights(map, out);
  if (!map.slabs.empty()) write_slabs(map, out);
  return out.SerializeAsString();
}

GridMap decode_map(std::string_view bytes) {
  assets::Terrain in;
  if (!proto::parse(bytes, in) || in.version() == 0) throw std::invalid_argument("the map is damaged or cut short");
  if (in.version() > kFormat) {
    throw std::invalid_argument("the map is of version " + std::to_string(in.version()) +
                                ", and this build reads only version " + std::to_string(kFormat));
  }
  check_size(in.width(), in.height(), in.slab_count());

  GridMap map{.width = static_cast<int>(in.width()),
              .height = static_cast<int>(in.height()),
              .cell = in.cell(),
              .origin = vector_of(in.origin()),
              .max_step = in.max_step(),
              .headroom = in.headroom()};
  read_ground(in, map);
  if (!in.heights().empty()) read_heights(in, map);
  if (in.slab_count() != 0) read_slabs(in, map);
  return map;
}

std::string encode_blockers(std::span<const Blocker> blockers) {
  assets::Blockers out;
  for (const Blocker& blocker : blockers) {
    auto& entry = *out.add_blockers();
    entry.set_key(blocker.key);
    write_vector(blocker.at, *entry.mutable_at());
    write_vector(blocker.size, *entry.mutable_size());
    entry.set_yaw(blocker.yaw);
    entry.set_stops_sight(blocker.stops_sight);
    entry.set_closed(blocker.closed);
  }
  return out.SerializeAsString();
}

std::vector<Blocker> decode_blockers(std::string_view bytes) {
  if (bytes.size() > kMostBlockerBytes) throw std::invalid_argument("the blockers take more than 2 MiB");

  assets::Blockers in;
  if (!proto::parse(bytes, in)) throw std::invalid_argument("the blockers are damaged or cut short");
  if (std::cmp_greater(in.blockers_size(), GridTerrain::kMostBlockers)) {
    throw std::invalid_argument("there are more than " + std::to_string(GridTerrain::kMostBlockers) + " blockers");
  }

  std::vector<Blocker> blockers;
  for (const auto& entry : in.blockers()) {
    blockers.push_back({.key = entry.key(),
                        .at = vector_of(entry.at()),
                        .size = vector_of(entry.size()),
                        .yaw = entry.yaw(),
                        .stops_sight = entry.stops_sight(),
                        .closed = entry.closed()});
  }
  return blockers;
}

}  // namespace fray::mapcodec
