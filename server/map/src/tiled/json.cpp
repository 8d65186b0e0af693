// Tiled's JSON formats, for a map and for a tileset. A parsed value has no line, so errors name its field instead.
#include <string_view>
#include <utility>

#include <boost/json/monotonic_resource.hpp>
#include <boost/json/parser.hpp>
#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>
#include <fmt/core.h>

#include <fray/map/limits.hpp>
#include <fray/map/text.hpp>

#include "tiled/document.hpp"

namespace fray::map::tiled {
namespace {

namespace json = boost::json;

/// A value that may be absent, with the way to it from the root, such as `layers[2].data`.
class Field {
 public:
  Field(const Source& source, const json::value* value, std::string path)
      : source_(&source), value_(value), path_(std::move(path)) {}

  bool present() const { return value_ != nullptr && !value_->is_null(); }
  bool is_object() const { return present() && value_->is_object(); }
  bool is_string() const { return present() && value_->is_string(); }

  [[noreturn]] void fail(std::string_view rule) const {
    source_->fail(fmt::format("`{}` {}", path_, present() ? rule : "is missing"));
  }

  Field operator[](std::string_view key) const {
    return {*source_, object().if_contains(key), fmt::format("{}{}{}", path_, path_.empty() ? "" : ".", key)};
  }

  /// An absent list is an empty one.
  template <typename Visit>
  void each_item(Visit visit) const {
    if (!present()) return;
    std::size_t index = 0;
    for (const json::value& item : array()) visit(Field(*source_, &item, fmt::format("{}[{}]", path_, index++)));
  }

  template <typename Visit>
  void each_member(Visit visit) const {
    if (!present()) return;
    for (const auto& member : object()) {
      const std::string_view key = member.key();
      visit(key, Field(*source_, &member.value(), fmt::format("{}[{}]", path_, quote(key))));
    }
  }

  /// A string as it is, anything else as it is written, and nothing if absent.
  std::string text() const {
    if (!present()) return {};
    return is_string() ? std::string(std::string_view(value_->get_string())) : json::serialize(*value_);
  }

  template <typename Number>
  Number number(std::optional<Number> otherwise = {}) const {
    const auto number = present() ? to_number<Number>(*value_) : otherwise;
    if (!number) fail(fmt::format("must be a whole number in range, not {}", quote(text())));
    return *number;
  }

  /// Makes no Field for each tile, since there may be millions.
  std::vector<Gid> gids() const {
    std::vector<Gid> gids;
    gids.reserve(array().size());
    for (const json::value& item : array()) {
      const auto gid = to_number<Gid>(item);
      if (!gid) {
        fail(fmt::format("holds {} at [{}], which is not a tile id", quote(json::serialize(item)), gids.size()));
      }
      gids.push_back(*gid);
    }
    return gids;
  }

 private:
  template <typename Number>
  static std::optional<Number> to_number(const json::value& value) {
    json::error_code error;
    const auto number = value.to_number<Number>(error);
    if (error) return std::nullopt;
    return number;
  }

  const json::object& object() const {
    if (!is_object()) fail("must be an object");
    return value_->get_object();
  }

  const json::array& array() const {
    if (!present() || !value_->is_array()) fail("must be a list");
    return value_->get_array();
  }

