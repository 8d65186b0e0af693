#include <algorithm>
#include <cctype>
#include <fstream>
#include <iterator>
#include <locale>

#include <fray/workbench/scenarios.hpp>

#include "scenario/host.hpp"

namespace fray::workbench {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t kMaxFileBytes = std::uintmax_t{1024} * 1024;
constexpr std::size_t kMaxShownBytes = 4000;

/// One line of UTF-8, with "?" for each control character and each byte that is not UTF-8.
std::string printable(std::string_view text) {
  const auto& utf8 = std::use_facet<std::codecvt<char32_t, char8_t, std::mbstate_t>>(std::locale::classic());
  const std::u8string bytes{text.begin(), text.begin() + std::min(text.size(), kMaxShownBytes)};

  std::string line;
  for (std::size_t at = 0; at < bytes.size();) {
    std::mbstate_t state{};
    const int size = utf8.length(state, &bytes[at], bytes.data() + bytes.size(), 1);
    const bool control = bytes[at] < 0x20 || bytes[at] == 0x7F || (bytes[at] == 0xC2 && bytes[at + 1] < 0xA0);
    line += size == 0 || control ? "?" : text.substr(at, size);
    at += std::max(size, 1);
  }
  return text.size() > kMaxShownBytes ? line + "..." : line;
}

std::string lower(std::string_view text) {
  std::string lowered{text};
  for (char& letter : lowered) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return lowered;
}

std::vector<fs::path> scenario_files(const fs::path& folder) {
  std::vector<fs::path> files;
  if (!fs::is_directory(folder)) return files;

  for (auto entry = fs::recursive_directory_iterator{folder}; entry != fs::recursive_directory_iterator{}; ++entry) {
    if (entry->path().filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (!entry->is_directory() && lower(entry->path().extension().string()) == ".lua") {
      files.push_back(entry->path());
    }
  }
  std::ranges::sort(files);
  return files;
}

std::string read(const fs::path& file) {
  std::ifstream stream;
  if (fs::is_regular_file(file)) stream.open(file, std::ios::binary);
  if (!stream.is_open()) throw std::runtime_error("cannot be read");
  if (fs::file_size(file) > kMaxFileBytes) throw std::runtime_error("is larger than 1 MB: split it");

  std::string text{std::istreambuf_iterator<char>{stream}, {}};
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    throw std::runtime_error("is UTF-16: save it as UTF-8");
  }
  return text.starts_with("\xEF\xBB\xBF") ? text.substr(3) : text;
}

/// One file of tests.
class Scenario {
 public:
  Scenario(const Game& game, fs::path path, const std::string& file)
      : game_(game), path_(std::move(path)), file_(printable(file)) {}

  /// Runs the file with no test chosen, to learn what tests it has.
  TestResult list() {
    TestResult result = perform({}, std::nullopt);
    if (!result.failure && tests_.empty()) {
      result.failure = {file_, 0, R"(has no test: write test("its name", function() ... end))"};
    }
    return result;
  }

  const std::vector<Declaration>& tests() const { return tests_; }
  TestResult run(std::size_t position) { return perform(tests_[position], position); }

 private:
  TestResult perform(const Declaration& test, std::optional<std::size_t> chosen) {
    TestResult result{.file = file_, .name = printable(test.name)};
    std::optional<Failure> failure;

    try {
      if (!chosen) text_ = read(path_);
      Rehearsal rehearsal{game_, test.setting};
      Performance performance{rehearsal, chosen};
      failure = performance.interpreter.run(text_, [&] { push_host(performance); });

      if (!chosen) tests_ = std::move(performance.tests);
      std::ranges::transform(rehearsal.log(), std::back_inserter(result.log), printable);
      result.explained = rehearsal.explained();
    } catch (const std::exception& error) {
      failure = Failure{.message = error.what()};
    }

    if (failure) result.failure = {file_, failure->line > 0 ? failure->line : test.line, printable(failure->message)};
    return result;
  }

  const Game& game_;
  fs::path path_;
  std::string file_;
  std::string text_;
  std::vector<Declaration> tests_;
};

}  // namespace

void run_scenarios(const Game& game, const fs::path& folder, std::string_view filter,
                   const std::function<void(const TestResult&)>& report) {
  const auto wanted = [words = lower(filter)](std::string_view text) {
    return lower(text).find(words) != std::string::npos;
  };

  for (const fs::path& path : scenario_files(folder / "tests")) {
    const std::string file = ("tests" / path.lexically_relative(folder / "tests")).generic_string();
    Scenario scenario{game, path, file};

    // The filter cannot excuse a broken file, since the tests that it asks for may be there.
    if (const TestResult listing = scenario.list(); listing.failure) {
      report(listing);
      continue;
    }
    for (std::size_t at = 0; at < scenario.tests().size(); ++at) {
      if (wanted(file) || wanted(scenario.tests()[at].name)) report(scenario.run(at));
    }
  }
}

}  // namespace fray::workbench
