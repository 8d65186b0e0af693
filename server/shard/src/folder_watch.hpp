// Notices when a game's tables or scripts have been saved. A thread of its own looks four times a second, which works
// on any file system, and however an editor replaces a file.
#pragma once

#include <atomic>
#include <filesystem>
#include <thread>

namespace fray {

class FolderWatch {
 public:
  explicit FolderWatch(const std::filesystem::path& folder);

  /// Whether files have changed, and then been left alone for a moment, since it last said so.
  bool take_change() { return changed_.exchange(false); }

 private:
  std::atomic<bool> changed_ = false;
  std::jthread thread_;
};

}  // namespace fray
