#include <cerrno>
#include <fstream>
#include <map>
#include <set>
#include <system_error>

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <fray/anim/codec.hpp>
#include <fray/anim/folder.hpp>
#include <fray/proto/encoding.hpp>

#include "checks.hpp"

namespace fray::anim {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kIndexFile = "index.fray";
constexpr std::string_view kActionsFolder = "actions";
constexpr std::string_view kActionExtension = ".action";
constexpr std::string_view kUnfinishedFile = "unfinished.tmp";

// The index file is this mark, the version in 4 bytes, the hash of the rest in 8, and the encoded index.
constexpr std::string_view kMark = "FRAYANIM";
constexpr std::size_t kVersionBytes = 4;
constexpr std::size_t kHashBytes = 8;
constexpr std::size_t kHeaderBytes = kMark.size() + kVersionBytes + kHashBytes;

std::string little_endian(std::uint64_t value, std::size_t size) {
  std::string bytes;
  for (std::size_t index = 0; index < size; ++index) bytes.push_back(static_cast<char>(value >> (8 * index)));
  return bytes;
}

std::uint64_t number_in(std::string_view bytes) {
  std::uint64_t value = 0;
  for (std::size_t index = bytes.size(); index-- > 0;) value = value << 8 | static_cast<unsigned char>(bytes[index]);
  return value;
}

fs::path action_path(const fs::path& folder, std::uint64_t hash) {
  return folder / kActionsFolder / hash_text(hash).append(kActionExtension);
}

[[noreturn]] void fail(const fs::path& path, std::string_view why) {
  throw ArchiveError(fmt::format("{}: {}", path.string(), why));
}

[[noreturn]] void fail_to_write(const fs::path& path, std::error_code code = {errno, std::generic_category()}) {
  fail(path, "cannot be written: " + code.message());
}

std::string read_file(const fs::path& path, std::size_t limit) {
  std::error_code code;
  const std::uintmax_t size = fs::file_size(path, code);
  if (code == std::errc::no_such_file_or_directory) throw ArchiveError("it is missing");
  if (code) throw ArchiveError("it cannot be read: " + code.message());
  if (size > limit) throw ArchiveError(fmt::format("it is damaged: it is longer than {} bytes", limit));

  std::string bytes(size, '\0');
  std::ifstream file{path, std::ios::binary};
  if (!file.read(bytes.data(), static_cast<std::streamsize>(size))) throw ArchiveError("it cannot be read");
  return bytes;
}

/// The encoded index within its file.
std::string_view index_in(std::string_view file) {
  if (!file.starts_with(kMark)) throw ArchiveError("it is not the index of an animation archive");
  if (file.size() < kHeaderBytes) throw ArchiveError("it is damaged: it is cut short");
  check_version(static_cast<std::uint32_t>(number_in(file.substr(kMark.size(), kVersionBytes))));

  const std::string_view body = file.substr(kHeaderBytes);
  if (number_in(file.substr(kHeaderBytes - kHashBytes, kHashBytes)) != proto::content_hash(body)) {
    throw ArchiveError("it is damaged: it does not match its hash");
  }
  return body;
}

/// An open file or folder.
class Handle {
 public:
  Handle(const fs::path& path, int flags) : path_(path), number_(::open(path.c_str(), flags | O_CLOEXEC, 0666)) {
    if (number_ < 0) fail_to_write(path_);
  }
  ~Handle() { ::close(number_); }
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;

  void write(std::string_view bytes) const {
    while (!bytes.empty()) {
      const auto written = ::write(number_, bytes.data(), bytes.size());
      if (written < 0 && errno != EINTR) fail_to_write(path_);
      if (written > 0) bytes.remove_prefix(static_cast<std::size_t>(written));
    }
  }

  void sync() const {
    if (::fsync(number_) != 0) fail_to_write(path_);
  }

