#include "checks.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

#include <fmt/core.h>

#include <fray/combat/utf8.hpp>

namespace fray::anim {
namespace {

/// Far past any scene, and small enough that no sum or product of it overflows.
constexpr double kLargest = 1e6;

void require(bool holds, const char* otherwise) {
  if (!holds) throw ArchiveError(otherwise);
}

bool is_sane(double value) {
  return std::abs(value) <= kLargest;
}

bool is_sane(Vec3 point) {
  return is_sane(point.x) && is_sane(point.y) && is_sane(point.z);
}

void check_root(const Clip& clip) {
  if (clip.root.empty()) return;

  require(clip.root.front() == RootKey{}, "its first root key must be at 0, with no offset or yaw");
  require(std::ranges::adjacent_find(clip.root, std::greater_equal{}, &RootKey::at) == clip.root.end(),
          "the times of its root keys must rise");
  require(clip.root.back().at <= clip.duration, "a root key comes after its end");
  for (const RootKey& key : clip.root) {
    require(is_sane(key.offset) && is_sane(key.yaw), "a root key is not a number within a million");
  }
}

void check_events(const Clip& clip) {
  require(std::ranges::is_sorted(clip.events, {}, &ClipEvent::at), "its events must be in order of time");
  for (const ClipEvent& event : clip.events) {
    check_name("an event's name", event.name);
    if (event.at >= Millis{} && event.at <= clip.duration) continue;
    throw ArchiveError(fmt::format(R"(its event "{}" is at {} ms, outside its {} ms)", event.name, event.at.count(),
                                   clip.duration.count()));
  }
}

void check_delays(const Clip& clip) {
  if (clip.delays.empty()) return;

  for (const Millis delay : clip.delays) {
    require(delay >= Millis{} && delay <= kLongestClip, "a frame's delay must be from 0 to 10 minutes");
  }
  const Millis sum = std::accumulate(clip.delays.begin(), clip.delays.end(), Millis{});
  if (sum == clip.duration) return;
  throw ArchiveError(fmt::format("its delays add up to {} ms, but it lasts {} ms", sum.count(), clip.duration.count()));
}

void check_descriptor(const Descriptor& descriptor) {
  check_name("an animation id", descriptor.id);
  try {
    check_name("its raw id", descriptor.raw_id);
    check_name("its kind", descriptor.kind);
    require(descriptor.scale >= 0.001 && descriptor.scale <= 1000, "its scale must be from 0.001 to 1,000");
    require(is_sane(descriptor.stand), "its stand point must be within a million metres");
    require(descriptor.shadow >= 0 && is_sane(descriptor.shadow), "its shadow must be from 0 to a million metres");
  } catch (const ArchiveError& error) {
    throw ArchiveError(fmt::format(R"(animation "{}": {})", descriptor.id, error.what()));
  }
}

void check_entry(const Entry& entry) {
  check_name("a raw id", entry.raw_id);
  check_name("an action's name", entry.name);
  if (entry.duration < Millis{} || entry.duration > kLongestClip || entry.directions == 0 ||
      entry.directions > kMaxDirections || entry.size == 0 || entry.size > kMaxActionBytes) {
    throw ArchiveError(
        fmt::format(R"(action "{}" of "{}" has an impossible duration or size)", entry.name, entry.raw_id));
  }
}

}  // namespace

void check_version(std::uint32_t version) {
  require(version > 0, "it has no version");
  if (version <= kVersion) return;
  throw ArchiveError(fmt::format("it is of version {}, and this fray reads up to {}: upgrade fray", version, kVersion));
}

void check_name(std::string_view what, std::string_view name) {
  const bool plain = std::ranges::none_of(name, [](unsigned char each) { return each < ' ' || each == 0x7F; });
  if (!name.empty() && name.size() <= kLongestName && plain && is_utf8(name)) return;
  throw ArchiveError(fmt::format("{} must be 1 to {} bytes of UTF-8, with no control character", what, kLongestName));
}

void check(const Clip& clip) {
  require(clip.duration >= Millis{} && clip.duration <= kLongestClip, "it must last from 0 to 10 minutes");
  require(std::max({clip.root.size(), clip.events.size(), clip.delays.size()}) <= kMaxKeys,
          "it has more than 65,535 root keys, events or frames");
  check_root(clip);
  check_events(clip);
  check_delays(clip);
}

void check(const Directions& directions) {
  require(!directions.empty() && directions.size() <= kMaxDirections, "it must have from 1 to 64 directions");
  for (const Clip& clip : directions) check(clip);
}

void check(const Index& index) {
  std::ranges::for_each(index.descriptors, check_descriptor);
  std::ranges::for_each(index.actions, check_entry);

  const auto id = std::ranges::adjacent_find(index.descriptors, std::greater_equal{}, &Descriptor::id);
  if (id != index.descriptors.end()) {
    throw ArchiveError(fmt::format(R"(animation "{}" is listed twice, or out of order)", id->id));
  }

  const auto action = std::ranges::adjacent_find(index.actions, std::greater_equal{},
                                                 [](const Entry& entry) { return std::tie(entry.raw_id, entry.name); });
  if (action != index.actions.end()) {
    throw ArchiveError(
        fmt::format(R"(action "{}" of "{}" is listed twice, or out of order)", action->name, action->raw_id));
  }
}

}  // namespace fray::anim
