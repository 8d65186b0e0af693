// The game's logic as a Lua script, and the plain data that passes in and out of it.
#include "scripted.hpp"

namespace fray::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::StartsWith;
using List = Value::List;
using Map = Value::Map;

class LuaLogic : public Scripted {
 protected:
  /// In `hooks`, `say` broadcasts its arguments, with "nil" for nil.
  static lua::Script script(const std::string& hooks) {
    const std::string say =
        "local function say(...) local all = { ... } for i = 1, select('#', ...) do "
        "if all[i] == nil then all[i] = 'nil' end end fray.broadcast('said', all) end ";
    return {.file = "logic.lua", .text = say + "return {\n" + hooks + "}", .logic = true};
  }

  Logic& logic(const std::string& hooks) {
    load({script(hooks)});
    turn_.orders.clear();
    turn_.error.reset();
    return *hooks_->logic();
  }

  List said() const {
    List bodies;
    for (const Order& order : turn_.orders) {
      if (const auto* send = std::get_if<deed::Send>(&order.deed)) bodies.push_back(send->body);
    }
    return bodies;
  }

  std::string failure() const { return turn_.error ? shown(*turn_.error) : ""; }

  std::string leaving(const std::string& body) {
    logic("leave = function(player) " + body + " end").leave(turn_, kMage);
    return failure();
  }

  Admission admitting(const std::string& body, const std::string& credential = "secret") {
    return logic("admit = function(who, answer) " + body + " end").admit(turn_, {1, "ann", "", credential}, nullptr);
  }

  Turn turn_{rules_, facts_};
};

TEST_F(LuaLogic, GameWithNoLogicScriptHasNone) {
  load({formula("return 1")});
  EXPECT_EQ(hooks_->logic(), nullptr);
}

TEST_F(LuaLogic, EachHookIsPassedWhatItIsAbout) {
  Logic& all = logic(
      "create = say, enter = say, leave = say, kill = say, die = say, suspect = say, timer = say, message = say,"
      "reply = say, notice = say, grant = say");
  all.create(turn_, kMage, Map{{"account", 3}});
  all.enter(turn_, kMage, {});
  all.leave(turn_, kMage);
  all.kill(turn_, kMage, kWolf);
  all.die(turn_, kWolf, {});
  all.suspect(turn_, {kMage, Refusal::bad_value, 1.5});
  all.timer(turn_, {}, "dawn", 2);
  EXPECT_TRUE(all.message(turn_, kMage, "drink", {}));
  all.reply(turn_, {.entity = kMage, .service = "shop", .context = 4, .error = "timeout"});
  all.notice(turn_, {}, "news", "rain");
  EXPECT_TRUE(all.grant(turn_, kMage, "order-1", List{1}));

  EXPECT_EQ(failure(), "");
  EXPECT_THAT(said(), ElementsAre(List{7, Map{{"account", 3}}}, List{7, "nil"}, List{7}, List{7, kWolf.value},
                                  List{kWolf.value, "nil"}, List{7, "bad_value", 1.5}, List{"nil", "dawn", 2},
                                  List{7, "drink", Map{}},
                                  List{Map{{"entity", 7}, {"service", "shop"}, {"context", 4}, {"error", "timeout"}}},
                                  List{"nil", "news", "rain"}, List{7, "order-1", List{1}}));
}

TEST_F(LuaLogic, RegionGoesByItsKey) {
  logic("cross = say").cross(turn_, {kMage, RegionId{1}, true});
  EXPECT_THAT(said(), ElementsAre(List{7, "yard", true}));
}

TEST_F(LuaLogic, TableOfFunctionsGoesByName) {
  Logic& named = logic("message = { drink = say }, timer = { dawn = say }, reply = { shop = say }");
  EXPECT_TRUE(named.message(turn_, kMage, "drink", Map{{"item", "potion"}}));
  EXPECT_FALSE(named.message(turn_, kMage, "say", {}));
  named.timer(turn_, kMage, "dawn", 2);
  named.reply(turn_, {.service = "shop"});
  named.reply(turn_, {.service = "log"});

  EXPECT_EQ(failure(), "");
  EXPECT_THAT(said(), ElementsAre(List{7, Map{{"item", "potion"}}}, List{7, 2}, List{Map{{"service", "shop"}}}));

  named.timer(turn_, kMage, "dwan", {});
  EXPECT_EQ(failure(), R"(logic.lua:0: there is no function for the timer "dwan" (did you mean "dawn"?))");
}

