#include <random>

#include "scripted.hpp"

namespace fray::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::StartsWith;
using ::testing::ThrowsMessage;
using namespace std::string_literals;

class GameState : public Scripted {
 protected:
  /// Each becomes the `value` hook of a script of its own.
  void load_formulas(const std::vector<std::string>& bodies) {
    std::vector<lua::Script> scripts;
    scripts.reserve(bodies.size());
    for (const auto& body : bodies) scripts.push_back(formula(body, std::to_string(scripts.size()) + ".lua"));
    load(scripts);
  }

  /// As a whole blow does.
  std::string deal(std::uint32_t script) {
    const std::string error = run(Stage::value, script);
    return error.empty() ? run(Stage::after, script) : error;
  }

  std::string bytes_after(const std::string& body) {
    value_of(body);
    return hooks_->save_state().bytes;
  }
};

constexpr const char* kBuild = R"(
  local shared = { hp = 3 }
  GameState.boss = { adds = { shared, shared, { "x" } }, [2.5] = -0.0, [true] = false, [-7] = math.mininteger }
  GameState.boss.home = GameState
  GameState.text = "a\0\255" .. ("b"):rep(100)
  GameState.floats = { 1.0, 0.1, math.huge, 0/0 }
  shared.self = shared
  shared.hp = 4
)";

constexpr const char* kVerify = R"(
  local boss, floats = GameState.boss, GameState.floats
  assert(boss.home == GameState and boss.adds[1] == boss.adds[2] and boss.adds[1].self == boss.adds[1])
  assert(#boss.adds == 3 and boss.adds[2].hp == 4 and boss.adds[3][1] == "x")
  assert(1 / boss[2.5] == -math.huge and boss[true] == false and boss[-7] == math.mininteger)
  assert(GameState.text == "a\0\255" .. ("b"):rep(100))
  assert(math.type(floats[1]) == "float" and floats[2] == 0.1 and floats[3] == math.huge and floats[4] ~= floats[4])
)";

TEST_F(GameState, NestedSharedAndCyclicTablesMoveToANewVm) {
  load_formulas({kBuild, kVerify});
  ASSERT_EQ(deal(0), "");
  EXPECT_EQ(deal(1), "");

  const std::string before = hooks_->save_state().bytes;
  EXPECT_EQ(hooks_->swap_vm(), "");
  EXPECT_EQ(deal(1), "");
  EXPECT_EQ(hooks_->save_state().bytes, before);
}

TEST_F(GameState, ExampleInTheManualCountsKillsAcrossASwap) {
  load({{.file = "scripts/logic.lua", .text = example("scripts/logic.lua", "docs/game-state.md"), .logic = true}});
  Turn turn{rules_, facts_};

  for (int kill = 1; kill <= 10; ++kill) {
    EXPECT_THAT(turn.orders, IsEmpty());
    hooks_->logic()->kill(turn, kMage, kWolf);
    EXPECT_EQ(hooks_->swap_vm(), "");
  }
  EXPECT_EQ(std::get<deed::Send>(turn.orders.at(0).deed).body, (Value{Value::Map{{"merlin", 10}}}));
}

TEST_F(GameState, ChainOfAnyDepthMoves) {
  budget_.instructions = 10'000'000;
  load_formulas({"local t for _ = 1, 50000 do t = { t } end GameState.t = t",
                 "local t, n = GameState.t, 0 while t do t, n = t[1], n + 1 end return n"});
  ASSERT_EQ(deal(0), "");
  EXPECT_EQ(hooks_->swap_vm(), "");
  EXPECT_EQ(deal(1), "");
  EXPECT_EQ(blow_.amount, 50000);
}

TEST_F(GameState, BytesFollowTheFormatWhateverTheOrderOfBuilding) {
  // Version 1. The root has no items and two pairs: "a" = -1, "b" = table 1. That has the one item true.
  const std::string expected = "\1\0\2\5\1a\3\1\5\1b\6\1\1\0\2"s;
  EXPECT_EQ(bytes_after("GameState.a = -1 GameState.b = { true }"), expected);
  EXPECT_EQ(bytes_after("GameState.z = 1 GameState.b = {} GameState.a = -1 GameState.z = nil GameState.b[1] = true"),
            expected);
}

