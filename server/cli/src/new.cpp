// `fray new`.
#include <algorithm>
#include <cctype>
#include <stdexcept>

#include <fmt/core.h>

#include "output.hpp"
#include "process.hpp"

namespace fray::cli {
namespace {

namespace fs = std::filesystem;

/// As one word for a shell.
std::string as_word(const std::string& path) {
  const auto plain = [](unsigned char byte) {
    return std::isalnum(byte) != 0 || byte >= 0x80 ||
           std::string_view{"/._-"}.find(static_cast<char>(byte)) != std::string_view::npos;
  };
  if (std::ranges::all_of(path, plain)) return path;

  std::string word = "'";
  for (const char byte : path) word += byte == '\'' ? R"('\'')" : std::string(1, byte);
  return word + "'";
}

/// The copies can be edited, even where the program's own files cannot.
void copy_files(const fs::path& from, const fs::path& to) {
  fs::create_directories(to);
  for (const fs::directory_entry& entry : fs::directory_iterator{from}) {
    const fs::path copy = to / entry.path().filename();
    if (entry.is_directory()) {
      copy_files(entry.path(), copy);
    } else {
      fs::copy_file(entry.path(), copy);
      fs::permissions(copy, fs::perms::owner_write, fs::perm_options::add);
    }
  }
}

}  // namespace

int new_game(const std::string& folder, Format format) {
  const fs::path starter = shared_file("starter");
  const fs::path annotations = shared_file("annotations");
  if (!fs::is_directory(starter) || !fs::is_directory(annotations)) {
    throw std::runtime_error(fmt::format("the starter game is missing from {}", starter.parent_path().string()));
  }
  if (folder.empty()) throw std::invalid_argument("the folder needs a name");

  try {
    if (fs::exists(folder) && !(fs::is_directory(folder) && fs::is_empty(folder))) {
      throw std::invalid_argument(fmt::format("{} is not an empty folder, so nothing was written", folder));
    }
    copy_files(starter, folder);
    copy_files(annotations, fs::path{folder} / ".annotations");
  } catch (const fs::filesystem_error& error) {
    throw std::runtime_error(fmt::format("cannot write {}: {}", folder, error.code().message()));
  }

  if (format == Format::json) {
    Record{}.add("folder", folder).print(format);
    return 0;
  }
  fmt::print(
      "Wrote a starter game to {0}. Next:\n\n"
      "  fray test {0}    runs its scenario\n"
      "  fray dps {0}     measures its mage\n"
      "  fray demo {0}    shows it in a browser\n\n"
      "{1} goes on from here to a fireball.\n",
      as_word(folder), shared_file("../doc/fray/docs/tutorial.md").lexically_normal().string());
  return 0;
}

}  // namespace fray::cli
