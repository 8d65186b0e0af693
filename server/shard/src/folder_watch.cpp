#include "folder_watch.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <condition_variable>
#include <map>
#include <mutex>
#include <utility>

namespace fray {
namespace {

namespace fs = std::filesystem;

/// When each file was written, and its size.
using Stamps = std::map<fs::path, std::pair<fs::file_time_type, std::uintmax_t>>;

/// Other files do not count, or a log or a store in the game's folder would set off reloads without end.
bool holds_content(const fs::path& file) {
  constexpr auto kEndings = std::to_array<std::string_view>({".toml", ".lua", ".csv", ".tsv", ".xlsx", ".xlsm"});

  std::string ending = file.extension();
  for (char& letter : ending) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return std::ranges::find(kEndings, ending) != kEndings.end();
}

/// A file may vanish at any moment, so no error is one: the next listing will differ.
Stamps list_content(const fs::path& folder) {
  constexpr int kDeepest = 16;
  constexpr int kMostEntries = 100'000;
  constexpr auto kOptions =
      fs::directory_options::follow_directory_symlink | fs::directory_options::skip_permission_denied;

  Stamps listing;
  std::error_code broken;
  fs::recursive_directory_iterator entry{folder, kOptions, broken};
  for (int seen = 0; !broken && entry != fs::end(entry) && seen < kMostEntries; entry.increment(broken), ++seen) {
    const std::string name = entry->path().filename();
    const bool hidden = name.starts_with('.') || name.starts_with("~$");
    if (hidden || entry.depth() == kDeepest) entry.disable_recursion_pending();

    std::error_code ignored;
    if (!hidden && holds_content(name))
      listing[entry->path()] = {entry->last_write_time(ignored), entry->file_size(ignored)};
  }
  return listing;
}

}  // namespace

FolderWatch::FolderWatch(const fs::path& folder) {
  thread_ = std::jthread{[this, folder, reported = list_content(folder)](const std::stop_token& stop) mutable {
    std::mutex mutex;
    std::condition_variable_any stopped;
    std::unique_lock lock{mutex};

    Stamps before = reported;
    while (!stopped.wait_for(lock, stop, std::chrono::milliseconds{250}, [&] { return stop.stop_requested(); })) {
      Stamps now = list_content(folder);
      if (now == before && now != reported) {
        reported = now;
        changed_ = true;
      }
      before = std::move(now);
    }
  }};
}

}  // namespace fray
