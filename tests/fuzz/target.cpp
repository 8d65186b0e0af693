#include "target.hpp"

#include <algorithm>
#include <fstream>
#include <sstream>
#include <utility>

#include "support/temp_folder.hpp"

namespace fray::fuzz {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kFileMark = "\n==> ";

std::vector<fs::path> kept_inputs(const char* kind, const Target& target, const Subject& subject) {
  std::error_code absent;
  const fs::directory_iterator listing{fs::path{FRAY_SOURCE_DIR} / "tests/fuzz" / kind / target.name / subject.name,
                                       absent};
  std::vector<fs::path> files{begin(listing), end(listing)};
  std::ranges::sort(files);
  return files;
}

bool stays_inside(const std::string& name) {
  const auto plain = [](char letter) { return letter > ' ' && letter <= '~'; };
  return !name.empty() && name.size() < 64 && std::ranges::all_of(name, plain) && !name.starts_with('/') &&
         name.find("..") == std::string::npos;
}

}  // namespace

Target::Target(std::string called, std::vector<Subject> fed) : name(std::move(called)), subjects(std::move(fed)) {
  all().push_back(this);
}

std::vector<const Target*>& Target::all() {
  static std::vector<const Target*> targets;
  return targets;
}

Inputs Target::seeds(const Subject& subject) const {
  Inputs inputs = subject.make_seeds != nullptr ? subject.make_seeds() : Inputs{};
  for (const fs::path& file : kept_inputs("seeds", *this, subject)) inputs.push_back(contents(file));
  return inputs;
}

std::vector<fs::path> Target::findings(const Subject& subject) const {
  return kept_inputs("findings", *this, subject);
}

std::string contents(const fs::path& file) {
  const std::ifstream stream{FRAY_SOURCE_DIR / file, std::ios::binary};
  require(stream.is_open(), file.string() + " can be read");

  std::ostringstream bytes;
  bytes << stream.rdbuf();
  return bytes.str();
}

Files files_in(const fs::path& folder) {
  const fs::path top = FRAY_SOURCE_DIR / folder;
  Files files;
  for (const auto& entry : fs::recursive_directory_iterator{top}) {
    if (entry.is_regular_file()) files[entry.path().lexically_relative(top)] = contents(entry.path());
  }
  return files;
}

std::string bundle(const Files& files) {
  std::string input;
  for (const auto& [name, bytes] : files) input.append(kFileMark).append(name).append("\n").append(bytes);
  return input.substr(1);
}

Files unbundle(std::string_view input) {
  const std::string marked = '\n' + std::string{input};
  Files files;
  for (std::size_t at = marked.find(kFileMark); at != std::string::npos;) {
    const std::size_t start = at + kFileMark.size();
    at = marked.find(kFileMark, start);

    const std::string part = marked.substr(start, at - start);
    const std::string name = part.substr(0, part.find('\n'));
    if (stays_inside(name)) files[name] = part.substr(std::min(part.size(), name.size() + 1));
  }
  return files;
}

fs::path lay_out(const Files& files) {
  static const testing::TempFolder scratch;
  for (const auto& entry : fs::directory_iterator{scratch.path()}) fs::remove_all(entry);

  // One name may be a folder of another.
  for (const auto& file : files) unless<fs::filesystem_error>([&] { scratch.write(file.first, file.second); });
  return scratch.path();
}

fs::path lay_out(const std::string& name, std::string_view bytes) {
  return lay_out({{name, std::string{bytes}}}) / name;
}

}  // namespace fray::fuzz
