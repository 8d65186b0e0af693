// game.toml's `animation`: the archives that a game names, its kinds of part, and its cache.
#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/core.h>

#include "tables/animations.hpp"
#include "tables/rows.hpp"

namespace fray::content {
namespace {

constexpr std::size_t kMaxArchives = 64;

void read_kinds(const Record& row, Loading& loading) {
  auto& kinds = loading.library.repertoire.kinds;
  kinds = {{"body"}, {"hair", true}, {"weapon"}, {"shield"}, {"wings", true}, {"monster"}, {"npc"}};
  for (const anim::Kind& kind : kinds) loading.kinds.add(kind.key);

  const std::size_t problems = loading.problems.count();
  for (const Field& item : row["kinds"].list(kMaxItems)) {
    const auto name = item.name();
    if (!name || loading.kinds.find(*name)) continue;

    loading.kinds.add(*name);
    kinds.push_back({*name});
  }
  if (row["kinds"].spoilt() || loading.problems.count() > problems) loading.kinds.mark_incomplete();
  if (!row["decorative"]) return;

  for (anim::Kind& kind : kinds) kind.decorative = false;
  for (const std::size_t kind : read_list(row["decorative"], loading.kinds)) kinds[kind].decorative = true;
}

/// Why the archive cannot join those before it; empty if it can.
std::string clash(const anim::Index& index, const Loading& loading) {
  for (const anim::Descriptor& each : index.descriptors) {
    if (loading.animations.find(each.id))
      return fmt::format(R"(an earlier archive has the animation "{}" too)", each.id);
    if (loading.kinds.find(each.kind) || !loading.kinds.complete()) continue;

    return fmt::format(R"(its animation "{}" is of the kind "{}", which `animation.kinds` does not list{})", each.id,
                       each.kind, loading.problems.suggest(each.kind, loading.kinds.current()));
  }
  for (const anim::Entry& entry : index.actions) {
    if (!loading.actions.contains(entry.raw_id)) continue;
    return fmt::format(R"(an earlier archive has actions of "{}" too)", entry.raw_id);
  }
  return {};
}

/// False after a problem.
bool add_archive(const Field& field, Loading& loading) {
  auto name = field.text();
  if (!name) return false;
  std::ranges::replace(*name, '\\', '/');
  const std::filesystem::path folder = std::filesystem::absolute(loading.folder) / *name;

  anim::Index index;
  try {
    index = anim::read_index(folder);
  } catch (const anim::ArchiveError& error) {
    field.error(from_folder(error, loading));
    return false;
  }
  if (const std::string why = clash(index, loading); !why.empty()) {
    field.error(why);
    return false;
  }

  anim::Library& library = loading.library;
  for (anim::Descriptor& descriptor : index.descriptors) {
    loading.animations.add(descriptor.id);
    library.index.descriptors.push_back(std::move(descriptor));
  }
  for (anim::Entry& entry : index.actions) {
    library.folders.try_emplace(entry.raw_id, folder);
    loading.actions[entry.raw_id].names.add(entry.name);
    library.index.actions.push_back(std::move(entry));
  }
  return true;
}

/// For a game that lists no archive. Empty unless one lies in its folder.
std::string unlisted_archive_hint(const std::filesystem::path& game) {
  std::set<std::string> names;
  std::error_code error;
  for (std::filesystem::directory_iterator entry{game, error}, end; !error && entry != end; entry.increment(error)) {
    std::error_code absent;
    if (std::filesystem::exists(entry->path() / "index.fray", absent)) names.insert(entry->path().filename().string());
  }
  if (names.empty()) return {};

  return fmt::format(R"(; the archive "{}" is not read until game.toml lists it in `animation.archives`)",
                     *names.begin());
}

}  // namespace

std::string from_folder(const anim::ArchiveError& error, const Loading& loading) {
  const std::string_view message = error.what();
  const std::string folder = std::filesystem::absolute(loading.folder) / "";
  return std::string{message.substr(message.starts_with(folder) ? folder.size() : 0)};
}

void read_archives(const Field& field, Loading& loading) {
  const Record row{field, {"archives", "kinds", "decorative", "cache_mb", "descriptors", "refuse_out_of_date"}};
  read_kinds(row, loading);

  anim::Cache::Settings& cache = loading.game.animation_cache;
  if (const auto mebibytes = row["cache_mb"].number({0, 1'000'000})) cache.line = std::llround(*mebibytes * (1 << 20));
  cache.descriptors = row["descriptors"].whole(1, 1'000'000).value_or(cache.descriptors);
  loading.game.refuse_out_of_date = row["refuse_out_of_date"].flag().value_or(false);

  const std::size_t problems = loading.problems.count();
  bool whole = !row["archives"].spoilt();
  for (const Field& item : row["archives"].list(kMaxArchives)) whole = add_archive(item, loading) && whole;
  if (!row["archives"]) loading.animations.set_hint(unlisted_archive_hint(loading.folder));
  if (!whole || loading.problems.count() > problems) loading.animations.mark_incomplete();
}

}  // namespace fray::content