  void lock() const {
    if (::flock(number_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) fail(path_, "another program is writing it");
  }

 private:
  fs::path path_;
  int number_;
};

bool holds(const fs::path& path, std::string_view bytes) {
  try {
    return read_file(path, bytes.size()) == bytes;
  } catch (const ArchiveError&) {
    return false;
  }
}

void replace_file(const fs::path& path, std::string_view bytes) {
  if (holds(path, bytes)) return;

  const fs::path unfinished = path.parent_path() / kUnfinishedFile;
  const Handle file{unfinished, O_WRONLY | O_CREAT | O_TRUNC};
  file.write(bytes);
  file.sync();
  if (::rename(unfinished.c_str(), path.c_str()) != 0) fail_to_write(path);
}

/// A later fray's archive may hold what this one would lose.
void refuse_to_replace_later(const fs::path& path) {
  std::string header(kHeaderBytes, '\0');
  std::ifstream{path, std::ios::binary}.read(header.data(), kHeaderBytes);
  const auto version = number_in(std::string_view{header}.substr(kMark.size(), kVersionBytes));
  if (!header.starts_with(kMark) || version <= kVersion) return;
  fail(path, fmt::format("it is of version {}, and this fray writes {}: upgrade fray", version, kVersion));
}

/// What cannot be removed does no harm, since the index does not name it.
void remove_unlisted(const fs::path& folder, const Index& index) {
  std::set<fs::path> listed;
  for (const Entry& entry : index.actions) listed.insert(action_path(folder, entry.hash));

  std::error_code ignored;
  for (const auto& file : fs::directory_iterator{folder / kActionsFolder, ignored}) {
    const fs::path& path = file.path();
    const std::string stem = path.stem().string();
    const bool ours = path.extension() == kActionExtension && stem.size() == 2 * kHashBytes &&
                      stem.find_first_not_of("0123456789abcdef") == std::string::npos;
    if (ours && !listed.contains(path)) fs::remove(path, ignored);
  }
}

}  // namespace

bool is_archive(const fs::path& folder) {
  std::error_code ignored;
  return fs::exists(folder / kIndexFile, ignored);
}

Index write_archive(const Archive& archive, const fs::path& folder) {
  Index index{.descriptors = archive.descriptors};
  std::map<std::uint64_t, std::string> files;
  for (const Action& action : archive.actions) {
    auto [entry, bytes] = encode(action);
    if (files.try_emplace(entry.hash, bytes).first->second != bytes) {
      fail(folder, fmt::format(R"(action "{}" has the hash of a different one: change it slightly)", action.name));
    }
    index.actions.push_back(std::move(entry));
  }
  index.sort();
  const std::string body = encode(index);
  refuse_to_replace_later(folder / kIndexFile);

  std::error_code code;
  fs::create_directories(folder / kActionsFolder, code);
  if (code) fail_to_write(folder, code);
  const Handle top{folder, O_RDONLY | O_DIRECTORY};
  top.lock();

  // The index goes last, so that it never names a file that is not safely there.
  for (const auto& [hash, bytes] : files) replace_file(action_path(folder, hash), bytes);
  Handle{folder / kActionsFolder, O_RDONLY | O_DIRECTORY}.sync();
  replace_file(folder / kIndexFile, std::string{kMark} + little_endian(kVersion, kVersionBytes) +
                                        little_endian(proto::content_hash(body), kHashBytes) + body);
  top.sync();

  remove_unlisted(folder, index);
  return index;
}

Index read_index(const fs::path& folder) {
  const fs::path path = folder / kIndexFile;
  try {
    return decode_index(index_in(read_file(path, kHeaderBytes + kMaxIndexBytes)));
  } catch (const ArchiveError& error) {
    fail(path, error.what());
  }
}

LoadedAction read_action(const fs::path& folder, const Entry& entry) {
  const fs::path path = action_path(folder, entry.hash);
  try {
    std::string bytes = read_file(path, entry.size);
    Directions directions = decode_action(entry, bytes);
    return {std::move(directions), std::move(bytes)};
  } catch (const ArchiveError& error) {
    fail(path, fmt::format(R"(action "{}" of "{}": {})", entry.name, entry.raw_id, error.what()));
  }
}

Archive read_archive(const fs::path& folder) {
  Index index = read_index(folder);
  Archive archive{.descriptors = std::move(index.descriptors)};
  for (const Entry& entry : index.actions) {
    archive.actions.push_back({entry.raw_id, entry.name, read_action(folder, entry).directions});
  }
  return archive;
}

}  // namespace fray::anim
