#include <gtest/gtest.h>

#include <fray/map/load.hpp>
#include <fray/map_import/import.hpp>

namespace fray::testing {
namespace {

TEST(ExampleArena, ItsMapIsWhatItsMeshImportsTo) {
  const std::filesystem::path maps = FRAY_SOURCE_DIR "/examples/arena/maps";
  const map_import::Imported imported = map_import::import_level(maps / "arena.obj", {.cell = 1});

  EXPECT_TRUE(imported.map == map::load(maps / "arena.fmap")) << "run the command at the top of arena.obj";
  EXPECT_TRUE(imported.warnings.empty());
}

}  // namespace
}  // namespace fray::testing
