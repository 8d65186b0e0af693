// Hashes of what happens in a scene.
#pragma once

#include <cstdint>

#include <fray/combat/random.hpp>
#include <fray/combat/world.hpp>

namespace fray::recording {

inline std::uint64_t fold(std::uint64_t hash, std::uint64_t number) {
  return Random{hash ^ number}.next();
}

/// Of a step's events, and of the pose, health and properties that each change left.
std::uint64_t digest(const World& world, const Events& events);

}  // namespace fray::recording
