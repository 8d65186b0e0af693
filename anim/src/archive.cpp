#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include <fmt/core.h>

#include <fray/anim/archive.hpp>

namespace fray::anim {
namespace {

std::pair<std::string_view, std::string_view> full_name(const Entry& entry) {
  return {entry.raw_id, entry.name};
}

}  // namespace

std::uint32_t direction_of(std::size_t directions, double yaw) {
  const double turns = yaw / (2 * std::numbers::pi);
  const auto nearest = std::lround((turns - std::floor(turns)) * static_cast<double>(directions));
  return static_cast<std::uint32_t>(static_cast<std::size_t>(nearest) % directions);
}

const Clip& facing(const Directions& directions, double yaw) {
  return directions[direction_of(directions.size(), yaw)];
}

const Descriptor* Archive::descriptor(std::string_view id) const {
  const auto found = std::ranges::find(descriptors, id, &Descriptor::id);
  return found == descriptors.end() ? nullptr : &*found;
}

void Index::sort() {
  std::ranges::sort(descriptors, {}, &Descriptor::id);
  std::ranges::sort(actions, {}, full_name);
}

const Descriptor* Index::descriptor(std::string_view id) const {
  const auto found = std::ranges::lower_bound(descriptors, id, std::less{}, &Descriptor::id);
  return found != descriptors.end() && found->id == id ? &*found : nullptr;
}

const Entry* Index::action(std::string_view raw_id, std::string_view name) const {
  const std::pair wanted{raw_id, name};
  const auto found = std::ranges::lower_bound(actions, wanted, {}, full_name);
  return found != actions.end() && full_name(*found) == wanted ? &*found : nullptr;
}

std::string hash_text(std::uint64_t hash) {
  return fmt::format("{:016x}", hash);
}

}  // namespace fray::anim
