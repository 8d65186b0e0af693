#include <set>
#include <sstream>

#include "scripted.hpp"

namespace fray::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::StartsWith;

constexpr std::size_t kMebibyte = std::size_t{1} << 20;

std::set<std::string> annotated_fields(const std::string& type) {
  const std::string all = source_file("lua_ext/api/fray.lua");
  std::istringstream lines{all.substr(all.find("---@class " + type + '\n'))};

  std::set<std::string> names;
  for (std::string line; std::getline(lines, line) && !line.empty();) {
    const std::string start = "---@field ";
    if (line.starts_with(start))
      names.insert(line.substr(start.size(), line.find_first_of(" ?", start.size()) - start.size()));
  }
  return names;
}

class Sandbox : public Scripted {
 protected:
  /// The formula must fail by name and set no amount, and a sound 50-damage one must work right after it.
  void expect_stopped(const std::string& body, const std::string& why) {
    SCOPED_TRACE(body);
    load({formula(body + "\nreturn 100", "scripts/runaway.lua"), formula("return #{1, 2} * 25")});

    blow_.amount = 0;
    EXPECT_THAT(run(Stage::value, 0), ::testing::AllOf(StartsWith("scripts/runaway.lua:"), HasSubstr(why)));
    EXPECT_EQ(blow_.amount, 0);
    EXPECT_EQ(run(Stage::value, 1), "");
    EXPECT_EQ(blow_.amount, 50);
  }
};

TEST_F(Sandbox, RunawayFormulaIsStoppedAndTheNextSkillLands) {
  for (const auto* body : {
           "while true do end",
           "::again:: goto again",
           "pcall(function() while true do end end)",
           "while true do pcall(function() while true do end end) end",
           "while true do pcall(error) end",
           "local function spin() while true do end end while true do xpcall(spin, spin) end",
           "xpcall(error, function() while true do end end)",
           "local function f() return f() end f()",
           "local function f() return 1 + f() end f()",
           "local function f() pcall(f) pcall(f) end f()",
           "table.sort({3, 2, 1}, function() while true do end end)",
       }) {
    expect_stopped(body, "ran past its budget of 100000 instructions");
  }
}

TEST_F(Sandbox, LibraryFunctionsCannotLoopPastTheBudget) {
  for (const auto* body : {
           "string.rep('', 1 << 62)",
           "pcall(string.rep, 'x', 1 << 40)",
           "local s = (''):rep(1 << 62)",
           "table.move({}, 1, 1 << 62, 1)",
           "table.concat({}, '', 1, 1 << 62)",
           "table.unpack({}, 1, 900000)",
           "local function f(...) for _ = 1, 1000 do math.max(...) end end f(('x'):rep(1000):byte(1, -1))",
           "local t = {} for i = 1, 9000 do t[i] = -i end table.sort(t)",
           "local t = {} for i = 1, 1000 do table.insert(t, 1, i) end",
           "local t = {} for i = 1, 1000 do t[i] = i end for _ = 1, 1000 do table.remove(t, 1) end",
           "local s = ('x'):rep(1000) for _ = 1, 1000 do s:upper() end",
       }) {
    expect_stopped(body, "ran past its budget");
  }
}

TEST_F(Sandbox, PatternsCannotLoopPastTheBudget) {
  for (const std::string use : {"s:find(p)", "pcall(s.match, s, p)", "for _ in s:gmatch(p) do end", "s:gsub(p, '')",
                                "s:find(s:sub(4000) .. 'b', 1, true)", "s:find('%bab')", "s:find('(.*)%1b')",
                                "s:gsub('a-', ('%0'):rep(4000))", "s:gsub('', function() while true do end end)"}) {
    expect_stopped("local s, p = ('a'):rep(8000), ('a*'):rep(20) .. 'b' " + use, "ran past its budget");
  }
  expect_stopped("local s = ('a'):rep(8000) s:gsub('.', s)", "a string is longer than the limit");
}

TEST_F(Sandbox, WalkingALargeTableCountsTowardTheBudget) {
  for (const std::string use : {"pairs(t)", "next(t)", "pcall(function() GameState.t = { t, math } end)"}) {
    expect_stopped("local t = {} for i = 1, 1000 do t[i] = i end for _ = 1, 200 do " + use + " end",
                   "ran past its budget");
  }
  expect_stopped("local t = {} for i = 0, 61 do GameState[1 << i] = i end table.sort(GameState)",
                 "ran past its budget");
}

