#include "pages.hpp"

#include <fstream>
#include <iterator>

namespace fray {
namespace {

constexpr std::string_view kOwnFilesOnly =
    "default-src 'self'; frame-ancestors 'none'; base-uri 'none'; form-action 'none'";

}  // namespace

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

  // It holds the admin token, so it runs no other site's code and lies in no other site's frame.
  if (const auto dashboard = pages_.find("/dashboard.html"); dashboard != pages_.end()) {
    dashboard->second.headers["Content-Security-Policy"] = kOwnFilesOnly;
  }
  // The game follows its player to any shard's WebSocket.
  if (const auto game = pages_.find("/index.html"); game != pages_.end()) {
    game->second.headers["Content-Security-Policy"] = std::string{kOwnFilesOnly} + "; connect-src 'self' ws: wss:";
  }
}

net::HttpResponse Pages::answer(const std::string& path) const {
  const bool whole_page = path == "/" || path == kDashboard;
  const std::string file = whole_page ? (path == "/" ? "/index" : path) + ".html" : path;
  if (const auto page = pages_.find(file); page != pages_.end()) return page->second;

  return {.status = 404,
          .body = whole_page ? "this shard was built or installed without its pages\n" : "no such page\n"};
}

}  // namespace fray
