#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include <fmt/core.h>

#include <fray/anim/folder.hpp>
#include <fray/anim_import/import.hpp>
#include <fray/content/clip_table.hpp>
#include <fray/lua_ext/nearest.hpp>

#include "edits.hpp"
#include "file.hpp"

namespace fray::anim_import {
namespace {

namespace fs = std::filesystem;

/// A raw id, and an action's name.
using ActionName = std::pair<std::string, std::string>;
using Actions = std::map<ActionName, anim::Directions>;

/// Works out which action each of the sources' clips becomes.
class Plan {
 public:
  Plan(const Import& import, const ClipTable& table, std::vector<Problem>& problems) : problems_(problems) {
    read_files(import);
    if (!import.clips.empty()) choose(import.clips);
    for (const ClipTable::ClipRow& row : table.clips) follow(row);
    for (const Found& found : found_) {
      if (found.wanted && !found.has_row) place({found.id, found.source.name}, 0, {found.source.clip, &found});
    }
  }

  Actions take_actions() {
    Actions actions;
    for (auto& [name, slots] : slots_) {
      for (auto& [direction, slot] : slots) {
        if (direction != actions[name].size()) {
          refuse(slot, fmt::format("the action {} has direction {}, but no direction {}", quote(name.second), direction,
                                   actions[name].size()));
          break;
        }
        actions[name].push_back(std::move(slot.clip));
      }
    }
    return actions;
  }

 private:
  struct Found {
    SourceClip source;
    fs::path file;
    std::string id;
    bool has_row = false;
    bool wanted = true;
  };

  struct Slot {
    Clip clip;
    const Found* from;
    const ClipTable::ClipRow* row = nullptr;
  };

  void read_files(const Import& import) {
    std::set<fs::path> seen;
    for (const fs::path& file : import.files) {
      if (!seen.insert(file.lexically_normal()).second) continue;

      const std::string stem = plain_text(file.stem().string());
      for (SourceClip& clip : read_source(file, import.read)) {
        const std::string whole = plain_text(file.filename().string());
        for (const std::string& key : {clip.name, stem + '/' + clip.name, whole + '/' + clip.name}) {
          by_key_.emplace(key, found_.size());
        }
        found_.push_back({std::move(clip), file, import.id.empty() ? stem : import.id});
      }
    }
  }

  void choose(const std::vector<std::string>& clips) {
    for (Found& found : found_) found.wanted = false;
    for (const std::string& key : clips) {
      const auto [first, last] = by_key_.equal_range(key);
      if (first == last) throw Error("the files given have no clip " + quote(key) + suggest(key));
      for (auto each = first; each != last; ++each) found_[each->second].wanted = true;
    }
  }

  void follow(const ClipTable::ClipRow& row) {
    const std::string& key = row.clip.value;
    const auto [first, last] = by_key_.equal_range(key);
    if (first == last) {
      problems_.push_back(problem_at(row.clip.place, "the files given have no clip " + quote(key) + suggest(key)));
      return;
    }

    Found& found = found_[first->second];
    if (std::next(first) != last) {
      const std::string example = plain_text(found.file.filename().string()) + '/' + key;
      problems_.push_back(
          problem_at(row.clip.place, "several files have this clip: say which, as in " + quote(example)));
    }
    found.has_row = true;
    if (row.skip || !found.wanted) return;
    place({row.id.value_or(found.id), row.action.value_or(found.source.name)}, row.direction,
          {edited(found.source, row, problems_), &found, &row});
  }

  /// Each reads every name, so only the first few mistakes get one.
  std::string suggest(const std::string& key) const {
    if (problems_.size() > 20) return {};
    std::vector<std::string_view> keys;
    keys.reserve(by_key_.size());
    for (const auto& each : by_key_) keys.emplace_back(each.first);
    return suggestion(key, keys);
  }

  void place(const ActionName& name, std::uint32_t direction, const Slot& slot) {
    const auto [taken, fresh] = slots_[name].emplace(direction, slot);
    if (fresh) return;

    const Slot& other = slot.row != nullptr ? taken->second : slot;
    refuse(slot.row != nullptr ? slot : taken->second,
           fmt::format("the action {} of {} would also be the clip {} of {}: give one another id, action or direction",
                       quote(name.second), quote(name.first), quote(other.from->source.name),
                       plain_text(other.from->file.string())));
  }

