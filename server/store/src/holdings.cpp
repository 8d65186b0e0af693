#include "holdings.hpp"

#include <algorithm>

namespace fray {

// ---- Holders ----

std::uint64_t Holdings::hold(const std::string& id, std::uint64_t epoch) {
  entries_[id] = {.epoch = epoch};
  return hold_again(id);
}

std::uint64_t Holdings::hold_again(const std::string& id) {
  unheld_.erase(id);
  return entries_.at(id).holder = ++last_holder_;
}

void Holdings::let_go(const std::string& id, std::uint64_t holder) {
  const auto found = entries_.find(id);
  if (found == entries_.end() || (holder != 0 && found->second.holder != holder)) return;

  found->second.holder = 0;
  unheld_.insert(id);
}

void Holdings::lapse() {
  for (auto& [id, entry] : entries_) {
    if (!std::exchange(entry.lapsed, true) && !entry.spoiled && entry.holder != 0) lost_[id] = entry.holder;
  }
}

std::vector<std::string> Holdings::take_lost() {
  std::vector<std::string> ids;
  for (const auto& [id, holder] : std::exchange(lost_, {})) {
    if (const auto found = entries_.find(id); found != entries_.end() && found->second.holder == holder) {
      ids.push_back(id);
    }
  }
  std::ranges::sort(ids);
  return ids;
}

// ---- Saves ----

std::uint64_t Holdings::save(std::span<StoredCharacter> characters) {
  if (characters.empty()) return 0;

  const std::uint64_t number = ++last_save_;
  for (StoredCharacter& character : characters) {
    const auto found = entries_.find(character.id);
    if (found == entries_.end() || found->second.spoiled || !character.claim ||
        found->second.holder != *character.claim) {
      refused_.insert(number);
      continue;
    }
    found->second.bytes = std::move(character.bytes);
    found->second.saves.push_back(number);
    unsaved_.insert(character.id);
  }

  if (refused_.contains(number)) spread_refusals();
  return number;
}

StoreQueue::Fate Holdings::fate(std::uint64_t save) const {
  if (refused_.contains(save)) return StoreQueue::Fate::refused;
  return save <= settled_ ? StoreQueue::Fate::written : StoreQueue::Fate::waiting;
}

const std::string* Holdings::unsaved(const std::string& id) const {
  return unsaved_.contains(id) ? &entries_.at(id).bytes : nullptr;
}

void Holdings::spoil(const std::string& id) {
  Entry& entry = entries_.at(id);
  if (!std::exchange(entry.spoiled, true) && !entry.lapsed && entry.holder != 0) lost_[id] = entry.holder;

  refused_.insert(entry.saves.begin(), entry.saves.end());
  entry.saves.clear();
  unsaved_.erase(id);
}

/// Whoever shared a refused save holds half of a trade, and so does whoever has traded with them since.
void Holdings::spread_refusals() {
  const auto tainted = [&](const std::string& id) {
    return std::ranges::any_of(entries_.at(id).saves, [&](std::uint64_t save) { return refused_.contains(save); });
  };

  for (std::vector<std::string> found;; found.clear()) {
    std::ranges::copy_if(unsaved_, std::back_inserter(found), tainted);
    if (found.empty()) return;
    for (const std::string& id : found) spoil(id);
  }
}

// ---- Writes ----

std::vector<Store::Write> Holdings::begin_write() {
  writing_ = last_save_;
  const std::uint64_t serial = ++last_serial_;

  std::vector<Store::Write> writes;
  for (const std::string& id : unsaved_) {
    const Entry& entry = entries_.at(id);
    writes.push_back({.id = id, .epoch = entry.epoch, .serial = serial, .bytes = entry.bytes});
  }
  // A release waits until the saves are written. Had it gone with them in a write that failed, there would be no
  // telling whether the character is still ours to hold again.
  for (const std::string& id : unheld_) {
    if (unsaved_.contains(id)) continue;
    writes.push_back({.id = id, .epoch = entries_.at(id).epoch, .serial = serial, .release = true});
  }
  return writes;
}

void Holdings::end_write(const std::vector<Store::Write>& writes, const std::vector<std::string>& stale) {
  const auto forget = [&](const std::string& id) {
    entries_.erase(id);
    unheld_.erase(id);
  };

  if (!stale.empty()) {
    for (const std::string& id : stale) {
      spoil(id);
      if (unheld_.contains(id)) forget(id);
    }
    return spread_refusals();
  }

  settled_ = writing_;
  for (const Store::Write& write : writes) {
    if (write.release) {
      forget(write.id);
      continue;
    }

    ++saved_count_;
    Entry& entry = entries_.at(write.id);
    std::erase_if(entry.saves, [&](std::uint64_t save) { return save <= settled_; });
    if (!entry.saves.empty()) continue;

    entry.bytes = std::string{};
    unsaved_.erase(write.id);
  }
}

}  // namespace fray
