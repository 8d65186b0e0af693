#include <fmt/core.h>

#include <fray/content/settings_file.hpp>

#include "reader/text_file.hpp"
#include "reader/toml.hpp"
#include "reader/toml_guard.hpp"

namespace fray {
namespace {

std::string digits_or_text(const content::Value& value) {
  const bool real = value.kind == content::Value::Kind::number && value.text.empty();
  return real ? fmt::format("{}", value.number) : value.text;
}

WrittenSetting written_setting(const content::Value& value) {
  using Kind = content::Value::Kind;
  using Shape = WrittenSetting::Shape;

  if (value.kind == Kind::flag) return {value.line, value.key, Shape::flag, {value.flag ? "true" : "false"}};
  if (value.kind == Kind::number) return {value.line, value.key, Shape::number, {digits_or_text(value)}};
  if (value.kind == Kind::text) return {value.line, value.key, Shape::text, {value.text}};
  if (value.kind != Kind::list) return {value.line, value.key};

  WrittenSetting list{value.line, value.key, Shape::list};
  for (const content::Value& item : value.items) {
    if (item.kind != Kind::number && item.kind != Kind::text) return {value.line, value.key};
    list.values.push_back(digits_or_text(item));
  }
  return list;
}

/// The advice on missing quotes repeats the value, which here may be a secret.
std::string fault_without_value(const content::TomlFault& fault) {
  std::string message = fault.what();
  if (message.find(" must be in quotes") == std::string::npos) return message;
  return message.substr(0, message.find(": ")) + ": the value must be in quotes";
}

}  // namespace

std::vector<WrittenSetting> read_settings_file(const std::filesystem::path& file) {
  content::Problems problems;
  std::vector<WrittenSetting> settings;
  try {
    const content::Value top = content::parse_toml(content::read_text({}, file.string(), problems).value_or(""));
    for (const content::Value& value : top.items) settings.push_back(written_setting(value));
  } catch (const content::TomlFault& fault) {
    problems.add(file.string(), fault.line, fault_without_value(fault));
  }
  problems.raise();
  return settings;
}

}  // namespace fray
