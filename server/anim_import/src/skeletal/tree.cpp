#include "skeletal/tree.hpp"

#include <algorithm>
#include <tuple>

#include <fmt/core.h>

#include <fray/content/clip_table.hpp>
#include <fray/lua_ext/nearest.hpp>

#include "file.hpp"

namespace fray::anim_import {
namespace {

constexpr std::size_t kMaxNodes = 20'000;
constexpr std::size_t kMaxDepth = 256;

/// Without the namespace that Maya and Mixamo put before it.
std::string short_name(const Node& node) {
  return lowered(node.name.substr(node.name.rfind(':') + 1));
}

/// Some exporters write a camera and its target as plain nodes, which only their names give away.
bool is_equipment(const Node& node) {
  if (node.role != Node::Role::plain) return node.role == Node::Role::equipment;
  const std::string name = short_name(node);
  return name.find("camera") != std::string::npos || name.ends_with(".target");
}

bool is_bone(const Node& node) {
  const std::string name = short_name(node);
  return node.role == Node::Role::joint || name == "root" || name == "hips" || name == "pelvis";
}

}  // namespace

/// What some takes do to each node.
struct Tree::Survey {
  struct Seen {
    bool tracked = false;
    bool travels = false;
    bool turns = false;
    /// These count all below it too, but no equipment.
    std::size_t tracked_joints = 0;
    std::size_t tracked_nodes = 0;
    std::size_t travellers = 0;
    std::size_t size = 0;

    auto weight() const { return std::tuple{tracked_joints, tracked_nodes, travellers, size}; }
  };

  std::vector<Seen> nodes;
};

Tree::Tree(const std::vector<Node>& nodes) : nodes_(nodes), children_(nodes.size()) {
  if (nodes.size() > kMaxNodes) throw Fault(fmt::format("has more nodes than the limit of {}", kMaxNodes));
  for (std::size_t node = 0; node < nodes.size(); ++node) {
    (nodes[node].parent ? children_[*nodes[node].parent] : tops_).push_back(node);
  }

  std::vector<std::size_t> depths(nodes.size());
  order_ = tops_;
  for (std::size_t next = 0; next < order_.size(); ++next) {
    const std::size_t node = order_[next];
    depths[node] = nodes[node].parent ? depths[*nodes[node].parent] + 1 : 1;
    if (depths[node] > kMaxDepth) throw Fault(fmt::format("its nodes nest deeper than the limit of {}", kMaxDepth));
    order_.insert(order_.end(), children_[node].begin(), children_[node].end());
  }

  if (const auto lost = std::ranges::find(depths, 0); lost != depths.end()) {
    throw Fault(fmt::format("its nodes form a cycle, at or above {}", quote(nodes[lost - depths.begin()].name)));
  }
}

std::size_t Tree::named(const std::string& name) const {
  std::vector<std::size_t> exact;
  std::vector<std::size_t> loose;
  std::vector<std::string_view> names;
  for (std::size_t node = 0; node < nodes_.size(); ++node) {
    if (nodes_[node].role == Node::Role::pivot) continue;
    names.emplace_back(nodes_[node].name);
    if (nodes_[node].name == name) exact.push_back(node);
    if (short_name(nodes_[node]) == lowered(name)) loose.push_back(node);
  }

  const auto& found = exact.empty() ? loose : exact;
  if (found.empty()) throw Fault("has no node " + quote(name) + plain_text(suggestion(name, names)));
  if (found.size() > 1) throw Fault(fmt::format("has {} nodes named {}: rename one", found.size(), quote(name)));
  return found.front();
}

Tree::Survey Tree::survey(std::span<const Take> takes) const {
  Survey all{std::vector<Survey::Seen>(nodes_.size())};
  for (const Take& take : takes) {
    for (const auto& [node, track] : take.tracks) {
      std::size_t owner = node;
      while (nodes_[owner].role == Node::Role::pivot && !children_[owner].empty()) owner = children_[owner].front();

      Survey::Seen& seen = all.nodes[owner];
      seen.tracked = true;
      seen.travels = seen.travels || track.translation.varies();
      seen.turns = seen.turns || track.rotation.varies();
    }
  }

  // A dolly, which holds nothing but equipment, counts as equipment.
  for (std::size_t index = order_.size(); index-- > 0;) {
    const std::size_t node = order_[index];
    Survey::Seen& seen = all.nodes[node];
    const bool dolly = !children_[node].empty() && seen.size == 0 && !is_bone(nodes_[node]);
    if (dolly || (is_equipment(nodes_[node]) && seen.tracked_joints == 0)) {
      seen = {};
      continue;
    }

    seen.tracked_joints += seen.tracked && is_bone(nodes_[node]) ? 1 : 0;
    seen.tracked_nodes += seen.tracked ? 1 : 0;
    seen.travellers += seen.travels ? 1 : 0;
    ++seen.size;
    if (!nodes_[node].parent) continue;

    Survey::Seen& above = all.nodes[*nodes_[node].parent];
    above.tracked_joints += seen.tracked_joints;
    above.tracked_nodes += seen.tracked_nodes;
    above.travellers += seen.travellers;
    above.size += seen.size;
  }
  return all;
}

/// From the top, always into the branch where most is animated. It leaves out pivots.
std::vector<std::size_t> Tree::trunk(const Survey& seen) const {
  std::vector<std::size_t> path;
  for (const auto* choices = &tops_; !choices->empty();) {
    const std::size_t best =
        std::ranges::max(*choices, {}, [&](std::size_t node) { return seen.nodes[node].weight(); });
    if (seen.nodes[best].tracked_nodes == 0) break;

    if (nodes_[best].role != Node::Role::pivot) path.push_back(best);
    choices = &children_[best];
  }
  return path;
}

std::optional<std::size_t> Tree::find_root(std::span<const Take> takes) const {
  const Survey seen = survey(takes);
  const std::vector<std::size_t> path = trunk(seen);
  if (path.empty()) return std::nullopt;

  const auto travels = [&](std::size_t node) { return seen.nodes[node].travels; };
  const auto bone_travels = [&](std::size_t node) { return is_bone(nodes_[node]) && travels(node); };
  if (std::ranges::any_of(path, bone_travels)) {
    return *std::ranges::find_if(
        path, [&](std::size_t node) { return is_bone(nodes_[node]) && (travels(node) || seen.nodes[node].turns); });
  }

  auto root = std::ranges::find_if(path, travels);
  if (root == path.end())
    return *std::ranges::find_if(path, [&](std::size_t node) { return seen.nodes[node].tracked; });

  // With no bones to go by, a node that holds only another traveller is what carries it, and not the body itself.
  for (auto below = root + 1; below != path.end(); ++below) {
    const Survey::Seen& above = seen.nodes[*(below - 1)];
    if (above.tracked_nodes > seen.nodes[*below].tracked_nodes + (above.tracked ? 1 : 0)) break;
    if (travels(*below)) root = below;
  }
  return *root;
}

std::vector<std::size_t> Tree::lineage(std::size_t node) const {
  std::vector<std::size_t> path;
  for (std::optional<std::size_t> at = node; at; at = nodes_[*at].parent) path.push_back(*at);
  std::ranges::reverse(path);
  return path;
}

bool Tree::concerns(const Take& take, std::size_t node) const {
  const auto tracked = [&](std::size_t each) { return take.tracks.contains(each); };
  const auto is_below = [&](const auto& track) { return std::ranges::count(lineage(track.first), node) > 0; };
  return std::ranges::any_of(lineage(node), tracked) || std::ranges::any_of(take.tracks, is_below);
}

}  // namespace fray::anim_import
