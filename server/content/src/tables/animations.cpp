// animations.toml: a row is a descriptor, and one with actions is also the raw id that holds them.
#include <algorithm>

#include <fmt/core.h>

#include "tables/rows.hpp"

namespace fray::content {
namespace {

constexpr Millis kLongestClip{600'000};
constexpr std::size_t kMaxRootKeys = 65'535;
constexpr Range kOffset{-kLargestScene, kLargestScene};

std::optional<RootKey> read_root_key(const Field& field, Millis duration) {
  const auto parts = field.is(Value::Kind::list) ? field.list(kMaxRootKeys) : std::vector<Field>{};
  if (parts.size() != 4) {
    field.error("must be [time, x, y, z]");
    return std::nullopt;
  }

  const auto at = parts[0].time({}, duration);
  const auto metres = [&](std::size_t axis) { return parts[axis].number(kOffset).value_or(0); };
  const Vec3 offset{metres(1), metres(2), metres(3)};
  if (!at) return std::nullopt;
  return RootKey{*at, offset};
}

std::vector<RootKey> read_root(const Field& field, Millis duration) {
  std::vector<RootKey> root;
  for (const Field& item : field.list(kMaxRootKeys)) {
    const auto key = read_root_key(item, duration);
    if (!key) continue;

    if (!root.empty() && key->at <= root.back().at) {
      item.error(fmt::format("must come after the key before it, which is at {} ms", root.back().at.count()));
    } else if (key->at == Millis{} && key->offset != Vec3{}) {
      item.error("must have no offset at time 0, since offsets count from where the action starts");
    }
    root.push_back(*key);
  }

  if (root.empty() || root.front().at > Millis{}) root.insert(root.begin(), RootKey{});
  return root;
}

anim::Action read_action(const Field& field, const std::string& raw_id) {
  const Record row{field, {"duration", "root", "events"}};
  const Millis duration = row["duration"].require().time(Millis{1}, kLongestClip).value_or(kLongestClip);

  Clip clip{duration, read_root(row["root"], duration)};
  for (const Field& event : row["events"].sorted_entries()) {
    clip.events.push_back({event.key(), event.time({}, duration).value_or(Millis{})});
  }
  std::ranges::stable_sort(clip.events, {}, &ClipEvent::at);
  return {.raw_id = raw_id, .name = field.key(), .directions = {clip}};
}

void read_actions(const Field& field, const std::string& raw_id, Loading& loading) {
  const auto entries = field.sorted_entries();
  if (field && !field.is(Value::Kind::table)) return;

  Actions& actions = loading.actions[raw_id];
  actions.first_clip = loading.rules.clips.size();
  for (const Field& entry : entries) {
    actions.names.add(entry.key());
    loading.game.animations.actions.push_back(read_action(entry, raw_id));
    loading.rules.clips.push_back(loading.game.animations.actions.back().directions.front());
  }
}

}  // namespace

void read_animations(const Field& file, Loading& loading) {
  auto& descriptors = loading.game.animations.descriptors;
  std::vector<std::pair<Field, std::size_t>> variants;

  for (const Field& field : declare_rows(file, loading.animations)) {
    const Record row{field, {"raw", "scale", "actions"}};
    const auto raw = row["raw"] ? row["raw"].reference(loading.animations) : descriptors.size();

    descriptors.push_back({.id = field.key(),
                           .raw_id = raw ? std::string{loading.animations.current()[*raw]} : "",
                           .scale = row["scale"].fraction({0.001, 1000}).value_or(1)});
    if (descriptors.back().raw_id == field.key()) {
      read_actions(row["actions"], field.key(), loading);
    } else if (raw) {
      row["actions"].forbid("beside `raw`, whose actions this row shares");
      variants.emplace_back(row["raw"], *raw);
    }
  }

  for (const auto& [field, index] : variants) {
    const anim::Descriptor& raw = descriptors[index];
    if (raw.raw_id != raw.id && !raw.raw_id.empty()) {
      field.error(fmt::format(R"("{}" has no actions of its own, but shares those of "{}")", raw.id, raw.raw_id));
    }
  }
}

}  // namespace fray::content