  const Source* source_;
  const json::value* value_;
  std::string path_;
};

json::value parse_json(const Source& source) {
  if (source.text().size() > kMaxJsonMebibytes * 1024 * 1024) {
    source.fail(fmt::format("the file is over the limit of {} MiB for JSON: choose a compressed tile layer format",
                            kMaxJsonMebibytes));
  }

  json::parse_options options;
  options.max_depth = kMaxJsonDepth;
  options.allow_comments = true;
  options.allow_invalid_utf8 = true;
  options.allow_trailing_commas = true;
  json::parser parser({}, options);
  parser.reset(json::make_shared_resource<json::monotonic_resource>());

  json::error_code error;
  const std::size_t read = parser.write(source.text().data(), source.text().size(), error);
  if (error == json::error::too_deep) source.fail(fmt::format("JSON is nested more than {} deep", kMaxJsonDepth), read);
  if (error) source.fail("bad JSON: " + error.message(), read);
  return parser.release();
}

std::vector<Property> read_properties(const Field& tileset) {
  std::vector<Property> found;

  // Before Tiled 1.2, properties had an object of their own, and `tiles` was an object that held none.
  const Field old_style = tileset["tileproperties"];
  old_style.each_member([&](std::string_view key, const Field& properties) {
    const auto id = parse<std::uint32_t>(key);
    if (!id) old_style.fail(fmt::format("has the key {}, which is not a tile id", quote(key)));
    properties.each_member([&](std::string_view name, const Field& value) {
      found.push_back({.tile = *id, .name = std::string(name), .value = value.text()});
    });
  });
  if (tileset["tiles"].is_object()) return found;

  tileset["tiles"].each_item([&](const Field& tile) {
    const auto id = tile["id"].number<std::uint32_t>();
    tile["properties"].each_item([&](const Field& property) {
      found.push_back({.tile = id, .name = property["name"].text(), .value = property["value"].text()});
    });
  });
  return found;
}

/// `holder` is a chunk, or a layer that has none.
Chunk read_chunk(const Field& holder) {
  Chunk chunk{.x = holder["x"].number<int>(0),
              .y = holder["y"].number<int>(0),
              .width = holder["width"].number<int>(),
              .height = holder["height"].number<int>()};
  if (const Field data = holder["data"]; data.is_string()) {
    chunk.tiles = data.text();
  } else {
    chunk.tiles = data.gids();
  }
  return chunk;
}

void read_data(const Field& field, bool infinite, Layer& layer) {
  layer.encoding = field["encoding"].present() ? field["encoding"].text() : "csv";
  layer.compression = field["compression"].text();

  if (field["chunks"].present() || (infinite && !field["data"].present())) {
    field["chunks"].each_item([&](const Field& chunk) { layer.chunks.push_back(read_chunk(chunk)); });
  } else {
    layer.chunks.push_back(read_chunk(field));
  }
}

void add_layers(Document& map, const Field& layers, std::optional<std::size_t> group, int depth) {
  if (depth > kMaxGroupDepth) layers.fail(fmt::format("is in groups nested more than {} deep", kMaxGroupDepth));

  layers.each_item([&](const Field& field) {
    Layer& layer = map.layers.emplace_back(Layer{.name = field["name"].text(), .group = group});
    const std::string type = field["type"].text();
    if (type == "tilelayer") {
      layer.kind = Layer::Kind::tiles;
      read_data(field, map.infinite, layer);
    } else if (type == "group") {
      layer.kind = Layer::Kind::group;
      add_layers(map, field["layers"], map.layers.size() - 1, depth + 1);
    } else if (type != "objectgroup" && type != "imagelayer") {
      field["type"].fail(fmt::format("must be tilelayer, group, objectgroup or imagelayer, not {}", quote(type)));
    }
  });
}

}  // namespace

Document read_json_map(const Source& source) {
  const json::value value = parse_json(source);
  const Field root(source, &value, "");
  if (!root["layers"].present()) source.fail("this is not a Tiled map: it has no `layers`");

  Document map{.orientation = root["orientation"].present() ? root["orientation"].text() : "orthogonal",
               .infinite = root["infinite"].text() == "true"};
  if (!map.infinite) {
    map.width = root["width"].number<int>();
    map.height = root["height"].number<int>();
  }

  root["tilesets"].each_item([&](const Field& tileset) {
    map.tilesets.push_back({.first = tileset["firstgid"].number<Gid>(),
                            .file = tileset["source"].text(),
                            .properties = read_properties(tileset)});
  });
  add_layers(map, root["layers"], std::nullopt, 0);
  return map;
}

std::vector<Property> read_json_tileset(const Source& source) {
  const json::value value = parse_json(source);
  return read_properties(Field(source, &value, ""));
}

}  // namespace fray::map::tiled
