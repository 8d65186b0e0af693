// `fray netcheck`, and the simulated link that it shares with `bots` and `demo`.
#include <fstream>
#include <memory>
#include <stdexcept>

#include <fmt/format.h>

#include <fray/sim/netcheck.hpp>

#include "output.hpp"

namespace fray::cli {
namespace {

Record record_of(const sim::NetReport& report) {
  Record refusals;
  for (const auto& [refusal, count] : report.refusals) refusals.add(name(refusal), count);

  Record record;
  record.add("archetype", report.settings.archetype)
      .add("rotation", fmt::to_string(fmt::join(report.rotation, ",")))
      .add("seconds", std::chrono::duration<double>{report.settings.duration}.count())
      .add("window_ms", report.settings.window->count())
      .add("casts_sent", report.casts_sent)
      .add("casts_accepted", report.casts_accepted)
      .add("casts_stale", report.refused(Refusal::stale))
      .add("casts_mistimed", report.casts_mistimed)
      .add("combos", report.combos)
      .add("refusals", refusals)
      .add("suspicions", report.suspicions)
      .add("corrections", report.corrections)
      .add("outages", report.outages)
      .add("corrections_per_outage_max", report.most_corrections_an_outage)
      .add("resumes", report.resumes)
      .add("rides", report.rides)
      .add("metres", report.metres)
      .add("delay_ms_p50", report.age_p50.count())
      .add("delay_ms_p99", report.age_p99.count())
      .add("delay_ms_max", report.age_max.count())
      .add("time_error_ms_max", report.time_error_max.count())
      .add("dps_ratio", report.dps_ratio)
      .add("gained_ms", report.gained.count());
  return record;
}

}  // namespace

link::Conditions LinkOptions::load() const {
  link::Conditions loaded = conditions;
  if (!trace.empty()) loaded.trace = std::make_shared<const link::Trace>(link::Trace::load(trace));
  link::check(loaded);
  return loaded;
}

int netcheck(const NetcheckOptions& options, Format format) {
  sim::Netcheck settings = options.settings;
  settings.link = options.link.load();
  if (settings.link.trace) settings.duration = settings.link.trace->duration();
  if (options.seconds) settings.duration = to_millis(*options.seconds);
  if (options.window > Millis{0}) settings.window = options.window;

  const Game game = load_game(options.game);
  const sim::NetReport report = [&] {
    ProgressBar bar{format};
    settings.progress = [&](double part) { bar.show(part); };
    return sim::netcheck(game, settings);
  }();

  record_of(report).print(format);
  if (!options.chart.empty() && !(std::ofstream{options.chart} << as_svg(report) << std::flush)) {
    throw std::runtime_error(fmt::format("cannot write the chart to {}", options.chart));
  }
  return 0;
}

}  // namespace fray::cli
