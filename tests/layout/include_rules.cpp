#include "include_rules.hpp"

#include <algorithm>
#include <array>
#include <fstream>
#include <optional>
#include <string_view>

namespace fray::testing {
namespace {

namespace fs = std::filesystem;

struct Module {
  std::string_view folder;
  /// Its public headers are <fray/NAME/...>.
  std::string_view name;
  /// Modules and libraries, besides itself and the standard library.
  std::string_view may_use;
};

constexpr std::string_view kAnything = "*";
constexpr std::string_view kAnyModule = "fray/*";

constexpr auto kModules = std::to_array<Module>({
    {"checkpoint", "checkpoint", "boost-pfr"},
    {"prefetch", "prefetch", ""},
    {"aoi", "aoi", "checkpoint prefetch"},
    {"combat", "combat", "checkpoint prefetch"},
    {"proto/mapcodec", "mapcodec", "combat proto zlib"},
    {"proto", "proto", "combat protobuf"},
    {"net", "net", "prefetch boost boost-json boost-unordered openssl posix"},
    {"lua_ext", "lua_ext", "combat lua posix sanitizer"},
    {"anim", "anim", "combat proto fmt posix"},
    {"server/disk", "disk", "posix"},
    {"server/logging", "logging", "fmt posix spdlog"},
    {"server/agones", "agones", "boost-json curl fmt spdlog"},
    {"server/map", "map", "combat disk mapcodec boost-json fmt pugixml zlib zstd"},
    {"server/gltf", "gltf", "fmt tinygltf"},
    {"server/anim_import", "anim_import", "combat lua_ext anim content gltf assimp boost-json fmt glm posix pugixml"},
    {"server/map_import", "map_import", "combat gltf map fmt glm recast"},
    {"server/content", "content", "checkpoint aoi combat lua_ext anim map toml++ fmt posix pugixml libzip"},
    {"server/scene", "scene", "checkpoint aoi combat lua_ext content fmt"},
    {"server/recording", "recording", "checkpoint combat lua_ext content scene proto mapcodec disk zstd"},
    {"server/replication", "replication", "aoi combat anim content scene proto mapcodec prefetch boost-container"},
    {"server/store", "store", "rocksdb libpq posix"},
    {"server/ticket", "ticket", "boost-json openssl"},
    {"server/session", "session",
     "aoi combat anim content scene proto prefetch replication store boost-unordered posix"},
    {"server/shard", "shard",
     "logging recording ticket fmt aoi combat lua_ext anim proto protobuf net content scene replication store session "
     "boost-json "
     "spdlog "
     "prometheus curl"},
    {"server/workbench", "workbench", "aoi combat lua_ext content scene fmt lua"},
    {"client/cpp", "client", "anim proto combat mapcodec prefetch"},
    {"client/link", "link", "combat"},
    {"client/transport", "transport", "client link net boost-unordered"},
    {"client/bots", "bots", "anim client combat"},
    {"server/sim", "sim", kAnything},
    {"server/cli", "cli", kAnything},
    {"examples", "examples", kAnyModule},
});

struct Library {
  std::string_view header_prefix;
  std::string_view name;
};

/// The first match counts.
constexpr auto kLibraries = std::to_array<Library>({
    {"assimp/", "assimp"},
    {"boost/container", "boost-container"},
    {"boost/json", "boost-json"},
    {"boost/pfr", "boost-pfr"},
    {"boost/unordered", "boost-unordered"},
    {"boost/", "boost"},
    {"curl/", "curl"},
    {"openssl/", "openssl"},
    {"fmt/", "fmt"},
    {"glm/", "glm"},
    {"google/protobuf/", "protobuf"},
    {"libpq-fe.h", "libpq"},
    {"lua", "lua"},
    {"lauxlib.h", "lua"},
    {"prometheus/", "prometheus"},
    {"pugixml.hpp", "pugixml"},
    {"recastnavigation/", "recast"},
    {"rocksdb/", "rocksdb"},
    {"sanitizer/", "sanitizer"},
    {"spdlog/", "spdlog"},
    {"tiny_gltf.h", "tinygltf"},
    {"toml++/", "toml++"},
    {"zip.h", "libzip"},
    {"zlib.h", "zlib"},
    {"zstd", "zstd"},
    {"arpa/", "posix"},
    {"fcntl.h", "posix"},
    {"iconv.h", "posix"},
    {"netinet/", "posix"},
    {"strings.h", "posix"},
    {"pthread.h", "posix"},
    {"sys/", "posix"},
    {"unistd.h", "posix"},
});

/// Slow to compile, and no business of a module's users.
constexpr std::string_view kPrivateLibraries = "boost boost-json rocksdb lua toml++";

bool lists(std::string_view words, std::string_view word) {
  return (' ' + std::string(words) + ' ').find(' ' + std::string(word) + ' ') != std::string::npos;
}

bool within(const fs::path& path, const fs::path& folder) {
  return path.lexically_normal().generic_string().starts_with(folder.lexically_normal().generic_string() + '/');
}

struct Include {
  std::string header;
  bool quoted = false;
};

std::optional<Include> parse_include(std::string_view line) {
  for (const std::string_view token : {"#", "include"}) {
    line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
    if (!line.starts_with(token)) return std::nullopt;
    line.remove_prefix(token.size());
  }

  const auto open = line.find_first_of("<\"");
  if (open == std::string_view::npos) return std::nullopt;
  const auto close = line.find_first_of(">\"", open + 1);
  return Include{.header = std::string(line.substr(open + 1, close - open - 1)), .quoted = line[open] == '"'};
}

/// The module or library that a header belongs to, or the header's own name if it is of none that is known.
std::string_view owner_of(std::string_view header) {
  constexpr std::string_view kOurs = "fray/";
  if (header.starts_with(kOurs)) return header.substr(kOurs.size(), header.find('/', kOurs.size()) - kOurs.size());

  const auto* library =
      std::ranges::find_if(kLibraries, [&](const Library& each) { return header.starts_with(each.header_prefix); });
  return library == kLibraries.end() ? header : library->name;
}

/// A file and the module that it is in.
struct Source {
  const Module& module;
  fs::path module_folder;
  fs::path file;

