// A copy of one moment of a scene, which another thread can describe while the scene goes on.
#pragma once

#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "admin/request.hpp"

namespace fray::admin {

struct Still {
  struct Figure {
    EntityId id;
    std::string character;
    ArchetypeId archetype{};
    std::uint32_t faction = 0;
    Pose pose;
    std::int64_t health = 0;
    std::int64_t max_health = 0;
    MotionState motion{};
    EntityId vehicle;
    Action action;
    /// Its part of `Still::effects`.
    std::size_t first_effect = 0;
    std::size_t effect_count = 0;
    bool hidden = false;
  };

  struct Patch {
    EntityId id;
    std::uint32_t faction = 0;
    Pose pose;
    Shape shape;
  };

  struct Gate {
    bool closed = false;
    EntityId keeper;
  };

  struct View {
    EntityId player;
    aoi::Point corner;
    std::vector<std::pair<EntityId, unsigned>> tiers;
  };

  std::shared_ptr<const Rules> rules;
  std::shared_ptr<const GridTerrain> terrain;
  Time time;
  /// With any that were left out.
  std::size_t population = 0;
  std::vector<Figure> figures;
  std::vector<EffectId> effects;
  std::vector<Patch> areas;
  /// By BlockerId.
  std::vector<Gate> blockers;
  std::optional<View> view;
  std::vector<Hit> hits;
  std::vector<Strike> strikes;
};

json::value describe_still(const Still& still);

}  // namespace fray::admin
