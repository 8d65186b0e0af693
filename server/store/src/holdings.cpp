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
  refuse_release(id);
  return entries_.at(id).holder = ++last_holder_;
}

void Holdings::let_go(const std::string& id, std::uint64_t holder) {
  const auto found = entries_.find(id);
  if (found == entries_.end() || (holder != 0 && found->second.holder != holder)) return;

  found->second.holder = 0;
  unheld_.insert(id);
}

std::uint64_t Holdings::release(const std::string& id, const Claim& claim) {
  const std::uint64_t number = ++last_save_;
  if (holds(id, claim)) {
    let_go(id, *claim);
    releases_[id] = number;
  } else {
    refused_.insert(number);
  }
  return number;
}

bool Holdings::holds(const std::string& id, const Claim& claim) const {
  const auto found = entries_.find(id);
  return claim && found != entries_.end() && found->second.holder == *claim;
}

void Holdings::refuse_release(const std::string& id) {
  if (const auto release = releases_.extract(id)) refused_.insert(release.mapped());
}

void Holdings::lapse() {
  for (auto& [id, entry] : entries_) {
    if (!std::exchange(entry.lapsed, true) && !entry.spoiled && entry.holder != 0) lost_[id] = entry.holder;
  }
}

bool Holdings::lost(const std::string& id) const {
  const auto found = entries_.find(id);
  return found != entries_.end() && (found->second.lapsed || found->second.spoiled);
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

std::uint64_t Holdings::save(std::span<Save> characters) {
  if (characters.empty()) return 0;

  const std::uint64_t number = ++last_save_;
  for (Save& character : characters) {
    const auto found = entries_.find(character.id);
    if (!holds(character.id, character.claim) || found->second.spoiled) {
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

std::uint64_t Holdings::hand_over(std::span<Save> characters, ShardId to, std::string letter) {
  const std::uint64_t number = save(characters);
  const bool waits = fate(number) == StoreQueue::Fate::waiting;

  SharedStore::Handover handover{.to = to, .letter = std::move(letter)};
  for (const Save& character : characters) {
    if (character.claim) let_go(character.id, *character.claim);
    if (waits && !std::exchange(entries_.at(character.id).leaving, true)) handover.ids.push_back(character.id);
  }

  if (waits) handovers_.emplace(number, std::move(handover));
  return number;
}

StoreQueue::Fate Holdings::fate(std::uint64_t save) const {
  if (refused_.contains(save)) return StoreQueue::Fate::refused;

  // A release comes a write later than its character's last save.
  const bool waits = save > settled_ || std::ranges::any_of(releases_, [&](auto& each) { return each.second == save; });
  return waits ? StoreQueue::Fate::waiting : StoreQueue::Fate::written;
}

const std::string* Holdings::unsaved(const std::string& id) const {
  return unsaved_.contains(id) ? &entries_.at(id).bytes : nullptr;
}

void Holdings::spoil(const std::string& id) {
  Entry& entry = entries_.at(id);
  if (!std::exchange(entry.spoiled, true) && !entry.lapsed && entry.holder != 0) lost_[id] = entry.holder;

  refused_.insert(entry.saves.begin(), entry.saves.end());
  for (const std::uint64_t save : std::exchange(entry.saves, {})) handovers_.erase(save);
  entry.leaving = false;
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

bool Holdings::unsettled(const std::string& id) const {
  const auto found = entries_.find(id);
  return found != entries_.end() && (found->second.leaving || !batch_.handovers.empty());
}

const Holdings::Batch& Holdings::begin_write() {
  if (!batch_.handovers.empty()) return batch_;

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

  batch_.writes = std::move(writes);
  for (const auto& [number, handover] : handovers_) batch_.handovers.push_back(handover);
  return batch_;
}

void Holdings::end_write(const std::vector<std::string>& stale) {
  const Batch batch = std::exchange(batch_, {});
  const auto forget = [&](const std::string& id) {
    entries_.erase(id);
    unheld_.erase(id);
    releases_.erase(id);
  };

  if (!stale.empty()) {
    for (const std::string& id : stale) {
      spoil(id);
      refuse_release(id);
      if (unheld_.contains(id)) forget(id);
    }
    return spread_refusals();
  }

  settled_ = writing_;
  for (const Store::Write& write : batch.writes) {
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

  handovers_.erase(handovers_.begin(), handovers_.upper_bound(settled_));
  for (const SharedStore::Handover& handover : batch.handovers) std::ranges::for_each(handover.ids, forget);
}

}  // namespace fray
