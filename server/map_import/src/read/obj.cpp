#include "read/obj.hpp"

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/core.h>

#include <fray/map/text.hpp>

namespace fray::map_import {
namespace {

/// Cutting up a face that is not convex takes time that grows with the square of its corners, or worse.
constexpr std::size_t kMaxCorners = 1024;

using Words = std::vector<std::string_view>;

/// Positive if a, b and c turn the same way as a face with that normal.
double turn(Vec3 a, Vec3 b, Vec3 c, Vec3 normal) {
  const Vec3 own = normal_of({a, b, c});
  return own.x * normal.x + own.y * normal.y + own.z * normal.z;
}

Triangle corner_at(const std::vector<Vec3>& face, std::size_t at) {
  return {face[(at + face.size() - 1) % face.size()], face[at], face[(at + 1) % face.size()]};
}

bool is_ear(const std::vector<Vec3>& face, const Triangle& corner, Vec3 normal) {
  const auto covered = [&](Vec3 point) {
    return std::ranges::find(corner, point) == corner.end() && turn(corner[0], corner[1], point, normal) >= 0 &&
           turn(corner[1], corner[2], point, normal) >= 0 && turn(corner[2], corner[0], point, normal) >= 0;
  };
  return turn(corner[0], corner[1], corner[2], normal) > 0 && std::ranges::none_of(face, covered);
}

/// Clips ears, since a fan would floor over the notch of an L-shaped room.
void add_face(std::vector<Vec3> face, Mesh& mesh) {
  Vec3 normal;
  for (std::size_t at = 2; at < face.size(); ++at) normal = normal + normal_of({face[0], face[at - 1], face[at]});

  std::size_t at = 1;
  for (std::size_t tried = 0; face.size() > 3 && tried < face.size(); at %= face.size()) {
    const Triangle corner = corner_at(face, at);
    if (is_ear(face, corner, normal)) {
      mesh.push_back(corner);
      face.erase(face.begin() + static_cast<std::ptrdiff_t>(at));
      tried = 0;
    } else {
      ++at;
      ++tried;
    }
  }

  // A triangle is left, unless the face crosses itself or has no area.
  for (at = 2; at < face.size(); ++at) mesh.push_back({face[0], face[at - 1], face[at]});
}

Vec3 read_vertex(const Words& words, const map::Lines& lines) {
  if (words.size() < 4) lines.fail("a vertex needs three numbers");

  const auto number = [&](std::string_view word) {
    if (const auto value = map::parse<double>(word)) return *value;
    lines.fail(fmt::format("{} is not a number{}", map::quote(word),
                           word.find(',') == std::string_view::npos ? "" : ": export with decimal points, not commas"));
  };
  return {number(words[1]), number(words[2]), number(words[3])};
}

std::vector<Vec3> read_face(const Words& words, const std::vector<Vec3>& vertices, const map::Lines& lines) {
  if (words.size() < 4) lines.fail("a face needs three corners");
  if (words.size() > kMaxCorners + 1) {
    lines.fail(fmt::format("the face is over the limit of {} corners: export triangles", kMaxCorners));
  }

  std::vector<Vec3> face;
  for (auto word = words.begin() + 1; word != words.end(); ++word) {
    const auto index = map::parse<std::int64_t>(word->substr(0, word->find('/'))).value_or(0);
    const std::int64_t count = std::ssize(vertices);
    if (index == 0 || index > count || index < -count) {
      lines.fail(fmt::format("{} is not one of the {} vertices so far, which count from 1", map::quote(*word), count));
    }
    face.push_back(vertices[index > 0 ? index - 1 : count + index]);
  }
  return face;
}

/// The current line without its comment, joined to those that a backslash continues it on.
std::string whole_statement(map::Lines& lines) {
  std::string statement;
  do {
    statement += map::trim(lines.text().substr(0, lines.text().find('#')));
    if (!statement.ends_with('\\')) break;
    statement.back() = ' ';
  } while (lines.next());
  return statement;
}

}  // namespace

Mesh read_obj(const map::Source& source) {
  Mesh mesh;
  std::vector<Vec3> vertices;
  for (map::Lines lines{source}; lines.next();) {
    const std::string_view text = lines.text();
    if ((text[0] != 'v' && text[0] != 'f') || (text.size() > 1 && !map::is_space(text[1]))) continue;

    const std::string statement = whole_statement(lines);
    const Words words = map::words(statement);
    if (text[0] == 'v') {
      vertices.push_back(read_vertex(words, lines));
    } else {
      add_face(read_face(words, vertices, lines), mesh);
    }
    if (mesh.size() > kMaxTriangles)
      lines.fail(fmt::format("the mesh is over the limit of {} triangles", kMaxTriangles));
  }

  if (vertices.empty()) source.fail("this is not an OBJ or glTF mesh, nor a heightmap named .raw or .r16");
  return mesh;
}

}  // namespace fray::map_import
