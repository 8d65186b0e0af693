// Preloaded into a shard, it notes what each sync has made safe, in the folder $FRAY_SYNC_LOG. power_cut.hpp reads
// that.
//
// Each file that it names also gets a hard link there, so its bytes outlast its deletion and its inode is not reused.
// With $FRAY_NO_SYNC set, syncing RocksDB's log does nothing, as if the store did not ask for it.
#include <cstdlib>
#include <filesystem>
#include <mutex>
#include <string>

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace {

namespace fs = std::filesystem;

fs::path log_folder() {
  return std::getenv("FRAY_SYNC_LOG");
}

/// Returns its inode's number; empty if the file has gone.
std::string keep(const fs::path& file) {
  const fs::path draft = log_folder() / "draft";
  unlink(draft.c_str());

  struct stat status{};
  if (link(file.c_str(), draft.c_str()) != 0 || stat(draft.c_str(), &status) != 0) return {};

  std::string inode = std::to_string(status.st_ino);
  rename(draft.c_str(), (log_folder() / inode).c_str());
  return inode;
}

/// `file INODE SIZE`, or `folder` with the `NAME INODE` of each file in it.
std::string describe(const fs::path& path) {
  std::error_code gone;
  if (!fs::is_directory(path, gone)) return "file " + keep(path) + ' ' + std::to_string(fs::file_size(path, gone));

  std::string line = "folder";
  for (const auto& entry : fs::directory_iterator(path)) {
    const std::string inode = keep(entry.path());
    if (!inode.empty()) line += ' ' + entry.path().filename().string() + ' ' + inode;
  }
  return line;
}

int sync_and_note(long call, int descriptor) {
  std::error_code ignored;
  const fs::path path = fs::read_symlink("/proc/self/fd/" + std::to_string(descriptor), ignored);
  const fs::path store = log_folder().parent_path() / "store";
  if (path != store && path.parent_path() != store) return static_cast<int>(syscall(call, descriptor));
  if (path.extension() == ".log" && std::getenv("FRAY_NO_SYNC") != nullptr) return 0;

  static std::mutex mutex;
  const std::scoped_lock lock{mutex};

  // A sync covers what was there as it began, and counts once it has ended.
  const std::string line = describe(path) + '\n';
  if (syscall(call, descriptor) != 0) return -1;

  const int log = open((log_folder() / "syncs").c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0644);
  if (write(log, line.data(), line.size()) != std::ssize(line)) std::abort();
  close(log);
  return 0;
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" int fsync(int descriptor) {
  return sync_and_note(SYS_fsync, descriptor);
}

extern "C" int fdatasync(int descriptor) {
  return sync_and_note(SYS_fdatasync, descriptor);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
