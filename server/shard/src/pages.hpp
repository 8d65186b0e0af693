// The files of the live page. They are read once, so no request ever touches the disk or names a path on it.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include <fray/net/network.hpp>

namespace fray {

class Pages {
 public:
  /// A folder that is not there has no pages.
  explicit Pages(const std::optional<std::filesystem::path>& folder);

  net::HttpResponse answer(const std::string& path) const;

 private:
  std::map<std::string, net::HttpResponse> pages_;
};

}  // namespace fray