TEST_F(Sandbox, RequireFindsNothingOutsideTheGame) {
  for (const std::string name : {"../a", "/a", "io", "debug", "_G", "scripts/../a"}) {
    EXPECT_THAT(error_of("require '" + name + "'"), HasSubstr("there is no script \"" + name + '"'));
  }
}

TEST_F(Sandbox, ValueCannotBeGivenAFinaliserOrACloser) {
  EXPECT_THAT(error_of("local x <close> = { __close = error }"), HasSubstr("non-closable value"));
  EXPECT_THAT(error_of("for _ in next, {}, nil, GameState do end"), HasSubstr("non-closable value"));
}

TEST_F(Sandbox, PairsAndNextGoInKeyOrder) {
  const std::string table =
      "{ b = 1, [true] = 1, [10] = 1, B = 1, [-1] = 1, ab = 1, [false] = 1, [2.5] = 1, a = 1, 1 }";
  for (const std::string walk : {"pairs(t)", "next, t"}) {
    for (const std::string store : {"", "GameState.t = t"}) {
      value_of("local t, keys = " + table + ", {} " + store + " for key in " + walk +
               " do keys[#keys + 1] = tostring(key) end "
               "assert(table.concat(keys, ' ') == '-1 1 2.5 10 B a ab b false true')");
    }
    EXPECT_EQ(value_of("local t, sum = { 1, 20, 300 }, 0 for key, n in " + walk +
                       " do t[key], t[2], sum = nil, nil, sum + n end return sum"),
              301);
    EXPECT_THAT(error_of("local t = { [{}] = 1 } for _ in " + walk + " do end"), HasSubstr("has no order"));
  }
  EXPECT_TRUE(
      holds("next({ [math.maxinteger] = 1, [math.maxinteger - 1] = 1 }, math.maxinteger - 1) == math.maxinteger"));
}

TEST_F(Sandbox, SortKeepsEqualItemsInTheirOrder) {
  value_of(R"(local t = {}
              for i = 1, 300 do t[i] = { rank = i * 7919 % 11, place = i } end
              table.sort(t, function(a, b) return a.rank < b.rank end)
              for i = 2, 300 do assert(t[i - 1].rank * 1000 + t[i - 1].place < t[i].rank * 1000 + t[i].place) end)");
  EXPECT_THAT(error_of("table.sort({ 1, 'a' })"), HasSubstr("a.lua:2: attempt to compare"));
}

TEST_F(Sandbox, NoAddressCanBeSeen) {
  EXPECT_TRUE(holds("tostring({}) .. tostring(pairs) .. tostring(blow) == 'tablefunctionuserdata'"));
  EXPECT_TRUE(holds("('%s %s %s 5%%p'):format(GameState, function() end, nil) == 'table function nil 5%p'"));
  for (const std::string form : {"%p", "%-20p", "%%%p"}) {
    EXPECT_THAT(error_of("string.format('" + form + "', 'text')"), HasSubstr("has no `%p`"));
  }
}

TEST_F(Sandbox, NamesInAnyAlphabetCanBeMeasured) {
  EXPECT_TRUE(holds("utf8.len('Зоя') == 3 and utf8.char(0x417) == 'З' and ('Зоя'):match(utf8.charpattern) == 'З'"));
  EXPECT_EQ(value_of("local last for _, code in utf8.codes('Зоя') do last = code end return last"), 0x44F);
}

TEST_F(Sandbox, RunawayIsReportedAtItsLoop) {
  EXPECT_THAT(error_of("pcall(function()\nwhile true do end\nend)"), StartsWith("scripts/a.lua:3: ran past"));
}

TEST_F(Sandbox, EachCallHasTheWholeBudgetAndNoMore) {
  budget_.instructions = 5000;
  // An empty loop takes one instruction a turn.
  load({formula("for _ = 1, blow.amount do end")});

  blow_.amount = 4900;
  for (int call = 0; call < 10; ++call) EXPECT_EQ(run(), "");
  blow_.amount = 5100;
  EXPECT_THAT(run(), HasSubstr("budget of 5000 instructions"));
}

