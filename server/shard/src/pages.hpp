// The files of the game's page and of the dashboard.
// They are read once, so no request ever touches the disk or names a path on it.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include <fray/net/network.hpp>

namespace fray {

/// The dashboard's path, which the names of its files begin with too.
inline constexpr std::string_view kDashboard = "/dashboard";

class Pages {
 public:
  /// A folder that is not there has no pages.
  explicit Pages(const std::optional<std::filesystem::path>& folder);

  net::HttpResponse answer(const std::string& path) const;

 private:
  std::map<std::string, net::HttpResponse> pages_;
};

}  // namespace fray
