// Who is there, who rides what, and where. Knows nothing of views.
//
// A group's leader is its vehicle, or its only member. Only leaders are in the grid, which this keeps true to the
// members. Except where a function says otherwise, the ids given to it must be present.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <fray/aoi/interest.hpp>

#include "grid.hpp"

namespace fray::aoi {

struct Member {
  bool present = false;
  bool player = false;
  bool boss = false;
  std::uint32_t party = 0;
  /// How many subjects have had this id before.
  std::uint32_t generation = 0;
  Id vehicle = kNobody;
  /// Its own view radius, where that is not the settings'.
  std::optional<float> radius;
  /// In the order they boarded.
  std::vector<Id> riders;
};

/// Names one subject, and never a later one with the same id.
struct Handle {
  Id id = kNobody;
  std::uint32_t generation = 0;

  friend bool operator==(Handle, Handle) = default;
};

class Population {
 public:
  Population(const Settings& settings, Point min, Point max) : grid_{settings, min, max} {}

  /// These three take any id.
  bool contains(Id id) const { return id < members_.size() && members_[id].present; }
  bool contains(Handle handle) const { return contains(handle.id) && handle == handle_of(handle.id); }
  bool leads(Id id) const { return grid_.contains(id); }

  /// Above every id that was ever added.
  std::size_t id_limit() const { return members_.size(); }
  const Member& operator[](Id id) const { return members_[id]; }
  Handle handle_of(Id id) const { return {.id = id, .generation = members_[id].generation}; }
  Id leader_of(Id id) const { return members_[id].vehicle == kNobody ? id : members_[id].vehicle; }
  const Group& group_of(Id id) const { return grid_.group(leader_of(id)); }
  Cell cell_of(Id id) const { return grid_.cell_of(leader_of(id)); }
  const Grid& grid() const { return grid_; }

  /// Calls `visit` with each member's id, the leader's first.
  template <typename Visit>
  void for_each_member(Id leader, Headcount heads, const Visit& visit) const {
    visit(leader);
    // Most groups are one subject, and then its record need not be fetched.
    if (heads.total() == 1) return;

    for (const Id rider : members_[leader].riders) visit(rider);
  }

  template <typename Visit>
  void for_each_member(const Group& group, const Visit& visit) const {
    for_each_member(group.leader, group.heads, visit);
  }

  void add(Id id, const Subject& subject);
  /// It must ride nothing and carry nobody.
  void remove(Id id);
  void move(Id leader, Point to) { grid_.move(leader, to); }
  void teleport(Id leader, Point to) { grid_.teleport(leader, to); }
  void set_hidden(Id leader, bool hidden);
  void set_party(Id id, std::uint32_t party);
  void set_radius(Id id, std::optional<float> radius) { members_[id].radius = radius; }
  /// The rider must be alone, and the vehicle a leader.
  void board(Id rider, Id vehicle);
  void leave(Id rider, Point at);

  void visit_state(auto& visit) { visit(members_, grid_); }

 private:
  Group describe(Id leader, Point at, bool hidden) const;
  void redescribe(Id leader);

  /// By id.
  std::vector<Member> members_;
  Grid grid_;
};

}  // namespace fray::aoi