TEST_F(LuaLogic, MessageOrGrantIsRefusedByFalseOrByHavingNoHook) {
  EXPECT_FALSE(logic("message = function() return false end").message(turn_, kMage, "say", {}));
  EXPECT_FALSE(logic("grant = function() return false end").grant(turn_, kMage, "a", {}));
  EXPECT_FALSE(logic("").grant(turn_, kMage, "a", {}));
  EXPECT_EQ(failure(), "");

  EXPECT_FALSE(logic("grant = function() return 'no' end").grant(turn_, kMage, "a", {}));
  EXPECT_EQ(failure(), R"(logic.lua:2: the hook "grant" must return true, false or nothing, not a string)");
}

TEST_F(LuaLogic, MessageIsDeclinedWithATextAfterFalseOrNil) {
  const auto takes = [&](const std::string& results) {
    turn_.explanation.clear();
    return logic("message = function() return " + results + " end").message(turn_, kMage, "say", {});
  };

  for (const char* results : {"false, 'no flares left'", "nil, 'no flares left'"}) {
    EXPECT_FALSE(takes(results));
    EXPECT_EQ(turn_.explanation, "no flares left");
  }
  EXPECT_TRUE(takes("true, 'unused'"));

  for (const char* results : {"'no'", "false, {}", "false, ('a'):rep(257)"}) {
    EXPECT_FALSE(takes(results));
    EXPECT_NE(failure(), "") << results;
  }
}

TEST_F(LuaLogic, NoWayOfSayingNoAdmits) {
  EXPECT_EQ(admitting("").refusal, std::nullopt);
  EXPECT_EQ(admitting("return true").refusal, std::nullopt);
  EXPECT_EQ(admitting("return { who.character, who.credential }").pass, (List{"ann", "secret"}));

  EXPECT_EQ(admitting("return false, 'banned'").refusal, "banned");
  EXPECT_EQ(admitting("return nil, 'banned'").refusal, "banned");
  EXPECT_NE(admitting("return false").refusal, std::nullopt);
  for (const char* result : {"'banned'", "0", "true, 'banned'", "false, {}"}) {
    admitting(std::string{"return "} + result);
    EXPECT_THAT(failure(), HasSubstr("must return nothing, a table as the pass, or false and a reason")) << result;
  }
}

TEST_F(LuaLogic, LongTokenFitsAndALongerOneIsNamed) {
  EXPECT_EQ(admitting("return { #who.credential }", std::string(8192, 'x')).pass, List{8192});

  admitting("", std::string(8193, 'x'));
  EXPECT_EQ(failure(), "logic.lua:2: `applicant.credential` is a text of 8193 bytes, and a script's are at most 8192");
}

TEST_F(LuaLogic, LoadEditsOrReplacesTheSavedData) {
  Map data{{"copper", 300}, {"kept", List{1}}};
  logic("load = function(_, data, version) data.gold, data.copper = data.copper / 100 + version, nil end")
      .load(turn_, kMage, data, 2);
  EXPECT_EQ(data, (Map{{"gold", 5}, {"kept", List{1}}}));

  logic("load = function(_, data) return { bag = data.kept } end").load(turn_, kMage, data, 2);
  EXPECT_EQ(data, (Map{{"bag", List{1}}}));

  logic("load = function(_, data) data.bag = nil data.gold = say end").load(turn_, kMage, data, 2);
  EXPECT_EQ(failure(), "logic.lua:2: `data.gold` is a function, not plain data");
  EXPECT_EQ(data, (Map{{"bag", List{1}}}));
}

TEST_F(LuaLogic, ReadCountsTheHooksOwnWrites) {
  facts_.entities[kMage].property = 40;
  EXPECT_EQ(leaving(R"(
    local function read()
      say(fray.property(7, 'gold'), fray.level(7), fray.rank(7, 'bite'), fray.gear(7, 'weapon'), fray.gear(7, 'hat'))
    end
    read()
    for _ = 1, 2 do fray.set_property(7, 'gold', fray.property(7, 'gold') + 1) end
    fray.set_level(7, 8) fray.learn(7, 'bite', 0) fray.equip(7, 'weapon', nil) fray.equip(7, 'hat', 'sword')
    read()
    fray.set_property(7, 'gold', nil)
    say(fray.property(7, 'gold'), fray.level((1 << 53) - 1)))"),
            "");
  EXPECT_THAT(said(), ElementsAre(List{40, 7, 2, "staff", "nil"}, List{42, 8, 0, "nil", "sword"}, List{5, 1}));
}

