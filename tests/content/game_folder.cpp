#include "game_folder.hpp"

#include <fray/combat/world.hpp>

namespace fray::testing {
namespace {

struct EmptySpace final : Space {
  void add(EntityId /*entity*/, const Archetype& /*archetype*/, Vec3 /*at*/) override {}
  void remove(EntityId /*entity*/) override {}
  void move(EntityId /*entity*/, Vec3 /*to*/) override {}
  void teleport(EntityId /*entity*/, Vec3 /*to*/) override {}
  void board(EntityId /*rider*/, EntityId /*vehicle*/) override {}
  void alight(EntityId /*rider*/, Vec3 /*at*/) override {}
  void set_hidden(EntityId /*entity*/, bool /*hidden*/) override {}
  void set_party(EntityId /*entity*/, std::uint32_t /*party*/) override {}
  void near(Vec3 /*centre*/, double /*radius*/, std::vector<EntityId>& /*found*/) override {}
  bool sees(EntityId /*observer*/, EntityId /*subject*/) const override { return false; }
};

}  // namespace

Content::Content() {
  write("game.toml", "name = 'Trial'\n");
  write("archetypes.toml", "[hero]\nplayer = true\n");
  write("scenes.toml", "[yard]\nsize = [60, 40]\n");
}

Game Content::load() const {
  Game game = load_game(folder.path());

  EmptySpace space;
  const auto hooks = lua::load(game.scripts, *game.rules, game.script_budget);
  const World world{
      {.rules = *game.rules, .terrain = *game.scenes.at(0).terrain, .space = space, .hooks = hooks.get()}};
  return game;
}

std::vector<std::string> Content::problems() const {
  std::vector<std::string> lines;
  try {
    load();
  } catch (const ContentError& error) {
    for (const auto& [file, line, message] : error.problems()) {
      lines.push_back(file + ':' + std::to_string(line) + ": " + message);
    }
  }
  return lines;
}

::testing::AssertionResult Content::only_problem(std::string_view start, std::string_view part) const {
  const auto found = problems();
  if (found.size() == 1 && found[0].starts_with(start) && found[0].find(part) != std::string::npos) {
    return ::testing::AssertionSuccess();
  }

  auto failure = ::testing::AssertionFailure() << "expected only: " << start << " ... " << part;
  for (const auto& line : found) failure << "\n   but there is: " << line;
  return failure;
}

void Content::expect_each_alone(const std::string& file, const std::vector<Mistake>& mistakes) const {
  for (const auto& [text, start, part] : mistakes) {
    write(file, text);
    EXPECT_TRUE(only_problem(file + ':' + std::string{start}, part)) << text.substr(0, 300);
  }
}

}  // namespace fray::testing