  void refuse(const Slot& slot, const std::string& why) {
    const Problem file{.file = plain_text(slot.from->file.string())};
    problems_.push_back(problem_at(slot.row != nullptr ? slot.row->clip.place : file, why));
  }

  std::vector<Problem>& problems_;
  std::vector<Found> found_;
  std::multimap<std::string, std::size_t> by_key_;
  std::map<ActionName, std::map<std::uint32_t, Slot>> slots_;
};

/// Replaces the archive's actions of the same names.
std::vector<Change> merge_actions(anim::Archive& archive, Actions fresh, bool prune) {
  std::map<ActionName, Change::Kind> kinds;
  std::set<std::string> ids;
  for (const auto& each : fresh) {
    kinds[each.first] = Change::Kind::added;
    ids.insert(each.first.first);
  }

  for (anim::Action& old : std::exchange(archive.actions, {})) {
    const ActionName name{old.raw_id, old.name};
    if (const auto found = fresh.find(name); found != fresh.end()) {
      kinds[name] = found->second == old.directions ? Change::Kind::unchanged : Change::Kind::replaced;
    } else if (prune && ids.contains(old.raw_id)) {
      kinds[name] = Change::Kind::removed;
    } else {
      archive.actions.push_back(std::move(old));
    }
  }
  for (auto& [name, directions] : fresh) archive.actions.push_back({name.first, name.second, std::move(directions)});

  std::vector<Change> changes;
  changes.reserve(kinds.size());
  for (const auto& [name, kind] : kinds) changes.push_back({kind, name.first, name.second});
  return changes;
}

/// The table's replace those of the same id, and a raw id that has none gets a plain one.
void merge_descriptors(anim::Archive& archive, const ClipTable& table, std::vector<Problem>& problems) {
  std::set<std::string> raw_ids;
  for (const anim::Action& action : archive.actions) raw_ids.insert(action.raw_id);

  std::map<std::string, anim::Descriptor> descriptors;
  for (const std::string& id : raw_ids) descriptors[id] = {.id = id, .raw_id = id};
  for (const anim::Descriptor& old : archive.descriptors) descriptors[old.id] = old;
  for (const auto& [descriptor, place] : table.descriptors) {
    descriptors[descriptor.id] = descriptor;
    if (!raw_ids.contains(descriptor.raw_id)) {
      const std::vector<std::string_view> known(raw_ids.begin(), raw_ids.end());
      problems.push_back(problem_at(
          place, fmt::format("{} has no actions, in these files or in the archive{}", quote(descriptor.raw_id),
                             problems.size() > 20 ? "" : suggestion(descriptor.raw_id, known))));
    }
  }

  archive.descriptors.clear();
  for (auto& each : descriptors) archive.descriptors.push_back(std::move(each.second));
}

/// A variant plays the actions of its raw id, so any given to the variant itself would never be seen.
void refuse_hidden_actions(const anim::Archive& archive, const std::vector<Change>& changes, const fs::path& folder) {
  for (const anim::Descriptor& each : archive.descriptors) {
    if (each.id == each.raw_id || !std::ranges::binary_search(changes, each.id, {}, &Change::raw_id)) continue;
    throw Error(fmt::format("{}: {} shares the actions of {}, so it can have none of its own", folder.string(),
                            quote(each.id), quote(each.raw_id)));
  }
}

}  // namespace

std::vector<Change> import_into(const fs::path& folder, const Import& import) {
  const ClipTable table = import.table.empty() ? ClipTable{} : read_clip_table(import.table);
  std::vector<Problem> problems;
  Actions fresh = Plan{import, table, problems}.take_actions();
  if (!problems.empty()) throw ContentError(std::move(problems));

  anim::Archive archive = anim::is_archive(folder) ? anim::read_archive(folder) : anim::Archive{};
  std::vector<Change> changes = merge_actions(archive, std::move(fresh), import.prune);
  merge_descriptors(archive, table, problems);
  if (!problems.empty()) throw ContentError(std::move(problems));
  refuse_hidden_actions(archive, changes, folder);

  anim::write_archive(archive, folder);
  return changes;
}

}  // namespace fray::anim_import
