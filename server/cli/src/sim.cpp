// `fray sim`.
#include <fmt/core.h>

#include <fray/shard/json.hpp>
#include <fray/sim/simulate.hpp>

#include "output.hpp"

namespace fray::cli {
namespace {

/// As one word of a shell's command.
std::string shell_word(const std::string& text) {
  constexpr std::string_view kPlain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./";
  if (text.find_first_not_of(kPlain) == std::string::npos) return text;

  std::string word = "'";
  for (const char letter : text) word += letter == '\'' ? std::string{R"('\'')"} : std::string(1, letter);
  return word + "'";
}

std::string command_for(const SimOptions& options, std::uint64_t seed) {
  const bots::Swarm::Settings& swarm = options.swarm;
  const auto swap = options.swap_vm_every.count();
  return fmt::format("fray sim {}{} --bots {}{} --seconds {}{}{} --seed {}", shell_word(options.game),
                     swarm.scene.empty() ? "" : " --scene " + shell_word(swarm.scene), swarm.count,
                     swarm.play == bots::Play::walk ? " --play walk" : "", options.seconds,
                     options.faults ? " --faults" : "", swap > 0 ? fmt::format(" --swap-vm-every {}", swap) : "", seed);
}

std::map<std::string, Value> answers_of(const SimOptions& options) {
  std::map<std::string, Value> answers;
  for (const std::string& answer : options.answers) {
    const std::size_t gap = answer.find('=');
    if (gap == std::string::npos)
      throw std::invalid_argument(R"(--answer: write SERVICE=JSON, as in accounts='{"id":1}')");
    try {
      answers[answer.substr(0, gap)] = from_json(answer.substr(gap + 1));
    } catch (const std::invalid_argument& error) {
      throw std::invalid_argument("--answer " + answer.substr(0, gap) + ": " + error.what());
    }
  }
  return answers;
}

sim::Result run_seed(const Game& game, const SimOptions& options, std::uint64_t done, Format format) {
  ProgressBar bar{format};
  sim::Settings settings{options.swarm, to_millis(options.seconds)};
  settings.bots.seed += done;
  settings.record = !options.record.empty();
  settings.faults = options.faults;
  settings.swap_vm_every = options.swap_vm_every;
  settings.answers = answers_of(options);
  if (options.log) {
    settings.log = [](const std::string& line) { fmt::print(stderr, "{}\n", line); };
  } else {
    settings.progress = [&](double part) {
      bar.show((static_cast<double>(done) + part) / static_cast<double>(options.seeds));
    };
  }
  return sim::simulate(game, settings);
}

void add_to(sim::Result& total, const sim::Result& result) {
  total.hash = Random{total.hash}.next() ^ result.hash;
  total.ticks += result.ticks;
  total.violations += result.violations;
  total.deaths += result.deaths;
  total.view_checks += result.view_checks;
  total.mirror_checks += result.mirror_checks;
  total.vm_swaps += result.vm_swaps;
  for (const auto& [kind, count] : result.faults) total.faults[kind] += count;
}

Record summary(const sim::Result& result) {
  Record faults;
  for (const auto& [kind, count] : result.faults) faults.add(kind, count);

  Record record;
  record.add("hash", fmt::format("{:016x}", result.hash))
      .add("ticks", result.ticks)
      .add("violations", result.violations)
      .add("view_checks", result.view_checks)
      .add("mirror_checks", result.mirror_checks)
      .add("faults", faults)
      .add("vm_swaps", result.vm_swaps)
      .add("deaths", result.deaths);
  return record;
}

}  // namespace

int simulate(const SimOptions& options, Format format) {
  const Game game = with_cache(load_game(options.game), options.anim_cache_mb);
  sim::Result total;
  std::uint64_t failed = 0;

  for (std::uint64_t done = 0; done < options.seeds; ++done) {
    const std::uint64_t seed = options.swarm.seed + done;
    const sim::Result result = run_seed(game, options, done, format);
    add_to(total, result);

    if (result.recording) recording::save(*result.recording, options.record);
    for (const std::string& warning : result.warnings) fmt::print(stderr, "fray: warning: {}\n", warning);
    for (const std::string& violation : result.examples) fmt::print(stderr, "fray: {}\n", violation);
    if (result.violations > 0) {
      ++failed;
      fmt::print(stderr, "fray: seed {} failed. To repeat it: {}\n", seed, command_for(options, seed));
    }
    if (options.seeds > 1 && format == Format::text) continue;

    Record record = summary(result).add("seed", seed);
    add_play(record, result.bots);
    if (options.swarm.fetch_actions) {
      record.add("anim_bytes", result.animations.bytes)
          .add("anim_loads", result.animations.loads)
          .add("anim_evictions", result.animations.evictions);
    }
    record.print(format);
  }

  if (options.seeds > 1) summary(total).add("seeds", options.seeds).add("seeds_failed", failed).print(format);
  return failed == 0 ? 0 : 1;
}

}  // namespace fray::cli
