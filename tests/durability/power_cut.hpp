// Leaves a killed shard's store as a power cut might have, by what sync_log.cpp noted of its syncs.
//
// A file keeps the length that it was last synced at, and by chance some of the rest. The folder keeps the list of
// files that it was last synced with, or by chance the latest.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <random>
#include <string>

namespace fray::testing {

class PowerCut {
 public:
  /// Takes all that is in `root`/store now as safe. `root`/syncs is for the log.
  explicit PowerCut(const std::filesystem::path& root);

  const std::filesystem::path& log_folder() const { return log_; }
  /// Returns how many bytes it took from the files that remain.
  std::uintmax_t strike(std::mt19937_64& random);

 private:
  /// Inodes by name.
  using Listing = std::map<std::string, std::string>;

  Listing list_and_keep() const;
  void read_log();

  std::filesystem::path store_;
  std::filesystem::path log_;
  Listing synced_names_;
  /// By inode.
  std::map<std::string, std::uintmax_t> synced_sizes_;
};

}  // namespace fray::testing
