// Scenes that begin and end while the shard runs, as an operator meets them.
#include <thread>

#include <fray/recording/recording.hpp>

#include "operated.hpp"

namespace fray::testing {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::IsEmpty;

class Instances : public Operated {
 protected:
  Instances() {
    append("scenes.toml", R"(
      [crypt]
      size = [30, 30]
      tick = 10
      lag = { window = '60s' }
      max_players = 1
      instanced = { exit = 'yard', max_instances = 2 }
      spawns = [{ archetype = 'wagon', at = [12, 10] }])");
    settings.threads = 2;
    start();
  }

  static std::string crypt(const std::string& instance) {
    return json::serialize(json::object{{"scene", "crypt"}, {"instance", instance}});
  }

  void send_to_crypt(const std::string& character, const std::string& instance) {
    const json::object body{{"character", character}, {"scene", "crypt"}, {"instance", instance}};
    ASSERT_EQ(post("/admin/travel", json::serialize(body)).status, 202);
  }

  void await_in(const client::Client& client, const std::string& scene) {
    until([&] { return client.status() == client::Status::playing && client.scene().key == scene; });
  }

  void end(const std::string& instance) {
    const std::size_t scene = shard->host().find_scene("crypt", instance).value();
    ASSERT_EQ(post("/admin/end", crypt(instance)).status, 202);
    until([&] { return !shard->host().has_scene(scene); });
  }

  std::vector<std::string> running() {
    const json::value status = look("status");
    std::vector<std::string> scenes;
    for (const json::value& scene : status.at("scenes").as_array()) {
      scenes.push_back(text_of(scene.at("key")) + '/' + text_of(scene.at("instance")));
    }
    return scenes;
  }

