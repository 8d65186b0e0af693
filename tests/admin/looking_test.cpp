// What the admin routes show of a running shard.
#include <limits>
#include <map>
#include <sstream>

#include "operated.hpp"

namespace fray::testing {
namespace {

using Looking = Operated;

TEST_F(Looking, TheStatusCountsEachScenesPlayers) {
  log_in("ann");
  const json::value status = look("status");

  EXPECT_EQ(status.at("game"), "Quick");
  EXPECT_EQ(status.at_pointer("/scenes/0/key"), "yard");
  EXPECT_EQ(status.at_pointer("/scenes/0/players"), 1);
  EXPECT_EQ(status.at_pointer("/scenes/0/tick"), 10);
  EXPECT_EQ(status.at_pointer("/scenes/1/players"), 0);
}

TEST_F(Looking, ATicksPhasesAddUpToItsTime) {
  log_in("ann");
  std::map<std::string, double> phases;
  double whole = 0;
  double sum = 0;
  std::istringstream lines{get("/metrics").body};
  for (std::string line; std::getline(lines, line);) {
    const auto value = [&] { return std::stod(line.substr(line.rfind(' '))); };
    if (line.starts_with("fray_tick_seconds_sum")) whole = value();
    if (line.starts_with("fray_tick_phase_seconds_total")) sum += phases[line] = value();
  }
  EXPECT_THAT(phases, ::testing::Each(::testing::Pair(::testing::_, ::testing::Gt(0))));
  EXPECT_NEAR(sum, whole, whole * 1e-6);

  json::array seconds;
  until([&] { return !(seconds = look("status").at("seconds").as_array()).empty(); });
  double mean = 0;
  for (const auto& phase : seconds[0].at("mean_ms").as_object()) mean += number_of(phase.value());
  EXPECT_EQ(seconds[0].at("mean_ms").as_object().size(), phases.size());
  EXPECT_LE(mean, number_of(seconds[0].at("longest_ms")) + 0.01);
}

TEST_F(Looking, TrafficIsSortedByKindOnceSomebodyAsks) {
  const client::Client& ann = log_in("ann");
  EXPECT_TRUE(look("status").at("traffic").is_null());

  // One blow makes the wagon's observer an update, and nothing enters or leaves its view.
  json::value bytes;
  until([&] {
    world().perform({.target = wagon(), .deed = deed::Deal{.amount = 1}});
    const json::value traffic = look("status").at("traffic");
    if (!traffic.is_null()) bytes = traffic.at("sent_bytes");
    return !bytes.is_null() && number_of(bytes.at("updates")) > 0 && number_of(bytes.at("views")) == 0;
  });
  EXPECT_EQ(number_of(bytes.at("messages")), 0);
  EXPECT_EQ(number_of(bytes.at("assets")), 0);
  EXPECT_EQ(ann.status(), client::Status::playing);
}

TEST_F(Looking, PlayersAreListedByNameAndFoundByAPartOfIt) {
  log_in("zed", "red");
  log_in("李小龙");
  log_in("ann");

  const json::value all = look("players");
  EXPECT_EQ(all.at("found"), 3);
  EXPECT_EQ(all.at_pointer("/players/0/character"), "ann");
  EXPECT_EQ(all.at_pointer("/players/1/archetype"), "red");

  const json::value some = look("players?find=%E5%B0%8F");
  EXPECT_EQ(some.at("found"), 1);
  EXPECT_EQ(some.at_pointer("/players/0/character"), "李小龙");
  EXPECT_EQ(look("players?scene=cellar").at("found"), 0);
}

TEST_F(Looking, TheMapHasTheScenesSize) {
  const json::value map = look("map?scene=yard");

  EXPECT_EQ(number_of(map.at("width")) * number_of(map.at("cell")), 60);
  EXPECT_EQ(number_of(map.at("height")) * number_of(map.at("cell")), 40);
  EXPECT_EQ(map.at("interest").at("cap"), 128);
}

TEST_F(Looking, TheLiveMapShowsEveryoneAndTheWatchedPlayersView) {
  const std::string name = R"(<b>"ann"\</b>)";
  const EntityId ann = log_in(name).self().id;
  const client::Client& red = log_in("red", "red");
  until([&] { return red.find(ann) != nullptr && red.find(wagon()) != nullptr; });

  const json::value live = look("live?watch=" + std::to_string(red.self().id.value));
  ASSERT_EQ(live.at("entities").as_array().size(), 3U);
  EXPECT_EQ(text_of(live.at_pointer("/entities/1/name")), name);
  EXPECT_EQ(live.at_pointer("/entities/2/x"), 30.0);
  EXPECT_EQ(live.at("watch").at("id"), red.self().id.value);
  EXPECT_EQ(live.at("watch").at("view").as_array().size(), 2U);

  for (const std::uint64_t nobody : {wagon().value, std::uint64_t{1} << 52U, std::uint64_t{12345}}) {
    EXPECT_EQ(look("live?watch=" + std::to_string(nobody)).at("watch").at("id"), ann.value);
  }
  EXPECT_TRUE(look("live?scene=cellar").at("watch").is_null());
}

TEST_F(Looking, InACrowdTheLiveMapShowsThoseNearestTheWatchedPlayer) {
  for (int count = 0; count < 2600; ++count) scene().spawn("oaf", {count < 100 ? 58.0 : 20.0, 0, 10});
  log_in("ann");

  const json::value live = look("live");
  EXPECT_EQ(live.at("population"), 2602);
  ASSERT_EQ(live.at("entities").as_array().size(), 2500U);
  for (const json::value& entity : live.at("entities").as_array()) ASSERT_LE(number_of(entity.at("x")), 20);
}

TEST_F(Looking, ManyOperatorsAskingInOneTickAreAllAnswered) {
  for (int count = 0; count < 1000; ++count) scene().spawn("oaf", {20, 0, 10});

  // Each request is sent while the one before it waits, and only the last lets the shard tick.
  int unsent = 12;
  std::function<void()> ask_or_tick = [&] {
    if (unsent == 0) return turn();

    --unsent;
    const Response response = http_get(shard->admin_address().port, "/admin/live", "localhost" + kBearer, ask_or_tick);
    EXPECT_THAT(response.body, HasSubstr(R"("population":1001)"));
  };
  ask_or_tick();
  EXPECT_EQ(unsent, 0);
}

TEST_F(Looking, TheLiveMapGivesTheHitsSinceTheTimeAskedFor) {
  json::array hits;
  // A hit is remembered for only a second, which a slow machine can miss.
  until([&] {
    world().perform({.target = wagon(), .deed = deed::Deal{.amount = 30}});
    return !(hits = look("live").at("hits").as_array()).empty();
  });

  EXPECT_EQ(hits.back().at("amount"), 30);
  const std::string now = std::to_string(world().now().time_since_epoch().count());
  EXPECT_TRUE(look("live?after=" + now).at("hits").as_array().empty());
}

TEST_F(Looking, AnEntityShowsItsAttributesByLayerAndOnlyItsOwnFight) {
  const EntityId ann = log_in("ann").self().id;
  const EntityId red = log_in("red", "red").self().id;
  const std::string route = "entity?id=" + std::to_string(red.value);
  EXPECT_TRUE(look(route).at("log").as_array().empty());

  world().perform({.target = wagon(), .deed = deed::Deal{.amount = 7}});
  world().submit(ann, Cast{.skill = game.skill("shove"), .target = red});
  turn();

  const json::value seen = look(route);
  EXPECT_EQ(seen.at_pointer("/entity/health"), 70);
  EXPECT_EQ(seen.at_pointer("/entity/effects/0/key"), "brand");
  ASSERT_EQ(seen.at("log").as_array().size(), 1U);
  EXPECT_THAT(text_of(seen.at("log").at(0)), ::testing::ContainsRegex("ann#[0-9]+'s shove hits red#[0-9]+ for 30: "));

  // (5 + 1) * 1.5
  const auto speed = static_cast<std::size_t>(game.attribute("speed"));
  EXPECT_EQ(seen.at_pointer("/entity/attributes").at(speed), json::parse(R"({"key": "speed", "base": 5.0, "layers": [
      {"layer": 0, "parts": [{"source": "effect brand", "flat": 1.0, "percent": 0.0}], "result": 6.0},
      {"layer": 2, "parts": [{"source": "effect brand", "flat": 0.0, "percent": 0.5}], "result": 9.0}], "value": 9.0})"));

