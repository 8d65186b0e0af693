// Two modules that each keep a private class of one name link without a word, and then share its destructor.
#include <filesystem>
#include <fstream>
#include <map>
#include <regex>
#include <set>
#include <string>
#include <vector>

#include <gmock/gmock.h>

namespace fray {
namespace {

/// With their namespaces, and without those in an unnamed one. It counts on clang-format's layout.
std::vector<std::string> types_defined(const std::filesystem::path& file) {
  static const std::regex kDefinition{R"(^(?:class|struct|enum class) (\w+)(?: final)?(?: :| \{))"};
  std::vector<std::string> scopes{""};
  std::vector<std::string> types;

  std::ifstream stream{file};
  for (std::string line; std::getline(stream, line);) {
    std::smatch found;
    if (line.starts_with("namespace ") && line.ends_with('{')) {
      scopes.push_back(scopes.back() + line.substr(10, line.find(' ', 10) - 10) + "::");
    } else if (line.starts_with("}  // namespace")) {
      scopes.pop_back();
    } else if (line.find_first_of("cse") == 0 && std::regex_search(line, found, kDefinition)) {
      if (scopes.back().find('{') == std::string::npos) types.push_back(scopes.back() + found[1].str());
    }
  }
  return types;
}

TEST(NamesTest, NoTwoFilesDefineOneType) {
  std::map<std::string, std::set<std::string>> files;
  for (const char* folder : {"anim", "aoi", "checkpoint", "client", "combat", "lua_ext", "net", "proto", "server"}) {
    std::filesystem::recursive_directory_iterator entries{std::filesystem::path{FRAY_SOURCE_DIR} / folder};
    for (const auto& entry : entries) {
      const std::filesystem::path& path = entry.path();
      if (path.filename() == "node_modules") entries.disable_recursion_pending();
      if (path.extension() != ".hpp" && path.extension() != ".cpp") continue;

      for (const std::string& type : types_defined(path)) files[type].insert(path.string());
    }
  }
  EXPECT_TRUE(files.contains("fray::deed::Grant"));

  std::erase_if(files, [](const auto& entry) { return entry.second.size() == 1; });
  EXPECT_THAT(files, ::testing::IsEmpty());
}

}  // namespace
}  // namespace fray
