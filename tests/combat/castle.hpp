// The Arena on other ground, from x and z -20 to 20, with floors and a gate.
//
// A rampart 4 m high runs along x 10 to 12, over a gateway at z -2 to 2 that the blocker "gate" fills. Stairs climb it
// from the east, at z 10 to 11. A bridge 2.3 m high, with no way up, covers x -10 to -6 and z -10 to 10. Walls shut in
// x -17 to -14, z 14 to 17.
#pragma once

#include "combat/arena.hpp"

namespace fray::testing {

inline GridMap draw_castle() {
  GridMap map{.width = 40, .height = 40, .origin = {-20, 0, -20}};
  for (int z = -20; z < 20; ++z) {
    for (int x = -20; x < 20; ++x) {
      const auto cell = static_cast<std::uint32_t>(map.blocked.size());
      const auto in = [&](int west, int east, int north, int south) {
        return x >= west && x < east && z >= north && z < south;
      };
      float height = in(10, 12, -20, 20) && !in(10, 12, -2, 2) ? 4 : 0;
      if (in(12, 19, 10, 11)) height = static_cast<float>(19 - x) / 2;

      map.blocked.push_back(in(-18, -13, 13, 18) && !in(-17, -14, 14, 17) ? GridMap::kWall : GridMap::kFloor);
      map.heights.push_back(height);
      if (in(10, 12, -2, 2)) map.slabs.push_back({cell, 3.5F, 4});
      if (in(-10, -6, -10, 10)) map.slabs.push_back({cell, 2.1F, 2.3F});
    }
  }
  return map;
}

struct CastleTest : ArenaTest {
  static constexpr BlockerId kGate{0};
  static constexpr double kDeck = 2.3F;

  CastleTest() {
    terrain = GridTerrain{GridTerrain{draw_castle()}, {{.key = "gate", .at = {11, 0, 0}, .size = {2, 3.5, 4}}}};
  }

  void set_gate(bool shut) { world().perform({.deed = deed::SetBlocker{"gate", shut}}); }
  bool closed() { return world().terrain().closed(kGate); }
  void run(Millis time) {
    for (const Time end = world().now() + time; world().now() < end;) run_to(std::min(end, world().now() + 50ms));
  }

  /// It bites for 1 within 2 m.
  ArchetypeId add_hound(double aggro) {
    const SkillId bite = add_damage(1);
    rules.skills[bite].range = 2;
    return rules.archetypes.add({.key = "hound",
                                 .faction = 2,
                                 .skills = {bite},
                                 .mind = Mind{.aggro = aggro, .leash = 60, .tactics = {{bite}}}});
  }
};

}  // namespace fray::testing
