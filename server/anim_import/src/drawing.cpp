#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <sstream>

#include <fmt/core.h>
#include <pugixml.hpp>

#include <fray/anim_import/drawing.hpp>

namespace fray::anim_import {
namespace {

constexpr double kPageWidth = 900;
constexpr double kRowHeight = 250;
constexpr double kPanelTop = 40;
constexpr double kPanelHeight = 180;
constexpr double kMapLeft = 20;
constexpr double kChartLeft = 270;
constexpr double kChartWidth = 520;
/// Metres. A sway is not blown up to look like a journey.
constexpr double kLeastSpan = 0.5;

constexpr const char* kFaint = "#c8ccd2";
constexpr const char* kInk = "#20242a";
constexpr const char* kEventColour = "#c2410c";

struct Spot {
  double x;
  double y;
};

struct Axis {
  const char* label;
  const char* colour;
  double Vec3::* part;
};

constexpr std::array<Axis, 3> kChartAxes{
    {{"ahead", "#1d4ed8", &Vec3::z}, {"left", "#a21caf", &Vec3::x}, {"up", "#15803d", &Vec3::y}}};

void set_number(pugi::xml_node node, const char* name, double number) {
  node.append_attribute(name) = fmt::format("{:.1f}", number).c_str();
}

/// One clip's strip of the page.
class Strip {
 public:
  Strip(pugi::xml_node group, const Clip& clip) : group_(group), clip_(clip) {
    for (const RootKey& key : clip.root) {
      for (const Axis& axis : kChartAxes) {
        low_.*axis.part = std::min(low_.*axis.part, key.offset.*axis.part);
        high_.*axis.part = std::max(high_.*axis.part, key.offset.*axis.part);
      }
    }
  }

  void draw(const std::string& name) {
    const double degrees = root_yaw(clip_, clip_.duration) * 180 / std::numbers::pi;
    text({kMapLeft, 28}, name, kInk).append_attribute("font-weight") = "bold";
    text({kChartLeft + kChartWidth, 28},
         fmt::format("{:.2f} m, turning {:.0f}° {}", flat_distance({}, root_offset(clip_, clip_.duration)),
                     std::abs(degrees), degrees < 0 ? "right" : "left"),
         kInk, "end");
    draw_map();
    draw_chart();
    draw_events();
  }

 private:
  /// From above with ahead at the top, so the model's left is the reader's.
  Spot on_map(Vec3 offset) const {
    const double scale = 0.75 * kPanelHeight / std::max({high_.x - low_.x, high_.z - low_.z, kLeastSpan});
    const Vec3 from_middle = offset - (low_ + high_) * 0.5;
    return {kMapLeft + kPanelHeight / 2 - from_middle.x * scale, kPanelTop + kPanelHeight / 2 - from_middle.z * scale};
  }

  double least() const { return std::min({low_.x, low_.y, low_.z}); }
  double most() const { return std::max({high_.x, high_.y, high_.z, least() + kLeastSpan}); }

  Spot on_chart(Millis at, double metres) const {
    const double part =
        static_cast<double>(at.count()) / static_cast<double>(std::max(clip_.duration, Millis{1}).count());
    return {kChartLeft + kChartWidth * part,
            kPanelTop + kPanelHeight * (0.95 - 0.9 * (metres - least()) / (most() - least()))};
  }

  void draw_map() {
    frame(kMapLeft, kPanelHeight);
    text({kMapLeft, kPanelTop + kPanelHeight + 16}, "from above, ahead is up", kInk);

    std::vector<Spot> path;
    for (const RootKey& key : clip_.root) {
      const Spot at = on_map(key.offset);
      path.push_back(at);
      line({at, {at.x - 12 * std::sin(key.yaw), at.y - 12 * std::cos(key.yaw)}}, "#8a919c", 1);
    }
    line(path, kChartAxes[0].colour, 2).append_attribute("class") = "path";
    dot(on_map({}), kInk);
  }