TEST_F(GameState, DamagedBytesAreRefusedAndChangeNothing) {
  load_formulas({kBuild, kVerify});
  ASSERT_EQ(deal(0), "");
  const std::string sound = hooks_->save_state().bytes;

  for (std::size_t size = 0; size < sound.size(); ++size) {
    EXPECT_THAT([&] { hooks_->restore_state(sound.substr(0, size)); },
                ThrowsMessage<std::runtime_error>("the saved GameState is damaged"));
  }
  EXPECT_THAT([&] { hooks_->restore_state("\2\0\0"s); }, ThrowsMessage<std::runtime_error>(HasSubstr("version 2")));
  EXPECT_EQ(deal(1), "");

  std::mt19937 random{7};
  for (int round = 0; round < 500; ++round) {
    std::string changed = sound;
    changed[random() % changed.size()] = static_cast<char>(random());
    hooks_->restore_state(sound);
    try {
      hooks_->restore_state(changed);
      EXPECT_EQ(hooks_->save_state().fault, "");
    } catch (const std::runtime_error&) {
      EXPECT_EQ(hooks_->save_state().bytes, sound);
    }
  }
}

TEST_F(GameState, ReloadKeepsWhatWasPlayedAndGainsNewDefaults) {
  const std::string played = bytes_after("GameState.kills = 7");
  const lua::Script newer{.file = "a.lua",
                          .text =
                              "GameState.kills = 0 GameState.bonus = { 100 } return { value = function() "
                              "return GameState.kills + (GameState.bonus or { 0 })[1] end }",
                          .stages = true};

  load({newer});
  hooks_->inherit_state(played);
  EXPECT_EQ(run(), "");
  EXPECT_EQ(blow_.amount, 107);

  hooks_->restore_state(played);
  EXPECT_EQ(hooks_->swap_vm(), "");
  EXPECT_EQ(run(), "");
  EXPECT_EQ(blow_.amount, 7);
}

TEST_F(GameState, FailingCallLeavesItAsItWas) {
  const std::string changes = R"(
    local adds = GameState.boss.adds
    adds[1].hp = 0  table.remove(adds, 1)  table.insert(adds, {})  table.sort(GameState.floats, function() return true end)
    GameState.text = nil  GameState.new = { adds }  GameState.new = 2  GameState.boss = nil
  )";
  budget_ = {.instructions = 1'000'000, .memory = std::size_t{1} << 20U};

  for (const char* failure : {"error('no')", "while true do end", "return 'ten'", "fray.health(8)",
                              "for i = 1, 1e9 do GameState[i] = {} end"}) {
    load_formulas({kBuild, kVerify, changes + failure});
    ASSERT_EQ(deal(0), "");
    const std::string before = hooks_->save_state().bytes;

    EXPECT_THAT(deal(2), StartsWith("2.lua:")) << failure;
    EXPECT_EQ(hooks_->save_state().bytes, before) << failure;
    EXPECT_EQ(deal(1), "") << failure;
  }
}

TEST_F(GameState, FailingStageUndoesItsWholeBlowButAFailingAfterOnlyItself) {
  load({formula("GameState.rules = (GameState.rules or 0) + 1"),
        {.file = "skill.lua",
         .text = R"(return {
           value = function() GameState.casts = (GameState.casts or 0) + 1 end,
           crit = function(blow) assert(blow.amount > 0) end,
           after = function() GameState.casts = 99 error("late") end,
           land = function() GameState.casts = 99 error("late") end })",
         .stages = true}});
  const auto blow = [&](double amount) {
    blow_.amount = amount;
    for (const Stage stage : {Stage::value, Stage::crit, Stage::after}) {
      if (!run(stage, 0).empty() || !run(stage, 1).empty()) return;
    }
  };

  for (const double amount : {1, 0, 1, 0}) blow(amount);
  EXPECT_TRUE(hooks_->tell(ScriptId{1}, Moment::land, kMage, kWolf, facts_, orders_));
  const std::string played = hooks_->save_state().bytes;
  EXPECT_EQ(played, bytes_after("GameState.rules = 2 GameState.casts = 2"));
}

