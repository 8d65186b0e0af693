#include "folder.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <set>

#include <fmt/core.h>

#include "reader/text_file.hpp"
#include "reader/toml.hpp"

namespace fray::content {
namespace {

namespace fs = std::filesystem;

constexpr std::array<std::string_view, 8> kTables{"game",      "archetypes", "scenes", "attributes",
                                                  "resources", "effects",    "skills", "animations"};
constexpr std::array<std::string_view, 3> kRequired{"game", "archetypes", "scenes"};

/// The table that a file seems meant for; empty for a file of some other tool's, which is left alone.
std::string_view table_meant(std::string name) {
  for (char& each : name) each = static_cast<char>(std::tolower(static_cast<unsigned char>(each)));
  if (!name.ends_with(".toml") && !name.ends_with(".toml.txt")) return {};

  const std::string_view stem = std::string_view{name}.substr(0, name.find('.'));
  const auto* const same = std::ranges::find(kTables, stem);
  return same != kTables.end() ? *same : meant(stem, kTables);
}

std::set<std::string> file_names(const fs::path& folder, Problems& problems) {
  std::set<std::string> names;
  try {
    for (const auto& entry : fs::directory_iterator(folder)) {
      if (!is_hidden(entry.path())) names.insert(entry.path().filename());
    }
  } catch (const fs::filesystem_error& error) {
    problems.add(folder.native(), 0, "cannot be read as a game's folder: " + error.code().message());
    problems.raise();
  }
  return names;
}

}  // namespace

Folder::Folder(const fs::path& path, Problems& problems) {
  const auto names = file_names(path, problems);

  std::set<std::string_view> misnamed;
  for (const auto& name : names) {
    const auto table = table_meant(name);
    if (table.empty() || name == fmt::format("{}.toml", table)) continue;

    problems.add(name, 0, fmt::format("is not a file that a game has (did you mean \"{}.toml\"?)", table));
    misnamed.insert(table);
  }

  for (const auto table : kTables) {
    const File blank{.name = fmt::format("{}.toml", table), .top = {problems, {}, nullptr}};
    File& file = files_.emplace(table, blank).first->second;

    if (names.contains(file.name)) {
      if (const auto text = read_text(path, file.name, problems)) file.root = parse_toml(*text, file.name, problems);
    } else if (!misnamed.contains(table)) {
      if (std::ranges::find(kRequired, table) == kRequired.end()) continue;
      problems.add(file.name, 0, "is missing, and every game needs it");
    }
    file.top = file.root ? Field{problems, file.name, &*file.root} : Field::unreadable(problems, file.name);
  }
}

}  // namespace fray::content
