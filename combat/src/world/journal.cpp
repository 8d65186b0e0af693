#include "world/journal.hpp"

#include <utility>

namespace fray {

void Journal::changed(EntityId entity, unsigned parts) {
  std::uint32_t& position = positions_[entity];
  if (position >= open_.changes.size() || open_.changes[position].entity != entity) {
    position = static_cast<std::uint32_t>(open_.changes.size());
    open_.changes.push_back({entity});
  }
  open_.changes[position].parts |= static_cast<std::uint16_t>(parts);

  if ((parts & (Change::kMotion | Change::kAction | Change::kAttributes)) != 0) disturbed_.push_back(entity);
}

const Events& Journal::publish() {
  std::swap(open_, published_);

  // Naming every array here makes a new one a compile error until it is cleared too.
  auto& [verdicts, strikes, hits, interruptions, deaths, suspicions, script_failures, changes, diplomacy] = open_;
  diplomacy = false;
  [](auto&... arrays) { (arrays.clear(), ...); }(verdicts, strikes, hits, interruptions, deaths, suspicions,
                                                 script_failures, changes);
  return published_;
}

}  // namespace fray
