// An SVG image of text and charts, drawn from the top down. Whatever text it is given stays text.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace fray::workbench {

class Page {
 public:
  static constexpr std::string_view kInk = "#1f2933";
  static constexpr std::string_view kFaint = "#616e7c";
  static constexpr std::string_view kBlue = "#2f6fb3";
  static constexpr std::string_view kOrange = "#d9822b";
  static constexpr std::string_view kRed = "#c0262d";

  struct Style {
    int size = 13;
    std::string_view colour = kInk;
    std::string_view anchor = "start";
    /// In characters.
    std::size_t most = 100;
  };

  /// Equal steps from left to right. It has at least one value, and none below 0.
  struct Series {
    std::string name;
    std::vector<double> values;
    std::string_view colour;
  };

  /// A level that is drawn across a chart.
  struct Limit {
    double value = 0;
    std::string name;
  };

  void line(std::string_view words, const Style& style);
  void heading(std::string_view words);
  void bar(std::string_view name, double part, std::string_view number, std::string_view colour);

  /// `left` and `right` name the ends of the axis below.
  void columns(std::span<const double> values, std::string_view left, std::string_view right);
  void curves(std::span<const Series> all, const Limit& limit, std::string_view left, std::string_view right);
  /// A row for each, with its total, and a mark wherever it is above 0.
  void strips(std::span<const Series> all, std::string_view left, std::string_view right);

  std::string finish() const;

 private:
  /// Draws a chart's scale, and moves down to its foot.
  void scale(double top);
  void axis(std::string_view left, std::string_view right);
  void text(double x, double y, std::string_view words, const Style& style);
  void box(double x, double y, double wide, double tall, std::string_view colour);

  std::string body_;
  double y_ = 12;
};

}  // namespace fray::workbench