TEST_F(LuaLogic, PlayersAreFoundByCharacter) {
  leaving(
      "say(fray.character(7), fray.character((1 << 53) - 1), fray.player('merlin'), fray.player('x'), fray.players())");
  EXPECT_THAT(said(), ElementsAre(List{"merlin", "nil", 7, "nil", List{7}}));
}

TEST_F(LuaLogic, DefaultBudgetCoversAMessageToEachOfTwoThousandPlayers) {
  EXPECT_EQ(leaving("for i = 1, 2000 do fray.send(player, 'prize', { gold = i }) end"), "");
  EXPECT_EQ(turn_.orders.size(), 2000);
}

TEST_F(LuaLogic, ValueSurvivesTheRoundTrip) {
  const Value value = Map{{"", List{1, 1.0, -0.5, false, std::string{"a\0é", 4}, kMaxAmount}}, {"1", Map{}}};
  logic("notice = function(_, _, body) fray.broadcast('echo', body) end").notice(turn_, {}, "n", value);
  EXPECT_THAT(said(), ElementsAre(value));
}

TEST_F(LuaLogic, WhatIsNotPlainDataIsRefusedByItsPath) {
  const std::map<std::string, std::string> cases{
      {"t = { z = say, items = { 1, { use = say } } }", "`body.items[2].use` is a function, not plain data"},
      {"t.a = { t }", "`body.a[1]` is a table that it is itself inside"},
      {"t.a = { 1, z = 2, n = 3 }", R"(`body.a` mixes the name "n" with other keys)"},
      {"t = { 1, nil, 3 }", "`body` has no item 2"},
      {"t = { [1001] = 3 }", "`body` has no item 1: a list counts from 1 with no gap, and a map's keys are strings"},
      {"t.a = 0 / 0", "`body.a` will not do: a number must be finite"},
      {"t.a = 1 << 60", "`body.a` will not do: a whole number must be within 2^53"},
      {R"(t.a = ('é'):sub(1, 1))", "`body.a` will not do: text must be UTF-8"},
      {"for _ = 1, 16 do t = { t } end", "is nested deeper than the limit of 16 tables"},
      {"for _ = 1, 12 do t = { t, t, t, t } end", "`body` is larger than the limit of 256 KiB"},
  };
  for (const auto& [making, error] : cases) {
    EXPECT_THAT(leaving("say() local t = {} " + making + " fray.send(player, 'x', t)"),
                ::testing::AllOf(StartsWith("logic.lua:2: fray.send: `body"), HasSubstr(error)));
    EXPECT_TRUE(turn_.orders.empty());
  }
  EXPECT_EQ(leaving("local t = {} for _ = 1, 15 do t = { t } end fray.send(player, 'x', t)"), "");
}

TEST_F(LuaLogic, CopyingAValueCountsTowardTheBudget) {
  facts_.entities[kMage].property = List(1000, 1);
  EXPECT_THAT(leaving("for _ = 1, 200 do fray.property(7, 'bag') end"), HasSubstr("ran past its budget"));
  EXPECT_THAT(leaving("local t = fray.property(7, 'bag') for _ = 1, 200 do fray.set_property(7, 'bag', t) end"),
              HasSubstr("ran past its budget"));
}

TEST_F(LuaLogic, MistakesGetSuggestions) {
  EXPECT_THAT(leaving("fray.property(7, 'glod')"), HasSubstr(R"(no property "glod" (did you mean "gold"?))"));
  EXPECT_THAT(leaving("fray.set_property(7, 'gold', 1.5)"), HasSubstr("`gold` must be a whole number, not 1.5"));
  EXPECT_THAT(leaving("fray.send(nil, 'secret')"), HasSubstr("`entity` must be an entity, not nil"));
  EXPECT_THAT(leaving("return false"), HasSubstr(R"(the hook "leave" must return nothing, not a boolean)"));

  EXPECT_THAT(check({script("entre = function() end, kill = {},\nmessage = { quaff = function() end, say = 1 }")}),
              ElementsAre(R"(logic.lua:0: the hook "kill" must be a function, not a table)",
                          R"(logic.lua:0: the hook "message.say" must be a function, not a number)",
                          StartsWith(R"(logic.lua:2: there is no hook "entre" (did you mean "enter"?))"),
                          R"(logic.lua:3: the message "quaff" is now called "drink")"));
}

TEST_F(LuaLogic, OutlivesAVmThatIsReplaced) {
  Logic& kept = logic("die = say");

  EXPECT_EQ(hooks_->swap_vm(), "");
  kept.die(turn_, kMage, kMage);
  EXPECT_THAT(said(), ElementsAre(List{7, 7}));
}

}  // namespace
}  // namespace fray::testing
