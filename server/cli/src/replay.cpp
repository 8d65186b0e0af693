// `fray replay`.
#include <stdexcept>

#include <fmt/core.h>

#include <fray/recording/recording.hpp>
#include <fray/scene/combat_log.hpp>

#include "output.hpp"

namespace fray::cli {
namespace {

/// Returns whether the replay may go on.
bool check_origin(const ReplayOptions& options, const recording::Recording& recorded, const Game& game) {
  const auto mismatches = recording::mismatches(recorded, game);
  for (const std::string& mismatch : mismatches) fmt::print(stderr, "fray: {}: {}\n", options.file, mismatch);
  if (!mismatches.empty()) fmt::print(stderr, "fray: give --game the folder as it was then\n");
  return mismatches.empty();
}

}  // namespace

int replay(const ReplayOptions& options, Format format) {
  const recording::Recording recorded = recording::load(options.file);
  if (options.game.empty() && !std::filesystem::is_directory(recorded.folder)) {
    throw std::runtime_error(fmt::format("{}: its game was in {}, which is not here: give its folder with --game",
                                         options.file, recorded.folder.string()));
  }

  const Game game = load_game(options.game.empty() ? recorded.folder : std::filesystem::path{options.game});
  if (!check_origin(options, recorded, game)) return 1;

  recording::Replay result;
  try {
    ProgressBar bar{format};
    double steps = 0;
    result = recording::replay(recorded, game, [&](const Scene& scene, const Events& events) {
      if (!options.log) return bar.show(++steps / static_cast<double>(recorded.steps.size()));

      for (const std::string& line : CombatLog{scene.rules(), scene.world()}.lines(scene.world().now(), events)) {
        fmt::print(format == Format::json ? stderr : stdout, "{}\n", line);
      }
    });
  } catch (const std::invalid_argument& error) {
    throw std::runtime_error(fmt::format("{}: {}", options.file, error.what()));
  }

  if (result.diverged) {
    fmt::print(stderr, "fray: {}: the step at {} ms did not go as recorded; docs/replay.md lists the causes\n",
               options.file, result.diverged->time_since_epoch().count());
    if (recorded.build != recording::this_build()) {
      fmt::print(stderr, "fray: it was made by fray {}, and this is {}\n", recorded.build, recording::this_build());
    }
  }
  Record record;
  record.add("hash", fmt::format("{:016x}", result.hash)).add("ticks", result.ticks).add("scene", recorded.scene);
  record.print(format);
  return result.diverged ? 1 : 0;
}

}  // namespace fray::cli
