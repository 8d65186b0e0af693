// animations.toml: a row is a descriptor, and one with actions is also the raw id that holds them.
#include "tables/animations.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/core.h>

#include <fray/anim/codec.hpp>

#include "tables/rows.hpp"

namespace fray::content {
namespace {

constexpr Range kOffset{-kLargestScene, kLargestScene};
constexpr Range kTurn{-1000, 1000};

std::optional<RootKey> read_root_key(const Field& field, Millis duration) {
  const auto parts = field.is(Value::Kind::list) ? field.list(anim::kMaxKeys) : std::vector<Field>{};
  if (parts.size() != 4 && parts.size() != 5) {
    field.error("must be [time, x, y, z] or [time, x, y, z, yaw]");
    return std::nullopt;
  }

  const auto at = parts[0].clip_time({}, duration);
  const auto metres = [&](std::size_t axis) { return parts[axis].number(kOffset).value_or(0); };
  const Vec3 offset{metres(1), metres(2), metres(3)};
  const double yaw = parts.size() == 5 ? parts[4].angle(kTurn).value_or(0) : 0;
  if (!at) return std::nullopt;
  return RootKey{*at, offset, yaw};
}

std::vector<RootKey> read_root(const Field& field, Millis duration) {
  std::vector<RootKey> root;
  for (const Field& item : field.list(anim::kMaxKeys)) {
    const auto key = read_root_key(item, duration);
    if (!key) continue;

    if (!root.empty() && key->at <= root.back().at) {
      item.error(fmt::format("must come after the key before it, which is at {} ms", root.back().at.count()));
    } else if (key->at == Millis{} && *key != RootKey{}) {
      item.error("must have no offset or yaw at time 0, since they count from where the action starts");
    }
    root.push_back(*key);
  }

  if (root.empty() || root.front().at > Millis{}) root.insert(root.begin(), RootKey{});
  return root;
}

/// None after a problem.
std::optional<Clip> read_clip(const Field& field, const Loading& loading) {
  const std::size_t problems = loading.problems.count();
  const Record row{field, {"duration", "root", "events", "delays"}};

  Clip clip;
  for (const Field& delay : row["delays"].list(anim::kMaxKeys)) {
    clip.delays.push_back(delay.clip_time({}, anim::kLongestClip).value_or(anim::kLongestClip));
  }
  if (!row["delays"]) row["duration"].require();
  clip.duration = row["duration"].clip_time(Millis{1}, anim::kLongestClip).value_or(anim::kLongestClip);
  if (row["delays"] && !row["duration"] && loading.problems.count() == problems) {
    clip.duration = std::accumulate(clip.delays.begin(), clip.delays.end(), Millis{});
  }

  clip.root = read_root(row["root"], clip.duration);
  for (const Field& event : row["events"].sorted_entries()) {
    for (const Field& time : event.is(Value::Kind::list) ? event.list(anim::kMaxKeys) : std::vector{event}) {
      clip.events.push_back({event.key(), time.clip_time({}, clip.duration).value_or(Millis{})});
    }
  }
  std::ranges::stable_sort(clip.events, {}, &ClipEvent::at);
  return loading.problems.count() == problems ? std::optional{std::move(clip)} : std::nullopt;
}

/// There is no file to read it from later, so it is resident.
void add_action(const Field& field, anim::Action action, anim::Library& library) {
  try {
    auto [entry, bytes] = anim::encode(action);
    anim::Library::Resident& resident = library.residents[entry.hash];
    resident.action =
        std::make_shared<const anim::LoadedAction>(anim::LoadedAction{std::move(action.directions), std::move(bytes)});
    resident.holders.insert("the animations table");
    library.index.actions.push_back(std::move(entry));
  } catch (const anim::ArchiveError& error) {
    field.error(error.what());
  }
}

void read_actions(const Field& field, const std::string& raw_id, Loading& loading) {
  const auto entries = field.sorted_entries();
  if (field && !field.is(Value::Kind::table)) return;

  Actions& actions = loading.actions[raw_id];
  for (const Field& entry : entries) {
    actions.names.add(entry.key());
    if (auto clip = read_clip(entry, loading))
      add_action(entry, {raw_id, entry.key(), {std::move(*clip)}}, loading.library);
  }
}

/// But for a variant's raw id, and its kind unless it gives one.
anim::Descriptor read_descriptor(const Record& row, const std::string& id, const Loading& loading) {
  anim::Descriptor descriptor{.id = id,
                              .raw_id = id,
                              .scale = row["scale"].fraction({0.001, 1000}).value_or(1),
                              .stand = row["stand"].point(kOffset).value_or(Vec3{}),
                              .shadow = row["shadow"].number(kDistance).value_or(0)};
  if (row["kind"]) {
    const auto kind = row["kind"].reference(loading.kinds);
    descriptor.kind = kind ? loading.kinds.current()[*kind] : "";
  }
  return descriptor;
}

/// A row with `raw`, and the position of the animation that it names.
struct Variant {
  Field row;
  std::size_t position = 0;
  std::optional<std::size_t> raw;
};

void resolve_variants(const std::vector<Variant>& variants, std::vector<anim::Descriptor>& descriptors) {
  std::map<std::size_t, std::optional<std::size_t>> raws;
  for (const Variant& variant : variants) raws[variant.position] = variant.raw;

  for (const auto& [row, position, raw] : variants) {
    const auto further = raw ? raws.find(*raw) : raws.end();
    if (further != raws.end() && further->second) {
      row.peek("raw").error(fmt::format(R"("{}" has no actions of its own, but shares those of "{}")",
                                        descriptors[*raw].id, descriptors[*further->second].id));
    }

    const bool sound = raw && further == raws.end();
    descriptors[position].raw_id = sound ? descriptors[*raw].raw_id : "";
    if (!row.peek("kind")) descriptors[position].kind = sound ? descriptors[*raw].kind : "";
  }
}

}  // namespace

void read_animations(const Field& file, Loading& loading) {
  // Until the end, these are in step with the keys.
  auto& descriptors = loading.library.index.descriptors;
  const std::size_t archived = descriptors.size();
  for (const anim::Descriptor& descriptor : descriptors) loading.actions.try_emplace(descriptor.raw_id);

  std::vector<Variant> variants;
  for (const Field& field : declare_rows(file, loading.animations)) {
    const Record row{field, {"raw", "scale", "kind", "stand", "shadow", "actions"}};
    const bool known = loading.animations.find(field.key()).value_or(0) < archived;
    if (known || (!row["raw"] && loading.library.folders.contains(field.key()))) {
      field.error("is in one of the game's archives too: keep one");
      if (!known) descriptors.push_back({.id = field.key()});
      continue;
    }

    const std::size_t position = descriptors.size();
    descriptors.push_back(read_descriptor(row, field.key(), loading));
    const auto raw = row["raw"] ? row["raw"].reference(loading.animations) : position;
    if (raw == position) {
      read_actions(row["actions"], field.key(), loading);
      continue;
    }
    if (raw) row["actions"].forbid("beside `raw`, whose actions this row shares");
    variants.push_back({field, position, raw});
  }

  resolve_variants(variants, descriptors);
  loading.library.index.sort();
  gather_named_actions(loading);
}

}  // namespace fray::content
