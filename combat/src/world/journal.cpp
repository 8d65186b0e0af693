#include "world/journal.hpp"

#include <utility>

namespace fray {

void Journal::changed(EntityId entity, unsigned parts) {
  std::uint32_t& position = positions_[entity];
  if (position >= open_.changes.size() || open_.changes[position].entity != entity) {
    position = static_cast<std::uint32_t>(open_.changes.size());
    open_.changes.push_back({entity});
  }
  open_.changes[position].parts |= parts;

  if ((parts & (Change::kMotion | Change::kAction | Change::kAttributes)) != 0) disturbed_.push_back(entity);

  constexpr unsigned kNoticed = Change::kPose | Change::kMotion | Change::kEffects | Change::kSide;
  if ((parts & kNoticed) == 0 || is_stirred_[entity.index()]) return;
  is_stirred_[entity.index()] = true;
  stirred_.push_back(entity.index());
}

std::optional<std::uint32_t> Journal::take_stirred() {
  if (stirred_.empty()) return std::nullopt;

  const std::uint32_t index = stirred_.back();
  stirred_.pop_back();
  is_stirred_[index] = false;
  return index;
}

const Events& Journal::publish() {
  std::swap(open_, published_);

  // Naming every array here makes a new one a compile error until it is cleared too.
  auto& [verdicts, strikes, hits, lost_hits, interruptions, deaths, suspicions, script_failures, changes, crossings,
         switches, landings, questions, properties, messages, kicks, admissions, calls, receipts, travels, stays,
         diplomacy, ended] = open_;
  diplomacy = false;
  ended = false;
  [](auto&... arrays) { (arrays.clear(), ...); }(
      verdicts, strikes, hits, lost_hits, interruptions, deaths, suspicions, script_failures, changes, crossings,
      switches, landings, questions, properties, messages, kicks, admissions, calls, receipts, travels, stays);
  return published_;
}

}  // namespace fray
