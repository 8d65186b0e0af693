// A report for a person: as text for a terminal, and as an SVG image.
#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include <fmt/format.h>

#include <fray/workbench/dps.hpp>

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

// ---- SVG ----

constexpr double kWidth = 760;
constexpr double kMargin = 24;
constexpr double kLine = 22;
constexpr double kPlotHeight = 130;
/// Room for the numbers of an axis, and for the names and numbers beside the shares' bars.
constexpr double kAxisRoom = 56;
constexpr double kNameRoom = 200;
constexpr double kNumberRoom = 150;
constexpr std::string_view kInk = "#1f2933";
constexpr std::string_view kFaint = "#616e7c";
constexpr std::string_view kSkillColour = "#2f6fb3";
constexpr std::string_view kEffectColour = "#d9822b";

/// At most `most` characters of UTF-8, as the text of an element.
std::string escaped(std::string_view text, std::size_t most) {
  std::string safe;
  for (std::size_t characters = 0; const char byte : text) {
    const bool begins = (static_cast<unsigned char>(byte) & 0xC0U) != 0x80;
    if (begins && ++characters > most) return safe + "…";

    const bool markup = byte == '<' || byte == '>' || byte == '&';
    safe += markup ? fmt::format("&#{};", int{byte}) : std::string(1, byte);
  }
  return safe;
}

/// Draws from the top of the page down.
class Page {
 public:
  struct Style {
    int size = 13;
    std::string_view colour = kInk;
    std::string_view anchor = "start";
    std::size_t most = 100;
  };

  void line(std::string_view words, const Style& style) {
    y_ += style.size + 8;
    text(kMargin, y_, words, style);
  }

  void heading(std::string_view words) {
    y_ += kLine;
    line(words, {.size = 15});
    y_ += kLine / 2;
  }

  void bar(std::string_view name, double part, std::string_view number, std::string_view colour) {
    const double length = part * (kWidth - 2 * kMargin - kNameRoom - kNumberRoom);
    y_ += kLine;
    text(kMargin + kNameRoom - 8, y_ - 7, name, {.anchor = "end", .most = 28});
    box(kMargin + kNameRoom, y_ - kLine + 3, length, kLine - 6, colour);
    text(kMargin + kNameRoom + length + 8, y_ - 7, number, {.colour = kFaint});
  }

  void columns(std::span<const double> values, std::string_view left, std::string_view right) {
    const double x = kMargin + kAxisRoom;
    const double each = (kWidth - kMargin - x) / static_cast<double>(values.size());
    const Style number{.size = 12, .colour = kFaint, .anchor = "end"};
    text(x - 8, y_ + 4, fmt::format("{:.0f}", std::ranges::max(values)), number);
    box(x, y_, kWidth - kMargin - x, 1, "#e4e7eb");

    y_ += kPlotHeight;
    for (double at = 0; const double value : values) {
      const double tall = height(value, values) * kPlotHeight;
      box(x + each * at++ + 1, y_ - tall, each - 2, tall, kSkillColour);
    }
    box(x, y_, kWidth - kMargin - x, 1, kFaint);
    text(x - 8, y_ + 4, "0", number);

    y_ += 18;
    text(x, y_, left, {.size = 12, .colour = kFaint});
    text(kWidth - kMargin, y_, right, number);
  }

  std::string finish() const {
    return fmt::format(R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" )"
                       R"(font-family="sans-serif"><rect width="100%" height="100%" fill="white"/>{2}</svg>{3})",
                       kWidth, y_ + kMargin, '\n' + body_, '\n');
  }

 private:
  void text(double x, double y, std::string_view words, const Style& style) {
    body_ += fmt::format(R"(<text x="{:.1f}" y="{:.1f}" font-size="{}" fill="{}" text-anchor="{}">{}</text>)", x, y,
                         style.size, style.colour, style.anchor, escaped(words, style.most));
    body_ += '\n';
  }

  void box(double x, double y, double wide, double tall, std::string_view colour) {
    body_ += fmt::format(R"(<rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" fill="{}"/>)", x, y, wide, tall,
                         colour);
    body_ += '\n';
  }

  std::string body_;
  double y_ = kMargin / 2;
};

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
    page.line(line, {.colour = kFaint});
  }
  for (const std::string& line : remarks(report)) page.line(line, {.colour = kFaint});

  page.heading("Share of the damage");
  for (const Share& share : report.shares) {
    page.bar(label(share), share.damage > 0 ? share.damage / report.shares.front().damage : 0,
             fmt::format("{:.1f}%, {:.1f} dps", share.part * 100, share.damage / duration),
             share.effect ? kEffectColour : kSkillColour);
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
