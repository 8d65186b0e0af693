// `fray sim`.
#include <fmt/core.h>

#include <fray/sim/simulate.hpp>

#include "output.hpp"

namespace fray::cli {

int simulate(const SimOptions& options, Format format) {
  const Game game = with_cache(load_game(options.game), options.anim_cache_mb);
  const sim::Result result = [&] {
    ProgressBar bar{format};
    sim::Settings settings{options.swarm, to_millis(options.seconds)};
    settings.record = !options.record.empty();
    if (options.log) {
      settings.log = [](const std::string& line) { fmt::print(stderr, "{}\n", line); };
    } else {
      settings.progress = [&](double part) { bar.show(part); };
    }
    return sim::simulate(game, settings);
  }();

  if (result.recording) recording::save(*result.recording, options.record);
  for (const std::string& warning : result.warnings) fmt::print(stderr, "fray: warning: {}\n", warning);
  for (const std::string& violation : result.examples) fmt::print(stderr, "fray: {}\n", violation);

  Record record;
  record.add("hash", fmt::format("{:016x}", result.hash))
      .add("ticks", result.ticks)
      .add("violations", result.violations)
      .add("deaths", result.deaths);
  add_play(record, result.bots);
  if (options.swarm.fetch_actions) {
    record.add("anim_bytes", result.animations.bytes)
        .add("anim_loads", result.animations.loads)
        .add("anim_evictions", result.animations.evictions);
  }
  record.print(format);
  return result.violations == 0 ? 0 : 1;
}

}  // namespace fray::cli
