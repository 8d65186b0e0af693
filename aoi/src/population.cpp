#include "population.hpp"

#include <utility>

namespace fray::aoi {

void Population::add(Id id, const Subject& subject) {
  if (id >= members_.size()) members_.resize(id + 1);

  Member& member = members_[id];
  member.present = true;
  member.player = subject.player;
  member.boss = subject.boss;
  member.party = subject.party;
  grid_.insert(describe(id, subject.at, false));
}

void Population::remove(Id id) {
  grid_.erase(id);
  members_[id] = {.generation = members_[id].generation + 1};
}

void Population::set_hidden(Id leader, bool hidden) {
  grid_.replace(describe(leader, grid_.group(leader).at, hidden));
}

void Population::set_party(Id id, std::uint32_t party) {
  members_[id].party = party;
  redescribe(leader_of(id));
}

void Population::board(Id rider, Id vehicle) {
  grid_.erase(rider);
  members_[rider].vehicle = vehicle;
  members_[vehicle].riders.push_back(rider);
  redescribe(vehicle);
}

void Population::leave(Id rider, Point at) {
  const Id vehicle = std::exchange(members_[rider].vehicle, kNobody);
  std::erase(members_[vehicle].riders, rider);
  redescribe(vehicle);
  grid_.insert(describe(rider, at, false));
}

Group Population::describe(Id leader, Point at, bool hidden) const {
  const Member& member = members_[leader];
  Headcount heads = Headcount::one(member.player);
  for (const Id rider : member.riders) heads += Headcount::one(members_[rider].player);

  return {.at = at,
          .leader = leader,
          .leaders_party = member.party,
          .heads = heads,
          .hidden = hidden,
          .notable = member.boss || !member.riders.empty()};
}

void Population::redescribe(Id leader) {
  const Group& group = grid_.group(leader);
  grid_.replace(describe(leader, group.at, group.hidden));
}

}  // namespace fray::aoi