  void draw_chart() {
    frame(kChartLeft, kChartWidth);
    Millis start{};
    for (const Millis delay : clip_.delays) {
      rule(start, kFaint);
      start += delay;
    }

    const double below = kPanelTop + kPanelHeight + 16;
    text({kChartLeft, below}, "0", kInk);
    text({kChartLeft + kChartWidth, below}, fmt::format("{} ms", clip_.duration.count()), kInk, "end");
    if (clip_.root.empty()) return;

    for (const double metres : {least(), most()}) {
      text({kChartLeft - 6, on_chart({}, metres).y + 4}, fmt::format("{:.2f} m", metres), kInk, "end");
    }
    double legend = kPanelTop;
    for (const Axis& axis : kChartAxes) {
      std::vector<Spot> curve;
      curve.reserve(clip_.root.size());
      for (const RootKey& key : clip_.root) curve.push_back(on_chart(key.at, key.offset.*axis.part));
      line(curve, axis.colour, 2);

      legend += 16;
      text({kChartLeft + kChartWidth + 8, legend},
           fmt::format("{} {:.2f}", axis.label, clip_.root.back().offset.*axis.part), axis.colour);
    }
  }

  void draw_events() {
    constexpr std::size_t kLabelRows = 10;
    for (std::size_t index = 0; index < clip_.events.size(); ++index) {
      const ClipEvent& event = clip_.events[index];
      dot(on_map(root_offset(clip_, event.at)), kEventColour);
      rule(event.at, kEventColour);

      const bool late = event.at > clip_.duration / 2;
      const Spot label{on_chart(event.at, 0).x + (late ? -5 : 5),
                       kPanelTop + 16 * static_cast<double>(1 + index % kLabelRows)};
      text(label, fmt::format("{} {} ms", event.name, event.at.count()), kEventColour, late ? "end" : "start");
    }
  }

  void frame(double left, double width) {
    const double right = left + width;
    const double bottom = kPanelTop + kPanelHeight;
    line({{left, kPanelTop}, {right, kPanelTop}, {right, bottom}, {left, bottom}, {left, kPanelTop}}, kFaint, 1);
  }

  void rule(Millis at, const char* colour) {
    const double x = on_chart(at, 0).x;
    line({{x, kPanelTop}, {x, kPanelTop + kPanelHeight}}, colour, 1);
  }

  pugi::xml_node line(const std::vector<Spot>& spots, const char* colour, double width) {
    std::string points;
    for (const Spot spot : spots) points += fmt::format("{:.1f},{:.1f} ", spot.x, spot.y);

    pugi::xml_node node = group_.append_child("polyline");
    node.append_attribute("points") = points.c_str();
    node.append_attribute("fill") = "none";
    node.append_attribute("stroke") = colour;
    set_number(node, "stroke-width", width);
    return node;
  }

  void dot(Spot at, const char* colour) {
    pugi::xml_node node = group_.append_child("circle");
    set_number(node, "cx", at.x);
    set_number(node, "cy", at.y);
    set_number(node, "r", 4);
    node.append_attribute("fill") = colour;
  }

  pugi::xml_node text(Spot at, const std::string& words, const char* colour, const char* anchor = "start") {
    pugi::xml_node node = group_.append_child("text");
    set_number(node, "x", at.x);
    set_number(node, "y", at.y);
    node.append_attribute("fill") = colour;
    node.append_attribute("text-anchor") = anchor;
    node.text() = words.c_str();
    return node;
  }

  pugi::xml_node group_;
  const Clip& clip_;
  Vec3 low_;
  Vec3 high_;
};

}  // namespace

std::string draw_svg(std::span<const SourceClip> clips) {
  pugi::xml_document document;
  pugi::xml_node svg = document.append_child("svg");
  svg.append_attribute("xmlns") = "http://www.w3.org/2000/svg";
  set_number(svg, "width", kPageWidth);
  set_number(svg, "height", kRowHeight * static_cast<double>(clips.size()));
  svg.append_attribute("font-family") = "sans-serif";
  svg.append_attribute("font-size") = 13;

  pugi::xml_node paper = svg.append_child("rect");
  paper.append_attribute("width") = "100%";
  paper.append_attribute("height") = "100%";
  paper.append_attribute("fill") = "white";

  double top = 0;
  for (const SourceClip& clip : clips) {
    pugi::xml_node group = svg.append_child("g");
    group.append_attribute("transform") = fmt::format("translate(0 {})", top).c_str();
    Strip{group, clip.clip}.draw(clip.name);
    top += kRowHeight;
  }

  std::ostringstream out;
  document.save(out, " ");
  return std::move(out).str();
}

}  // namespace fray::anim_import
