// A build from source finds every header, so only a user of the package would meet one that is missing.
#include <fstream>
#include <map>
#include <string>
#include <string_view>

#include <gmock/gmock.h>

namespace fray {
namespace {

/// The path of each, by the name that includes it.
std::map<std::string, std::string> installed_headers() {
  constexpr std::string_view kFolder = "/include/";
  std::map<std::string, std::string> paths;

  std::ifstream list{FRAY_HEADER_LIST};
  for (std::string path; std::getline(list, path);) paths[path.substr(path.rfind(kFolder) + kFolder.size())] = path;
  return paths;
}

TEST(Installed, HeadersIncludeOnlyHeadersThatAreInstalled) {
  const auto installed = installed_headers();
  ASSERT_TRUE(installed.contains("fray/shard/shard.hpp"));

  for (const auto& [name, path] : installed) {
    std::ifstream text{path};
    ASSERT_TRUE(text.is_open()) << path;

    for (std::string line; std::getline(text, line);) {
      if (!line.starts_with("#include <fray/") && !line.starts_with("#include \"")) continue;

      const auto start = line.find_first_of("<\"") + 1;
      const std::string included = line.substr(start, line.find_first_of(">\"", start) - start);
      EXPECT_TRUE(installed.contains(included)) << name << " includes " << included;
    }
  }
}

}  // namespace
}  // namespace fray