TEST_F(GameState, ValueThatCannotMoveIsReportedByItsPathAndTheOldVmStays) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"{ adds = { 1, { on_hit = math.abs } } }", "`GameState.boss.adds[2].on_hit` is a function, not plain data"},
      {"{ ['last blow'] = blow }", "`GameState.boss[\"last blow\"]` is a userdata, not plain data"},
      {"{ adds = { 1, 2, nil, 4 } }",
       "`GameState.boss.adds` is a list with a hole at 3: use table.remove, or strings as keys"},
  };
  for (const auto& [value, refusal] : cases) {
    load_formulas({"GameState.boss = " + value, "assert(next(GameState.boss)) GameState.boss = nil"});
    ASSERT_EQ(deal(0), "");

    EXPECT_EQ(hooks_->swap_vm(), refusal);
    EXPECT_EQ(deal(1), "");
    EXPECT_EQ(hooks_->swap_vm(), "");
  }
}

TEST_F(GameState, SaveNamesAFunctionAndKeepsAHole) {
  load_formulas({"GameState.t = { 1, nil, 3, f = pairs }", "return GameState.t.f or GameState.t[3]"});
  ASSERT_EQ(deal(0), "");

  const auto [bytes, fault] = hooks_->save_state();
  EXPECT_EQ(fault, "`GameState.t.f` is a function, not plain data");
  hooks_->restore_state(bytes);
  EXPECT_EQ(deal(1), "");
  EXPECT_EQ(blow_.amount, 3);
}

TEST_F(GameState, KeysMustHaveAnOrderAndTablesMustBeItsOwn) {
  for (const char* body : {"GameState[{}] = 1", "GameState[0/0] = 1", "GameState.t = { { [pairs] = 1 } }"}) {
    EXPECT_EQ(error_of(body), "scripts/a.lua:2: a key in GameState must be a string, a number or a boolean");
  }
  EXPECT_THAT(error_of("GameState.t = { math }"), HasSubstr("store a copy"));
  EXPECT_THAT(error_of("GameState.t = require 'a'"), HasSubstr("store a copy"));
  EXPECT_THAT(check({{.file = "a.lua", .text = "GameState = {}"}}),
              ElementsAre(StartsWith("a.lua:1: GameState cannot be replaced")));
}

