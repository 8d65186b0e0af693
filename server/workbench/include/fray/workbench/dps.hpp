// Measures a rotation against targets that neither die nor fight back, over many seeds. docs/commands.md is the manual.
//
// Each cast is made at the millisecond that it is ready, so the result is a ceiling for a player. The same trial gives
// the same report.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <fray/combat/commands.hpp>
#include <fray/content/game.hpp>

namespace fray::workbench {

struct Trial {
  /// Empty for the first that a client may play.
  std::string archetype;
  /// By slot.
  std::map<std::string, std::string> gear;
  std::vector<std::string> talents;
  /// By skill.
  std::map<std::string, std::uint32_t> ranks;

  /// Each is a skill, or `skill:effect` to cast it only while that effect is missing. Empty for every skill that harms.
  std::vector<std::string> rotation;
  /// In strict order, round and round, rather than the first that is ready.
  bool sequence = false;

  /// Empty for one with the attributes' base values.
  std::string target;
  std::uint32_t targets = 1;
  /// From the caster's middle to the first target's edge.
  double distance = 1.5;
  /// The part of its health that each target is held at.
  double health = 1;

  Millis duration{60'000};
  std::uint32_t seeds = 200;
  std::uint64_t first_seed = 1;

  /// Gets the explained combat log of the first seed.
  std::function<void(const std::string&)> log;
  /// From 0 to 1.
  std::function<void(double)> progress;
};

/// What one skill or effect did in a mean run. A summon's are named as in "wolf: bite".
struct Share {
  std::string name;
  bool effect = false;
  double damage = 0;
  /// Of all damage, from 0 to 1.
  double part = 0;
  double casts = 0;
  /// Blows that landed, the critical ones among them, and those that did not.
  double hits = 0;
  double crits = 0;
  double misses = 0;
};

/// Of damage a second, over the seeds.
struct Spread {
  double mean = 0;
  /// Of a sample; 0 for one run.
  double deviation = 0;
  double min = 0;
  double p5 = 0;
  double median = 0;
  double p95 = 0;
  double max = 0;
};

struct DpsReport {
  /// A skill of the rotation that no run cast.
  struct Unused {
    std::string skill;
    /// None if its turn never came.
    std::optional<Refusal> refusal;
  };

  /// With the archetype and the rotation filled in.
  Trial trial;
  /// Damage a second, by seed.
  std::vector<double> runs;
  Spread dps;
  /// The greatest first.
  std::vector<Share> shares;
  std::vector<Unused> unused;
  /// Seconds of a mean run in which the caster stood idle for want of a resource.
  double starved = 0;
  /// Mean damage a second in each `slice` of the fight. The last slice may be shorter.
  std::vector<double> timeline;
  Millis slice{};
  /// A target's maximum, which is raised tenfold at a time if it would otherwise die.
  std::int64_t target_health = 0;
  bool health_raised = false;
};

/// Throws std::invalid_argument for a name that is not the game's or a setting out of range, and std::runtime_error if
/// one of the game's scripts fails.
DpsReport measure_dps(const Game& game, const Trial& trial);

/// The report with its charts, for a terminal and as an image.
std::string as_text(const DpsReport& report);
std::string as_svg(const DpsReport& report);

}  // namespace fray::workbench
