#include "tiled/tile_property.hpp"

#include <algorithm>
#include <iterator>

#include <fmt/core.h>

#include <fray/map/text.hpp>

namespace fray::map::tiled {
namespace {

std::vector<Property> read_tileset(const std::filesystem::path& file) {
  const Source source(file);
  const std::string_view text = trim(source.text());
  if (text.starts_with('<')) return read_xml_tileset(source);
  if (text.starts_with('{')) return read_json_tileset(source);
  source.fail("this is not a Tiled tileset (TSX or JSON)");
}

}  // namespace

TileProperty::TileProperty(const Source& source, const Document& map, std::string_view name)
    : source_(&source), name_(name) {
  for (const Tileset& tileset : map.tilesets) {
    by_first_gid_[tileset.first] = {.tileset = &tileset, .embedded = select(tileset.properties)};
  }
}

const Property* TileProperty::find(Gid gid) {
  const auto after = by_first_gid_.upper_bound(gid);
  if (after == by_first_gid_.begin()) return nullptr;

  auto& [first, entry] = *std::prev(after);
  const auto& by_tile = values_of(entry).by_tile;
  const auto found = by_tile.find(gid - first);
  return found == by_tile.end() ? nullptr : &found->second;
}

void TileProperty::refuse(Gid gid, std::string_view rule) {
  const Property& property = *find(gid);
  const std::string message = fmt::format("the property {} of tile {} must be {}, not {}", quote(property.name),
                                          property.tile, rule, quote(property.value));

  // A tileset's text is not kept, so it is read again to count its lines.
  const Values& values = values_of(std::prev(by_first_gid_.upper_bound(gid))->second);
  if (!values.file.empty()) Source(values.file).fail(message, property.at);
  source_->fail(message, property.at);
}

bool TileProperty::is_defined() {
  // What is at hand may answer without another file being read.
  const auto at_hand = [](const auto& item) { return item.second.values && !item.second.values->by_tile.empty(); };
  return std::ranges::any_of(by_first_gid_, at_hand) ||
         std::ranges::any_of(by_first_gid_, [this](auto& item) { return !values_of(item.second).by_tile.empty(); });
}

TileProperty::Values TileProperty::select(const std::vector<Property>& properties,
                                          const std::filesystem::path& file) const {
  Values values{.file = file};
  for (const Property& property : properties) {
    if (same_name(property.name, name_)) values.by_tile[property.tile] = property;
  }
  return values;
}

const TileProperty::Values& TileProperty::values_of(Entry& entry) {
  if (entry.values) return *entry.values;
  entry.values = &entry.embedded;
  if (entry.tileset->file.empty()) return *entry.values;

  std::string relative = entry.tileset->file;
  std::ranges::replace(relative, '\\', '/');
  const std::filesystem::path file = source_->file().parent_path() / relative;

  std::error_code error;
  const std::filesystem::path identity = std::filesystem::canonical(file, error);
  if (error) {
    if (!absent_) absent_ = entry.tileset;
    return *entry.values;
  }

  if (!by_file_.contains(identity)) by_file_[identity] = select(read_tileset(file), file);
  entry.values = &by_file_[identity];
  return *entry.values;
}

}  // namespace fray::map::tiled
