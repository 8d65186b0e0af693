// A netcheck's report as an SVG image.
#include <array>
#include <functional>

#include <fmt/format.h>

#include <fray/sim/netcheck.hpp>
#include <fray/workbench/page.hpp>

namespace fray::sim {
namespace {

using workbench::Page;
using Slice = NetReport::Slice;

double as_number(Millis time) {
  return static_cast<double>(time.count());
}

double as_number(std::uint64_t count) {
  return static_cast<double>(count);
}

Page::Series series(const NetReport& report, std::string name, auto field, std::string_view colour) {
  Page::Series made{std::move(name), {}, colour};
  for (const Slice& slice : report.timeline) made.values.push_back(as_number(slice.*field));
  return made;
}

std::string conditions(const Netcheck& settings) {
  const link::Conditions& link = settings.link;
  std::string text = fmt::format("{} ms round trip, {} ms jitter", link.rtt.count(), link.jitter.count());
  if (link.trace) text += ", a trace";
  if (link.stall > Millis{0}) text += fmt::format(", stalls of {} ms", link.stall.count());
  if (link.drop_every > Millis{0}) text += ", drops";
  if (link.outage > Millis{0}) text += fmt::format(", an outage of {} ms", link.outage.count());
  if (settings.server_stall > Millis{0}) text += ", a server stall";
  if (settings.upsets) text += ", upsets";
  if (settings.speed != 1) text += fmt::format(", a clock {:g} times as fast", settings.speed);
  return text;
}

}  // namespace

std::string as_svg(const NetReport& report) {
  const Netcheck& settings = report.settings;
  const Page::Limit window{as_number(*settings.window), fmt::format("window, {} ms", settings.window->count())};
  const std::string end = fmt::format("{:g} s", as_number(settings.duration) / 1000);
  Page page;

  page.line(fmt::format("{} of {} casts accepted, {:.1f}% of the damage without lag", report.casts_accepted,
                        report.casts_sent, report.dps_ratio * 100),
            {.size = 20});
  page.line(conditions(settings), {.colour = Page::kFaint});
  page.line(fmt::format("{}: {}", settings.archetype, fmt::join(report.rotation, ", ")), {.colour = Page::kFaint});

  page.heading(fmt::format("Delay, from stamp to arrival: median {} ms, 99% {} ms, most {} ms", report.age_p50.count(),
                           report.age_p99.count(), report.age_max.count()));
  page.curves(std::array{series(report, "", &Slice::age, Page::kBlue)}, window, "0 s", end);

  page.heading(fmt::format("Accumulated time error: most {} ms", report.time_error_max.count()));
  page.curves(std::array{series(report, "moves", &Slice::move_error, Page::kBlue),
                         series(report, "casts", &Slice::cast_error, Page::kOrange)},
              window, "0 s", end);

  page.heading("Verdicts");
  page.strips(std::array{series(report, "accepted", &Slice::accepted, Page::kBlue),
                         series(report, "stale", &Slice::stale, Page::kOrange),
                         series(report, "refused", &Slice::refused, Page::kOrange),
                         series(report, "corrected", &Slice::corrections, Page::kFaint),
                         series(report, "suspected", &Slice::suspicions, Page::kRed)},
              "0 s", end);
  return page.finish();
}

}  // namespace fray::sim