TEST_F(GameState, ItsTablesWorkAsAnyOthers) {
  EXPECT_TRUE(holds(R"((function()
    local t = { 3, 1 }
    GameState.t = t
    table.insert(t, 2) table.sort(GameState.t) t[#t + 1] = 4
    local sum = 0
    for i, n in ipairs(t) do sum = sum + i * n end
    for i, n in pairs(t) do sum = sum + i * n end
    return type(t) == "table" and table.concat(t) == "1234" and sum == 60 and select("#", table.unpack(t)) == 4
  end)())"));

  value_of("GameState.bag = { 'rope' } fray.set_property(blow.source, 'bag', GameState.bag)");
  EXPECT_EQ(std::get<deed::SetProperty>(orders_.at(0).deed).value, Value{Value::List{"rope"}});
  EXPECT_THAT(error_of("GameState.o = { prue = true } fray.heal(7, 7, 1, GameState.o)"),
              HasSubstr("no option \"prue\""));
  value_of("GameState.tags = { 'poison' } fray.dispel(7, 7, GameState.tags)");
  EXPECT_TRUE(std::get<deed::Dispel>(orders_.back().deed).tags.test(kPoison));
}

TEST_F(GameState, DeriveCannotUseIt) {
  for (const std::string use : {"return GameState.n", "GameState.n = 2", "next(GameState)"}) {
    load({{.file = "a.lua",
           .text = "GameState.n = 1 return { value = function() return GameState.n end, derive = function() " + use +
                   " end }",
           .stages = true}});
    EXPECT_THAT(shown(std::get<ScriptError>(hooks_->derive(ScriptId{0}, {}))),
                StartsWith("a.lua:1: `derive` cannot use GameState"));
    EXPECT_EQ(run(), "");
    EXPECT_EQ(blow_.amount, 1);
  }
}

// ---- State kept anywhere else ----

TEST_F(GameState, CheckPointsToALocalThatAHookSets) {
  const auto errors_of = [&](const std::string& text) { return check({{.file = "a.lua", .text = text}}); };
  const auto at = [](int line, const std::string& name) {
    return StartsWith("a.lua:" + std::to_string(line) + ": the local \"" + name + "\" outlives the call");
  };

  EXPECT_THAT(errors_of("local a, b = 1.5, 'x'\nreturn { f = function()\nlocal c = a\nb = c\nend }"),
              ElementsAre(at(4, "b")));
  EXPECT_THAT(errors_of("local n\nreturn function()\nlocal own\npcall(function()\nown = 1\nn = 2\nend)\nend"),
              ElementsAre(at(6, "n")));
  EXPECT_THAT(errors_of("local function counter() local n = 0\nreturn function() n = n + 1 end end\n"
                        "COUNT = { counter() }\nreturn function() return COUNT end"),
              ElementsAre(at(2, "n")));

  // Lua stores lines in another way after a long gap, or many instructions.
  std::string far = "local n\nreturn function(t)" + std::string(300, '\n');
  for (int line = 0; line < 200; ++line) far += "t.x = 100000000000 + t.y\n";
  EXPECT_THAT(errors_of(far + "n = 1 end"), ElementsAre(at(502, "n")));
}

TEST_F(GameState, LocalsThatNoCallOutlivesAreFree) {
  EXPECT_THAT(check({{.file = "a.lua", .text = R"(
    local total = 0
    local function add(n) total = total + n end
    add(2)
    return function() local sum = total pcall(function() sum = sum + 1 end) return sum end)"}}),
              IsEmpty());
}

TEST_F(GameState, TablesMadeInLoadingAreFrozen) {
  for (const std::string change : {"seen[1] = 2", "seen.deep.n = 2", "table.insert(seen, 1)", "table.sort(seen)",
                                   "GLOBAL.n = 1", "require('lib').n = 1", "table.move({ 1 }, 1, 1, 1, seen)"}) {
    load({{.file = "a.lua",
           .text = "local seen = { 2, 1, deep = { n = 1 } } GLOBAL = {} return { value = function()\n" + change +
                   "\nend, apply = function() return #seen + seen[1] + seen.deep.n end }",
           .stages = true},
          {.file = "lib.lua", .text = "return {}"}});

    EXPECT_THAT(run(), StartsWith("a.lua:2: a hook cannot change a table that was made while loading")) << change;
    EXPECT_EQ(run(Stage::apply), "");
    EXPECT_EQ(blow_.amount, 5);
  }
}

TEST_F(GameState, CheckPointsToWhatANewVmWouldReplace) {
  EXPECT_THAT(check({{.file = "a.lua", .text = "local t = {} GameState.t = t\nreturn function() return t end"}}),
              ElementsAre(StartsWith("a.lua:2: the local \"t\" keeps a part of GameState")));
  EXPECT_THAT(check({{.file = "a.lua", .text = "local it = pairs({})\nreturn function() return it() end"}}),
              ElementsAre(StartsWith("a.lua:2: the local \"it\" keeps an iterator")));
  EXPECT_THAT(check({{.file = "a.lua", .text = "function GameState.f() end"}}),
              ElementsAre("scripts:0: `GameState.f` is a function, not plain data"));
  EXPECT_THAT(check({{.file = "a.lua", .text = "local state = GameState return function() state.n = 1 end"}}),
              IsEmpty());
}

TEST_F(GameState, SwapsChangeNoResultOfRandomPlay) {
  const std::string play = R"(
    local pool = GameState.pool
    local key = ({ "a", "b", 2.5, true, -1, "some name" })[fray.random(6)]
    local action = blow.amount % 5
    if action == 0 then pool[key] = { n = blow.amount } end
    if action == 1 then pool[key] = nil end
    if action == 2 then table.insert(GameState.list, pool[key] or {}) end
    if action == 3 then table.remove(GameState.list, 1) end
    if action == 4 then pool[key] = GameState.list[1] error("undone") end
    local sum = #GameState.list
    for name, item in pairs(pool) do
      item.n = (item.n or 0) + 1
      sum = (sum * 31 + #tostring(name) + item.n) % 1000003
    end
    return sum)";

  const auto results = [&](int swap_every) {
    load({formula(play), {.file = "start.lua", .text = "GameState.pool = {} GameState.list = {}"}});
    std::mt19937 random{11};
    std::vector<double> amounts;
    for (int turn = 1; turn <= 400; ++turn) {
      facts_.roll = static_cast<double>(random() % 6) / 6 + 0.01;
      blow_.amount = static_cast<double>(random() % 1000);
      amounts.push_back(deal(0).empty() ? blow_.amount : -1);
      if (turn % swap_every == 0) {
        EXPECT_EQ(hooks_->swap_vm(), "");
      }
    }
    return std::pair{amounts, hooks_->save_state().bytes};
  };

  const auto plain = results(1000);
  EXPECT_LT(std::ranges::count(plain.first, -1), 200);
  EXPECT_EQ(results(7), plain);
}

}  // namespace
}  // namespace fray::testing
