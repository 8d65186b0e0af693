#include <algorithm>
#include <cctype>
#include <optional>
#include <set>
#include <string_view>

#include <fray/lua_ext/wiring.hpp>

#include "vm.hpp"

namespace fray::lua {
namespace {

constexpr std::string_view kRequireWord = "require";

bool continues_a_word(std::string_view text, std::size_t at) {
  return at < text.size() && (std::isalnum(static_cast<unsigned char>(text[at])) != 0 || text[at] == '_');
}

/// Takes any white space off the text, and then `mark` if that comes next.
bool take_mark(std::string_view& text, char mark) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
  if (!text.starts_with(mark)) return false;

  text.remove_prefix(1);
  return true;
}

/// The name in what follows a `require`, if it is one plain string.
std::optional<std::string> literal_argument(std::string_view text) {
  const bool bracketed = take_mark(text, '(');
  const char quote = take_mark(text, '"') ? '"' : '\'';
  if (quote != '"' && !take_mark(text, quote)) return std::nullopt;

  const std::size_t end = text.find(quote);
  if (end == std::string_view::npos || end > text.find('\\')) return std::nullopt;

  const std::string_view name = text.substr(0, end);
  text.remove_prefix(end + 1);
  if (bracketed && !take_mark(text, ')')) return std::nullopt;
  return std::string{name};
}

/// Returns false if it cannot tell them all. A hook may require too, so loading the script would not tell.
bool add_required_files(std::string_view text, std::set<std::string>& files) {
  for (auto at = text.find(kRequireWord); at != std::string_view::npos; at = text.find(kRequireWord, at + 1)) {
    const std::size_t end = at + kRequireWord.size();
    if ((at > 0 && continues_a_word(text, at - 1)) || continues_a_word(text, end)) continue;

    auto name = literal_argument(text.substr(end));
    if (!name) return false;

    files.insert("scripts/" + *name + ".lua");
    std::ranges::replace(*name, '.', '/');
    files.insert("scripts/" + *name + ".lua");
  }
  return true;
}

}  // namespace

std::vector<std::string> unhandled_messages(std::span<const Script> scripts, const Rules& rules, const Budget& budget) {
  const Vm vm{scripts, rules, budget};
  const Handler& handler = vm.handler(Event::message);

  std::vector<std::string> keys;
  for (const MessageKind& message : rules.messages) {
    if (!handler.any && !handler.named.contains(message.key)) keys.push_back(message.key);
  }
  return keys;
}

std::vector<std::string> unused_scripts(std::span<const Script> scripts) {
  std::set<std::string> required;
  for (const Script& script : scripts) {
    if (!add_required_files(script.text, required)) return {};
  }

  std::vector<std::string> files;
  for (const Script& script : scripts) {
    const bool named = script.stages || script.derives || script.minds || script.logic;
    if (named || required.contains(script.file) || script.text.find("GameState") != std::string::npos) continue;
    files.push_back(script.file);
  }
  return files;
}

}  // namespace fray::lua
