#include "selector.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <utility>

namespace fray::aoi {
namespace {

// Stands for no radius. It is finite, so a subject whose place is not is never in sight and never ranked.
constexpr float kAnyDistance = std::numeric_limits<float>::max() / 2;

std::uint32_t places(float share, std::uint32_t cap) {
  // As a float, 0.1 is a little over a tenth, and that must not round a tenth of 10 up to 2.
  constexpr double kShave = 1 - 1e-7;
  return static_cast<std::uint32_t>(std::ceil(kShave * share * cap));
}

}  // namespace

Selector::Selector(const Settings& settings, const Population& population)
    : settings_{&settings},
      population_{&population},
      empty_room_{Room::of_empty_view(settings)},
      shares_{places(settings.shares.target, settings.cap), places(settings.shares.attackers, settings.cap),
              places(settings.shares.party, settings.cap), places(settings.shares.bosses, settings.cap)},
      shortlist_{settings, population} {}

Sight Selector::sight_of(Id observer) const {
  const float usual = settings_->radius.value_or(kAnyDistance);
  const float radius = std::min((*population_)[observer].radius.value_or(usual), kAnyDistance);
  return {.from = population_->group_of(observer).at,
          .cells = population_->grid().around(population_->cell_of(observer)),
          .entering_radius = radius,
          .staying_radius = radius + settings_->margin};
}

const Selection& Selector::choose(const View& view) {
  marks_.resize(population_->id_limit());
  rest_.resize(population_->id_limit());
  selection_.staying.assign(view.slots.size(), {});
  selection_.entering.clear();
  selection_.room = empty_room_;
  selection_.circles = view.circles;

  mark(view);
  gather(view);

  take_own_group(view.observer);
  for (std::size_t priority = 0; priority < kPriorities; ++priority) take_share(favoured_[priority], shares_[priority]);
  take(admission_.admit(std::span{rest_}.first(rest_count_), selection_.room));

  unmark(view);
  return selection_;
}

void Selector::mark(const View& view) {
  std::uint16_t index = 0;
  for (const Slot& slot : view.slots) {
    if (slot.subject != kNobody) marks_[slot.subject].slot = index;
    ++index;
  }

  for (const Ties::Attacker& attacker : view.ties.attackers()) mark_tie(attacker.who, kAttacker);
  mark_tie(view.ties.target(), kTarget);
}

void Selector::unmark(const View& view) {
  for (const Slot& slot : view.slots) {
    if (slot.subject != kNobody) marks_[slot.subject].slot = kNoSlot;
  }

  for (const Ties::Attacker& attacker : view.ties.attackers()) unmark_tie(attacker.who);
  unmark_tie(view.ties.target());
}

void Selector::mark_tie(Handle subject, Claims claim) {
  if (population_->contains(subject)) marks_[population_->leader_of(subject.id)].claims |= claim;
}

void Selector::unmark_tie(Handle subject) {
  if (population_->contains(subject)) marks_[population_->leader_of(subject.id)].claims = 0;
}

void Selector::gather(const View& view) {
  const Sight sight = sight_of(view.observer);
  const Id own_leader = population_->leader_of(view.observer);
  const std::uint32_t party = (*population_)[view.observer].party;

  for (std::vector<Candidate>& favoured : favoured_) favoured.clear();
  rest_count_ = 0;

  const auto from = [&](std::span<const Group> groups) { gather(groups, sight, own_leader, party); };
  if (shortlist_.pays(sight)) {
    from(shortlist_.make(view, sight, selection_.circles));
  } else {
    population_->grid().for_each_cell(sight.cells, from);
  }
}

/// The loop works on locals, which stay in registers.
void Selector::gather(std::span<const Group> groups, const Sight& sight, Id own_leader, std::uint32_t party) {
  // Tables rather than branches, because in a crowd there is no predicting who is in the view already.
  const std::array radius{sight.entering_radius, sight.staying_radius};
  const std::array handicap{settings_->margin, 0.0F};
  const Point from = sight.from;
  const std::span marks{marks_};
  Candidate* next = rest_.data() + rest_count_;

  for (const Group& group : groups) {
    if (group.hidden || group.leader == own_leader) continue;

    Mark& mark = marks[group.leader];
    const float distance = std::sqrt(squared_distance(group.at, from));
    const std::size_t incumbent = mark.slot != kNoSlot ? 1 : 0;
    const bool in_sight = distance <= radius[incumbent];
    *next = {.rank = distance + handicap[incumbent], .leader = group.leader, .heads = group.heads};
    mark.distance = distance;

    const bool plain = !group.notable && mark.claims == 0 && (party == 0 || group.leaders_party != party);
    if (plain) [[likely]] {
      next += in_sight ? 1 : 0;
    } else if (in_sight) {
      mark.claims |= claims_of(group, party);
      if (!try_next_share(*next)) ++next;
    }
  }
  rest_count_ = next - rest_.data();
}

Selector::Claims Selector::claims_of(const Group& group, std::uint32_t party) const {
  Claims claims = 0;
  population_->for_each_member(group, [&](Id id) {
    const Member& member = (*population_)[id];
    if (party != 0 && member.party == party) claims |= kParty;
    if (member.boss) claims |= kBoss;
  });
  return claims;
}

bool Selector::try_next_share(const Candidate& candidate) {
  Claims& claims = marks_[candidate.leader].claims;
  if (claims == 0) return false;

  favoured_[std::countr_zero(claims)].push_back(candidate);
  claims &= static_cast<Claims>(claims - 1);
  return true;
}

void Selector::take_own_group(Id observer) {
  population_->for_each_member(population_->group_of(observer), [&](Id id) {
    if (id == observer) return;

    selection_.room.charge(Headcount::one((*population_)[id].player));
    take_subject(id, 0);
  });
}

void Selector::take_share(std::span<const Candidate> favoured, std::uint32_t share) {
  if (favoured.empty()) return;

  Room within_share = selection_.room;
  within_share.total = std::min(within_share.total, share);
  const std::span<const Candidate> winners = admission_.admit(favoured, within_share);
  take(winners);

  for (const Candidate& winner : winners) {
    selection_.room.charge(winner.heads);
    marks_[winner.leader].admitted = true;
    marks_[winner.leader].claims = 0;
  }
  for (const Candidate& candidate : favoured) {
    const bool admitted = std::exchange(marks_[candidate.leader].admitted, false);
    if (!admitted && !try_next_share(candidate)) rest_[rest_count_++] = candidate;
  }
}

void Selector::take(std::span<const Candidate> winners) {
  for (const Candidate& winner : winners) {
    const std::uint8_t tier = tier_at(marks_[winner.leader].distance);
    population_->for_each_member(winner.leader, winner.heads, [&](Id id) { take_subject(id, tier); });
  }
}

void Selector::take_subject(Id subject, std::uint8_t tier) {
  const std::uint16_t slot = marks_[subject].slot;
  if (slot == kNoSlot) {
    selection_.entering.push_back({.subject = subject, .tier = tier});
  } else {
    selection_.staying[slot] = {.subject = subject, .tier = tier};
  }
}

std::uint8_t Selector::tier_at(float distance) const {
  unsigned tier = 0;
  for (const float edge : settings_->tier_edges) tier += distance > edge ? 1 : 0;
  return static_cast<std::uint8_t>(tier);
}

}  // namespace fray::aoi
