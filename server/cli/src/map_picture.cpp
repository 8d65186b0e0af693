#include "map_picture.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <stdexcept>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/core.h>
#include <openssl/evp.h>
#include <png.h>

namespace fray::cli {
namespace {

// In pixels.
constexpr int kPictureSide = 1024;
constexpr int kMargin = 56;
constexpr int kLegendWidth = 230;

/// Red, green and blue, from 0 to 255.
using Colour = Vec3;

constexpr Colour kNothing{255, 255, 255};
constexpr Colour kNoFloor{58, 58, 66};
constexpr Colour kLedge{20, 20, 24};
constexpr Colour kStripe{150, 60, 190};
constexpr std::array<Colour, 4> kHeights{{{96, 160, 150}, {170, 205, 130}, {240, 220, 140}, {235, 150, 95}}};

/// What a cell shows.
struct Look {
  /// The highest floor.
  std::optional<double> floor;
  bool solid = false;
  /// Whether some floor has a slab over it.
  bool covered = false;
};

Look look_at(const GridMap& map, int column, int row) {
  if (column >= map.width || row >= map.height) return {};

  const auto cell = static_cast<std::uint32_t>(row * map.width + column);
  Look look{.solid = map.blocked[cell] != GridMap::kVoid};
  if (map.blocked[cell] == GridMap::kFloor) look.floor = map.heights.empty() ? 0 : map.heights[cell];
  for (const Slab& slab : std::ranges::equal_range(map.slabs, cell, {}, &Slab::cell)) {
    look.solid = true;
    look.covered = look.floor.has_value();
    if (slab.floor) look.floor = slab.top;
  }
  return look;
}

class Painter {
 public:
  explicit Painter(const GridMap& map)
      : map_(map),
        zoom_(std::max(kPictureSide / std::max(map.width, map.height), 1)),
        block_((std::max(map.width, map.height) + kPictureSide - 1) / kPictureSide) {
    const auto take = [&](double height) {
      low_ = std::min(low_, height);
      high_ = std::max(high_, height);
    };
    for (std::size_t cell = 0; cell < map.blocked.size(); ++cell) {
      if (map.blocked[cell] == GridMap::kFloor) take(map.heights.empty() ? 0 : map.heights[cell]);
    }
    for (const Slab& slab : map.slabs) {
      if (slab.floor) take(slab.top);
    }
    if (low_ > high_) take(0);
  }

  int width() const { return (map_.width + block_ - 1) / block_ * zoom_; }
  int height() const { return (map_.height + block_ - 1) / block_ * zoom_; }
  double pixels_a_metre() const { return zoom_ / (block_ * map_.cell); }
  /// Of the floors, above the map's origin.
  double low() const { return low_; }
  double high() const { return high_; }

  /// The mean of the cells in a pixel. A bridge in any of them shows, or a large map would lose it.
  Colour pixel(int x, int y) const {
    Colour sum;
    bool covered = false;
    for (int each = 0; each < block_ * block_; ++each) {
      const int column = x / zoom_ * block_ + each % block_;
      const int row = y / zoom_ * block_ + each / block_;
      const Look look = look_at(map_, column, row);
      covered = covered || look.covered;
      sum = sum + (look.floor ? floor_colour(*look.floor, {column, row}, x, y) : bare_colour(look));
    }
    return covered && (x + y) % 6 < 2 ? kStripe : sum * (1.0 / (block_ * block_));
  }

 private:
  static Colour bare_colour(const Look& look) { return look.solid ? kNoFloor : kNothing; }

  Colour floor_colour(double floor, Cell at, int x, int y) const {
    const double right = look_at(map_, at.column + 1, at.row).floor.value_or(floor) - floor;
    const double down = look_at(map_, at.column, at.row + 1).floor.value_or(floor) - floor;
    const auto is_ledge = [&](double rise) { return std::abs(rise) > map_.max_step; };
    if ((is_ledge(right) && x % zoom_ == zoom_ - 1) || (is_ledge(down) && y % zoom_ == zoom_ - 1)) return kLedge;

    const double stop = high_ > low_ ? (floor - low_) / (high_ - low_) * (kHeights.size() - 1) : 1;
    const auto below = std::min(static_cast<std::size_t>(stop), kHeights.size() - 2);
    const Colour colour =
        kHeights[below] + (kHeights[below + 1] - kHeights[below]) * (stop - static_cast<double>(below));

    // Lit from the top left.
    const double slope = ((is_ledge(right) ? 0 : right) + (is_ledge(down) ? 0 : down)) / map_.cell;
    return colour * (1 + std::clamp(slope * 0.2, -0.3, 0.08));
  }

