#include "power_cut.hpp"

#include <fstream>
#include <sstream>

#include <sys/stat.h>

namespace fray::testing {

namespace fs = std::filesystem;

PowerCut::PowerCut(const fs::path& root) : store_(root / "store"), log_(root / "syncs") {
  fs::remove_all(log_);
  fs::create_directories(log_);
  fs::create_directories(store_);

  synced_names_ = list_and_keep();
  for (const auto& [name, inode] : synced_names_) synced_sizes_[inode] = fs::file_size(log_ / inode);
}

std::uintmax_t PowerCut::strike(std::mt19937_64& random) {
  read_log();
  const Listing latest = list_and_keep();
  for (const auto& [name, inode] : latest) fs::remove(store_ / name);

  std::uintmax_t dropped = 0;
  for (const auto& [name, inode] : random() % 2 == 0 ? latest : synced_names_) {
    const std::uintmax_t size = fs::file_size(log_ / inode);
    const std::uintmax_t safe = std::min(synced_sizes_[inode], size);
    const std::uintmax_t kept = safe + (random() % 2 == 0 ? 0 : random() % (size - safe + 1));

    fs::resize_file(log_ / inode, kept);
    fs::create_hard_link(log_ / inode, store_ / name);
    dropped += size - kept;
  }
  return dropped;
}

PowerCut::Listing PowerCut::list_and_keep() const {
  Listing names;
  for (const auto& entry : fs::directory_iterator(store_)) {
    struct stat status{};
    stat(entry.path().c_str(), &status);

    const std::string& inode = names[entry.path().filename()] = std::to_string(status.st_ino);
    if (!fs::exists(log_ / inode)) fs::create_hard_link(entry.path(), log_ / inode);
  }
  return names;
}

void PowerCut::read_log() {
  std::ifstream log{log_ / "syncs"};
  // A last line with no end is of a sync that never returned.
  for (std::string line; std::getline(log, line) && !log.eof();) {
    std::istringstream words{line};
    std::string kind;
    std::string inode;
    words >> kind;

    if (kind == "folder") {
      synced_names_.clear();
      for (std::string name; words >> name >> inode;) synced_names_[name] = inode;
    } else if (words >> inode) {
      words >> synced_sizes_[inode];
    }
  }
}

}  // namespace fray::testing
