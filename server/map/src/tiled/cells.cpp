#include "tiled/cells.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include <fmt/core.h>

#include <fray/map/limits.hpp>
#include <fray/map/text.hpp>

#include "tiled/tile_property.hpp"
#include "tiled/unpack.hpp"

namespace fray::map::tiled {
namespace {

using Layers = std::vector<const Layer*>;

/// In tiles; `right` and `bottom` are just outside.
struct Extent {
  std::int64_t left = 0;
  std::int64_t top = 0;
  std::int64_t right = 0;
  std::int64_t bottom = 0;

  static Extent of(const Chunk& chunk) {
    return {chunk.x, chunk.y, std::int64_t{chunk.x} + chunk.width, std::int64_t{chunk.y} + chunk.height};
  }
  Extent with(Extent other) const {
    return {std::min(left, other.left), std::min(top, other.top), std::max(right, other.right),
            std::max(bottom, other.bottom)};
  }
  std::int64_t width() const { return right - left; }
  std::int64_t height() const { return bottom - top; }
  friend bool operator==(Extent, Extent) = default;
};

void check_orientation(const Source& source, const Document& document) {
  // These only draw one square grid in different ways. In the others a tile has other neighbours.
  for (const std::string_view square : {"orthogonal", "isometric", "oblique"}) {
    if (same_name(document.orientation, square)) return;
  }
  source.fail(fmt::format("the orientation {} is not a square grid: use an orthogonal or isometric map",
                          quote(document.orientation)),
              document.at);
}

Extent measure(const Source& source, const Document& document) {
  std::optional<Extent> extent;
  if (!document.infinite) {
    source.check_size(document.width, document.height, document.at);
    extent = Extent{.right = document.width, .bottom = document.height};
  }

  std::int64_t tiles = 0;
  for (const Layer& layer : document.layers) {
    for (const Chunk& chunk : layer.chunks) {
      source.check_size(chunk.width, chunk.height, chunk.at);
      tiles += std::int64_t{chunk.width} * chunk.height;

      const Extent grown = Extent::of(chunk).with(extent.value_or(Extent::of(chunk)));
      if (!document.infinite && grown != extent) {
        source.fail(fmt::format("layer {} reaches outside the map's {} x {}", quote(layer.name), document.width,
                                document.height),
                    chunk.at);
      }
      extent = grown;
    }
  }
  if (tiles > kMaxTiles) source.fail(fmt::format("the layers hold {} tiles, over the limit of {}", tiles, kMaxTiles));
  if (!extent) source.fail("the map is infinite and has no tiles, so it has no size", document.at);

  source.check_size(extent->width(), extent->height(), document.at);
  return *extent;
}

/// The layers that have this name, and all that are inside a group that has it.
Layers named(const Document& document, std::string_view name) {
  Layers found;
  std::vector<bool> matches;
  for (const Layer& layer : document.layers) {
    matches.push_back(same_name(layer.name, name) || (layer.group && matches[*layer.group]));
    if (matches.back()) found.push_back(&layer);
  }
  return found;
}

Layers all_layers(const Document& document) {
  Layers layers;
  for (const Layer& layer : document.layers) layers.push_back(&layer);
  return layers;
}

bool has_tile_layer(const Layers& layers) {
  return std::ranges::any_of(layers, [](const Layer* layer) { return layer->kind == Layer::Kind::tiles; });
}

std::string list_tile_layers(const Document& document) {
  constexpr int kMostListed = 30;
  std::string names;
  int count = 0;
  for (const Layer& layer : document.layers) {
    if (layer.kind != Layer::Kind::tiles || ++count > kMostListed) continue;
    names += (count > 1 ? ", " : "") + quote(layer.name);
  }
  if (count > kMostListed) names += fmt::format(" and {} more", count - kMostListed);
  return count == 0 ? "the map has no tile layers" : "the tile layers are " + names;
}

class Painter {
 public:
  Painter(const Source& source, const Document& document, Extent extent, GridMap& map)
      : source_(&source), document_(&document), extent_(extent), map_(&map) {}

  void paint_walls(const Options& options) {
    const std::string name = options.collision_layer.value_or("collision");
    const Layers layers = named(*document_, name);
    const bool usable = has_tile_layer(layers);

    if (options.collision_layer && layers.empty()) fail_with_advice(fmt::format("no layer is named {}", quote(name)));
    // Walls drawn as objects must not be passed over in silence.
    if (!layers.empty() && !usable && (options.collision_layer || !options.collision_property)) {
      fail_with_advice(
          fmt::format("layer {} is not a tile layer, and only tiles make walls", quote(layers.front()->name)));
    }

    if (options.collision_layer && options.collision_property) {
      wall_by_property(layers, *options.collision_property, "");
    } else if (options.collision_property) {
      wall_every_tile(layers);
      wall_by_property(all_layers(*document_), *options.collision_property, "");
    } else if (usable) {
      wall_every_tile(layers);
    } else {
      wall_by_property(all_layers(*document_), "collides", "no layer is named \"collision\" and ");
    }
  }

