#include <algorithm>

#include <fray/anim/archive.hpp>

namespace fray::anim {

const Descriptor* Archive::descriptor(std::string_view id) const {
  const auto found = std::ranges::find(descriptors, id, &Descriptor::id);
  return found == descriptors.end() ? nullptr : &*found;
}

std::optional<ClipId> Archive::clip(const Descriptor& descriptor, std::string_view action) const {
  const auto found = std::ranges::find_if(
      actions, [&](const Action& each) { return each.raw_id == descriptor.raw_id && each.name == action; });
  if (found == actions.end()) return std::nullopt;
  return static_cast<ClipId>(found - actions.begin());
}

}  // namespace fray::anim