  std::string metrics() { return get("/metrics").body; }
};

TEST_F(Instances, APlayerIsSentIntoOneAndIsBackAtItsExitOnceItEnds) {
  const client::Client& ann = log_in("ann");
  ASSERT_EQ(post("/admin/open", crypt("a")).status, 200);
  EXPECT_THAT(running(), ElementsAre("yard/", "cellar/", "crypt/a"));

  send_to_crypt("ann", "a");
  await_in(ann, "crypt");
  EXPECT_EQ(look("players?scene=crypt&instance=a").at("players").at(0).at("character"), "ann");
  EXPECT_EQ(look("players").at("found"), 0);
  for (const std::string route : {"map?", "live?", "heap?", "scripts?", "entity?id=1&"}) {
    look(route + "scene=crypt&instance=a");
  }

  end("a");
  await_in(ann, "yard");
  EXPECT_THAT(running(), ElementsAre("yard/", "cellar/"));
  EXPECT_EQ(get("/admin/live?scene=crypt&instance=a").status, 404);
}

TEST_F(Instances, MetricsAddThemUpUnderTheirScenesKey) {
  const client::Client& ann = log_in("ann");
  const client::Client& bob = log_in("bob");
  log_in("cy");
  send_to_crypt("ann", "secret-a");
  send_to_crypt("bob", "secret-b");
  await_in(ann, "crypt");
  await_in(bob, "crypt");
  send_to_crypt("cy", "secret-a");
  turn();
  until([&] { return metrics().find("\nfray_connections 3\n") != std::string::npos; });

  EXPECT_THAT(
      metrics(),
      AllOf(HasSubstr("\nfray_players{scene=\"crypt\"} 2\n"), HasSubstr("\nfray_instances{scene=\"crypt\"} 2\n"),
            HasSubstr("\nfray_travels_total{outcome=\"moved\",scene=\"crypt\"} 2\n"),
            HasSubstr("\nfray_travels_total{outcome=\"full\",scene=\"crypt\"} 1\n"), Not(HasSubstr("secret"))));

  end("secret-a");
  end("secret-b");
  EXPECT_THAT(metrics(), AllOf(HasSubstr("\nfray_players{scene=\"crypt\"} 0\n"),
                               HasSubstr("\nfray_lua_heap_held_bytes{scene=\"crypt\"} 0\n"),
                               HasSubstr("\nfray_instances_begun_total{scene=\"crypt\"} 2\n")));
}

TEST_F(Instances, ARequestThatWillNotDoNamesItsField) {
  log_in("ann");
  post("/admin/open", crypt("a"));
  post("/admin/open", crypt("b"));

  struct Case {
    std::string route;
    std::string body;
    int status;
    std::string words;
  };
  for (const auto& [route, body, status, words] :
       std::vector<Case>{{"open", crypt("c"), 409, "instanced.max_instances"},
                         {"open", crypt(""), 400, "instance: it is missing"},
                         {"open", crypt(std::string(2000, 'x')), 400, "instance"},
                         {"open", R"({"scene": "yard", "instance": "a"})", 400, "is not instanced"},
                         {"open", R"({"scene": "moon", "instance": "a"})", 404, "scene: there is no"},
                         {"end", crypt("c"), 404, "instance: "},
                         {"end", crypt(""), 400, "instance: it is missing"},
                         {"end", R"({"scene": "yard"})", 400, "is not instanced"},
                         {"travel", R"({"character": "bob", "scene": "cellar"})", 404, "character: "},
                         {"travel", R"({"character": "ann"})", 400, "scene: it is missing"},
                         {"travel", R"({"character": "ann", "scene": "cellar", "instance": "a"})", 400, "instance: "},
                         {"save", "{}", 409, "--data"}}) {
    const Response response = post("/admin/" + route, body);
    EXPECT_EQ(response.status, status) << route << ' ' << body;
    EXPECT_THAT(response.body, HasSubstr(words)) << route << ' ' << body;
  }
  EXPECT_THAT(running(), ElementsAre("yard/", "cellar/", "crypt/a", "crypt/b"));
}

TEST_F(Instances, WhatWentWrongInOneIsStillKnownAfterItHasEnded) {
  post("/admin/open", crypt("a"));
  Scene& first = shard->host().scene(shard->host().find_scene("crypt", "a").value());
  const EntityId wagon_there = first.world().entities().front();
  first.submit(first.spawn("oaf", {20, 0, 10}), Cast{.skill = game.skill("fumble"), .target = wagon_there});
  first.submit(first.spawn("red", {20, 0, 12}), Move{.to = {{std::nan(""), 0, 0}}, .stamp = first.world().now()});
  until([&] { return !look("suspects").at("suspects").as_array().empty(); });
  end("a");

  post("/admin/open", crypt("b"));
  EXPECT_EQ(look("suspects").at("suspects").at(0).at("instance"), "a");
  EXPECT_EQ(look("scripts?scene=crypt&instance=b").at("errors").at(0).at("cause"), "skill fumble");
  EXPECT_THAT(look("scripts").at("errors").as_array(), IsEmpty());
}

TEST_F(Instances, EachLeavesARecordingThatReplaysThoughItBeganAfterAReload) {
  settings.recordings = folder.path() / "tapes";
  start();
  const client::Client& ann = log_in("ann");
  post("/admin/reload");
  until([&] { return shard->host().game().edition == 1; });

  send_to_crypt("ann", "../up");
  await_in(ann, "crypt");
  post("/admin/reload");
  until([&] { return shard->host().game().edition == 2; });
  end("../up");
  shard.reset();

  const std::vector<std::filesystem::path> files{std::filesystem::directory_iterator{*settings.recordings}, {}};
  ASSERT_EQ(files.size(), 1U);
  EXPECT_THAT(files[0].filename().string(), ::testing::StartsWith("crypt-2-___up-"));
  const recording::Replay replay = recording::replay(recording::load(files[0]), game);
  EXPECT_GT(replay.ticks, 2U);
  EXPECT_FALSE(replay.diverged);
}

TEST_F(Instances, AShardRunsOnlyTheScenesThatItIsGiven) {
  settings.scenes = {"cellar"};
  start();

  EXPECT_THAT(running(), ElementsAre("cellar/"));
  EXPECT_THAT(get("/admin/players?scene=yard").body, HasSubstr("this shard does not run"));
  EXPECT_EQ(post("/admin/open", crypt("a")).status, 400);
  EXPECT_THAT(metrics(), Not(HasSubstr("fray_players{scene=\"yard\"}")));
}

TEST_F(Instances, ASceneThatTakesItsWholeTickShedsAndSaysSo) {
  scene().watch([](const Events& /*events*/) { std::this_thread::sleep_for(Millis{40}); });
  until([&] { return look("status").at("scenes").at(0).at("shedding") != 0; });

  EXPECT_THAT(metrics(), AllOf(::testing::ContainsRegex("fray_shedding_level.scene=\"yard\". [12]"),
                               HasSubstr("\nfray_shedding_level{scene=\"cellar\"} 0\n")));
}

TEST_F(Instances, ASaveIsAnsweredOnlyOnceItIsInTheStore) {
  settings.data = folder.path() / "saves";
  settings.save_every = std::chrono::hours{1};
  start();
  for (const char* character : {"ann", "bob", "cy"}) log_in(character);
  const auto stored = [&](const char* character) { return read_store(*settings.data)->read(character).has_value(); };
  const auto save = [&](const std::string& body) {
    Response response;
    until([&] { return (response = post("/admin/save", body)).status != 503; });
    return response;
  };

  EXPECT_THAT(save(R"({"characters": ["ann", "zed"]})").body, HasSubstr("zed"));
  EXPECT_EQ(save(R"({"characters": "ann"})").status, 400);
  EXPECT_FALSE(stored("ann"));

  EXPECT_EQ(json::parse(save(R"({"characters": ["ann", "bob"]})").body).at("saved"), 2);
  EXPECT_TRUE(stored("ann") && stored("bob"));
  EXPECT_FALSE(stored("cy"));

  EXPECT_EQ(json::parse(save("").body).at("saved"), 3);
  EXPECT_TRUE(stored("cy"));
}

TEST_F(Instances, VitalsFollowTheShardFromItsFirstTickToItsLast) {
  EXPECT_FALSE(shard->vitals().ready);
  log_in("ann");
  const Shard::Vitals before = shard->vitals();
  EXPECT_TRUE(before.ready);
  EXPECT_EQ(before.players, 1U);

  turn();
  EXPECT_EQ(shard->vitals().ticks, before.ticks + 1);
  shard->shut_down();
  EXPECT_FALSE(shard->vitals().ready);
}

}  // namespace
}  // namespace fray::testing
