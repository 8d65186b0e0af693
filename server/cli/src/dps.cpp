// `fray dps`.
#include <charconv>
#include <fstream>
#include <stdexcept>

#include <fmt/format.h>

#include <fray/workbench/dps.hpp>

#include "output.hpp"

namespace fray::cli {
namespace {

std::string trimmed(std::string text) {
  text.erase(text.find_last_not_of(' ') + 1);
  return text.erase(0, text.find_first_not_of(' '));
}

workbench::Trial trial_of(const DpsOptions& options) {
  workbench::Trial trial = options.trial;
  trial.duration = to_millis(options.seconds);
  trial.health = options.health_percent / 100;
  for (std::string& skill : trial.rotation) skill = trimmed(skill);
  for (std::string& talent : trial.talents) talent = trimmed(talent);

  for (const std::string& item : options.gear) {
    const std::size_t sign = item.find('=');
    // With no slot named, it gets one of its own.
    trial.gear[trimmed(item.substr(0, sign))] = trimmed(sign == std::string::npos ? item : item.substr(sign + 1));
  }
  for (const std::string& item : options.ranks) {
    const std::size_t sign = item.rfind('=');
    const std::string number = sign == std::string::npos ? "" : trimmed(item.substr(sign + 1));
    const char* last = number.data() + number.size();

    const auto [end, error] = std::from_chars(number.data(), last, trial.ranks[trimmed(item.substr(0, sign))]);
    if (error != std::errc{} || end != last) {
      throw std::invalid_argument(fmt::format("--rank \"{}\" is not a skill and a rank, such as fireball=2", item));
    }
  }
  return trial;
}

Record record_of(const workbench::DpsReport& report) {
  std::vector<Record> shares;
  for (const workbench::Share& share : report.shares) {
    shares.emplace_back()
        .add("name", share.name)
        .add("kind", share.effect ? "effect" : "skill")
        .add("damage", share.damage)
        .add("share", share.part)
        .add("casts", share.casts)
        .add("hits", share.hits)
        .add("crits", share.crits)
        .add("misses", share.misses);
  }
  std::vector<Record> unused;
  for (const auto& [skill, refusal] : report.unused) {
    unused.emplace_back().add("skill", skill).add("reason", refusal ? name(*refusal) : "no_turn");
  }

  const auto seconds = [](Millis time) { return std::chrono::duration<double>{time}.count(); };
  return Record{}
      .add("archetype", report.trial.archetype)
      .add("rotation", fmt::to_string(fmt::join(report.trial.rotation, ",")))
      .add("seconds", seconds(report.trial.duration))
      .add("seeds", report.trial.seeds)
      .add("mean", report.dps.mean)
      .add("stddev", report.dps.deviation)
      .add("min", report.dps.min)
      .add("p5", report.dps.p5)
      .add("median", report.dps.median)
      .add("p95", report.dps.p95)
      .add("max", report.dps.max)
      .add("starved_s", report.starved)
      .add("target_health", report.target_health)
      .add("shares", shares)
      .add("unused", unused)
      .add("slice_s", seconds(report.slice))
      .add("timeline", report.timeline);
}

}  // namespace

int dps(const DpsOptions& options, Format format) {
  const Game game = load_game(options.game);
  const workbench::DpsReport report = [&] {
    ProgressBar bar{format};
    workbench::Trial trial = trial_of(options);
    if (options.log) {
      trial.log = [](const std::string& line) { fmt::print(stderr, "{}\n", line); };
    } else {
      trial.progress = [&](double part) { bar.show(part); };
    }
    return workbench::measure_dps(game, trial);
  }();

  if (!options.chart.empty() && !(std::ofstream{options.chart} << as_svg(report) << std::flush)) {
    throw std::runtime_error(fmt::format("cannot write the chart to {}", options.chart));
  }

  if (format == Format::json) {
    record_of(report).print(format);
  } else {
    fmt::print("{}", as_text(report));
  }
  return 0;
}

}  // namespace fray::cli