  bool is_public() const { return within(file, module_folder / "include"); }
};

std::optional<std::string> check_quoted(const Source& source, const std::string& header) {
  for (const auto& folder : {source.file.parent_path(), source.module_folder / "src"}) {
    const auto found = folder / header;
    if (!fs::exists(found) || !within(found, source.module_folder)) continue;
    if (source.is_public() && !within(found, source.module_folder / "include")) {
      return "a public header may not include the private \"" + header + '"';
    }
    return std::nullopt;
  }
  return '"' + header + "\" is not a file of " + std::string(source.module.folder);
}

std::optional<std::string> check_bracketed(const Source& source, const std::string& header) {
  const bool standard = header.find_first_of("./") == std::string::npos;
  if (standard) return std::nullopt;
  if (header.find("..") != std::string::npos) return '<' + header + "> climbs out of the public headers";

  const auto owner = owner_of(header);
  if (source.is_public() && lists(kPrivateLibraries, owner)) return "a public header may not include <" + header + '>';

  const Module& module = source.module;
  if (module.may_use == kAnything || owner == module.name || lists(module.may_use, owner)) return std::nullopt;
  if (module.may_use == kAnyModule && header.starts_with("fray/")) return std::nullopt;
  return std::string(module.folder) + " may not include <" + header + '>';
}

void check_file(const fs::path& root, const fs::path& file, LayoutReport& report) {
  const auto name = file.lexically_relative(root);
  const auto* module = std::ranges::find_if(kModules, [&](const Module& each) { return within(name, each.folder); });
  if (module == kModules.end()) {
    report.violations.push_back(name.string() + ":1: in no known module; list its folder in include_rules.cpp");
    return;
  }

  const Source source{.module = *module, .module_folder = root / module->folder, .file = file};
  std::ifstream text(file);
  std::string line;
  for (int number = 1; std::getline(text, line); ++number) {
    const auto include = parse_include(line);
    if (!include) continue;

    ++report.includes_checked;
    const auto fault = (include->quoted ? check_quoted : check_bracketed)(source, include->header);
    if (fault) report.violations.push_back(name.string() + ':' + std::to_string(number) + ": " + *fault);
  }
}

bool holds_no_product_code(const fs::path& root, const fs::path& folder) {
  const auto name = folder.filename().string();
  return folder == root / "tests" || name.starts_with('.') || name == "node_modules" ||
         fs::exists(folder / "CMakeCache.txt");
}

}  // namespace

LayoutReport check_layout(const fs::path& root) {
  LayoutReport report;
  for (fs::recursive_directory_iterator entry(root), end; entry != end; ++entry) {
    if (entry->is_directory()) {
      if (holds_no_product_code(root, entry->path())) entry.disable_recursion_pending();
    } else if (lists(".cpp .hpp .cc .h .ipp", entry->path().extension().string())) {
      check_file(root, entry->path(), report);
    }
  }

  std::ranges::sort(report.violations);
  return report;
}

}  // namespace fray::testing
