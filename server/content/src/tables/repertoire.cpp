// What the content uses of its animations: each archetype's parts, and the actions that are held for it.
#include <algorithm>

#include <fmt/core.h>

#include <fray/anim/codec.hpp>
#include <fray/combat/acting.hpp>

#include "tables/animations.hpp"
#include "tables/rows.hpp"

namespace fray::content {
namespace {

/// Each archetype goes through its animation's list of actions.
constexpr std::size_t kMaxArchetypeClips = 2'000'000;

/// Whatever stands between two quotes. Most of it is no action's name, which does no harm.
void add_quoted(std::string_view text, std::set<std::string, std::less<>>& names) {
  for (const char quote : {'"', '\''}) {
    for (std::size_t open = text.find(quote); open != std::string_view::npos;) {
      const std::size_t close = text.find(quote, open + 1);
      if (close - open - 1 <= anim::kLongestName) names.emplace(text.substr(open + 1, close - open - 1));
      open = close;
    }
  }
}

const anim::Descriptor* descriptor_named(const Field& field, const Loading& loading) {
  const auto position = field.reference(loading.animations);
  return position ? loading.library.index.descriptor(loading.animations.current()[*position]) : nullptr;
}

std::vector<std::string> read_parts(const Field& field, const anim::Descriptor& animation, const Loading& loading) {
  std::vector<std::string> ids{animation.id};
  std::map<std::string_view, std::string_view> by_kind{{animation.kind, animation.id}};

  for (const Field& item : field.list(kMaxItems)) {
    const anim::Descriptor* part = descriptor_named(item, loading);
    if (part == nullptr) continue;

    const auto [other, fresh] = by_kind.emplace(part->kind, part->id);
    if (!fresh && !part->kind.empty()) {
      item.error(fmt::format(R"("{}" is of the kind "{}", as is "{}": an archetype has one part of each kind)",
                             part->id, part->kind, other->second));
    }
    ids.push_back(part->id);
  }
  return ids;
}

std::optional<ClipId> load_clip(const Field& field, const anim::Entry& entry, Loading& loading) {
  anim::Library& library = loading.library;
  try {
    const auto action = library.load(entry);
    library.residents[entry.hash].action = action;
    library.repertoire.clips.push_back({entry.raw_id, entry.name, action->directions.front()});
    loading.rules.clips.push_back(action->directions.front());
    return static_cast<ClipId>(loading.rules.clips.size() - 1);
  } catch (const anim::ArchiveError& error) {
    field.error(from_folder(error, loading));
    return std::nullopt;
  }
}

/// A skill can be learnt or lent, so an archetype holds what any part of the content names, and not only its own.
void hold_named(const Field& field, const anim::Descriptor& animation, Loading& loading, Archetype& archetype) {
  const auto& names = loading.actions.at(animation.raw_id).names.current();
  const bool within_limit = loading.archetype_clips <= kMaxArchetypeClips;
  loading.archetype_clips += names.size();
  if (loading.archetype_clips > kMaxArchetypeClips) {
    if (!within_limit) return;
    field.error(fmt::format("takes the game past the limit of {} actions over all archetypes", kMaxArchetypeClips));
    return;
  }

  const bool by_hand = !loading.library.folders.contains(animation.raw_id);
  for (const std::string_view name : names) {
    if (!by_hand && !loading.named_actions.contains(name)) continue;
    hold_action(field, animation, std::string{name}, "", loading, archetype);
  }
}

/// An archetype's `actions`. They are entered last, so that two may swap names.
void rename_actions(const Field& field, const anim::Descriptor& animation, Loading& loading, Archetype& archetype) {
  std::map<std::string, ClipId> renamed;
  for (const Field& entry : field.sorted_entries()) {
    const auto action = entry.name();
    const auto clip = action ? hold_action(entry, animation, *action, "to play", loading, archetype) : std::nullopt;
    if (clip) renamed[entry.key()] = *clip;

    if (loading.named_actions.contains(entry.key())) continue;
    const std::vector<std::string_view> named(loading.named_actions.begin(), loading.named_actions.end());
    entry.error("is an action that nothing plays" + loading.problems.suggest(entry.key(), named));
  }
  for (const auto& [name, clip] : renamed) archetype.clips[name] = clip;
}

}  // namespace

void gather_named_actions(Loading& loading) {
  const auto add = [&](const Needs& needs) {
    for (const auto& [action, purpose] : needs.actions) loading.named_actions.insert(action);
  };
  for (const std::string_view action : stock_actions()) loading.named_actions.emplace(action);
  for (const auto& [skill, needs] : loading.skill_needs) add(needs);
  for (const auto& [effect, needs] : loading.effect_needs) add(needs);

  for (const lua::Script& script : loading.game.scripts) add_quoted(script.text, loading.named_actions);
}

std::optional<ClipId> hold_action(const Field& field, const anim::Descriptor& animation, const std::string& action,
                                  const std::string& purpose, Loading& loading, Archetype& archetype) {
  const auto found = loading.actions.find(animation.raw_id);
  if (found == loading.actions.end()) return std::nullopt;

  Actions& actions = found->second;
  if (!actions.names.find(action)) {
    field.error(fmt::format(R"("{}" has no action "{}" {}{})", animation.id, action, purpose,
                            loading.problems.suggest(action, actions.names.current())));
    return std::nullopt;
  }
  // One that is written wrongly has a name but no entry.
  const anim::Entry* entry = loading.library.index.action(animation.raw_id, action);
  if (entry == nullptr) return std::nullopt;

  const auto [clip, fresh] = actions.clips.try_emplace(action);
  if (fresh) clip->second = load_clip(field, *entry, loading);
  if (!clip->second) return std::nullopt;

  loading.library.residents[entry->hash].holders.insert("archetype " + archetype.key);
  archetype.clips[action] = *clip->second;
  return clip->second;
}

void read_animation(const Record& row, const Needs& needs, Loading& loading, Archetype& archetype) {
  const Field& field = row["animation"];
  auto& parts = loading.library.repertoire.parts.emplace_back();
  if (!needs.actions.empty()) {
    field.require(needs.actions.begin()->second);
  } else if (!field) {
    for (const char* name : {"parts", "hold", "actions"}) row[name].forbid("without `animation`");
  }

  const anim::Descriptor* animation = descriptor_named(field, loading);
  if (animation == nullptr) return;
  archetype.root_scale = animation->scale;
  parts = read_parts(row["parts"], *animation, loading);

  if (loading.actions.contains(animation->raw_id)) hold_named(field, *animation, loading, archetype);
  for (const auto& [action, purpose] : needs.actions) {
    if (!row["actions"].peek(action)) hold_action(field, *animation, action, purpose, loading, archetype);
  }
  for (const Field& item : row["hold"].list(kMaxItems)) {
    if (const auto action = item.text()) hold_action(item, *animation, *action, "to hold", loading, archetype);
  }
  rename_actions(row["actions"], *animation, loading, archetype);
}

void finish_animations(const Field& file, Loading& loading) {
  try {
    loading.library.hash = anim::hash_of(loading.library.index);
  } catch (const anim::ArchiveError& error) {
    file.error(fmt::format("cannot make an index of all the game's animations: {}", error.what()));
    loading.problems.raise();
  }

  std::set<std::string_view> names;
  for (const auto& [raw_id, actions] : loading.actions) {
    names.insert(actions.names.current().begin(), actions.names.current().end());
  }
  loading.rules.actions = {names.begin(), names.end()};

  loading.library.repertoire.parts.resize(loading.rules.archetypes.size());
  loading.game.animations = std::make_shared<const anim::Library>(std::move(loading.library));
}

}  // namespace fray::content
