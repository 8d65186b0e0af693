#include "views.hpp"

#include <algorithm>
#include <utility>

#include <fray/prefetch/prefetch.hpp>

namespace fray::aoi {
namespace {

// A cap above this is more likely meant as "no cap" than as a size that views will reach.
constexpr std::uint32_t kMostSlotsReserved = 256;

/// Where `id` is, or the size. The compiler vectorises the inner loop, which it cannot do for std::find.
std::size_t position_among(std::span<const Id> ids, Id id) {
  constexpr std::size_t kRun = 16;
  std::size_t first = 0;
  for (; first + kRun <= ids.size(); first += kRun) {
    std::uint32_t matches = 0;
    for (const Id other : ids.subspan(first).first<kRun>()) matches += other == id ? 1 : 0;
    if (matches > 0) break;
  }
  while (first < ids.size() && ids[first] != id) ++first;
  return first;
}

}  // namespace

void Views::grow(std::size_t limit) {
  view_index_.resize(limit, kNoView);
  watchers_.resize(limit);
}

View* Views::find(Id observer) {
  return observer < view_index_.size() && view_index_[observer] != kNoView ? &views_[view_index_[observer]] : nullptr;
}

const View* Views::find(Id observer) const {
  return observer < view_index_.size() && view_index_[observer] != kNoView ? &views_[view_index_[observer]] : nullptr;
}

std::span<const Id> Views::watchers(Id subject) const {
  if (subject >= watchers_.size()) return {};
  return watchers_[subject];
}

bool Views::holds(Id observer, Id subject) const {
  return position_among(watchers(subject), observer) < watchers(subject).size();
}

void Views::open(Id observer, Turns::Phase phase, std::uint32_t cap) {
  view_index_[observer] = static_cast<std::uint32_t>(views_.size());
  views_.push_back({.observer = observer, .phase = phase});
  views_.back().slots.reserve(std::min(cap, kMostSlotsReserved));
}

void Views::close(Id observer) {
  View* view = find(observer);
  if (view == nullptr) return;

  for (const Slot& slot : view->slots) {
    if (slot.subject != kNobody) unwatch(observer, slot.subject);
  }

  view_index_[views_.back().observer] = view_index_[observer];
  view_index_[observer] = kNoView;
  std::swap(*view, views_.back());
  views_.pop_back();
}

void Views::disturb(Id observer) {
  if (View* view = find(observer)) view->disturbed = true;
}

void Views::disturb_watchers(Id subject) {
  for (const Id observer : watchers_[subject]) disturb(observer);
}

void Views::forget(Id subject) {
  for (const Id observer : watchers_[subject]) {
    View& view = views_[view_index_[observer]];
    view.disturbed = true;
    view.removed.push_back(subject);
  }
  watchers_[subject].clear();
}

void Views::drop_removed(View& view, std::vector<Change>& changes) {
  for (const Id subject : view.removed) {
    *std::ranges::find(view.slots, subject, &Slot::subject) = {};
    changes.push_back({.observer = view.observer, .subject = subject, .kind = Change::Kind::leave});
  }
  view.removed.clear();
}

void Views::drop_unchosen(View& view, const Selection& selection, std::vector<Change>& changes) {
  const std::size_t first_leave = changes.size();
  auto next = selection.staying.begin();
  for (Slot& slot : view.slots) {
    const Selection::Seen seen = *next++;
    if (seen.subject == slot.subject) {
      slot.tier = seen.tier;
      continue;
    }

    prefetch_all<Id>(watchers_[slot.subject]);
    changes.push_back({.observer = view.observer, .subject = slot.subject, .kind = Change::Kind::leave});
    slot = {};
  }
  for (const Change& leave : std::span{changes}.subspan(first_leave)) unwatch(view.observer, leave.subject);
}

void Views::seat_newcomers(View& view, const Selection& selection, std::uint32_t update, std::vector<Change>& changes) {
  auto free = view.slots.begin();
  for (const auto [subject, tier] : selection.entering) {
    free = std::ranges::find(free, view.slots.end(), kNobody, &Slot::subject);
    if (free == view.slots.end()) free = view.slots.emplace(free);

    *free = {.subject = subject, .since = update, .tier = tier};
    watchers_[subject].push_back(view.observer);
    changes.push_back({.observer = view.observer, .subject = subject, .kind = Change::Kind::enter});
  }

  view.room = selection.room;
  view.circles = selection.circles;
  view.disturbed = false;
}

void Views::unwatch(Id observer, Id subject) {
  std::vector<Id>& watchers = watchers_[subject];
  const std::size_t found = position_among(watchers, observer);
  // A removed subject has lost its watchers already.
  if (found == watchers.size()) return;

  watchers[found] = watchers.back();
  watchers.pop_back();
}

}  // namespace fray::aoi
