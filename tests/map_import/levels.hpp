// Builds small levels of known shape, and imports them.
#pragma once

#include <limits>
#include <optional>
#include <sstream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <gmock/gmock.h>

#include <fray/map/load.hpp>
#include <fray/map_import/import.hpp>

#include "support/temp_folder.hpp"

namespace fray::map_import {

/// Faces, each anticlockwise from its front.
struct Shapes {
  Shapes& face(std::vector<Vec3> corners) {
    faces.push_back(std::move(corners));
    return *this;
  }

  /// Looks up, and slopes along x from a's height to b's.
  Shapes& sheet(Vec3 a, Vec3 b) { return face({a, {a.x, a.y, b.z}, b, {b.x, b.y, a.z}}); }
  Shapes& ground() { return sheet({-10, 0, -10}, {10, 0, 10}); }

  Shapes& bottomless_box(Vec3 a, Vec3 b) {
    face({{a.x, a.y, a.z}, {a.x, a.y, b.z}, {a.x, b.y, b.z}, {a.x, b.y, a.z}});
    face({{b.x, a.y, a.z}, {b.x, b.y, a.z}, {b.x, b.y, b.z}, {b.x, a.y, b.z}});
    face({{a.x, a.y, a.z}, {a.x, b.y, a.z}, {b.x, b.y, a.z}, {b.x, a.y, a.z}});
    face({{a.x, a.y, b.z}, {b.x, a.y, b.z}, {b.x, b.y, b.z}, {a.x, b.y, b.z}});
    return sheet({a.x, b.y, a.z}, b);
  }

  Shapes& box(Vec3 a, Vec3 b) {
    return bottomless_box(a, b).face({a, {b.x, a.y, a.z}, {b.x, a.y, b.z}, {a.x, a.y, b.z}});
  }

  std::string obj() const {
    std::ostringstream text;
    text.precision(12);
    for (const auto& corners : faces) {
      for (const Vec3 corner : corners) text << "v " << corner.x << ' ' << corner.y << ' ' << corner.z << '\n';
      text << 'f';
      for (auto back = corners.size(); back > 0; --back) text << " -" << back;
      text << '\n';
    }
    return text.str();
  }

  std::vector<std::vector<Vec3>> faces;
};

/// The length of the way between two floors, if there is one.
inline std::optional<double> walk(const Terrain& terrain, Vec3 from, Vec3 to) {
  const auto corners = terrain.path(from, to, std::numeric_limits<double>::infinity());
  if (corners.empty() || std::abs(corners.back().y - to.y) > 0.3) return std::nullopt;

  double length = 0;
  for (const Vec3 corner : corners) length += flat_distance(std::exchange(from, corner), corner);
  return length;
}

inline auto at_height(double metres) {
  return ::testing::Optional(::testing::DoubleNear(metres, 0.01));
}

class Levels : public ::testing::Test {
 protected:
  GridTerrain read(const std::string& name, std::string_view bytes, const Settings& settings = {}) {
    Imported imported = import_level(folder.write(name, bytes), settings);
    warnings = imported.warnings;
    return GridTerrain{std::move(imported.map)};
  }

  GridTerrain read(const Shapes& shapes, const Settings& settings = {}) {
    return read("level.obj", shapes.obj(), settings);
  }

  /// As `line: message`. Empty if the level is imported.
  std::string refusal(const std::string& name, std::string_view bytes, const Settings& settings = {}) {
    try {
      read(name, bytes, settings);
      return {};
    } catch (const map::Error& error) {
      EXPECT_EQ(error.file.filename(), name);
      return std::to_string(error.line) + ": " + error.what();
    }
  }

  testing::TempFolder folder;
  std::vector<std::string> warnings;
};

}  // namespace fray::map_import
