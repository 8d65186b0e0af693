// `fray check`.
#include <fmt/core.h>

#include <fray/content/game.hpp>

#include "output.hpp"

namespace fray::cli {

int check(const std::string& game, Format format) {
  std::vector<Record> errors;
  try {
    const Game loaded = load_game(game);
    if (format == Format::text) {
      fmt::print("{} is sound\n", loaded.name);
      Record{}
          .add("scenes", loaded.scenes.size())
          .add("archetypes", loaded.rules->archetypes.size())
          .add("skills", loaded.rules->skills.size())
          .add("effects", loaded.rules->effects.size())
          .add("scripts", loaded.scripts.size())
          .print(format);
    }
  } catch (const ContentError& error) {
    for (const auto& [file, line, message] : error.problems()) {
      errors.emplace_back().add("file", file).add("line", line).add("message", message);
    }
    if (format == Format::text)
      fmt::print("{}\n{} {}\n", error.what(), errors.size(), errors.size() == 1 ? "error" : "errors");
  }

  if (format == Format::json) Record{}.add("errors", errors).print(format);
  return errors.empty() ? 0 : 1;
}

}  // namespace fray::cli
