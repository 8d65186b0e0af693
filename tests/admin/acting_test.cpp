// What an operator can do to a running shard.
#include <atomic>

#include "operated.hpp"
#include "support/read_file.hpp"

namespace fray::testing {
namespace {

using ::testing::AllOf;

class Operating : public Operated {
 protected:
  /// Replaces a piece of one of the game's files.
  void edit(const std::string& file, const std::string& old, const std::string& fresh) const {
    std::string text = read_file(path / file);
    folder.write("game/" + file, text.replace(text.find(old), old.size(), fresh));
  }

  /// What a new caster's skill takes from the wagon.
  std::int64_t damage_of(const char* archetype, const char* skill) {
    const std::int64_t before = world().health(wagon());
    world().teleport(wagon(), {{12, 0, 10}});
    world().submit(scene().spawn(archetype, {20, 0, 10}), Cast{.skill = game.skill(skill), .target = wagon()});
    turn();
    return before - world().health(wagon());
  }

  void mend_fumble() const { edit("scripts/fumble.lua", "error('oops \\255')", "return 8"); }
  std::string metrics() { return get("/metrics").body; }
};

TEST_F(Operating, AKickedPlayerIsToldWhyAndLeavesAlone) {
  const client::Client& cheat = log_in("李小龙");
  const client::Client& ann = log_in("ann");
  EXPECT_EQ(post("/admin/kick", R"({"character": "ann", "reason": ")" + std::string(1025, 'x') + "\"}").status, 400);

  const Response response = post("/admin/kick", R"({"character": "李小龙", "reason": "太快了"})");
  EXPECT_EQ(json::parse(response.body).at("scene"), "yard");
  until([&] { return cheat.status() == client::Status::closed; });

