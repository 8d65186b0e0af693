// The folder of a RocksDB store, and what RocksDB itself does not guard in it.
//
// RocksDB cannot tell a log that was deleted or cut short from one that a crash left unfinished. So each save leaves
// its sequence number in a file of ours, ACKNOWLEDGED. That file is written after the log is synced and is not synced
// itself: it may lag, but never claims a save that was not on disk.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>

namespace fray {

/// Puts its list of files on disk. Throws std::system_error.
void sync_folder(const std::filesystem::path& path);

class StoreFolder {
 public:
  enum class Access : std::uint8_t { read, write };

  /// To write, it makes the folder if it is absent, and locks out every other writer, in this process or another.
  StoreFolder(std::filesystem::path path, Access access);
  StoreFolder(const StoreFolder&) = delete;
  StoreFolder& operator=(const StoreFolder&) = delete;
  ~StoreFolder();

  const std::filesystem::path& path() const { return path_; }

  /// False if the folder is empty, or holds only what a failed first start left. Throws if it holds anything but a
  /// store.
  bool holds_store() const;

  void acknowledge(std::uint64_t sequence) const;
  std::uint64_t acknowledged() const;
  /// Throws if the store ends at a `sequence` before one that was acknowledged.
  void check_nothing_lost(std::uint64_t sequence, std::uint64_t acknowledged) const;

  /// The names and sizes of its manifests. RocksDB deletes no file that holds saves without changing these first.
  std::map<std::string, std::uintmax_t> manifests() const;

  /// Throws a StoreError that names the folder.
  [[noreturn]] void fail(const std::string& what) const;

 private:
  std::filesystem::path path_;
  int descriptor_ = -1;
};

}  // namespace fray