TEST_F(Sandbox, EndlessRecursionEndsUnderAnyBudget) {
  budget_.instructions = 100'000'000;
  budget_.memory = 256 * kMebibyte;
  expect_stopped("local function f() return 1 + f() end f()", "stack overflow");
  expect_stopped("local function f() table.sort({1, 2}, f) end f()", "stack overflow");
}

TEST_F(Sandbox, StringsHaveALimit) {
  EXPECT_EQ(value_of("return #('x'):rep(8192)"), 8192);

  for (const auto* body : {
           "local s = ('x'):rep(8193)",
           "local s = 'x' while true do s = s .. s end",
           "pcall(function() local s = 'x' while true do s = s .. s end end)",
           "local s = ('x'):rep(8000) s = table.concat({s, s})",
           "local s = ('x'):rep(8000) s = ('%s%s'):format(s, s)",
       }) {
    expect_stopped(body, ":2: a string is longer than the limit of 8192 bytes");
  }
  EXPECT_THAT(check({formula("return '" + std::string(8193, 'x') + "'")}),
              ElementsAre("scripts/a.lua:0: a string is longer than the limit of 8192 bytes"));
}

TEST_F(Sandbox, MemoryLimitCannotBeCaught) {
  budget_ = {.instructions = 100'000'000, .memory = kMebibyte};
  const std::string fill = "local function fill() local t = {} while true do t[#t + 1] = {} end end ";

  for (const auto* body : {"fill()", "pcall(fill)", "xpcall(fill, fill)", "local function f() f() end pcall(f)",
                           "local s = ('x'):rep(1 << 24)"}) {
    expect_stopped(fill + body, "more than their 1024 KiB of memory");
  }
}

TEST_F(Sandbox, GarbageDoesNotCountAgainstTheLimit) {
  budget_ = {.instructions = 1'000'000, .memory = kMebibyte};
  EXPECT_EQ(value_of("for i = 1, 50000 do local t = {i, i, i} end return 1"), 1);
}

TEST_F(Sandbox, HoardingScriptDoesNotStarveTheOthers) {
  budget_ = {.instructions = 10'000'000, .memory = kMebibyte};
  load({{.file = "hoard.lua",
         .text = "return { value = function() while true do GameState.kept = {GameState.kept} end end }",
         .stages = true},
        formula("local t = {} for i = 1, 1000 do t[i] = {} end return #t")});

  EXPECT_THAT(run(Stage::value, 0), StartsWith("hoard.lua:1: the scripts need more than"));
  EXPECT_EQ(run(Stage::value, 1), "");
  EXPECT_EQ(blow_.amount, 1000);
}

TEST_F(Sandbox, TooLittleMemoryToLoadIsAnErrorAtEverySize) {
  const std::vector<lua::Script> scripts{formula("return 1"), {.file = "scripts/b.lua", .text = "require 'a'"}};
  for (budget_.memory = 0; !check(scripts).empty(); budget_.memory += 61) {
    ASSERT_THAT(check(scripts), ::testing::Each(HasSubstr("raise `scripts.memory_mb`"))) << budget_.memory;
    ASSERT_LT(budget_.memory, kMebibyte);
  }
  EXPECT_GT(budget_.memory, 0);
}

TEST_F(Sandbox, NothingReachesOutsideTheGameOrRunsUncounted) {
  for (const std::string name :
       {"io", "os", "debug", "package", "load", "loadfile", "dofile", "collectgarbage", "coroutine", "_G", "print",
        "setmetatable", "getmetatable", "rawset", "string.dump", "string.pack", "math.randomseed"}) {
    EXPECT_EQ(error_of("local f = " + name), "scripts/a.lua:2: " + name + " is not available to scripts");
  }
  EXPECT_EQ(error_of("return ('a'):dump()"), "scripts/a.lua:2: string.dump is not available to scripts");
  EXPECT_THAT(check({{.file = "a.lua", .text = "\x1BLuaT"}}), ElementsAre(HasSubstr("attempt to load a binary chunk")));
}

TEST_F(Sandbox, HookCannotSetAGlobalOrChangeALibrary) {
  EXPECT_EQ(
      error_of("total = 1"),
      R"(scripts/a.lua:2: a hook cannot set the global "total": declare it `local` in the hook, or keep it in GameState)");
  EXPECT_THAT(error_of("math = nil"), HasSubstr("cannot set the global"));
  EXPECT_EQ(error_of("math.pi = 3"), "scripts/a.lua:2: the library math cannot be changed");
  EXPECT_EQ(error_of("table.insert(fray, 1)"), "scripts/a.lua:2: the library fray cannot be changed");
}