  EXPECT_EQ(cheat.close_reason(), "太快了");
  EXPECT_EQ(ann.status(), client::Status::playing);
  EXPECT_EQ(shard->host().player_count(0), 1U);
}

TEST_F(Operating, AReloadChangesTablesAndScriptsTogetherAndDropsNobody) {
  const client::Client& ann = log_in("ann");
  edit("skills.toml", "damage = 30", "damage = 45");
  mend_fumble();
  EXPECT_EQ(damage_of("red", "shove"), 30);

  // A slow machine may be answered before the reload is done.
  EXPECT_THAT(post("/admin/reload").status, ::testing::AnyOf(200, 202));
  until([&] { return look("content").at("edition") == 1; });

  EXPECT_EQ(damage_of("red", "shove"), 45);
  EXPECT_EQ(damage_of("oaf", "fumble"), 8);
  EXPECT_EQ(ann.status(), client::Status::playing);
  EXPECT_EQ(look("live").at("watch").at("id"), ann.self().id.value);
  EXPECT_THAT(metrics(), AllOf(HasSubstr("\nfray_reloads_total 1\n"), HasSubstr("\nfray_refused_reloads_total 0\n")));
}

TEST_F(Operating, AReloadWithAnErrorNamesItsLineAndChangesNothing) {
  edit("skills.toml", "damage = 30", "damage = 45");
  edit("scripts/fumble.lua", "error(", "error((");

  Response response;
  until([&] { return (response = post("/admin/reload")).status != 202; });
  EXPECT_EQ(response.status, 422);

  const json::value refused = json::parse(response.body);
  EXPECT_EQ(refused.at("edition"), 0);
  EXPECT_EQ(refused.at_pointer("/errors/0/file"), "scripts/fumble.lua");
  EXPECT_EQ(refused.at_pointer("/errors/0/line"), 4);
  EXPECT_EQ(look("content").at("last_reload").at("errors"), refused.at("errors"));
  EXPECT_EQ(damage_of("red", "shove"), 30);
}

TEST_F(Operating, PlayGoesOnDuringALoadAndRequestsMeanwhileShareTheNext) {
  std::atomic<int> loads = 0;
  std::atomic<bool> held = true;
  settings.load = [&] {
    Game loaded = load_game(path);
    ++loads;
    wait_until([&] { return !held; });
    return loaded;
  };
  start();

  EXPECT_EQ(post("/admin/reload", R"({"wait": false})").status, 202);
  until([&] { return loads == 1; });
  edit("skills.toml", "damage = 30", "damage = 45");
  for (int again = 0; again < 3; ++again) EXPECT_EQ(post("/admin/reload", R"({"wait": false})").status, 202);
  EXPECT_EQ(damage_of("red", "shove"), 30);

  held = false;
  until([&] { return look("content").at("loading") == false; });
  EXPECT_EQ(loads, 2);
  EXPECT_EQ(damage_of("red", "shove"), 45);
}

TEST_F(Operating, AWatchedFolderIsReloadedWhenSavedAndAgainWhenAMistakeIsMended) {
  settings.watch = path;
  settings.admin_token.reset();
  start();

  edit("skills.toml", "damage = 30", "damge = 450");
  until([&] { return metrics().find("\nfray_refused_reloads_total 0\n") == std::string::npos; });
  EXPECT_EQ(damage_of("red", "shove"), 30);

  edit("skills.toml", "damge = 450", "damage = 4500");
  until([&] { return shard->host().game().edition > 0; });
  EXPECT_EQ(damage_of("red", "shove"), 4500);
}

TEST_F(Operating, ALogOrAnEditorsFileInAWatchedFolderSetsOffNoReload) {
  settings.watch = path;
  start();
  for (const char* file : {"shard.log", "~$skills.xlsx", ".git/a.toml", "scripts/.#fumble.lua", "skills.toml~"}) {
    folder.write(std::string{"game/"} + file, "x");
  }

  const Time saved = world().now();
  until([&] { return world().now() - saved > Millis{1000}; });
  EXPECT_TRUE(look("content").at("last_reload").is_null());
}

TEST_F(Operating, ADisabledSkillCannotBeCastUntilItIsEnabled) {
  EXPECT_THAT(post("/admin/skill", R"({"key": "shuve", "enabled": false})").body, HasSubstr("did you mean"));
  EXPECT_EQ(post("/admin/skill", R"({"key": "shove"})").status, 400);

  EXPECT_EQ(post("/admin/skill", R"({"key": "shove", "enabled": false})").status, 200);
  EXPECT_EQ(damage_of("red", "shove"), 0);
  EXPECT_THAT(json::serialize(look("content")),
              AllOf(HasSubstr(R"({"key":"shove","enabled":false})"), HasSubstr(R"({"key":"roll","enabled":true})")));
  EXPECT_THAT(metrics(), HasSubstr("\nfray_disabled_skills 1\n"));

  EXPECT_EQ(post("/admin/skill", R"({"key": "shove", "enabled": true})").status, 200);
  EXPECT_EQ(damage_of("red", "shove"), 30);
}

TEST_F(Operating, TheProfileCountsCallsOnlyWhileSomebodyAsksForIt) {
  mend_fumble();
  start();
  damage_of("oaf", "fumble");
  EXPECT_FALSE(scene().scripts().profiling());
  EXPECT_TRUE(look("scripts").at("profile").as_array().empty());

  json::array profile;
  until([&] {
    damage_of("oaf", "fumble");
    damage_of("oaf", "fumble");
    return !(profile = look("scripts").at("profile").as_array()).empty();
  });
  EXPECT_EQ(profile[0].at("name"), "value");
  EXPECT_EQ(profile[0].at("file"), "scripts/fumble.lua");
  EXPECT_EQ(profile[0].at("line"), 2);
  EXPECT_EQ(profile[0].at("calls"), 2);

  until([&] { return !scene().scripts().profiling(); });
}

TEST_F(Operating, DefragmentingByHandShrinksAChurnedHeapAndKeepsGameState) {
  append("game.toml", "[scripts]\ninstructions = 10_000_000\n");
  folder.write("game/scripts/fumble.lua", R"(
    return { value = function()
      if GameState.kept then return #GameState.kept end
      local all = {}
      for index = 1, 20000 do all[index] = string.rep("x", 200) .. index end
      GameState.kept = {}
      for index = 1, 20000, 10 do table.insert(GameState.kept, all[index]) end
      return 1
    end })");
  start();
  ASSERT_EQ(damage_of("oaf", "fumble"), 1);

  // Nine strings in ten are garbage, and every page has one that is not.
  EXPECT_EQ(post("/admin/defragment", R"({"mode": "light"})").status, 200);
  const json::value churned = look("heap");
  EXPECT_GT(number_of(churned.at("waste")), 0.7);
  EXPECT_EQ(churned.at_pointer("/events/0/kind"), "trimmed");

  double mapped_free = 0;
  for (const json::value& used : churned.at("cells").as_array()) {
    mapped_free += number_of(churned.at("cell_bytes")) * (100 - number_of(used)) / 100;
  }
  EXPECT_NEAR(mapped_free, number_of(churned.at("free")), 0.05 * number_of(churned.at("held")));

  EXPECT_EQ(post("/admin/defragment", R"({"mode": "heavy"})").status, 400);
  EXPECT_EQ(post("/admin/defragment").status, 202);
  until([&] { return look("heap").at_pointer("/events/0/kind") == "swap_completed"; });

  EXPECT_LT(number_of(look("heap").at("held")), number_of(churned.at("held")) / 3);
  EXPECT_EQ(damage_of("oaf", "fumble"), 2000);
  EXPECT_THAT(metrics(), AllOf(HasSubstr(R"(fray_lua_heap_events_total{kind="swap_completed",scene="yard"} 1)"),
                               HasSubstr(R"(fray_lua_heap_waste_ratio{scene="yard"} 0.)"),
                               HasSubstr(R"(fray_lua_heap_map_ratio{part="15",scene="yard"} )")));
}

}  // namespace
}  // namespace fray::testing
