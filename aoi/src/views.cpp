#include "views.hpp"

#include <algorithm>
#include <utility>

namespace fray::aoi {
namespace {

// A cap above this is more likely meant as "no cap" than as a size that views will reach.
constexpr std::uint32_t kMostSlotsReserved = 256;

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
  auto next = selection.staying.begin();
  for (Slot& slot : view.slots) {
    const Selection::Seen seen = *next++;
    if (seen.subject == slot.subject) {
      slot.tier = seen.tier;
      continue;
    }

    unwatch(view.observer, slot.subject);
    changes.push_back({.observer = view.observer, .subject = slot.subject, .kind = Change::Kind::leave});
    slot = {};
  }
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
  view.disturbed = false;
}

void Views::unwatch(Id observer, Id subject) {
  std::vector<Id>& watchers = watchers_[subject];
  const auto found = std::ranges::find(watchers, observer);
  // A removed subject has lost its watchers already.
  if (found == watchers.end()) return;

  *found = watchers.back();
  watchers.pop_back();
}

}  // namespace fray::aoi
