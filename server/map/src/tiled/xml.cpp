// Tiled's XML formats: TMX for a map and TSX for a tileset.
#include <string_view>
#include <utility>

#include <fmt/core.h>
#include <pugixml.hpp>

#include <fray/map/limits.hpp>
#include <fray/map/text.hpp>

#include "tiled/document.hpp"

namespace fray::map::tiled {
namespace {

Offset offset_of(pugi::xml_node node) {
  const std::ptrdiff_t offset = node.offset_debug();
  return offset < 0 ? Offset{} : Offset{offset};
}

class XmlReader {
 public:
  XmlReader(const Source& source, std::string_view root) : source_(&source) {
    // Line ends stay as they are, so that a place in an element's text is a place in the file.
    const auto result = xml_.load_buffer(source.text().data(), source.text().size(),
                                         pugi::parse_default & ~pugi::parse_eol, pugi::encoding_utf8);
    if (result.status != pugi::status_ok) source.fail(fmt::format("bad XML: {}", result.description()), result.offset);

    root_ = xml_.document_element();
    if (root_.name() != root) fail(root_, fmt::format("expected a Tiled <{}>, not {}", root, quote(root_.name())));
  }

  Document map() const {
    Document map{.orientation = root_.attribute("orientation").as_string("orthogonal"),
                 .infinite = root_.attribute("infinite").as_bool(),
                 .at = offset_of(root_)};
    if (!map.infinite) {
      map.width = number<int>(root_, "width");
      map.height = number<int>(root_, "height");
    }

    for (const pugi::xml_node tileset : root_.children("tileset")) {
      map.tilesets.push_back({.first = number<Gid>(tileset, "firstgid"),
                              .file = tileset.attribute("source").value(),
                              .properties = properties(tileset),
                              .at = offset_of(tileset)});
    }
    add_layers(map, root_, std::nullopt, 0);
    return map;
  }

  std::vector<Property> tileset() const { return properties(root_); }

 private:
  [[noreturn]] void fail(pugi::xml_node node, const std::string& message) const {
    source_->fail(message, offset_of(node));
  }

  template <typename Number>
  Number number(pugi::xml_node node, const char* name, std::optional<Number> otherwise = {}) const {
    const pugi::xml_attribute attribute = node.attribute(name);
    if (attribute.empty() && !otherwise) fail(node, fmt::format("<{}> needs `{}`", node.name(), name));

    const auto value = attribute.empty() ? otherwise : parse<Number>(attribute.value());
    if (!value) {
      fail(node, fmt::format("`{}` of <{}> must be a whole number in range, not {}", name, node.name(),
                             quote(attribute.value())));
    }
    return *value;
  }

  std::vector<Property> properties(pugi::xml_node tileset) const {
    std::vector<Property> found;
    for (const pugi::xml_node tile : tileset.children("tile")) {
      const auto id = number<std::uint32_t>(tile, "id");
      for (const pugi::xml_node property : tile.child("properties").children("property")) {
        found.push_back({.tile = id,
                         .name = property.attribute("name").value(),
                         .value = property.attribute("value").as_string(property.child_value()),
                         .at = offset_of(property)});
      }
    }
    return found;
  }

  void add_layers(Document& map, pugi::xml_node parent, std::optional<std::size_t> group, int depth) const {
    if (depth > kMaxGroupDepth) fail(parent, fmt::format("groups are nested more than {} deep", kMaxGroupDepth));

    for (const pugi::xml_node node : parent.children()) {
      const std::string_view element = node.name();
      if (element != "layer" && element != "group" && element != "objectgroup" && element != "imagelayer") continue;

      Layer& layer = map.layers.emplace_back(Layer{.name = node.attribute("name").value(), .group = group});
      if (element == "layer") {
        layer.kind = Layer::Kind::tiles;
        read_data(map, node, layer);
      } else if (element == "group") {
        layer.kind = Layer::Kind::group;
        add_layers(map, node, map.layers.size() - 1, depth + 1);
      }
    }
  }

  void read_data(const Document& map, pugi::xml_node node, Layer& layer) const {
    const pugi::xml_node data = node.child("data");
    if (data.empty()) fail(node, fmt::format("layer {} has no <data>", quote(layer.name)));
    layer.encoding = data.attribute("encoding").value();
    layer.compression = data.attribute("compression").value();

    for (const pugi::xml_node chunk : data.children("chunk")) {
      add_chunk(layer, chunk,
                {.x = number<int>(chunk, "x"),
                 .y = number<int>(chunk, "y"),
                 .width = number<int>(chunk, "width"),
                 .height = number<int>(chunk, "height")});
    }

    const bool empty_infinite_layer = map.infinite && data.first_child().empty();
    if (layer.chunks.empty() && !empty_infinite_layer) {
      add_chunk(layer, data,
                {.x = number<int>(node, "x", 0),
                 .y = number<int>(node, "y", 0),
                 .width = number<int>(node, "width", map.width),
                 .height = number<int>(node, "height", map.height)});
    }
  }

  void add_chunk(Layer& layer, pugi::xml_node holder, Chunk chunk) const {
    const pugi::xml_node text = holder.text().data();
    chunk.at = offset_of(text.empty() ? holder : text);

    if (layer.encoding.empty()) {
      auto& gids = chunk.tiles.emplace<std::vector<Gid>>();
      for (const pugi::xml_node tile : holder.children("tile")) gids.push_back(number<Gid>(tile, "gid", 0));
    } else {
      chunk.tiles.emplace<std::string>(text.value());
    }
    layer.chunks.push_back(std::move(chunk));
  }

  const Source* source_;
  pugi::xml_document xml_;
  pugi::xml_node root_;
};

}  // namespace

Document read_xml_map(const Source& source) {
  return XmlReader(source, "map").map();
}

std::vector<Property> read_xml_tileset(const Source& source) {
  return XmlReader(source, "tileset").tileset();
}

}  // namespace fray::map::tiled
