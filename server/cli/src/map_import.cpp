// `fray map import`.
#include <algorithm>
#include <filesystem>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include <fray/combat/limits.hpp>
#include <fray/map/save.hpp>

#include "map_record.hpp"

namespace fray::cli {

int import_map(const MapImportOptions& options, Format format) {
  const std::filesystem::path out =
      options.out.empty() ? std::filesystem::path{options.file}.replace_extension(".fmap").string() : options.out;
  std::error_code ignored;
  if (std::filesystem::equivalent(options.file, out, ignored))
    throw map::Error(out, 0, "--out names the level itself, which would be lost");

  map_import::Imported imported = [&] {
    ProgressBar progress{format};
    map_import::Settings settings = options.settings;
    settings.progress = [&](double part) { progress.show(part); };
    return map_import::import_level(options.file, settings);
  }();

  const GridTerrain terrain{std::move(imported.map)};
  map::save(terrain.map(), out);

  const Vec3 size = terrain.bounds().max - terrain.bounds().min;
  if (std::max({size.x, size.y, size.z}) > kLargestScene) {
    imported.warnings.push_back(
        fmt::format("the map is larger than the {} m that a scene may be: check --unit", kLargestScene));
  }

  std::vector<Record> warnings;
  for (const std::string& warning : imported.warnings) {
    fmt::print(stderr, "{}: warning: {}\n", options.file, warning);
    warnings.emplace_back().add("message", warning);
  }

  Record record = describe_map(terrain);
  if (imported.triangles > 0) record.add("triangles", imported.triangles);
  record.add("out", out.native()).add("bytes", std::filesystem::file_size(out));
  if (format == Format::json) record.add("warnings", warnings);
  record.print(format);
  return 0;
}

}  // namespace fray::cli
