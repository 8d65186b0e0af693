// scripts/: every Lua file below it.
#include <set>

#include <fmt/core.h>

#include "folder.hpp"
#include "loading.hpp"
#include "reader/text_file.hpp"
#include "reader/unicode.hpp"

namespace fray::content {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMaxScripts = 4096;
constexpr std::size_t kMaxScriptMebibytes = 64;
constexpr int kMaxFolderDepth = 8;
constexpr std::size_t kMaxEntries = 65'535;

void give_up(std::string_view file, std::string_view why, Loading& loading) {
  loading.problems.add(file, 0, why);
  loading.scripts.mark_incomplete();
}

/// As content names them: "mage/fireball".
std::set<std::string> script_names(Loading& loading) {
  const fs::path top = loading.folder / "scripts";
  std::set<std::string> names;

  try {
    if (!fs::exists(top)) return names;

    // Links that lead back up, or many times to one folder, are stopped by the limits of depth and of entries.
    std::size_t entries = 0;
    const auto options = fs::directory_options::follow_directory_symlink;
    for (fs::recursive_directory_iterator entry{top, options}; entry != fs::end(entry); ++entry) {
      fs::path name = entry->path().lexically_relative(top);
      if (is_hidden(name)) {
        entry.disable_recursion_pending();
      } else if (entry.depth() > kMaxFolderDepth) {
        give_up("scripts", fmt::format("has folders deeper than the limit of {}", kMaxFolderDepth), loading);
        return {};
      } else if (name.extension() == ".lua" && !entry->is_directory()) {
        names.insert(name.replace_extension().generic_string());
      }

      if (names.size() > kMaxScripts || ++entries > kMaxEntries) {
        give_up("scripts",
                fmt::format("passes the limit of {} scripts, or {} files of any kind", kMaxScripts, kMaxEntries),
                loading);
        return {};
      }
    }
  } catch (const fs::filesystem_error& error) {
    give_up("scripts", "cannot be read: " + error.code().message(), loading);
  }
  return names;
}

}  // namespace

void read_scripts(Loading& loading) {
  std::size_t bytes = 0;
  for (const auto& name : script_names(loading)) {
    std::string file = fmt::format("scripts/{}.lua", name);
    if (utf8_length(name) < name.size()) {
      give_up(file, "has a name that is not UTF-8: rename it", loading);
      continue;
    }

    std::error_code error;
    const auto size = fs::file_size(loading.folder / file, error);
    bytes += error ? 0 : size;
    if (bytes > kMaxScriptMebibytes << 20) {
      give_up(file, fmt::format("takes the scripts past the limit of {} MiB in all", kMaxScriptMebibytes), loading);
      return;
    }

    auto text = read_text(loading.folder, file, loading.problems);
    if (!text) {
      loading.scripts.mark_incomplete();
      continue;
    }
    loading.scripts.add(name);
    loading.game.scripts.push_back({.file = std::move(file), .text = std::move(*text)});
  }
}

void check_scripts(Loading& loading) {
  // The logic's functions for messages that could not be read would each seem a mistake.
  if (!loading.messages.complete()) {
    for (lua::Script& script : loading.game.scripts) script.logic = false;
  }

  for (const auto& error : lua::check(loading.game.scripts, loading.rules, loading.game.script_budget)) {
    loading.problems.add(error.file, error.line, error.message);
  }
}

}  // namespace fray::content
