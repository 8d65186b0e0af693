// The parts of a row of scenes.toml that have a file to themselves.
#pragma once

#include <memory>

#include "loading.hpp"

namespace fray::content {

/// From the row's `size` and `origin`, or its `map`. Null after a problem.
std::shared_ptr<const GridTerrain> read_terrain(const Record& row, Loading& loading);

/// A point with ground, put on it. `terrain` is null after a problem.
std::optional<Vec3> read_place(const Field& field, const GridTerrain* terrain);

/// Both need the scene's terrain, to which the first adds.
void read_blockers(const Field& field, Loading& loading, SceneDefinition& scene);
void read_regions(const Field& field, SceneDefinition& scene);
/// From the row's `at`, its `size` or `radius`, its `yaw` and its `heights`.
Region read_region(const std::string& key, const Record& row, const GridTerrain* terrain);

/// A row's `portals` and `instanced`, which name other scenes and places in them.
struct Links {
  Field portals;
  Field instanced;
};

/// Once all the scenes are read, and are still in the order of `keys`, as `links` is.
void read_links(const std::vector<Links>& links, const Names<std::size_t>& keys, Loading& loading);

/// A time of whole ticks, or 0.
std::optional<Millis> read_ticks(const Field& field, Millis tick, Millis max);

/// For a default, which must suit any tick. At least one.
Millis nearest_ticks(Millis time, Millis tick);

/// Needs the rest of the scene, to check that its views can hold its vehicles.
void read_interest(const Field& field, const Loading& loading, SceneDefinition& scene);

}  // namespace fray::content
