// What `fray test` makes of scenarios, good and bad, and what `fray dps` makes of rotations worked out by hand.
#include <cmath>
#include <fstream>

#include <gmock/gmock.h>

#include <fray/workbench/dps.hpp>
#include <fray/workbench/scenarios.hpp>

#include "support/temp_folder.hpp"

namespace fray::workbench {
namespace {

using namespace std::chrono_literals;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::ThrowsMessage;

constexpr const char* kFolder = FRAY_SOURCE_DIR "/tests/workbench/game";

const Game& game() {
  static const Game loaded = load_game(kFolder);
  return loaded;
}

std::vector<TestResult> run(const Game& played, const std::filesystem::path& folder, std::string_view filter = "") {
  std::vector<TestResult> results;
  run_scenarios(played, folder, filter, [&](const TestResult& result) { results.push_back(result); });
  return results;
}

std::vector<TestResult> run_file(std::string_view text, std::string_view filter = "") {
  const testing::TempFolder folder;
  folder.write("tests/one.lua", text);
  return run(game(), folder.path(), filter);
}

std::string outcome(const TestResult& result) {
  return result.failure ? std::to_string(result.failure->line) + ": " + result.failure->message : "passed";
}

/// Runs `body` from line 3, beside a hero and a dummy.
TestResult run_body(const std::string& body) {
  return run_file("test('it', function()\nlocal hero, dummy = spawn('hero'), spawn('dummy')\n" + body + "\nend)").at(0);
}

using Cases = std::initializer_list<std::pair<const char*, const char*>>;

void expect_failures(Cases cases) {
  for (const auto& [body, message] : cases) {
    EXPECT_THAT(outcome(run_body(body)), ::testing::AllOf(::testing::StartsWith("3: "), HasSubstr(message))) << body;
  }
}

TEST(Scenarios, EveryWordDoesWhatTheManualSays) {
  const auto results = run(game(), kFolder);
  EXPECT_THAT(results, Not(IsEmpty()));
  for (const TestResult& result : results) EXPECT_EQ(outcome(result), "passed") << result.name;
}

TEST(Scenarios, TheArenaPassesItsOwn) {
  constexpr const char* kArena = FRAY_SOURCE_DIR "/examples/arena";
  const auto results = run(load_game(kArena), kArena);
  EXPECT_THAT(results, Not(IsEmpty()));
  for (const TestResult& result : results) EXPECT_EQ(outcome(result), "passed") << result.file << ": " << result.name;
}

TEST(Scenarios, TheQuestPassesItsOwn) {
  constexpr const char* kQuest = FRAY_SOURCE_DIR "/examples/quest";
  const auto results = run(load_game(kQuest), kQuest);
  EXPECT_THAT(results, Not(IsEmpty()));
  for (const TestResult& result : results) EXPECT_EQ(outcome(result), "passed") << result.file << ": " << result.name;
}

/// Makes a game of a page's examples, and runs its one scenario.
void expect_guide_to_pass(const std::string& guide) {
  const testing::TempFolder folder;
  folder.write("game.toml", "name = 'Guide'\nlogic = 'logic'");
  folder.write("archetypes.toml", "hero.player = true");
  folder.write("scenes.toml", "yard.size = [9, 9]");

  // An example that is a file begins with a comment that names it.
  std::ifstream page{FRAY_SOURCE_DIR "/docs/" + guide};
  for (std::string line; std::getline(page, line);) {
    if (line != "```toml" && line != "```lua") continue;

    std::string name;
    page >> line >> name;
    if (line != "#" && line != "--") continue;

    std::string text;
    while (std::getline(page, line) && line != "```") text += line + '\n';
    folder.write(name, text);
  }

  const auto results = run(load_game(folder.path()), folder.path());
  ASSERT_EQ(results.size(), 1);
  EXPECT_EQ(outcome(results[0]), "passed");
}

TEST(Scenarios, TheGuideToExtendingPassesItsOwn) {
  expect_guide_to_pass("extending.md");
}

TEST(Scenarios, TheGuideToTravelPassesItsOwn) {
  expect_guide_to_pass("travel.md");
}

TEST(Scenarios, AMistakeInTheWordsOfLogicIsNamed) {
  expect_failures({
      {"logout(hero)", "hero is no character: use login, not spawn"},
      {"login('ann') login('ann')", R"("ann" is logged in already)"},
      {"login('ann', { archetype = 'dummy' })", R"("dummy" is not a player's archetype)"},
      {"login('ann', { data_version = 1 })", "`data_version` is that of `saved`"},
      {"client_send(hero, 'drink')", R"(there is no message "drink")"},
      {"answer(calls()[1])", "one of calls() is needed here, not nil"},
      {"notify('news', { print })", "`body[1]` is a function, not plain data"},
      {"stay(hero, 'mars', 'full')", R"(there is no scene "mars")"},
      {"travels({ scene = 'mars' })", R"(there is no scene "mars")"},
      {"fray.kick(hero, 'bye') expect(kicks({ reason = 'bye' })).is({})", R"(entity = hero, reason = "bye")"},
  });
}

TEST(Scenarios, AFailedExpectationGivesItsLineAndBothValues) {
  expect_failures({
      {"expect(fray.health(hero), 'health').is(999)", "health: expected 999, but got 1000"},
      {"expect(hero).is(dummy)", "(if you meant entities, "},
      {"expect(hero).is(dummy)", " is dummy and "},
      {"expect(2^40).is(2^40 + 1)", "expected"},
      {"expect(0.3).is(0.30001)", "expected 0.30001, but got 0.3"},
      {"expect({1, 2}).is({1})", "expected { 1 }, but got { 1, 2 }"},
      {"expect({}).is({a = 'x'})", R"(expected { a = "x" }, but got {})"},
      {"expect(1).is_not(1)", "expected anything but 1"},
      {"expect(1.5).near(1, 0.4)", "expected 1 give or take 0.4, but got 1.5"},
      {"expect(0/0).near(1)", "expected 1 give or take"},
      {"expect(1).above(1)", "expected above 1"},
      {"expect(1).below(1)", "expected below 1"},
      {"expect(nil).at_least(1)", "expected at least 1, but got nil"},
      {"expect(2).at_most(1)", "expected at most 1"},
      {"expect(hits()[1]).has({amount = 1})", "expected at least { amount = 1 }, but got nil"},
      {"expect(cast(hero, 'snipe', dummy)).accepted()", "expected accepted, but got refused (too_close)"},
      {"expect(cast(hero, 'snipe', dummy)).refused('cost')", "expected refused (cost), but got refused (too_close)"},
      {"expect(cast(hero, 'jab', dummy)).refused()", "expected refused, but got accepted"},
      {"stall(hero, 1) expect(cast(hero, 'jab', dummy)).refused()", "no answer yet"},
      {"wait_until(function() return false end, '2s')", "waited 2 s"},
  });
}

TEST(Scenarios, ASlipIsNamedRatherThanPassedOver) {
  expect_failures({
      {"spawn('herp')", R"(there is no archetype "herp" (did you mean "hero"?))"},
      {"spwan('hero')", R"((did you mean "spawn"?))"},
      {"spawn('hero', {att = {1, 1}})", R"(there is no option "att")"},
      {"spawn('hero', {1, 1})", "each option needs its name"},
      {"spawn('hero', {at = {900, 0}})", "there is no ground at { 900, 0 }"},
      {"spawn('hero', {wanders = true})", "a player's archetype takes only"},
      {"expect(hits({skill = 'jabb'})).is({})", R"(there is no skill "jabb")"},
      {"expect(hits({sorce = hero})).is({})", R"((did you mean "source"?))"},
      {"spawn('hero', {yaw = 90})", R"((did you mean "90deg"?))"},
      {"spawn('hero', {yaw = 1, toward = dummy})", "one of `yaw` and `toward`"},
      {"spawn('hero', {yaw = {1, 1}})", "an angle such as"},
      {"aim(hero, 2.0)", R"((did you mean "2rad"?))"},
      {"aim(hero, -45)", R"((did you mean "-45deg"?))"},
      {"expect(cast(hero, 'jab', dummy)).refused('comb')", R"(there is no refusal "comb" (did you mean "combo"?))"},
      {"refusals({refusal = 'handlin'})", R"(there is no refusal "handlin" (did you mean "handling"?))"},
      {"hits({kind = 'heel'})", R"(there is no kind "heel" (did you mean "heal"?))"},
      {"threat(spawn('wolf'), hero)", "hero has no threat list: the NPC comes second"},
      {"expect(false)", "this expects nothing"},
      {"expect(1):is(1)", "with a dot"},
      {"lag(spawn('hero'), {slowness = 1})", "(known: ahead, delay, jitter)"},
      {"expect(1).equals(1)", R"(there is no expectation "equals")"},
      {"wait(1.5)", R"(a time such as "1.5s")"},
      {"wait('-1s')", R"(a time such as "1.5s")"},
      {"cast(hero, 'jab')", "must be aimed at an entity"},
      {"cast('hero', 'jab', dummy)", R"(an entity is needed here, not "hero")"},
      {"despawn(dummy) motion(dummy)", "dummy is gone"},
      {"set_health(hero, 0.5)", R"(or a part such as "30%", is needed here, not 0.5)"},
      {"set_health(hero, '200%')", "health from 0 to 1000"},
      {"find('wolf')", R"(there is no "wolf" in the scene)"},
      {"sees(dummy, hero)", "only players have a view"},
      {"boost(hero, 'speed', -5) walk(hero, {9, 0})", "hero got no further than { 0, 0 }"},
      {"test('inner', function() end)", "inside another"},
      {"local x = nil + 1", "attempt to perform arithmetic"},
      {"error({})", "not text"},
  });
}

TEST(Scenarios, ACheckThatIsWrittenWronglyNeverPasses) {
  expect_failures({
      {"expect(1).is(1, 2)", "too many arguments: `is` takes 1, not 2"},
      {"expect(nil).is()", "`is` needs something to compare with"},
      {"expect(1).is_not()", "`is_not` needs something to compare with"},
      {"expect(1).near(1, 1, 1)", "`near` takes 2, not 3"},
      {"expect(cast(hero, 'jab', dummy)).accepted(false)", "`accepted` takes 0, not 1"},
      {"expect({}).has({amount = nil})", "`has` needs a table of fields, not {}"},
      {"messages({to = 'everyone'})", R"(there is no `to` "everyone" (known: all, owner, party))"},
      {"hits({source = 'hero'})", R"(an entity is needed here, not "hero")"},
      {"hits({crit = 1})", "true or false is needed here, not 1"},
      {"suspicions({refusal = 'wal'})", R"(there is no refusal "wal" (did you mean "wall"?))"},
      {"cast(hero, 'jab', dummy) print(hits()[1].amont)", R"(there is no field "amont" (did you mean "amount"?))"},
      {"print(cast(hero, 'jab', dummy).refusl)", R"(there is no field "refusl" (did you mean "refusal"?))"},
  });
}

TEST(Scenarios, AFieldThatARecordMayLackIsNil) {
  EXPECT_EQ(outcome(run_body("expect(cast(hero, 'jab', dummy).refusal).is(nil) expect(hits()[1].effect).is(nil)")),
            "passed");
}

TEST(Scenarios, ABoostIsExplainedAsABoost) {
  EXPECT_THAT(run_body("boost(hero, 'attack', 7) explain(hero, 'attack')").log, Contains(HasSubstr("boost: +7")));
}

TEST(Scenarios, AFailingScriptOfTheGameFailsTheTestEvenInsidePcall) {
  expect_failures({{"pcall(cast, hero, 'fumble', dummy)", "scripts/fumble.lua:3: butterfingers"}});
}

TEST(Scenarios, AScenarioReachesNoFileOrProcess) {
  for (const std::string name : {"io", "os", "require", "load", "dofile", "debug", "package", "getmetatable", "_G"}) {
    EXPECT_THAT(outcome(run_body("local it = " + name)), HasSubstr("there is no variable \"" + name + '"'));
  }
  expect_failures({{"local it = ('a'):find('a')", R"(there is no string function "find")"}});
}

TEST(Scenarios, ARunawayIsStopped) {
  expect_failures({
      {"while true do pcall(function() while true do end end) end", "ran past its budget"},
      {"xpcall(error, function() string.rep('', 1e15) end)", "ran past its budget"},
      {"table.move({}, 1, 1e15, 2)", "ran past its budget"},
      {"while true do spawn('dummy') end", "ran past its budget"},
      {"while true do pcall(wait, '10min') end", "an hour of simulated time"},
      {"local function f() f() end f()", "stack overflow"},
  });
  EXPECT_THAT(outcome(run_body("local s = 'x' while true do s = s .. s end")), HasSubstr("256 MB"));
}

TEST(Scenarios, EachTestBeginsAfreshWhateverBecameOfTheLast) {
  const auto results = run_file(R"(local count = 0
    test("one", function() count = 1; spawn("hero"); wait("2h") end)
    test("two", function() expect({count, #find_all("hero"), fray.now()}).is({0, 0, 0}) end))");

  ASSERT_EQ(results.size(), 2);
  EXPECT_THAT(outcome(results[0]), HasSubstr("an hour"));
  EXPECT_EQ(outcome(results[1]), "passed");
}

TEST(Scenarios, TheFilterPicksByNameOrFileInAnyCase) {
  constexpr const char* kTwo = "test('A Bolt', function() end) test('a jab', function() end)";
  EXPECT_THAT(run_file(kTwo, "bOLT"), ElementsAre(::testing::Field(&TestResult::name, "A Bolt")));
  EXPECT_EQ(run_file(kTwo, "one.lua").size(), 2);
  EXPECT_THAT(run_file(kTwo, "slam"), IsEmpty());
}

TEST(Scenarios, AFileIsTakenAsPeopleSaveItOrRefusedWithTheCause) {
  for (const auto& [text, message] : Cases{
           {"\xEF\xBB\xBFtest('it', function()\r\nerror('here')\r\nend)\r\n", "2: here"},
           {"\xFF\xFEt", "UTF-16"},
           {"test('it', function()\n\nend", "3: ')' expected"},
           {"-- nothing yet", "has no test"},
           {"test('a', print)\ntest('a', print)", "2: there is already a test named"},
           {"\ntest('a', {scene = 'dem'}, print)", R"(2: there is no scene "dem" (did you mean "den"?))"},
           {"test('a', {walls = {{0, 0, 0, 5}}}, print)", "1: a wall must be at least 1 m thick"},
       }) {
    EXPECT_THAT(outcome(run_file(text).at(0)), HasSubstr(message));
  }
}

TEST(Scenarios, TheLogExplainsHitsRefusalsAndAttributesAsPlainText) {
  const TestResult result = run_body(R"(
    fray.equip(hero, "hand", "sword")
    local wolf = spawn("wolf", {at = {20, 0}, name = "Fang"})
    cast(hero, "jab", wolf)
    cast(hero, "jab", wolf)
    print("a\nb\27[2J\xff火", {1})
    explain(hero, "attack"))");

  EXPECT_TRUE(result.explained);
  for (const char* line : {"hero's jab hits Fang for 75: value 150", "refused (global_cooldown)", "a?b?[2J?火 { 1 }",
                           "hero's attack is 150", "sword"}) {
    EXPECT_THAT(result.log, Contains(HasSubstr(line)));
  }
}

TEST(Scenarios, TheLogSaysThatTheTestSetTheHealth) {
  const TestResult result = run_body("set_health(hero, '30%')");

  EXPECT_THAT(result.log, Contains(HasSubstr("set_health takes hero to 300")));
  EXPECT_THAT(result.log, Contains(HasSubstr("the scene hits hero for 700")));
}

// A body's radius is half a metre by default.
TEST(Scenarios, WhatIsOutOfRangeSaysHowFarItIs) {
  constexpr const char* kTooFar = "(out_of_range): the edge of Far is 39.50 m away, and the range is 30 m";
  const TestResult result =
      run_body("expect(cast(hero, 'jab', spawn('dummy', {at = {40, 0}, name = 'Far'}))).accepted()");

  EXPECT_THAT(outcome(result), HasSubstr(kTooFar));
  EXPECT_THAT(result.log, Contains(HasSubstr(kTooFar)));
  expect_failures(
      {{"expect(board(hero, spawn('cart', {at = {10, 0}}))).accepted()", "the edge of cart is 9.50 m away"}});
}

TEST(Scenarios, ATimeWithItsUnitIsExpectedAsMilliseconds) {
  const TestResult result = run_body(R"(
    cast(hero, "slam", dummy)
    expect(cooldown(hero, "slam")).is("5s")
    wait("1.5s")
    expect(cooldown(hero, "slam")).above("3s")
    expect(cooldown(hero, "slam")).near("3.4s", "100ms")
    expect(cast(hero, "slam", dummy)).has({ wait = "3.5s" })
    expect(#refusals({ time = "1.5s" })).is(1))");

  EXPECT_EQ(outcome(result), "passed");
  expect_failures({
      {"expect(5000).is('6s')", R"(expected "6s", but got 5000)"},
      {"expect(6).is('6')", R"(expected "6", but got 6)"},
      {"expect(6).above('soon')", R"(needs a number to compare with, not "soon")"},
  });
}

// ---- Rotations. The hero has 100 attack, a global cooldown of 1 s, and 100 mana that refills at 10 a second. ----

DpsReport measure(Trial trial) {
  if (trial.archetype.empty()) trial.archetype = "hero";
  if (trial.duration == Trial{}.duration) trial.duration = 10s;
  if (trial.seeds == Trial{}.seeds) trial.seeds = 2;
  return measure_dps(game(), trial);
}

Share share(const DpsReport& report, std::string_view name) {
  const auto found = std::ranges::find(report.shares, name, &Share::name);
  return found == report.shares.end() ? Share{} : *found;
}

TEST(Dps, APriorityListCastsTheFirstThatIsReady) {
  // Slams at 0 and 5 s, and eight jabs between.
  const DpsReport report = measure({.rotation = {"slam", "jab"}});

  EXPECT_EQ(report.dps.mean, 180);
  EXPECT_EQ(report.dps.deviation, 0);
  EXPECT_EQ(report.starved, 0);
  EXPECT_DOUBLE_EQ(share(report, "slam").part, 1000.0 / 1800);
  EXPECT_EQ(share(report, "jab").casts, 8);
  EXPECT_THAT(report.timeline, ElementsAre(500, 100, 100, 100, 100, 500, 100, 100, 100, 100));
}

TEST(Dps, ASequenceWaitsForEachInTurn) {
  EXPECT_EQ(measure({.rotation = {"slam", "jab"}, .sequence = true}).dps.mean, 120);
}

TEST(Dps, NoTimeIsLostBetweenTicks) {
  EXPECT_EQ(share(measure({.rotation = {"bolt"}, .duration = 12'340ms}), "bolt").hits, 10);
}

TEST(Dps, WaitingForManaCountsAsStarved) {
  // Blasts at 0 and 1 s leave 10 mana, so the next are at 5 and 10 s. It stands idle from 2 to 5 s, and 6 to 10 s.
  const DpsReport report = measure({.rotation = {"blast"}, .duration = 11s});
  EXPECT_EQ(share(report, "blast").casts, 4);
  EXPECT_EQ(report.starved, 7);
  EXPECT_EQ(measure({.rotation = {"blast", "jab"}}).starved, 0);
}

TEST(Dps, AnEffectIsRenewedOnlyOnceItHasRunOut) {
  // Cast at 0, 4 and 8 s, it ticks in each of the ten seconds.
  for (const auto& [turn, mean] : {std::pair{"curse", 90}, std::pair{"sting:rot", 93}}) {
    const DpsReport report = measure({.rotation = {turn, "jab"}});
    EXPECT_EQ(report.dps.mean, mean);
    EXPECT_EQ(share(report, "rot").hits, 10);
    EXPECT_TRUE(share(report, "rot").effect);
  }
}

TEST(Dps, GearTalentsAndRanksCount) {
  const Trial trial{.gear = {{"hand", "sword"}}, .talents = {"heavy_jab"}, .ranks = {{"jab", 2}}, .rotation = {"jab"}};
  EXPECT_EQ(measure(trial).dps.mean, 330);
}

TEST(Dps, ATargetKeepsItsArmourAndHealthButNeitherDiesNorFightsBack) {
  std::vector<std::string> log;
  const DpsReport report = measure(
      {.rotation = {"jab"}, .target = "wolf", .duration = 30s, .log = [&](const auto& line) { log.push_back(line); }});

  EXPECT_EQ(report.dps.mean, 50);
  EXPECT_EQ(report.target_health, 1000);
  EXPECT_EQ(log.size(), 60) << "a cast and a hit for each jab of one run";
  EXPECT_EQ(measure({.rotation = {"slam"}}).target_health, 1000) << "100 is too little for a slam of 500";
}

TEST(Dps, ATargetCanBeHeldAtLowHealth) {
  EXPECT_EQ(measure({.rotation = {"execute"}, .target = "dummy"}).dps.mean, 100);
  EXPECT_EQ(measure({.rotation = {"execute"}, .target = "dummy", .health = 0.2}).dps.mean, 300);
}

TEST(Dps, AShapeReachesSeveralTargetsUpToItsLimit) {
  EXPECT_EQ(measure({.rotation = {"sweep"}, .targets = 2}).dps.mean, 100);
  EXPECT_EQ(measure({.rotation = {"sweep"}, .targets = 5}).dps.mean, 150);
}

TEST(Dps, ASummonsDamageIsItsMasters) {
  const DpsReport report = measure({.rotation = {"call"}});
  const Share nips = share(report, "imp: nip");

  EXPECT_NEAR(nips.hits, 10, 1);
  EXPECT_DOUBLE_EQ(report.dps.mean, nips.hits * 7 / 10);
}

TEST(Dps, CritsAndMissesSpreadAsTheOddsSay) {
  // A jab is 0 a quarter of the time, and else 100 or 200 alike: a mean of 112.5, and a mean square of 18,750.
  const double deviation = std::sqrt((18'750 - 112.5 * 112.5) / 10);
  const DpsReport report =
      measure({.gear = {{"hand", "loaded_dice"}}, .rotation = {"jab"}, .target = "rogue", .seeds = 400});

  // Each margin is about four standard errors.
  EXPECT_NEAR(report.dps.mean, 112.5, 5);
  EXPECT_NEAR(report.dps.deviation, deviation, 3.5);
  EXPECT_NEAR(report.dps.p95 - report.dps.p5, 2 * 1.645 * deviation, 16);
  EXPECT_NEAR(share(report, "jab").misses, 2.5, 0.3);
  EXPECT_NEAR(share(report, "jab").crits, 3.75, 0.3);
  EXPECT_EQ(report.dps.min, std::ranges::min(report.runs));
  EXPECT_EQ(report.dps.max, std::ranges::max(report.runs));
}

TEST(Dps, WithNothingSaidTheFirstClassCastsItsSlowestSkillFirst) {
  const DpsReport report = measure_dps(game(), {.seeds = 1});
  EXPECT_EQ(report.trial.archetype, "brawler");
  EXPECT_THAT(report.trial.rotation, ElementsAre("slam", "jab"));
  EXPECT_EQ(report.dps.mean, 180);
}

TEST(Dps, ASkillThatIsNeverCastIsReportedWithTheReason) {
  EXPECT_THAT(as_text(measure({.rotation = {"snipe", "jab", "slam"}})),
              ::testing::AllOf(HasSubstr("snipe was never cast: " + std::string{describe(Refusal::too_close)}),
                               HasSubstr("slam was never cast: its turn never came")));
  EXPECT_EQ(measure({.rotation = {"snipe"}, .distance = 15}).dps.mean, 100);
}

TEST(Dps, AMistakeIsNamed) {
  for (const auto& [trial, message] : std::initializer_list<std::pair<Trial, const char*>>{
           {{.rotation = {"jabb"}}, R"((did you mean "jab"?))"},
           {{.rotation = {"nip"}}, R"("hero" does not have the skill "nip")"},
           {{.rotation = {"sting:rat"}}, R"(there is no effect "rat")"},
           {{.ranks = {{"jab", 3}}}, "its last is 2"},
           {{.archetype = "dummy"}, "no skill that deals damage"},
           {{.archetype = "cart"}, "give a seat's skill a rank"},
           {{.rotation = {"fumble"}}, "scripts/fumble.lua:3"},
           {{.targets = 0}, "from 1 to 64 targets"},
       }) {
    const Trial& wanted = trial;
    EXPECT_THAT([&] { measure(wanted); }, ThrowsMessage<std::exception>(HasSubstr(message)));
  }
}

TEST(Dps, ANameStaysTextInTheChart) {
  EXPECT_THAT(as_svg(measure({.rotation = {"<b>&火"}})),
              ::testing::AllOf(HasSubstr(">&#60;b&#62;&#38;火</text>"), Not(HasSubstr("<b>"))));
}

}  // namespace
}  // namespace fray::workbench
