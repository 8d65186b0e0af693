// What a fuzzer feeds. docs/hardening.md is the guide.
//
// A target is one libFuzzer program. The first byte of its input picks one of its subjects, which gets the rest.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace fray::fuzz {

using Inputs = std::vector<std::string>;

/// How inputs are best changed: as text with numbers in it, as Protobuf's fields, or as plain bytes.
enum class Form : std::uint8_t { text, fields, bytes };

struct Subject {
  std::string name;
  Form form = Form::bytes;
  /// Returns whether the input was taken as good. It catches what the code under test may throw, so that any
  /// exception that comes out is a finding.
  bool (*feed)(std::string_view input) = nullptr;
  /// Good inputs, besides the files in seeds/TARGET/SUBJECT.
  Inputs (*make_seeds)() = nullptr;
};

/// Making one adds it to all().
struct Target {
  Target(std::string called, std::vector<Subject> fed);
  static std::vector<const Target*>& all();

  Inputs seeds(const Subject& subject) const;
  /// Inputs that once broke it, from findings/TARGET/SUBJECT.
  std::vector<std::filesystem::path> findings(const Subject& subject) const;

  std::string name;
  std::vector<Subject> subjects;
};

/// For a promise that the code under test has broken. It is no std::exception, which a subject might catch.
struct Broken {
  std::string promise;
};

inline void require(bool holds, std::string_view promise) {
  if (!holds) throw Broken{std::string{promise}};
}

/// Whether `act` ends without throwing a Refusal.
template <class Refusal>
bool unless(const auto& act) {
  try {
    act();
    return true;
  } catch (const Refusal&) {
    return false;
  }
}

// ---- Inputs that are files ----

using Files = std::map<std::string, std::string>;

std::string contents(const std::filesystem::path& file);
/// All that is under a folder of the checkout, by relative path.
Files files_in(const std::filesystem::path& folder);

/// Several files as one input, each after a line `==> NAME`. A name that could leave its folder is dropped.
std::string bundle(const Files& files);
Files unbundle(std::string_view input);

/// Makes this process's scratch folder hold just these files, and returns it.
std::filesystem::path lay_out(const Files& files);
/// The same for one file, which it returns.
std::filesystem::path lay_out(const std::string& name, std::string_view bytes);

}  // namespace fray::fuzz
