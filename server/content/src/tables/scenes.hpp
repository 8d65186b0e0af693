// The parts of a row of scenes.toml that have a file to themselves.
#pragma once

#include <memory>

#include "loading.hpp"

namespace fray::content {

/// From the row's `size` and `origin`, or its `map`. Null after a problem.
std::shared_ptr<const GridTerrain> read_terrain(const Record& row, Loading& loading);

/// A time of whole ticks, or 0.
std::optional<Millis> read_ticks(const Field& field, Millis tick, Millis max);

/// For a default, which must suit any tick. At least one.
Millis nearest_ticks(Millis time, Millis tick);

/// Needs the rest of the scene, to check that its views can hold its vehicles.
void read_interest(const Field& field, const Loading& loading, SceneDefinition& scene);

}  // namespace fray::content
