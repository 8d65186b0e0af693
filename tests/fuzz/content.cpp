// A game's folder: tables in TOML, CSV and workbooks, and scripts. A game that loads must also run.
#include <zip.h>

#include <fray/content/clip_table.hpp>
#include <fray/content/patch.hpp>
#include <fray/scene/scene.hpp>

#include "target.hpp"

namespace fray::fuzz {
namespace {

/// Adds what every game needs, where it is lacking.
Files completed(Files files) {
  files.try_emplace("game.toml", "name = 'Least'");
  files.try_emplace("attributes.toml", "[attack]");
  files.try_emplace("scenes.toml", "[yard]\nsize = [20, 20]");
  if (!files.contains("archetypes.csv")) files.try_emplace("archetypes.toml", "[hero]\nplayer = true");
  return files;
}

/// Has two of each of the first archetypes cast all that they know at each other.
void skirmish(const Game& game) {
  constexpr std::size_t kMostArchetypes = 6;
  Scene scene{game, {}};
  for (std::size_t row = 0; row < std::min(game.rules->archetypes.size(), kMostArchetypes); ++row) {
    const auto archetype = static_cast<ArchetypeId>(row);
    if (!game.rules->archetypes[archetype].player) continue;

    const EntityId caster = scene.spawn_player(archetype);
    const Pose pose = scene.world().pose(caster);
    const EntityId target = scene.spawn_player(archetype, pose);
    for (std::size_t skill = 0; skill < game.rules->skills.size(); ++skill) {
      scene.submit(caster, Cast{.skill = static_cast<SkillId>(skill), .target = target, .point = pose.position});
    }
  }
  for (const int time : {50, 100, 2000}) scene.step(Time{Millis{time}});
}

/// Whether it is quick to run. A larger one may be as slow as it likes.
bool modest(const SceneDefinition& scene) {
  std::uint64_t entities = 0;
  for (const auto& spawn : scene.spawns) entities += spawn.count;
  return entities < 50 && scene.terrain->map().blocked.size() < 100'000;
}

bool load_and_run(const std::filesystem::path& folder) {
  Game game;
  if (!unless<ContentError>([&] { game = load_game(folder); })) return false;

  require(breakage(game, game).saves.empty(), "a game breaks none of its own saves");
  if (modest(game.scenes.front())) skirmish(game);
  return true;
}

bool feed_folder(std::string_view input) {
  return load_and_run(lay_out(completed(unbundle(input))));
}

/// The input is the workbook's parts, since checksums would stop any change to the archive itself.
bool feed_workbook(std::string_view input) {
  const Files parts = unbundle(input);
  const auto folder = lay_out(completed({}));

  zip_t* archive = zip_open((folder / "book.xlsx").c_str(), ZIP_CREATE, nullptr);
  for (const auto& [name, bytes] : parts) {
    const auto part = zip_file_add(archive, name.c_str(), zip_source_buffer(archive, bytes.data(), bytes.size(), 0), 0);
    zip_set_file_compression(archive, part, ZIP_CM_STORE, 0);
  }
  require(zip_close(archive) == 0, "the workbook can be written");
  return load_and_run(folder);
}

bool feed_clip_table(std::string_view text) {
  return unless<ContentError>([&] { read_clip_table(lay_out("clips.csv", text)); });
}

Inputs example_games() {
  Inputs games;
  for (const char* folder :
       {"examples/starter", "examples/quest", "examples/arena", "tests/support/small_game", "tests/workbench/game"}) {
    Files files = files_in(folder);
    std::erase_if(files, [](const auto& file) {
      return file.first.starts_with("tests/") || file.first.starts_with("art/") || file.first.ends_with(".obj") ||
             file.first.ends_with(".cpp");
    });
    games.push_back(bundle(files));
  }
  return games;
}

const Target kContent{
    "content",
    {{"folder", Form::text, feed_folder, example_games},
     {"workbook", Form::text, feed_workbook},
     {"clips", Form::text, feed_clip_table, [] { return Inputs{contents("examples/arena/art/clips.csv")}; }}}};

}  // namespace
}  // namespace fray::fuzz
