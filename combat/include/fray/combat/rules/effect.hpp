// An effect: modifiers, tags, ticks and triggers that an entity bears for a time.
#pragma once

#include <fray/combat/rules/step.hpp>

namespace fray {

/// Runs a step when something happens to the bearer, who is the step's source. It fires at most once in any chain of
/// triggers, so a chain always ends.
struct Trigger {
  enum class On : std::uint8_t {
    start,   ///< the effect is applied or renewed; here, for `expire` and for `deplete`, the source is the effect's
    expire,  ///< it runs out, rather than being removed
    cast,    ///< a cast of the bearer's is past its cast time
    deal_damage,
    take_damage,
    deal_heal,
    take_heal,
    crit,   ///< the bearer deals one
    dodge,  ///< the bearer is missed
    kill,
    death,    ///< before the bearer loses its effects
    deplete,  ///< its shield is used up, which has ended it
  };

  On on = On::deal_damage;
  /// With any, the cast or the blow must have one of them.
  Tags tags;
  /// Whether the ticks of effects and ground areas count. For `kill` and `death` they always do.
  bool periodic = false;
  double chance = 1;
  /// Kept by the bearer, so applying the effect again does not reset it.
  Millis cooldown{};
  /// Firing removes the effect.
  bool ends = false;
  Step step;
};

struct Effect {
  /// Whether applications from different sources meet, or each source has its own.
  enum class Per : std::uint8_t { target, source };
  /// What an application does when it meets an earlier one.
  enum class Stacking : std::uint8_t {
    refresh,      ///< adds a stack and renews the duration, keeping the rhythm of ticks
    extend,       ///< the same, but adds to the duration, up to `max_duration`
    replace,      ///< starts again
    strongest,    ///< both stay, and the weaker sleeps until the stronger ends
    independent,  ///< both run; past `max_stacks`, the one that ends first makes way
  };

  struct Shield {
    Amount amount;
    /// Lower ones take damage first, and of equals the oldest.
    std::int32_t order = 0;
    /// With any, it takes only damage with one of them.
    Tags tags;
  };

  std::string key;
  std::vector<std::string> formerly;
  Tags tags;
  /// None for harmful unless a friend applies it, or always if it restrains someone other than its source.
  std::optional<bool> harmful;

  /// None for no end.
  std::optional<Millis> duration;
  std::optional<DiminishingId> diminishing;
  Per per = Per::target;
  Stacking stacking = Stacking::refresh;
  /// Modifiers and the tick's amount count once for each stack.
  std::uint32_t max_stacks = 1;
  std::optional<Millis> max_duration;
  /// Of the effects of a group, the newest replaces the others, or with `strongest` they compete as one effect.
  std::optional<Tag> group;
  /// Decides which is strongest. Between equals, the size of their ticks, shields, slows and modifiers does.
  double strength = 0;

  std::vector<Modifier> modifiers;
  /// The part of its speed that it takes, after every layer. Of several slows only the greatest counts.
  double slow = 0;
  /// Blows and harmful effects with any of these do not land. Such effects that it finds are removed.
  Tags immune;
  bool hidden = false;
  /// Its bearer keeps the pose that it was found in.
  bool stop_frame = false;
  /// Each action, and the one that its bearer uses instead. Actor::clip() says which of several wins.
  std::map<std::string, std::string, std::less<>> replace;
  std::uint32_t replace_priority = 0;
  /// The effect ends when it is used up.
  std::optional<Shield> shield;

  /// After each period the bearer pays the upkeep, or loses the effect, and the tick runs. With a shape it is an aura.
  Millis period{};
  std::vector<Cost> upkeep;
  std::optional<Step> tick;
  /// Whether ticks use the attributes that the source had when it applied the effect, rather than its present ones.
  bool snapshot = true;

  std::vector<Trigger> triggers;
  /// It ends when its triggers, other than `start`, `expire` and `deplete`, have fired this often. 0 for no limit.
  std::uint32_t charges = 0;
  std::optional<ScriptId> script;

  /// Rank 2 and up, each whole.
  std::vector<Effect> higher_ranks;
};

/// Harmful effects that share one of these get shorter each time that they land on an entity.
struct Diminishing {
  std::string key;
  std::vector<std::string> formerly;
  /// The part of its duration that the first, the second and so on last. After these, none lands.
  std::vector<double> shares{1, 0.5, 0.25};
  /// The count starts again this long after the last of them has ended.
  Millis reset{15'000};
};

}  // namespace fray
