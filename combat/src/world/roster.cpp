#include "world/roster.hpp"

#include <stdexcept>

namespace fray {
namespace {

constexpr std::uint64_t kGeneration = std::uint64_t{1} << static_cast<unsigned>(EntityId::kIndexBits);

}  // namespace

EntityId Roster::add(ArchetypeId archetype) {
  if (free_.empty()) {
    if (entries_.size() == kGeneration) throw std::length_error("a scene holds at most 2,097,151 entities");
    free_.push_back({entries_.size()});
    entries_.emplace_back();
  }

  const EntityId id = free_.back();
  free_.pop_back();
  entries_[id.index()] = {id, archetype};
  return id;
}

void Roster::remove(EntityId entity) {
  entries_[entity.index()] = {};

  // An index whose generations have run out is retired.
  const EntityId next{entity.value + kGeneration};
  if (next.value < kMaxAmount) free_.push_back(next);
}

std::vector<EntityId> Roster::all() const {
  std::vector<EntityId> ids;
  for (const Entry& entry : entries_) {
    if (entry.id) ids.push_back(entry.id);
  }
  return ids;
}

}  // namespace fray
