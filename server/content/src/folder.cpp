#include "folder.hpp"

#include <algorithm>
#include <array>
#include <set>

#include <fmt/core.h>

#include "reader/sheet/csv.hpp"
#include "reader/sheet/header.hpp"
#include "reader/sheet/table.hpp"
#include "reader/sheet/workbook.hpp"
#include "reader/spelling.hpp"
#include "reader/text_file.hpp"
#include "reader/toml.hpp"

namespace fray::content {
namespace {

namespace fs = std::filesystem;

constexpr auto kTables = std::to_array<std::string_view>({"game", "archetypes", "scenes", "attributes", "resources",
                                                          "schools", "diminishing", "effects", "skills", "gear",
                                                          "talents", "animations", "properties", "messages"});
constexpr auto kRequired = std::to_array<std::string_view>({"game", "archetypes", "scenes"});
constexpr std::size_t kMaxWorkbooks = 64;

/// The table of this name, whatever its letter case; empty if there is none.
std::string_view table_named(std::string_view name) {
  const auto* const found = std::ranges::find(kTables, bare_word(name), bare_word);
  return found != kTables.end() ? *found : std::string_view{};
}

/// The same, or else the table whose name is nearly this.
std::string_view table_meant(std::string_view name) {
  const auto table = table_named(name);
  return table.empty() ? meant(lower_case(name), kTables) : table;
}

bool is_any(std::string_view text, std::initializer_list<std::string_view> choices) {
  return std::ranges::find(choices, text) != choices.end();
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

/// Goes through a folder's files for its tables.
class Search {
 public:
  Search(fs::path folder, Problems& problems) : folder_(std::move(folder)), problems_(problems) {}

  std::map<std::string_view, Folder::Table> run() {
    for (const auto& name : file_names(folder_, problems_)) read_file(name);

    for (const auto& [table, source, advice] : near_misses_) {
      const bool nowhere_else = tables_.emplace(table, Folder::Table{source}).second;
      if (nowhere_else && !advice.empty()) source.report(problems_, 0, 0, advice);
    }
    return std::move(tables_);
  }

  /// Whether a workbook that might hold any table could not be opened.
  bool incomplete() const { return incomplete_; }
  /// The first workbook that is named for no table, and has no sheet that is; empty if there is none.
  const std::string& unread_workbook() const { return unread_workbook_; }

 private:
  /// It may be a designer's own notes, so it is a mistake only if its table is nowhere else.
  struct NearMiss {
    std::string_view table;
    Source source;
    /// Empty if it has been reported already.
    std::string advice;
  };

  void read_file(const std::string& name) {
    const std::string stem = name.substr(0, name.find('.'));
    const std::string ending = lower_case(name.substr(stem.size()));
    if (ending.ends_with(".xlsx") || ending.ends_with(".xlsm")) {
      read_workbook(name);
      return;
    }

    const auto table = table_meant(stem);
    if (table.empty()) return;

    if (is_any(ending, {".toml", ".toml.txt"})) {
      read_toml(table, name);
    } else if (is_any(ending, {".csv", ".tsv"}) && !table_named(stem).empty()) {
      read_sheet(table, {name}, [&]() -> std::optional<Grid> {
        const auto text = read_text(folder_, name, problems_, Encodings::spreadsheet);
        return text ? std::optional{read_csv(*text)} : std::nullopt;
      });
    } else if (is_any(ending, {".csv", ".tsv", ".csv.txt", ".csv.csv"})) {
      near_misses_.push_back({table, {name}, misnamed(table, ".csv")});
    } else if (is_any(ending, {".xls", ".xlsb", ".ods", ".numbers", ".et"})) {
      near_misses_.push_back({table, {name}, "is in a format that cannot be read: save it as .xlsx or .csv"});
    }
  }

  static std::string misnamed(std::string_view table, std::string_view ending) {
    return fmt::format("is not a file that a game has (did you mean \"{}{}\"?)", table,
                       table == "game" ? ".toml" : ending);
  }

  void read_toml(std::string_view table, const std::string& name) {
    if (name != fmt::format("{}.toml", table)) {
      problems_.add(name, 0, misnamed(table, ".toml"));
      near_misses_.push_back({table, {name}});
    } else if (Folder::Table* claimed = claim(table, {name})) {
      if (const auto text = read_text(folder_, name, problems_)) claimed->root = parse_toml(*text, name, problems_);
    }
  }

  /// Null if the table has been found already. Then neither is read, as nobody knows which is meant.
  Folder::Table* claim(std::string_view table, const Source& source) {
    const auto [found, fresh] = tables_.emplace(table, Folder::Table{source});
    if (fresh) return &found->second;

    source.report(
        problems_, 0, 0,
        fmt::format("gives the table \"{}\", and so does {}: keep one", table, found->second.source.described()));
    found->second.root.reset();
    return nullptr;
  }

  template <class ReadGrid>
  void read_sheet(std::string_view table, const Source& source, ReadGrid read_grid) {
    if (table == "game") {
      source.report(problems_, 0, 0, "cannot hold the game's settings, which are not rows: put them in game.toml");
      return;
    }

    Folder::Table* claimed = claim(table, source);
    if (claimed == nullptr) return;
    try {
      if (const std::optional<Grid> grid = read_grid()) claimed->root = read_table(*grid, source, problems_);
    } catch (const SheetFault& fault) {
      source.report(problems_, fault.row, fault.column, fault.what());
    }
  }

  void read_workbook(const std::string& name) {
    try {
      if (++workbooks_ > kMaxWorkbooks) {
        throw SheetFault(fmt::format("takes the game past the limit of {} workbooks", kMaxWorkbooks));
      }
      read_sheets(Workbook{folder_ / name, allowance_}, name);
    } catch (const SheetFault& fault) {
      problems_.add(name, 0, fault.what());
      incomplete_ = true;
    }
  }

  void read_sheets(const Workbook& workbook, const std::string& name) {
    const std::string stem = fs::path{name}.stem();
    const auto own = table_meant(stem);

    bool own_found = own.empty() || own == "game";
    bool any_found = false;
    std::vector<Workbook::Sheet> others;
    for (const auto& sheet : workbook.sheets()) {
      if (sheet.name.starts_with('#')) continue;

      if (const auto table = table_named(sheet.name); !table.empty()) {
        read_sheet(table, {name, sheet.name}, [&] { return workbook.read(sheet); });
        own_found = own_found || table == own;
        any_found = true;
        continue;
      }

      others.push_back(sheet);
      if (const auto table = table_meant(sheet.name); !table.empty()) {
        near_misses_.push_back(
            {table, {name, sheet.name}, fmt::format("is not a table that a game has (did you mean \"{}\"?)", table)});
      }
    }

    if (own.empty() && !any_found && unread_workbook_.empty()) unread_workbook_ = name;
    if (own_found) return;
    if (table_named(stem).empty()) {
      near_misses_.push_back({own, {name}, misnamed(own, ".xlsx")});
    } else {
      read_only_sheet(own, workbook, name, others);
    }
  }

  /// A workbook named for a table holds it in its one sheet with a header, whatever that is called.
  void read_only_sheet(std::string_view table, const Workbook& workbook, const std::string& name,
                       const std::vector<Workbook::Sheet>& sheets) {
    Source source{name};
    Grid chosen;
    bool headed = false;
    for (const auto& sheet : sheets) {
      Grid grid = workbook.read(sheet);
      const bool has_header = find_header(grid).has_value();
      if (has_header && headed) {
        throw SheetFault(fmt::format(R"(could hold its table in sheet "{}" or "{}": name the right one "{}")",
                                     shortened(source.sheet), shortened(sheet.name), table));
      }
      if (!has_header && !chosen.rows.empty()) continue;

      source.sheet = sheet.name;
      chosen = std::move(grid);
      headed = has_header;
    }
    read_sheet(table, source, [&] { return std::move(chosen); });
  }

  fs::path folder_;
  Problems& problems_;
  std::map<std::string_view, Folder::Table> tables_;
  std::vector<NearMiss> near_misses_;
  Allowance allowance_;
  std::size_t workbooks_ = 0;
  std::string unread_workbook_;
  bool incomplete_ = false;
};

}  // namespace

Folder::Folder(const fs::path& path, Problems& problems) {
  Search search{path, problems};
  tables_ = search.run();

  for (const auto name : kTables) {
    const auto [found, absent] = tables_.emplace(name, Table{{fmt::format("{}.toml", name)}});
    const auto& [source, root] = found->second;

    const bool missing = absent && (name == "game" || !search.incomplete());
    const bool required = std::ranges::find(kRequired, name) != kRequired.end();
    if (missing && required) problems.add(source.file, 0, "is missing, and every game needs it");
    if (missing && !search.unread_workbook().empty()) {
      hints_[name] = fmt::format(R"(; {} is not read, as none of its sheets is named for a table, such as "{}")",
                                 search.unread_workbook(), name);
    }

    const bool readable = root || (missing && !required);
    tops_.emplace(name,
                  readable ? Field{problems, source, root ? &*root : nullptr} : Field::unreadable(problems, source));
  }
}

std::string Folder::hint(std::string_view table) const {
  const auto found = hints_.find(table);
  return found == hints_.end() ? std::string{} : found->second;
}

std::map<std::string, Game::Origin> Folder::origins() const {
  std::map<std::string, Game::Origin> origins;
  for (const auto& [name, table] : tables_) {
    Game::Origin& origin = origins[std::string{name}] = {.file = table.source.file, .sheet = table.source.sheet};
    if (!table.root) continue;

    for (const Value& row : table.root->items) origin.lines[row.key] = row.line;
  }
  return origins;
}

}  // namespace fray::content
