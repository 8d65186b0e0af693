#include "config/config.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <iterator>
#include <sstream>

#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>
#include <fmt/format.h>
#include <unistd.h>

#include <fray/content/clip_table.hpp>
#include <fray/content/settings_file.hpp>
#include <fray/lua_ext/nearest.hpp>

#include "config/values.hpp"

namespace fray::cli {
namespace {

namespace json = boost::json;
using Shape = WrittenSetting::Shape;

constexpr std::string_view kPrefix = "FRAY_";
/// After the prefix, and beside those of the settings.
constexpr std::array<std::string_view, 3> kOtherVariables{"CONFIG", "ADMIN_TOKEN", "TICKET_KEY"};

std::string unknown_key(const WrittenSetting& written, std::span<const Setting> settings) {
  const std::string key = plain_text(written.key);
  if (key == "admin_token") return key + ": a secret has a file of its own: use admin_token_file, or FRAY_ADMIN_TOKEN";
  if (key == "ticket_key") return key + ": a secret has a file of its own: use ticket_keys, or FRAY_TICKET_KEY";
  if (written.shape == Shape::other) return key + ": there is no such setting, and settings go under no [heading]";

  std::vector<std::string> keys;
  std::ranges::transform(settings, std::back_inserter(keys), &Setting::key);
  const std::vector<std::string_view> known{keys.begin(), keys.end()};
  return key + ": there is no such setting" + suggestion(written.key, known);
}

void check_shape(const Setting& setting, Shape shape) {
  if (setting.kind == Setting::Kind::list) {
    if (shape != Shape::list && shape != Shape::text) throw std::invalid_argument(R"(give a list, as in ["a", "b"])");
  } else if (shape == Shape::list || shape == Shape::other) {
    throw std::invalid_argument("give one value, not a list, a table or a date");
  } else if (shape == Shape::flag && setting.kind != Setting::Kind::toggle) {
    throw std::invalid_argument("give " + (setting.form.empty() ? "a folder" : setting.form) + ", not true or false");
  }
}

/// A URL is left as it is.
std::string from_folder_of(const std::filesystem::path& file, const std::string& path) {
  if (path.empty() || path.find("://") != std::string::npos) return path;
  return file.parent_path() / path;
}

std::vector<std::string> words_of(const std::string& text) {
  std::istringstream stream{text};
  return {std::istream_iterator<std::string>{stream}, {}};
}

bool holds_password(std::string_view url) {
  const std::size_t scheme = url.find("://");
  if (scheme == std::string_view::npos) return false;

  const std::string_view rest = url.substr(scheme + 3);
  const std::string_view authority = rest.substr(0, rest.find('/'));
  const std::size_t at = authority.find('@');
  return (at != std::string_view::npos && authority.find(':') < at) || rest.find("password=") != std::string_view::npos;
}

/// As JSON has it, which is TOML too.
std::string literal(const Setting& setting, const std::vector<std::string>& values) {
  const auto quoted = [](const std::string& text) { return json::serialize(json::string_view{text}); };
  if (setting.kind == Setting::Kind::list) {
    std::vector<std::string> items;
    std::ranges::transform(values, std::back_inserter(items), quoted);
    return fmt::format("[{}]", fmt::join(items, ", "));
  }

  const std::string& text = values.front();
  if (setting.kind == Setting::Kind::toggle) return yes_or_no(text) ? "true" : "false";
  if (setting.kind != Setting::Kind::number) return quoted(text);

  // A seed may have more digits than a double holds.
  const bool long_whole = text.size() > 15 && text.find_first_not_of("0123456789") == std::string::npos;
  return long_whole ? quoted(text) : fmt::format("{}", std::strtod(text.c_str(), nullptr));
}

}  // namespace

void Config::read_file(const std::filesystem::path& file) {
  std::vector<Problem> problems;
  for (WrittenSetting& written : read_settings_file(file)) {
    const auto setting = std::ranges::find(settings_, written.key, &Setting::key);
    if (setting == settings_.end()) {
      problems.push_back({file, written.line, unknown_key(written, settings_)});
      continue;
    }

    try {
      check_shape(*setting, written.shape);
      if (setting->kind == Setting::Kind::path) written.values = {from_folder_of(file, written.values.front())};
      apply(*setting, {written.values, fmt::format("{}:{}", file.string(), written.line)});
    } catch (const std::invalid_argument& error) {
      problems.push_back({file, written.line, written.key + ": " + plain_text(error.what())});
    }
  }
  if (!problems.empty()) throw ContentError{std::move(problems)};
}

void Config::read_environment() {
  for (const Setting& setting : settings_) {
    const std::string variable = setting.variable();
    const char* text = std::getenv(variable.c_str());
    if (text == nullptr || *text == '\0') continue;

    try {
      apply(setting, {setting.kind == Setting::Kind::list ? words_of(text) : std::vector<std::string>{text}, variable});
    } catch (const std::invalid_argument& error) {
      throw std::runtime_error(variable + ": " + plain_text(error.what()));
    }
  }
  warn_of_misspelt_variables();
}

void Config::read_flags(const Flags& flags) {
  for (const Setting& setting : settings_) {
    const auto found = flags.find(setting.name);
    if (found == flags.end()) continue;

    try {
      apply(setting, {found->second, setting.flag()});
    } catch (const std::invalid_argument& error) {
      throw UsageError(setting.flag() + ": " + plain_text(error.what()));
    }
    if (std::ranges::any_of(found->second, holds_password)) {
      warnings_.push_back(fmt::format("{} holds a password, and any user can read a command line: set {} instead",
                                      setting.flag(), setting.variable()));
    }
  }
}

void Config::print(Format format) const {
  std::vector<std::string> members;
  for (const Setting& setting : settings_) {
    const auto [values, origin] = shown(setting);
    const bool none = values.empty() && setting.kind != Setting::Kind::list;
    const std::string value = none ? "null" : literal(setting, values);

    if (format == Format::json) {
      members.push_back(fmt::format(R"("{}":{{"value":{},"from":{}}})", setting.key(), value,
                                    json::serialize(json::string_view{origin})));
    } else if (none) {
      fmt::print("# {} is not set\n", setting.key());
    } else {
      fmt::print("{:<47} # {}\n", setting.key() + " = " + value, plain_text(origin));
    }
  }
  if (format == Format::json) fmt::print("{{{}}}\n", fmt::join(members, ","));
}

void Config::apply(const Setting& setting, Given given) {
  if (setting.clear) setting.clear();
  for (const std::string& value : given.values) setting.set(value);
  given_[setting.name] = std::move(given);
}

/// Other programs have variables that begin with FRAY_ too, so only a near miss is worth a word.
void Config::warn_of_misspelt_variables() {
  std::vector<std::string> names{kOtherVariables.begin(), kOtherVariables.end()};
  for (const Setting& setting : settings_) names.push_back(setting.variable().substr(kPrefix.size()));
  const std::vector<std::string_view> known{names.begin(), names.end()};

  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view assignment = *entry;
    if (!assignment.starts_with(kPrefix)) continue;

    const std::string_view name = assignment.substr(0, assignment.find('=')).substr(kPrefix.size());
    std::string advice = suggestion(name, known);
    if (advice.empty() || std::ranges::find(known, name) != known.end()) continue;

    advice.insert(advice.find('"') + 1, kPrefix);
    warnings_.push_back(fmt::format("{}{} is no setting{}", kPrefix, name, advice));
  }
}

Given Config::shown(const Setting& setting) const {
  const auto found = given_.find(setting.name);
  if (found == given_.end()) {
    return {setting.fallback.empty() ? std::vector<std::string>{} : std::vector{setting.fallback}, "default"};
  }

  Given given = found->second;
  if (setting.shown != nullptr) std::ranges::transform(given.values, given.values.begin(), setting.shown);
  return given;
}

}  // namespace fray::cli