  void paint_heights() {
    TileProperty property(*source_, *document_, "height");
    each_run(all_layers(*document_), [&](Gid gid, std::size_t cell, std::size_t count) {
      const Property* found = property.find(gid);
      if (!found) return;

      const auto height = parse_height(found->value);
      if (!height) property.refuse(gid, fmt::format("metres within {} of zero", kMaxHeight));
      map_->heights.resize(map_->blocked.size());
      std::ranges::fill(std::span(map_->heights).subspan(cell, count), *height);
    });

    // A level map is often shipped without its tilesets. One with heights would silently lose some of them.
    if (property.absent() && !map_->heights.empty()) {
      source_->fail(absence(property, "height") + ": add it, or set `map.heights` (--heights)", property.absent()->at);
    }
  }

 private:
  /// Calls `visit(gid, first cell, count)` for each run of one tile along a row, bottom layer first.
  template <typename Visit>
  void each_run(const Layers& layers, Visit visit) const {
    for (const Layer* layer : layers) {
      for (const Chunk& chunk : layer->chunks) each_run(chunk, unpack(*source_, *layer, chunk), visit);
    }
  }

  template <typename Visit>
  void each_run(const Chunk& chunk, std::span<const Gid> gids, Visit& visit) const {
    for (std::int64_t row = 0; row < chunk.height; ++row) {
      const auto tiles = gids.subspan(row * chunk.width, chunk.width);
      const std::size_t first_cell = (chunk.y + row - extent_.top) * extent_.width() + (chunk.x - extent_.left);

      for (std::size_t start = 0, end = 0; start < tiles.size(); start = end) {
        while (end < tiles.size() && tiles[end] == tiles[start]) ++end;
        if (tiles[start] != 0) visit(tiles[start], first_cell + start, end - start);
      }
    }
  }

  void wall(std::size_t cell, std::size_t count) {
    std::ranges::fill(std::span(map_->blocked).subspan(cell, count), 1);
  }

  void wall_every_tile(const Layers& layers) {
    each_run(layers, [this](Gid /*gid*/, std::size_t cell, std::size_t count) { wall(cell, count); });
  }

  void wall_by_property(const Layers& layers, std::string_view name, std::string_view also_tried) {
    TileProperty property(*source_, *document_, name);
    each_run(layers, [&](Gid gid, std::size_t cell, std::size_t count) {
      if (is_true(property, gid)) wall(cell, count);
    });

    if (!property.absent() && property.is_defined()) return;
    if (property.absent()) fail_with_advice(std::string(also_tried) + absence(property, name), property.absent()->at);
    fail_with_advice(fmt::format("{}no tile has the property {}", also_tried, quote(name)));
  }

  static bool is_true(TileProperty& property, Gid gid) {
    const Property* found = property.find(gid);
    if (!found || same_name(found->value, "false") || same_name(found->value, "0")) return false;
    if (same_name(found->value, "true") || same_name(found->value, "1")) return true;
    property.refuse(gid, "true or false");
  }

  static std::string absence(const TileProperty& property, std::string_view name) {
    return fmt::format("the tileset {}, needed for the tile property {}, cannot be found",
                       quote(property.absent()->file), quote(name));
  }

  [[noreturn]] void fail_with_advice(const std::string& fault, Offset at = {}) const {
    source_->fail(
        fmt::format("{}: set `map.collision_layer` (--collision-layer) to the layer that holds the walls, or "
                    "`map.collision_property` (--collision-property) to the tile property that marks them; {}",
                    fault, list_tile_layers(*document_)),
        at);
  }

  const Source* source_;
  const Document* document_;
  Extent extent_;
  GridMap* map_;
};

}  // namespace

void fill_cells(const Source& source, const Document& document, const Options& options, GridMap& map) {
  check_orientation(source, document);
  const Extent extent = measure(source, document);

  map.width = static_cast<int>(extent.width());
  map.height = static_cast<int>(extent.height());
  map.blocked.assign(extent.width() * extent.height(), 0);
  map.origin.x += static_cast<double>(extent.left) * map.cell;
  map.origin.z += static_cast<double>(extent.top) * map.cell;
  if (std::abs(map.origin.x) > kMaxOrigin || std::abs(map.origin.z) > kMaxOrigin) {
    source.fail(fmt::format("the map's tiles start more than {} metres from zero", kMaxOrigin));
  }

  Painter painter(source, document, extent, map);
  painter.paint_walls(options);
  if (!options.heights) painter.paint_heights();
}

}  // namespace fray::map::tiled
