#include "pool.hpp"

namespace fray::anim {

const std::set<std::uint64_t>* DescriptorPool::idlest() const {
  return idle_.empty() ? nullptr : &slots_.at(idle_.begin()->key).actions;
}

void DescriptorPool::enter(Part part, bool essential, std::uint64_t hash, bool busy, std::uint64_t now) {
  const auto [found, fresh] = slots_.try_emplace(part);
  Slot& slot = found->second;
  if (!fresh) idle_.erase(slot.rank);

  slot.actions.insert(hash);
  slot.rank = {essential, now, part};
  if (busy) ++slot.busy;
  if (slot.busy == 0) idle_.insert(slot.rank);
}

void DescriptorPool::leave(Part part, bool busy) {
  if (busy) --slots_.at(part).busy;
}

void DescriptorPool::remove(Part part, std::uint64_t hash) {
  Slot& slot = slots_.at(part);
  slot.actions.erase(hash);
  if (!slot.actions.empty()) return;

  idle_.erase(slot.rank);
  slots_.erase(part);
}

}  // namespace fray::anim
