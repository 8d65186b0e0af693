// What is wired to nothing in a game that loads.
#include <gmock/gmock.h>

#include <fray/content/warnings.hpp>

#include "game_folder.hpp"

namespace fray::testing {
namespace {

class Wiring : public Content {
 protected:
  Wiring() { write("game.toml", "name = 'Trial'\nlogic = 'logic'\n"); }

  /// A line for each, in a game with that logic.
  std::string warnings(std::string_view logic) const {
    write("scripts/logic.lua", logic);

    std::string lines;
    for (const Problem& each : warnings_of(load())) {
      lines += each.file + ':' + std::to_string(each.line) + ": " + each.message + '\n';
    }
    return lines;
  }
};

TEST_F(Wiring, AMessageThatTheLogicHasNoFunctionForIsWarnedOf) {
  write("messages.toml", "[drink]\n[flare]\n");

  EXPECT_EQ(warnings("return { message = { drink = function() end } }"),
            "messages.toml:2: flare: is always declined, as scripts/logic.lua has no function for it\n");
  EXPECT_THAT(warnings("return {}"), ::testing::StartsWith("messages.toml:1: drink: is always declined"));
  EXPECT_EQ(warnings("return { message = { drink = function() end, flare = function() end } }"), "");
  EXPECT_EQ(warnings("return { message = function() end }"), "");
}

TEST_F(Wiring, AScriptThatNothingNamesOrRequiresIsWarnedOf) {
  write("scripts/lib/bag.lua", "return {}");
  write("scripts/lib/maths.lua", "return {}");

  EXPECT_EQ(warnings("local required = require 'lib/maths' return {}"),
            "scripts/lib/bag.lua:0: is unused: no `script` or `logic` names it, and no script requires it\n");
  EXPECT_EQ(warnings(R"(require "lib.maths" return { enter = function() require("lib/bag") end })"), "");
}

TEST_F(Wiring, AScriptThatMayBeUsedAfterAllIsNotWarnedOf) {
  write("scripts/lib/bag.lua", "return {}");
  EXPECT_EQ(warnings("require('lib/' .. 'bag') return {}"), "");
  EXPECT_EQ(warnings("local get = require get('lib/bag') return {}"), "");

  write("scripts/lib/bag.lua", "GameState.bags = {}");
  EXPECT_EQ(warnings("return {}"), "");
}

TEST_F(Wiring, TheExampleGamesHaveNothingToWarnOf) {
  for (const std::string name : {"arena", "quest", "starter"}) {
    for (const Problem& each : warnings_of(load_game(FRAY_SOURCE_DIR "/examples/" + name))) {
      ADD_FAILURE() << name << ": " << each.file << ": " << each.message;
    }
  }
}

}  // namespace
}  // namespace fray::testing
