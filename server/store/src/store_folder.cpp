#include "store_folder.hpp"

#include <cerrno>
#include <fstream>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <fray/store/store.hpp>

namespace fray {
namespace {

namespace fs = std::filesystem;

constexpr const char* kAcknowledged = "ACKNOWLEDGED";

int open_folder(const fs::path& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor < 0) throw std::system_error(errno, std::generic_category());
  return descriptor;
}

/// A new folder survives a power cut only once its parent is synced.
void make_durably(const fs::path& path) {
  if (fs::exists(path)) return;

  make_durably(path.parent_path());
  fs::create_directory(path);
  sync_folder(path.parent_path());
}

/// A freshly formatted volume has the first. RocksDB writes the others before CURRENT, so a first start that failed
/// leaves them; none holds a save.
bool precedes_a_store(const std::string& name) {
  return name == "lost+found" || name == "LOCK" || name == "IDENTITY" || name == "MANIFEST-000001" ||
         name.ends_with(".dbtmp");
}

}  // namespace

void sync_folder(const fs::path& path) {
  const int descriptor = open_folder(path);
  const int error = fsync(descriptor) == 0 ? 0 : errno;
  close(descriptor);
  if (error != 0) throw std::system_error(error, std::generic_category());
}

StoreFolder::StoreFolder(fs::path path, Access access) : path_(std::move(path)) {
  try {
    if (access == Access::write) make_durably(fs::absolute(path_));
    descriptor_ = open_folder(path_);
  } catch (const std::system_error& error) {
    fail("cannot be opened: " + error.code().message());
  }

  if (access == Access::read || flock(descriptor_, LOCK_EX | LOCK_NB) == 0) return;

  const int error = errno;
  close(descriptor_);
  if (error == EWOULDBLOCK) fail("is in use: stop the shard that has it open, or choose another folder");
  fail("cannot be locked: " + std::generic_category().message(error));
}

StoreFolder::~StoreFolder() {
  close(descriptor_);
}

bool StoreFolder::holds_store() const {
  std::string stranger;
  bool has_manifest = false;
  try {
    for (const auto& entry : fs::directory_iterator(path_)) {
      const auto name = entry.path().filename().string();
      if (name == "CURRENT") return true;
      if (precedes_a_store(name)) continue;

      has_manifest = has_manifest || name.starts_with("MANIFEST-");
      stranger = name;
    }
  } catch (const fs::filesystem_error& error) {
    fail("cannot be read: " + error.code().message());
  }

  if (has_manifest) fail("is damaged: its file CURRENT is missing; restore it from a backup");
  if (!stranger.empty()) fail("does not exist: the folder holds other files, such as '" + stranger + "'");
  return false;
}

void StoreFolder::acknowledge(std::uint64_t sequence) const {
  // A failure only leaves the file lagging, and the save itself is safe.
  const int file = openat(descriptor_, kAcknowledged, O_WRONLY | O_CREAT | O_CLOEXEC, 0644);
  if (file < 0) return;

  // The number only grows, so each covers the last.
  const auto line = std::to_string(sequence) + "\n";
  [[maybe_unused]] const auto written = write(file, line.data(), line.size());
  close(file);
}

std::uint64_t StoreFolder::acknowledged() const {
  std::uint64_t sequence = 0;
  std::ifstream(path_ / kAcknowledged) >> sequence;
  return sequence;
}

void StoreFolder::check_nothing_lost(std::uint64_t sequence, std::uint64_t acknowledged) const {
  if (acknowledged <= sequence) return;

  fail("is damaged: its log is missing or cut short, and lacks the last " + std::to_string(acknowledged - sequence) +
       " writes; restore it from a backup, or delete its file " + kAcknowledged + " to go on without them");
}

std::map<std::string, std::uintmax_t> StoreFolder::manifests() const {
  std::map<std::string, std::uintmax_t> sizes;
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(path_, ignored)) {
    const auto name = entry.path().filename().string();
    if (name.starts_with("MANIFEST-")) sizes[name] = entry.file_size(ignored);
  }
  return sizes;
}

void StoreFolder::fail(const std::string& what) const {
  throw StoreError("the store in '" + path_.string() + "' " + what);
}

}  // namespace fray
