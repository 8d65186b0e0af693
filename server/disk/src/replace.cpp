#include <cerrno>
#include <system_error>

#include <fcntl.h>
#include <unistd.h>

#include <fray/disk/replace.hpp>

namespace fray::disk {
namespace {

namespace fs = std::filesystem;

std::error_code write_synced(const fs::path& file, std::string_view bytes, mode_t mode) {
  const int descriptor = open(file.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
  if (descriptor < 0) return {errno, std::generic_category()};

  bool sound = true;
  while (sound && !bytes.empty()) {
    const ssize_t written = write(descriptor, bytes.data(), bytes.size());
    sound = written >= 0 || errno == EINTR;
    if (written > 0) bytes.remove_prefix(written);
  }

  const std::error_code error{sound && fsync(descriptor) == 0 ? 0 : errno, std::generic_category()};
  close(descriptor);
  return error;
}

}  // namespace

std::optional<std::string> replace(const fs::path& file, std::string_view bytes, Readers readers) {
  std::error_code ignored;
  const fs::file_status status = fs::status(file, ignored);
  if (fs::exists(status) && !fs::is_regular_file(status)) return "this is not a plain file";

  const fs::path target = fs::exists(status) ? fs::canonical(file) : file;
  if (target.has_parent_path()) fs::create_directories(target.parent_path(), ignored);

  const fs::path draft = target.native() + '.' + std::to_string(getpid()) + ".part";
  fs::remove(draft, ignored);
  std::error_code error = write_synced(draft, bytes, readers == Readers::owner ? 0600 : 0666);
  if (!error) fs::rename(draft, target, error);
  if (!error) return std::nullopt;

  fs::remove(draft, ignored);
  return error.message();
}

}  // namespace fray::disk
