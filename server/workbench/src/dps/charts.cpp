// A report for a person: as text for a terminal, and as an SVG image.
#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include <fmt/format.h>

#include <fray/workbench/dps.hpp>
#include <fray/workbench/page.hpp>

namespace fray::workbench {
namespace {

// ---- What both show ----

constexpr std::size_t kBins = 20;

double seconds(Millis time) {
  return std::chrono::duration<double>{time}.count();
}

std::string title(const Trial& trial) {
  const std::string target = trial.target.empty() ? "a plain target" : trial.target;
  return fmt::format("{} against {}{}, {:g} s, {} {}", trial.archetype, target,
                     trial.targets > 1 ? fmt::format(" ({} of them)", trial.targets) : "", seconds(trial.duration),
                     trial.seeds, trial.seeds == 1 ? "seed" : "seeds");
}

std::string rotation(const Trial& trial) {
  return fmt::format("{}: {}", trial.sequence ? "sequence" : "priority", fmt::join(trial.rotation, ", "));
}

std::string headline(const Spread& dps) {
  return fmt::format("{:.1f} damage a second, standard deviation {:.1f}", dps.mean, dps.deviation);
}

std::string percentiles(const Spread& dps) {
  return fmt::format("min {:.1f}, 5% {:.1f}, median {:.1f}, 95% {:.1f}, max {:.1f}", dps.min, dps.p5, dps.median,
                     dps.p95, dps.max);
}

std::string label(const Share& share) {
  return share.effect ? share.name + " (effect)" : share.name;
}

/// How many runs fell in each equal part of the way from the least to the greatest.
std::vector<double> histogram(const DpsReport& report) {
  std::vector<double> bins(kBins);
  const double width = report.dps.max - report.dps.min;
  for (const double run : report.runs) {
    ++bins[width > 0 ? std::min(kBins - 1, static_cast<std::size_t>((run - report.dps.min) / width * kBins))
                     : kBins / 2];
  }
  return bins;
}

/// A value as a part of the greatest.
double height(double value, std::span<const double> all) {
  const double top = std::ranges::max(all);
  return top > 0 ? value / top : 0;
}

// ---- Text ----

constexpr int kChartRows = 5;
constexpr double kShareColumns = 20;
constexpr auto kEighths = std::to_array<std::string_view>({" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"});

std::string repeated(std::string_view text, std::size_t count) {
  std::string row;
  for (; count > 0; --count) row += text;
  return row;
}

std::string text_columns(std::span<const double> values, const std::string& left, const std::string& right) {
  const std::size_t each = std::max<std::size_t>(1, 60 / values.size());
  std::string chart;
  for (int row = kChartRows - 1; row >= 0; --row) {
    chart += row == kChartRows - 1 ? fmt::format("{:8.0f} ┤", std::ranges::max(values)) : "         │";
    for (const double value : values) {
      const auto eighths = std::lround((height(value, values) * kChartRows - row) * 8);
      chart += repeated(kEighths[std::clamp(eighths, 0L, 8L)], each);
    }
    chart.resize(chart.find_last_not_of(' ') + 1);
    chart += '\n';
  }

  const std::size_t width = each * values.size();
  return chart + fmt::format("       0 └{}\n          {}{:>{}}\n", repeated("─", width), left, right,
                             std::max(width, left.size() + right.size() + 1) - left.size());
}

std::string text_shares(const DpsReport& report) {
  std::size_t width = 0;
  for (const Share& share : report.shares) width = std::max(width, label(share).size());

  std::string table = fmt::format("{:{}}  {:>8} {:>6} {:>6} {:>6} {:>6} {:>6}\n", "", width, "dps", "casts", "hits",
                                  "crits", "misses", "share");
  for (const Share& share : report.shares) {
    const std::string bar = repeated("█", std::lround(share.part * kShareColumns));
    table += fmt::format("{:{}}  {:8.1f} {:6.1f} {:6.1f} {:6.1f} {:6.1f} {:5.1f}%{}{}\n", label(share), width,
                         share.damage / seconds(report.trial.duration), share.casts, share.hits, share.crits,
                         share.misses, share.part * 100, bar.empty() ? "" : " ", bar);
  }
  return table;
}

std::vector<std::string> remarks(const DpsReport& report) {
  std::vector<std::string> lines{fmt::format("starved of resources for {:.1f} s ({:.0f}%)", report.starved,
                                             report.starved / seconds(report.trial.duration) * 100)};
  for (const auto& [skill, refusal] : report.unused) {
    lines.push_back(fmt::format("{} was never cast: {}", skill, refusal ? describe(*refusal) : "its turn never came"));
  }
  if (report.health_raised && !report.trial.target.empty()) {
    lines.push_back(fmt::format("the target's health was raised to {}, so that it lives", report.target_health));
  }
  return lines;
}

}  // namespace

std::string as_text(const DpsReport& report) {
  const Spread& dps = report.dps;
  std::string text =
      fmt::format("{}\n{}\n\n{}\n{}\n{}\n\n{}", title(report.trial), rotation(report.trial), headline(dps),
                  percentiles(dps), fmt::join(remarks(report), "\n"), text_shares(report));

  text += "\ndamage a second through the fight\n";
  text += text_columns(report.timeline, "0 s", fmt::format("{:g} s", seconds(report.trial.duration)));
  if (dps.max > dps.min) {
    text += "\nruns, by their damage a second\n";
    text += text_columns(histogram(report), fmt::format("{:.1f}", dps.min), fmt::format("{:.1f}", dps.max));
  }
  return text;
}

std::string as_svg(const DpsReport& report) {
  const Spread& dps = report.dps;
  const double duration = seconds(report.trial.duration);
  Page page;

  page.line(headline(dps), {.size = 20});
  for (const std::string& line : {title(report.trial), rotation(report.trial), percentiles(dps)}) {
    page.line(line, {.colour = Page::kFaint});
  }
  for (const std::string& line : remarks(report)) page.line(line, {.colour = Page::kFaint});

  page.heading("Share of the damage");
  for (const Share& share : report.shares) {
    page.bar(label(share), share.damage > 0 ? share.damage / report.shares.front().damage : 0,
             fmt::format("{:.1f}%, {:.1f} dps", share.part * 100, share.damage / duration),
             share.effect ? Page::kOrange : Page::kBlue);
  }

  page.heading("Damage a second through the fight");
  page.columns(report.timeline, "0 s", fmt::format("{:g} s", duration));
  if (dps.max > dps.min) {
    page.heading("Runs, by their damage a second");
    page.columns(histogram(report), fmt::format("{:.1f}", dps.min), fmt::format("{:.1f}", dps.max));
  }
  return page.finish();
}

}  // namespace fray::workbench
