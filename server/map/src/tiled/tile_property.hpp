// One property of a map's tiles, such as "collides". A tileset's own file is read only when an answer depends on it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <unordered_map>

#include "tiled/document.hpp"

namespace fray::map::tiled {

class TileProperty {
 public:
  /// `map` and its source must outlive this.
  TileProperty(const Source& source, const Document& map, std::string_view name);

  /// Null if the tile does not have the property, or its tileset's file is absent. Throws Error.
  const Property* find(Gid gid);

  /// Throws an Error that says what the value must be, in the file and line that give it. The tile has the property.
  [[noreturn]] void refuse(Gid gid, std::string_view rule);

  /// Whether any tile has the property, placed on the map or not. Throws Error.
  bool is_defined();

  /// A tileset whose file was needed and is not there, if there was one.
  const Tileset* absent() const { return absent_; }

 private:
  struct Values {
    /// Empty for a tileset that is embedded in the map.
    std::filesystem::path file;
    /// By the tile's number within its tileset.
    std::unordered_map<std::uint32_t, Property> by_tile;
  };

  struct Entry {
    const Tileset* tileset = nullptr;
    Values embedded;
    /// Null until first needed.
    const Values* values = nullptr;
  };

  Values select(const std::vector<Property>& properties, const std::filesystem::path& file = {}) const;
  const Values& values_of(Entry& entry);

  const Source* source_;
  std::string name_;
  std::map<Gid, Entry> by_first_gid_;
  /// However many tilesets name a file, it is read once.
  std::map<std::filesystem::path, Values> by_file_;
  const Tileset* absent_ = nullptr;
};

}  // namespace fray::map::tiled