  const GridMap& map_;
  /// Pixels to a cell, and cells to a pixel. One of them is 1.
  int zoom_;
  int block_;
  double low_ = std::numeric_limits<double>::infinity();
  double high_ = -std::numeric_limits<double>::infinity();
};

std::vector<std::uint8_t> as_png(const Painter& painter) {
  std::vector<std::uint8_t> pixels;
  for (int y = 0; y < painter.height(); ++y) {
    for (int x = 0; x < painter.width(); ++x) {
      const Colour colour = painter.pixel(x, y);
      // Six bits a channel look the same, and compress far better.
      for (const double part : {colour.x, colour.y, colour.z}) {
        pixels.push_back(static_cast<std::uint8_t>(static_cast<unsigned>(std::min(part, 255.0)) | 3U));
      }
    }
  }

  png_image image{.version = PNG_IMAGE_VERSION,
                  .width = static_cast<png_uint_32>(painter.width()),
                  .height = static_cast<png_uint_32>(painter.height()),
                  .format = PNG_FORMAT_RGB};
  png_alloc_size_t size = 2 * pixels.size() + 4096;
  std::vector<std::uint8_t> png(size);
  if (png_image_write_to_memory(&image, png.data(), &size, 0, pixels.data(), 0, nullptr) == 0) {
    throw std::runtime_error("cannot draw the map");
  }
  png.resize(size);
  return png;
}

std::string as_base64(const std::vector<std::uint8_t>& bytes) {
  std::string text((bytes.size() / 3 * 4) + 5, '\0');
  auto* digits = reinterpret_cast<unsigned char*>(text.data());
  text.resize(EVP_EncodeBlock(digits, bytes.data(), static_cast<int>(bytes.size())));
  return text;
}

std::string as_css(Colour colour) {
  return fmt::format("rgb({},{},{})", colour.x, colour.y, colour.z);
}

/// Round numbers of metres along the top and the left.
std::string draw_axes(const GridMap& map, const Painter& painter) {
  const double scale = painter.pixels_a_metre();
  const double least = 70 / scale;
  const double power = std::pow(10, std::floor(std::log10(least)));
  const double every = power * (least <= 2 * power ? 2 : 5) * (least <= 5 * power ? 1 : 2);

  std::string svg = R"(<text x="0" y="-30">x, in metres →</text><text x="-46" y="-12">z ↓</text>)";
  const auto ticks = [&](double origin, int pixels, const auto& draw) {
    for (double tick = std::ceil(origin / every); (tick * every - origin) * scale <= pixels; ++tick) {
      svg += draw((tick * every - origin) * scale, tick * every + 0.0);
    }
  };
  ticks(map.origin.x, painter.width(), [](double at, double metres) {
    return fmt::format(
        R"(<path d="M{0:.1f} 0v-5" stroke="#444"/><text x="{0:.1f}" y="-9" text-anchor="middle">{1:g}</text>)", at,
        metres);
  });
  ticks(map.origin.z, painter.height(), [](double at, double metres) {
    return fmt::format(
        R"(<path d="M0 {0:.1f}h-5" stroke="#444"/><text x="-8" y="{0:.1f}" dy="4" text-anchor="end">{1:g}</text>)", at,
        metres);
  });
  return svg;
}

std::string draw_legend(const GridMap& map, const Painter& painter) {
  std::string svg;
  int y = 0;
  const auto entry = [&](Colour colour, std::string_view label) {
    svg += fmt::format(
        R"(<rect x="{}" y="{}" width="18" height="18" fill="{}" stroke="#888"/><text x="{}" y="{}">{}</text>)",
        painter.width() + 20, y, as_css(colour), painter.width() + 46, y + 14, label);
    y += 26;
  };

  for (std::size_t stop = kHeights.size(); stop-- > 0;) {
    const double height =
        painter.low() + (painter.high() - painter.low()) * static_cast<double>(stop) / (kHeights.size() - 1);
    if (painter.high() > painter.low() || stop == 1)
      entry(kHeights[stop], fmt::format("floor at {:.1f} m", map.origin.y + height));
  }
  entry(kStripe, "stripes: a floor underneath");
  entry(kNoFloor, "wall, or no room to stand");
  entry(kLedge, "thin line: a ledge");
  entry(kNothing, "no ground");
  return svg;
}

std::string draw_path(const GridMap& map, const Painter& painter, std::span<const Vec3> path) {
  if (path.empty()) return {};

  const auto pixel = [&](Vec3 point) { return (point - map.origin) * painter.pixels_a_metre(); };
  std::string points;
  for (const Vec3 corner : path) points += fmt::format("{:.1f},{:.1f} ", pixel(corner).x, pixel(corner).z);

  std::string svg = fmt::format(
      R"(<polyline points="{}" fill="none" stroke="#e01030" stroke-width="3" stroke-linejoin="round"/>)", points);
  for (const auto& [end, label] : {std::pair{path.front(), "from"}, std::pair{path.back(), "to"}}) {
    svg += fmt::format(
        R"(<circle cx="{0:.1f}" cy="{1:.1f}" r="5" fill="#e01030" stroke="white"/>)"
        R"(<text x="{0:.1f}" y="{1:.1f}" dx="9" dy="-7" stroke="white" stroke-width="3" paint-order="stroke">{2}, y {3:.1f}</text>)",
        pixel(end).x, pixel(end).z, label, end.y);
  }
  return svg;
}

}  // namespace

std::string draw_map(const GridMap& map, std::span<const Vec3> path) {
  const Painter painter{map};
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="{0} {0} {1} {2}" font-family="sans-serif" font-size="13">)"
      R"(<rect x="{0}" y="{0}" width="{1}" height="{2}" fill="white"/>)"
      R"(<image width="{3}" height="{4}" href="data:image/png;base64,{5}"/>{6}{7}{8}</svg>)"
      "\n",
      -kMargin, kMargin + painter.width() + kLegendWidth, kMargin + std::max(painter.height(), 210) + 20,
      painter.width(), painter.height(), as_base64(as_png(painter)), draw_axes(map, painter), draw_legend(map, painter),
      draw_path(map, painter, path));
}

}  // namespace fray::cli
