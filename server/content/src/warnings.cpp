#include <algorithm>

#include <fmt/core.h>

#include <fray/content/warnings.hpp>
#include <fray/lua_ext/wiring.hpp>

#include "reader/problems.hpp"

namespace fray {
namespace {

std::vector<Problem> message_warnings(const Game& game) {
  if (game.rules->messages.size() == 0) return {};

  const Game::Origin& origin = game.origins.at("messages");
  const auto logic = std::ranges::find_if(game.scripts, &lua::Script::logic);
  if (logic == game.scripts.end()) {
    return {Problem{.file = origin.file,
                    .message = "game.toml names no `logic`, so every message is declined unless C++ supplies a Logic"}};
  }

  const std::string sheet = origin.sheet.empty() ? "" : fmt::format("sheet \"{}\": ", origin.sheet);
  std::vector<Problem> warnings;
  for (const std::string& key : lua::unhandled_messages(game.scripts, *game.rules, game.script_budget)) {
    const auto line = origin.lines.find(key);
    const auto text = fmt::format("{}{}: is always declined, as {} has no function for it", sheet, key, logic->file);
    warnings.push_back({origin.file, line == origin.lines.end() ? 0 : line->second, content::printable(text)});
  }
  return warnings;
}

}  // namespace

std::vector<Problem> warnings_of(const Game& game) {
  std::vector<Problem> warnings = message_warnings(game);
  for (const std::string& file : lua::unused_scripts(game.scripts)) {
    warnings.push_back(
        {content::printable(file), 0, "is unused: no `script` or `logic` names it, and no script requires it"});
  }
  return warnings;
}

}  // namespace fray