TEST_F(Sandbox, GlobalsSetInLoadingAreTheScriptsOwnAndThenFrozen) {
  const std::string hooks = " return { value = function() return BONUS end, apply = function() BONUS = 0 end }";
  load({{.file = "a.lua", .text = "BONUS = 1" + hooks, .stages = true},
        {.file = "b.lua", .text = "BONUS = 2" + hooks, .stages = true}});

  EXPECT_THAT(run(Stage::apply), HasSubstr("cannot set the global"));
  EXPECT_EQ(run(), "");
  EXPECT_EQ(blow_.amount, 1);
}

TEST_F(Sandbox, AttributeIsFoundAmongManyAndByALongName) {
  for (int each = 0; each < 2000; ++each) rules_.attributes.add({.key = 'a' + std::to_string(each)});
  rules_.attributes.add({.key = std::string(50, 'x')});

  EXPECT_EQ(value_of("local sum = fray.attribute(7, 'power') + fray.attribute(7, ('x'):rep(50)) "
                     "for i = 0, 1999 do sum = sum + fray.attribute(7, 'a' .. i) end return sum"),
            45 + (2001 * 1000));
}

TEST_F(Sandbox, OrdinaryLuaStillWorks) {
  EXPECT_TRUE(holds("select('#', pcall(math.modf, 1.5)) == 3 and not pcall(error) and not pcall(fray.health, 8)"));
  EXPECT_TRUE(holds("select(2, xpcall(error, string.upper, 'no', 0)) == 'NO'"));
  EXPECT_TRUE(holds("select(2, xpcall(math.max, error, 1, 5)) == 5"));
  EXPECT_TRUE(holds("('%d-%s'):format(1, ('ab'):rep(2, ',')) == '1-ab,ab' and tonumber('0x10') + '1' == 17"));
  EXPECT_EQ(value_of(R"(local t = {3, 1}
                        table.insert(t, 2) table.insert(t, 1, 9) table.sort(t) table.remove(t) table.remove(t, 1)
                        table.move(t, 1, 2, 3)
                        return tonumber(table.concat(table.pack(table.unpack(t)))))"),
            2323);
}

TEST_F(Sandbox, EveryAnnotatedFunctionAndFieldExists) {
  std::istringstream file(source_file("lua_ext/api/fray.lua"));
  std::string type;
  int checked = 0;

  for (std::string line; std::getline(file, line);) {
    const auto word_after = [&](const std::string& start) {
      return line.substr(start.size(), line.find_first_of(" ?(", start.size()) - start.size());
    };
    if (line.starts_with("---@class ")) type = word_after("---@class ");
    if (line.starts_with("---@field ") && type == "fray.Blow") value_of("local f = blow." + word_after("---@field "));
    if (!line.starts_with("function ")) continue;

    EXPECT_TRUE(holds("type(" + word_after("function ") + ") == 'function'"));
    ++checked;
  }
  EXPECT_GT(checked, std::variant_size_v<AnyDeed>);
}

TEST_F(Sandbox, AnnotationsNameExactlyTheHooksAndFieldsThatThereAre) {
  // The error for an unknown hook lists them all.
  const auto known_hooks = [&](lua::Script script) {
    script.text = "return { unheard_of = 1 }";
    const std::string error = check({script}).at(0);
    std::istringstream list{error.substr(error.rfind(" are ") + 5)};

    std::set<std::string> names;
    for (std::string name; std::getline(list >> std::ws, name, ',');) names.insert(name);
    return names;
  };
  EXPECT_EQ(annotated_fields("fray.Hooks"), known_hooks({.file = "a.lua", .stages = true}));
  EXPECT_EQ(annotated_fields("fray.Logic"), known_hooks({.file = "a.lua", .logic = true}));

  facts_.entities[kMage].side = {.faction = 1, .party = 1, .guild = 1, .duel = 1, .master = kMage, .crew = kWolf};
  value_of("fray.broadcast('say', fray.side(blow.source))");
  std::set<std::string> sides;
  for (const auto& [name, value] : std::get<deed::Send>(orders_.at(0).deed).body.map()) sides.insert(name);
  EXPECT_EQ(annotated_fields("fray.Side"), sides);
}

}  // namespace
}  // namespace fray::testing
