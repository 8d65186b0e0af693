// The parts of an archetype's row that have files of their own.
#pragma once

#include "loading.hpp"

namespace fray::content {

/// `seats`, `slots`, `handling` and `needs_driver`.
void read_vehicle(const Record& row, const Loading& loading, Archetype& archetype);

/// `skills` are all that the archetype has, and are `complete` unless a problem may hide some.
Mind read_mind(const Field& field, const std::vector<SkillId>& skills, bool complete, Loading& loading);

/// Numbers the factions and parties that the archetypes and game.toml name, by name, and reads the stances.
void read_sides(const std::vector<Declared>& archetypes, Loading& loading);

/// An archetype's `properties`.
std::map<PropertyId, fray::Value> read_initial_values(const Field& field, const Loading& loading);

}  // namespace fray::content
