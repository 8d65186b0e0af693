#include <set>
#include <utility>

#include <fray/content/actions.hpp>

namespace fray {

void check_actions(const Game& game) {
  std::vector<Problem> problems;
  std::set<std::uint64_t> tried;

  for (const anim::Entry& entry : game.animations->index.actions) {
    if (!tried.insert(entry.hash).second) continue;

    try {
      game.animations->load(entry);
    } catch (const anim::ArchiveError& error) {
      // Its message begins with the path of the file.
      const std::string message = error.what();
      const std::size_t end = message.find(": action ");
      if (end == std::string::npos) throw;

      const auto file = std::filesystem::weakly_canonical(message.substr(0, end)).lexically_proximate(game.folder);
      problems.push_back({file.string(), 0, message.substr(end + 2)});
    }
  }
  if (!problems.empty()) throw ContentError{std::move(problems)};
}

}  // namespace fray
