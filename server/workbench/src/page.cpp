#include <algorithm>
#include <numeric>

#include <fmt/format.h>

#include <fray/workbench/page.hpp>

namespace fray::workbench {
namespace {

constexpr double kWidth = 760;
constexpr double kMargin = 24;
constexpr double kLine = 22;
constexpr double kPlotHeight = 130;
/// After the room for the numbers of a scale.
constexpr double kPlotLeft = kMargin + 56;
constexpr double kPlotWidth = kWidth - kMargin - kPlotLeft;
/// For the names and numbers beside bars.
constexpr double kNameRoom = 200;
constexpr double kNumberRoom = 150;
constexpr std::string_view kRule = "#e4e7eb";
constexpr Page::Style kFigure{.size = 12, .colour = Page::kFaint, .anchor = "end"};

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

double step_of(std::span<const double> values) {
  return kPlotWidth / static_cast<double>(values.size());
}

}  // namespace

void Page::line(std::string_view words, const Style& style) {
  y_ += style.size + 8;
  text(kMargin, y_, words, style);
}

void Page::heading(std::string_view words) {
  y_ += kLine;
  line(words, {.size = 15});
  y_ += kLine / 2;
}

void Page::bar(std::string_view name, double part, std::string_view number, std::string_view colour) {
  const double length = part * (kWidth - 2 * kMargin - kNameRoom - kNumberRoom);
  y_ += kLine;
  text(kMargin + kNameRoom - 8, y_ - 7, name, {.anchor = "end", .most = 28});
  box(kMargin + kNameRoom, y_ - kLine + 3, length, kLine - 6, colour);
  text(kMargin + kNameRoom + length + 8, y_ - 7, number, {.colour = kFaint});
}

void Page::columns(std::span<const double> values, std::string_view left, std::string_view right) {
  const double top = std::ranges::max(values);
  scale(top);
  for (double at = 0; const double value : values) {
    const double tall = top > 0 ? value / top * kPlotHeight : 0;
    box(kPlotLeft + step_of(values) * at++ + 1, y_ - tall, step_of(values) - 2, tall, kBlue);
  }
  axis(left, right);
}

void Page::curves(std::span<const Series> all, const Limit& limit, std::string_view left, std::string_view right) {
  double top = limit.value;
  for (const Series& series : all) top = std::max(top, std::ranges::max(series.values));
  const auto level = [&](double value) { return y_ - (top > 0 ? value / top * kPlotHeight : 0); };

  scale(top);
  for (double key = kPlotLeft + kPlotWidth / 2 - 40; const Series& series : all) {
    std::string points;
    for (double at = 0.5; const double value : series.values) {
      points += fmt::format("{:.1f},{:.1f} ", kPlotLeft + step_of(series.values) * at++, level(value));
    }
    body_ += fmt::format(R"(<polyline points="{}" fill="none" stroke="{}" stroke-linejoin="round"/>{})", points,
                         series.colour, '\n');
    text(key, y_ + 18, series.name, {.size = 12, .colour = series.colour});
    key += 60;
  }
  box(kPlotLeft, level(limit.value), kPlotWidth, 1, kRed);
  text(kWidth - kMargin, level(limit.value) - 4, limit.name, {.size = 12, .colour = kRed, .anchor = "end"});
  axis(left, right);
}

void Page::strips(std::span<const Series> all, std::string_view left, std::string_view right) {
  for (const Series& series : all) {
    y_ += 2 * kLine - 10;
    text(kPlotLeft - 8, y_ - 18, series.name, {.size = 12, .anchor = "end"});
    text(kPlotLeft - 8, y_ - 5, fmt::format("{:.0f}", std::reduce(series.values.begin(), series.values.end())),
         kFigure);
    box(kPlotLeft, y_, kPlotWidth, 1, kRule);

    const double step = step_of(series.values);
    for (double x = kPlotLeft; const double value : series.values) {
      if (value > 0) box(x, y_ - kLine - 4, step, kLine, series.colour);
      x += step;
    }
  }
  axis(left, right);
}

std::string Page::finish() const {
  return fmt::format(R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" )"
                     R"(font-family="sans-serif"><rect width="100%" height="100%" fill="white"/>{2}</svg>{3})",
                     kWidth, y_ + kMargin, '\n' + body_, '\n');
}

void Page::scale(double top) {
  text(kPlotLeft - 8, y_ + 4, fmt::format("{:.0f}", top), kFigure);
  box(kPlotLeft, y_, kPlotWidth, 1, kRule);
  y_ += kPlotHeight;
  text(kPlotLeft - 8, y_ + 4, "0", kFigure);
}

void Page::axis(std::string_view left, std::string_view right) {
  box(kPlotLeft, y_, kPlotWidth, 1, kFaint);
  y_ += 18;
  text(kPlotLeft, y_, left, {.size = 12, .colour = kFaint});
  text(kWidth - kMargin, y_, right, kFigure);
}

void Page::text(double x, double y, std::string_view words, const Style& style) {
  body_ += fmt::format(R"(<text x="{:.1f}" y="{:.1f}" font-size="{}" fill="{}" text-anchor="{}">{}</text>)", x, y,
                       style.size, style.colour, style.anchor, escaped(words, style.most));
  body_ += '\n';
}

void Page::box(double x, double y, double wide, double tall, std::string_view colour) {
  body_ += fmt::format(R"(<rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" fill="{}"/>)", x, y, wide, tall,
                       colour);
  body_ += '\n';
}

}  // namespace fray::workbench