  EXPECT_TRUE(look("entity?id=123456").at("entity").is_null());
}

TEST_F(Looking, SuspectsAreListedWorstFirstWithReasonsAndOutlastTheirSessions) {
  client::Client& ann = log_in("ann");
  const EntityId red = log_in("red", "red").self().id;
  log_in("honest");
  for (const EntityId forger : {ann.self().id, red, red}) {
    world().submit(forger, Aim{std::numeric_limits<double>::quiet_NaN()});
  }
  turn();
  transport.disconnect(ann);
  until([&] { return shard->host().player_count(0) == 2; });

  const json::array suspects = look("suspects").at("suspects").as_array();
  ASSERT_EQ(suspects.size(), 2U);
  EXPECT_EQ(suspects[0].at("character"), "red");
  EXPECT_EQ(suspects[0].at("id"), red.value);
  EXPECT_EQ(suspects[0].at_pointer("/reasons/0/reason"), "bad_value");
  EXPECT_EQ(suspects[0].at_pointer("/reasons/0/count"), 2);
  EXPECT_NEAR(number_of(suspects[0].at("score")), 2 * number_of(suspects[1].at("score")), 0.02);
  EXPECT_EQ(suspects[1].at("id"), 0);
}

TEST_F(Looking, AScriptsErrorsAreCountedByPlaceThoughNobodyWasLooking) {
  for (int oafs = 0; oafs < 3; ++oafs) {
    world().submit(scene().spawn("oaf", {20, 0, 10}), Cast{.skill = game.skill("fumble"), .target = wagon()});
  }
  turn();

  const json::array errors = look("scripts").at("errors").as_array();
  ASSERT_EQ(errors.size(), 1U);
  EXPECT_EQ(errors[0].at("file"), "scripts/fumble.lua");
  EXPECT_EQ(errors[0].at("line"), 3);
  EXPECT_EQ(errors[0].at("cause"), "skill fumble");
  EXPECT_EQ(errors[0].at("count"), 3);
  EXPECT_THAT(text_of(errors[0].at("message")), HasSubstr("oops"));
  EXPECT_TRUE(look("scripts?scene=cellar").at("errors").as_array().empty());
}

}  // namespace
}  // namespace fray::testing
