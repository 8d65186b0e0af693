// A rig's nodes as a tree, and which of them carries the body.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "skeletal/rig.hpp"

namespace fray::anim_import {

class Tree {
 public:
  /// Throws Fault if the nodes form a cycle, or are too many or too deep. They must outlive it.
  explicit Tree(const std::vector<Node>& nodes);

  /// Throws Fault unless just one has the name. "Hips" also finds "mixamorig:Hips".
  std::size_t named(const std::string& name) const;

  /// The node that carries the body in these takes; none if they move only cameras and lights.
  std::optional<std::size_t> find_root(std::span<const Take> takes) const;

  /// From the top, down to `node`.
  std::vector<std::size_t> lineage(std::size_t node) const;

  /// Whether the take has a track for `node`, or for one above or below it.
  bool concerns(const Take& take, std::size_t node) const;

 private:
  struct Survey;

  Survey survey(std::span<const Take> takes) const;
  std::vector<std::size_t> trunk(const Survey& seen) const;

  const std::vector<Node>& nodes_;
  std::vector<std::size_t> tops_;
  std::vector<std::vector<std::size_t>> children_;
  /// Each after its parent.
  std::vector<std::size_t> order_;
};

}  // namespace fray::anim_import
