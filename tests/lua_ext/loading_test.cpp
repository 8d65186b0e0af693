// Loading scripts: the mistakes that are found before any hook runs, and `require`.
#include <stdexcept>

#include "scripted.hpp"

namespace fray::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::StartsWith;

using Cases = std::vector<std::pair<std::string, std::string>>;
using Loading = Scripted;

TEST_F(Loading, ReportsEveryMistakeAtOnce) {
  const std::vector<lua::Script> scripts{
      {.file = "a.lua", .text = "\xEF\xBB\xBF\r\nreturn {{"},
      {.file = "b.lua", .text = "return {\nvaleu = function() end,\nCrit = function() end, hit = 1 }", .stages = true},
      {.file = "c.lua", .text = "return function() end", .stages = true},
      {.file = "d.lua", .text = "return { value = function() end }", .derives = true},
      {.file = "e.lua", .text = "return { derive = function() end }", .stages = true},
      {.file = "f.lua", .text = "return { function() end }", .stages = true},
      {.file = "g.lua", .text = "\n\nlocal t = fray.now()"},
      {.file = "h.lua", .text = "while true do end"},
      {.file = "i.lua", .text = "return { any = 1 }"},
  };

  EXPECT_THAT(check(scripts),
              ElementsAre("a.lua:2: unexpected symbol near <eof>",
                          R"(b.lua:0: the hook "hit" must be a function, not a number)",
                          StartsWith(R"(b.lua:2: there is no hook "valeu" (did you mean "value"?))"),
                          StartsWith(R"(b.lua:3: there is no hook "Crit" (did you mean "crit"?))"),
                          StartsWith("c.lua:1: must return a table of hooks"),
                          "d.lua:0: an attribute uses this script, so it must return `derive`",
                          StartsWith("e.lua:0: a skill, an effect or the damage rules use this script"),
                          StartsWith("f.lua:1: a hook needs a name"), StartsWith("g.lua:3: there is no scene to use"),
                          StartsWith("h.lua:1: ran past its budget")));
  EXPECT_THAT([&] { load(scripts); }, ::testing::ThrowsMessage<std::runtime_error>(HasSubstr("g.lua:3: ")));
}

TEST_F(Loading, UnknownHookIsToldTheHooksThereAre) {
  const std::vector<lua::Script> scripts{
      {.file = "a.lua", .text = "return { on_think = function() end }", .minds = true}};

  EXPECT_THAT(check(scripts), ElementsAre(R"(a.lua:1: there is no hook "on_think": the hooks are value, hit, crit, )"
                                          "mitigate, absorb, apply, after, land, engage, think, reset, die, derive"));
}

TEST_F(Loading, ScriptNeedsAHookForEachOfItsUses) {
  const std::string lands = "return { land = function() end }";
  const std::string dies = "local delay = fray.millis('1s') return { die = function() end }";

  EXPECT_THAT(check({{.file = "a.lua", .text = lands, .stages = true}, {.file = "b.lua", .text = dies, .minds = true}}),
              IsEmpty());
  EXPECT_THAT(check({{.file = "a.lua", .text = lands, .minds = true}, {.file = "b.lua", .text = dies, .stages = true}}),
              ElementsAre("a.lua:0: a mind uses this script, so it must return `engage`, `think`, `reset` or `die`",
                          HasSubstr("must return `land` or a hook for a stage")));
}

TEST_F(Loading, ErrorsKeepAFileNameOfAnyLength) {
  for (const std::size_t letters : {54, 55, 56, 200}) {
    const std::string file = std::string(letters, 'x') + ".lua";
    EXPECT_THAT(check({{.file = file, .text = "\n?"}}), ElementsAre(file + ":2: unexpected symbol near '?'"));
    EXPECT_THAT(check({{.file = file, .text = "\nerror('no')"}}), ElementsAre(file + ":2: no"));
  }
}

TEST_F(Loading, ScriptsShareOneCopyOfWhatTheyRequire) {
  load({{.file = "scripts/a.lua",
         .text = R"(local maths = require 'lib.maths'
                    return { value = function() assert(maths == require 'lib/maths') return maths.twice(4) end,
                             apply = function() return maths.twice({}) end })",
         .stages = true},
        {.file = "scripts/lib/maths.lua", .text = "return { twice = function(n) return n * 2 end }"}});

  EXPECT_EQ(run(), "");
  EXPECT_EQ(blow_.amount, 8);
  EXPECT_THAT(run(Stage::apply), StartsWith("scripts/lib/maths.lua:1: attempt to perform arithmetic"));
}

TEST_F(Loading, RequireFindsOnlyTheGamesScripts) {
  const Cases cases{
      {"os", R"(there is no script "os")"},
      {"../game", R"(there is no script "../game")"},
      {"mahts", R"(there is no script "mahts" (did you mean "maths"?))"},
      {"scripts/maths.lua", R"(there is no script "scripts/maths.lua" (did you mean "maths"?))"},
  };
  for (const auto& [name, error] : cases) {
    EXPECT_THAT(check({{.file = "scripts/a.lua", .text = "require '" + name + "'"}, {.file = "scripts/maths.lua"}}),
                ElementsAre("scripts/a.lua:1: " + error));
  }
}

TEST_F(Loading, BrokenOrCircularRequireIsReportedOnce) {
  EXPECT_THAT(check({{.file = "a.lua", .text = "require 'b'"}, {.file = "b.lua", .text = "?"}}),
              ElementsAre("b.lua:1: unexpected symbol near '?'"));
  EXPECT_THAT(check({{.file = "a.lua", .text = "require 'b'"}, {.file = "b.lua", .text = "\nrequire 'a'"}}),
              ElementsAre("b.lua:2: scripts require each other in a circle, through a.lua"));
}

TEST_F(Loading, EachScriptHasAWholeBudgetWhoeverRequiresIt) {
  const std::string work = " for _ = 1, 60000 do end ";
  EXPECT_THAT(check({{.file = "a.lua", .text = work + "require 'b'"}, {.file = "b.lua", .text = work}}), IsEmpty());
  EXPECT_THAT(check({{.file = "a.lua", .text = work + "require 'b'" + work}, {.file = "b.lua"}}),
              ElementsAre(StartsWith("a.lua:1: ran past its budget")));
}

}  // namespace
}  // namespace fray::testing
