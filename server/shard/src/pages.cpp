#include "pages.hpp"

#include <fstream>
#include <iterator>

namespace fray {

Pages::Pages(const std::optional<std::filesystem::path>& folder) {
  const std::map<std::string, std::string> types{{".html", "text/html; charset=utf-8"},
                                                 {".css", "text/css; charset=utf-8"},
                                                 {".js", "text/javascript; charset=utf-8"},
                                                 {".svg", "image/svg+xml"}};
  if (!folder || !std::filesystem::is_directory(*folder)) return;

  for (const auto& entry : std::filesystem::directory_iterator{*folder}) {
    const auto type = types.find(entry.path().extension());
    if (type == types.end()) continue;

    std::ifstream file{entry.path(), std::ios::binary};
    pages_["/" + entry.path().filename().string()] = {.content_type = type->second,
                                                      .body{std::istreambuf_iterator<char>{file}, {}}};
  }
}

net::HttpResponse Pages::answer(const std::string& path) const {
  if (const auto page = pages_.find(path == "/" ? "/index.html" : path); page != pages_.end()) return page->second;
  return {.status = 404,
          .body = path == "/" ? "this shard was built or installed without its page\n" : "no such page\n"};
}

}  // namespace fray
