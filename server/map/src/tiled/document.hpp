// The part of a Tiled map that terrain is made from, the same whether it came from XML or JSON.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include <fray/map/source.hpp>

namespace fray::map::tiled {

/// A tile's number across all of a map's tilesets; 0 is no tile.
using Gid = std::uint32_t;

/// A rectangle of tiles. A layer of a finite map is one chunk.
struct Chunk {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;
  /// Text is in the layer's encoding. It is unpacked on demand, so a map of many layers is never whole in memory.
  std::variant<std::vector<Gid>, std::string> tiles;
  /// Where the text starts.
  Offset at;
};

struct Layer {
  enum class Kind : std::uint8_t { tiles, group, other };

  Kind kind = Kind::other;
  std::string name;
  /// The position of the group that holds it.
  std::optional<std::size_t> group;
  std::string encoding;
  std::string compression;
  std::vector<Chunk> chunks;
};

struct Property {
  /// Counted within the tileset.
  std::uint32_t tile = 0;
  std::string name;
  std::string value;
  /// In the file that holds the tileset.
  Offset at;
};

struct Tileset {
  Gid first = 0;
  /// Its own file, relative to the map's; empty if it is embedded.
  std::string file;
  std::vector<Property> properties;
  Offset at;
};

struct Document {
  std::string orientation;
  bool infinite = false;
  /// Not used if the map is infinite.
  int width = 0;
  int height = 0;
  /// From the bottom up, each group before its members.
  std::vector<Layer> layers;
  std::vector<Tileset> tilesets;
  Offset at;
};

// All of these throw Error.
Document read_xml_map(const Source& source);
Document read_json_map(const Source& source);
std::vector<Property> read_xml_tileset(const Source& source);
std::vector<Property> read_json_tileset(const Source& source);

}  // namespace fray::map::tiled
