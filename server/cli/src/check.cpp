// `fray check`.
#include <optional>
#include <stdexcept>

#include <fmt/core.h>

#include <fray/content/actions.hpp>
#include <fray/content/patch.hpp>
#include <fray/content/warnings.hpp>

#include "output.hpp"

namespace fray::cli {
namespace {

std::vector<Record> records(const std::vector<Problem>& problems) {
  std::vector<Record> result;
  for (const auto& [file, line, message] : problems) {
    result.emplace_back().add("file", file).add("line", line).add("message", message);
  }
  return result;
}

void print_summary(const Game& game) {
  fmt::print("{} is sound\n", game.name);
  Record{}
      .add("scenes", game.scenes.size())
      .add("archetypes", game.rules->archetypes.size() - (game.rules->area ? 1 : 0))
      .add("skills", game.rules->skills.size())
      .add("effects", game.rules->effects.size())
      .add("scripts", game.scripts.size())
      .print(Format::text);
}

void print_broken(std::string_view what, const std::vector<Problem>& problems) {
  if (problems.empty()) {
    fmt::print("\nNothing breaks in {}\n", what);
  } else {
    fmt::print("\nIn {}:\n{}\n", what, ContentError{problems}.what());
  }
}

/// Its mistakes are not the checked game's, so they are not listed as if they were.
Game load_old(const std::string& folder) {
  try {
    return load_game(folder);
  } catch (const ContentError& error) {
    throw std::runtime_error(fmt::format("the game given to --against does not load:\n{}", error.what()));
  }
}

}  // namespace

int check(const CheckOptions& options, Format format) {
  std::optional<Game> game;
  try {
    game = load_game(options.game);
    check_actions(*game);
  } catch (const ContentError& error) {
    const std::size_t count = error.problems().size();
    if (format == Format::text) fmt::print("{}\n{} {}\n", error.what(), count, count == 1 ? "error" : "errors");
    if (format == Format::json) Record{}.add("errors", records(error.problems())).print(format);
    return 1;
  }

  const Breakage broken = options.against ? breakage(load_old(*options.against), *game) : Breakage{};
  const std::vector<Problem> warnings = warnings_of(*game);
  if (format == Format::json) {
    Record result;
    result.add("errors", records({})).add("warnings", records(warnings));
    if (options.against) result.add("saves", records(broken.saves)).add("clients", records(broken.clients));
    result.print(format);
  } else {
    print_summary(*game);
    for (const Problem& each : warnings) fmt::print("\nwarning: {}\n", ContentError{std::vector{each}}.what());
    if (options.against) {
      print_broken("saves", broken.saves);
      print_broken("clients", broken.clients);
    }
  }
  return broken.saves.empty() ? 0 : 1;
}

}  // namespace fray::cli
