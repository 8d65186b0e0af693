#include "read/gltf.hpp"

#include <algorithm>
#include <cstddef>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include <fmt/core.h>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>

#include <fray/gltf/file.hpp>
#include <fray/map/load.hpp>

namespace fray::map_import {
namespace {

/// A primitive's triangles, as three numbers of vertices each.
std::vector<double> triangle_list(std::vector<double> order, int mode) {
  if (mode == TINYGLTF_MODE_TRIANGLES) return order;

  std::vector<double> list;
  for (std::size_t at = 0; at + 2 < order.size(); ++at) {
    if (mode == TINYGLTF_MODE_TRIANGLE_FAN) {
      list.insert(list.end(), {order[at + 1], order[at + 2], order[0]});
    } else {
      list.insert(list.end(), {order[at], order[at + 1 + at % 2], order[at + 2 - at % 2]});
    }
  }
  return list;
}

void check_triangles(std::size_t count) {
  if (count > kMaxTriangles)
    throw gltf::Error(fmt::format("the mesh is over the limit of {} triangles", kMaxTriangles));
}

void add_primitive(const tinygltf::Model& model, const tinygltf::Primitive& primitive, Mesh& mesh) {
  const auto position = primitive.attributes.find("POSITION");
  const bool surface = primitive.mode >= TINYGLTF_MODE_TRIANGLES && primitive.mode <= TINYGLTF_MODE_TRIANGLE_FAN;
  if (!surface || position == primitive.attributes.end()) return;

  const std::vector<double> points = gltf::read_numbers(model, position->second, 3);
  const std::size_t count = points.size() / 3;
  std::vector<double> order;
  if (primitive.indices >= 0) {
    order = gltf::read_numbers(model, primitive.indices, 1);
  } else {
    while (order.size() < count) order.push_back(static_cast<double>(order.size()));
  }

  const auto vertex = [&](double number) {
    if (!(number >= 0 && number < static_cast<double>(count))) {
      throw gltf::Error(fmt::format("accessors[{}] names vertex {}, of only {}", primitive.indices, number, count));
    }
    const std::size_t at = 3 * static_cast<std::size_t>(number);
    return Vec3{points[at], points[at + 1], points[at + 2]};
  };
  const std::vector<double> list = triangle_list(std::move(order), primitive.mode);
  check_triangles(mesh.size() + list.size() / 3);
  for (std::size_t at = 0; at + 2 < list.size(); at += 3) {
    mesh.push_back({vertex(list[at]), vertex(list[at + 1]), vertex(list[at + 2])});
  }
}

glm::dmat4 transform_of(const std::vector<double>& move, const std::vector<double>& turn,
                        const std::vector<double>& scale, std::size_t at = 0) {
  glm::dmat4 matrix{1};
  if (move.size() >= 3 * at + 3) matrix = glm::translate(matrix, {move[3 * at], move[3 * at + 1], move[3 * at + 2]});
  if (turn.size() >= 4 * at + 4) {
    matrix *=
        glm::mat4_cast(glm::normalize(glm::dquat{turn[4 * at + 3], turn[4 * at], turn[4 * at + 1], turn[4 * at + 2]}));
  }
  if (scale.size() >= 3 * at + 3) matrix = glm::scale(matrix, {scale[3 * at], scale[3 * at + 1], scale[3 * at + 2]});
  return matrix;
}

glm::dmat4 transform_of(const tinygltf::Node& node) {
  if (node.matrix.size() != 16) return transform_of(node.translation, node.rotation, node.scale);

  glm::dmat4 matrix{1};
  for (int each = 0; each < 16; ++each) matrix[each / 4][each % 4] = node.matrix[each];
  return matrix;
}

void add_copy(const Mesh& shape, const glm::dmat4& matrix, Mesh& mesh) {
  check_triangles(mesh.size() + shape.size());
  const bool mirrored = glm::determinant(matrix) < 0;
  for (Triangle triangle : shape) {
    for (Vec3& corner : triangle) {
      const glm::dvec4 point = matrix * glm::dvec4{corner.x, corner.y, corner.z, 1};
      corner = {point[0], point[1], point[2]};
    }
    if (mirrored) std::swap(triangle[1], triangle[2]);
    mesh.push_back(triangle);
  }
}

/// Once, or wherever EXT_mesh_gpu_instancing says.
void add_instances(const tinygltf::Model& model, const tinygltf::Node& node, const Mesh& shape,
                   const glm::dmat4& matrix, Mesh& mesh) {
  const auto instancing = node.extensions.find("EXT_mesh_gpu_instancing");
  if (instancing == node.extensions.end() || !instancing->second.Has("attributes")) {
    add_copy(shape, matrix, mesh);
    return;
  }

  const tinygltf::Value& attributes = instancing->second.Get("attributes");
  const auto read = [&](const std::string& name, std::size_t width) {
    return attributes.Has(name) ? gltf::read_numbers(model, attributes.Get(name).GetNumberAsInt(), width)
                                : std::vector<double>{};
  };
  const auto move = read("TRANSLATION", 3);
  const auto turn = read("ROTATION", 4);
  const auto scale = read("SCALE", 3);
  const std::size_t count = std::max({move.size() / 3, turn.size() / 4, scale.size() / 3});
  for (std::size_t at = 0; at < count; ++at) add_copy(shape, matrix * transform_of(move, turn, scale, at), mesh);
}

/// The default scene's, or with no scene every node that is nobody's child.
std::vector<int> root_nodes(const tinygltf::Model& model) {
  if (!model.scenes.empty()) return gltf::item(model.scenes, std::max(model.defaultScene, 0), "scenes").nodes;

  std::vector<bool> is_child(model.nodes.size());
  for (const tinygltf::Node& node : model.nodes) {
    for (const int child : node.children) {
      gltf::item(model.nodes, child, "nodes");
      is_child[child] = true;
    }
  }

  std::vector<int> roots;
  for (int node = 0; node < std::ssize(model.nodes); ++node) {
    if (!is_child[node]) roots.push_back(node);
  }
  return roots;
}

Mesh triangles_of(const tinygltf::Model& model) {
  std::vector<Mesh> shapes;
  std::size_t in_shapes = 0;
  for (const tinygltf::Mesh& each : model.meshes) {
    Mesh& shape = shapes.emplace_back();
    for (const tinygltf::Primitive& primitive : each.primitives) add_primitive(model, primitive, shape);
    in_shapes += shape.size();
    check_triangles(in_shapes);
  }

  std::vector<std::pair<int, glm::dmat4>> waiting;
  for (const int root : root_nodes(model)) waiting.emplace_back(root, glm::dmat4{1});

  Mesh mesh;
  std::vector<bool> seen(model.nodes.size());
  while (!waiting.empty()) {
    const auto [number, parent] = waiting.back();
    waiting.pop_back();
    const tinygltf::Node& node = gltf::item(model.nodes, number, "nodes");
    if (seen[number]) throw gltf::Error(fmt::format("nodes[{}] has two parents, or is its own ancestor", number));
    seen[number] = true;

    const glm::dmat4 matrix = parent * transform_of(node);
    if (node.mesh >= 0) add_instances(model, node, gltf::item(shapes, node.mesh, "meshes"), matrix, mesh);
    for (const int child : node.children) waiting.emplace_back(child, matrix);
  }
  return mesh;
}

}  // namespace

Mesh read_gltf(const std::filesystem::path& file, std::string_view bytes) {
  try {
    const tinygltf::Model model = gltf::load(file, bytes);
    gltf::refuse_compressed(model);
    return triangles_of(model);
  } catch (const gltf::Error& error) {
    throw map::Error(file, 0, error.what());
  }
}

}  // namespace fray::map_import
