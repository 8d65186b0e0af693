// Who sees whom: a capped view for each observer, chosen from the 3x3 cells around it.
//
// After every update():
// - no view holds more than `cap` subjects, or its own observer, or one that is removed, or hidden in another group;
// - a vehicle and its riders are all in a view or all out of it;
// - each observer's enters and leaves, added up, give its view.
// The same calls give the same views, and an update allocates nothing once its buffers have grown.
// A call about a subject that is not there does nothing, unless it says otherwise.
#pragma once

#include <chrono>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace fray::aoi {

/// The caller's number for a subject. Memory grows with the largest, so keep them small; one may be used again.
using Id = std::uint32_t;
inline constexpr Id kNobody = std::numeric_limits<Id>::max();
inline constexpr Id kMaxId = (1U << 24U) - 1;

/// A place on the ground, in metres. Height plays no part in interest.
struct Point {
  float x = 0;
  float z = 0;
};

/// The part of the cap (0 to 1, rounded up to whole places) that each priority may fill ahead of nearer subjects.
/// They are served in this order, after the observer's own vehicle.
struct Shares {
  float target = 0.125F;
  float attackers = 0.25F;
  float party = 0.25F;
  float bosses = 0.125F;
};

struct Settings {
  /// The side of a cell.
  float cell = 32;
  std::uint32_t cap = 128;
  /// Narrows the nine cells to a circle.
  std::optional<float> radius;
  /// Hysteresis: how far past a cell's border, the radius or a rival for its place a subject goes before it counts.
  /// Less than half a cell.
  float margin = 2;
  std::optional<std::uint32_t> player_quota;
  std::optional<std::uint32_t> npc_quota;
  Shares shares;
  /// Rising distances. Tier 0 is within the first, tier 1 within the second, and the last tier is beyond them all.
  std::vector<float> tier_edges{15, 40};
  /// How often each view is chosen again. Observers take turns; at 0, every view is chosen in every update.
  std::chrono::milliseconds refresh{250};
  std::chrono::milliseconds attacker_memory{5000};
};

struct Subject {
  Point at;
  /// Which quota it counts against.
  bool player = false;
  bool boss = false;
  /// 0 for none.
  std::uint32_t party = 0;
};

/// One place in a view. A subject keeps its slot while it stays, so the slot's index is a short alias for it.
struct Slot {
  /// kNobody while the slot is free.
  Id subject = kNobody;
  /// The value of updates() in which the subject entered.
  std::uint32_t since = 0;
  std::uint8_t tier = 0;
};

struct Change {
  enum class Kind : std::uint8_t { leave, enter };

  Id observer = kNobody;
  Id subject = kNobody;
  Kind kind = Kind::enter;

  friend constexpr bool operator==(Change, Change) = default;
};

class Interest {
 public:
  /// Covers the ground from `min` to `max`; a subject outside it counts as in the nearest cell.
  /// Throws std::invalid_argument naming a setting that cannot work.
  Interest(const Settings& settings, Point min, Point max);
  Interest(Interest&& other) noexcept;
  Interest& operator=(Interest&& other) noexcept;
  ~Interest();

  /// Views with room show it in the next update. Throws std::invalid_argument for an id in use or above kMaxId.
  void add(Id id, const Subject& subject);
  /// Also ends its view, with no leaves reported for that, and sets its riders down.
  void remove(Id id);
  /// Views notice when they are next refreshed. A rider is wherever its vehicle is, and moving it does nothing.
  void move(Id id, Point to);
  /// A move that shows in the next update: in the subject's own view, in those that lose it, and in those with room.
  void teleport(Id id, Point to);
  /// A hidden vehicle hides its riders from all but each other. A rider is never hidden alone.
  void set_hidden(Id id, bool hidden);
  void set_party(Id id, std::uint32_t party);

  /// Makes `rider` one group with `vehicle` and ends its hiding. A rider carries nobody, and a vehicle rides nothing.
  /// Throws std::invalid_argument if that would not hold, if either is not there, or if the group could never fit a
  /// view.
  void board(Id rider, Id vehicle);
  void alight(Id rider, Point at);

  /// Gives a subject a view, filled in the next update.
  void observe(Id observer);
  /// Replaces the settings' radius for one observer, from the next update; nullopt brings the settings' back.
  /// Throws std::invalid_argument for a radius that is negative or not a number.
  void set_radius(Id observer, std::optional<float> radius);
  /// kNobody for no target. This and note_attacker() do nothing for a subject without a view.
  /// A new target or attacker that is out of view has the view chosen again in the next update.
  void set_target(Id observer, Id target);
  void note_attacker(Id observer, Id attacker);

  /// Refreshes the views that are due or disturbed. An observer's changes are together: leaves, then enters, with
  /// each vehicle before its riders. They last until the next update.
  std::span<const Change> update(std::chrono::milliseconds now);
  /// How many updates there have been.
  std::uint32_t updates() const;

  /// At most `cap` slots, some of which may be free. Empty for a subject without a view.
  std::span<const Slot> view(Id observer) const;
  bool sees(Id observer, Id subject) const;
  /// Whether any view holds it.
  bool watched(Id subject) const;
  /// The corner, toward -x and -z, of the middle one of the nine cells that an observer chooses from.
  Point cell_corner(Id observer) const;

  /// Appends every subject within `radius` of `centre`, hidden or not, with riders where their vehicles are.
  /// No cap applies, and moves count at once.
  void near(Point centre, float radius, std::vector<Id>& found) const;

  /// All of its state, for a new Interest of the same settings and ground to resume from. resume() throws
  /// std::invalid_argument at bytes of the wrong shape.
  std::string checkpoint() const;
  void resume(std::string_view bytes);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace fray::aoi
