// A shard's animations through real sockets, with its loader on its own thread.
#include <boost/json/parse.hpp>
#include <gmock/gmock.h>

#include <fray/anim/codec.hpp>
#include <fray/shard/shard.hpp>
#include <fray/transport/transport.hpp>

#include "outside.hpp"
#include "support/wardrobe.hpp"

namespace fray::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

class ServedAnimations : public ::testing::Test {
 protected:
  ServedAnimations() {
    folder.write("game/game.toml", "name = 'Quick'\nanimation = { archives = ['anim'], cache_mb = 0.01 }\n");
    shard.emplace(load_game(game), Shard::Settings{.admin_token = "correct-horse-battery"});
  }

  Response get(const std::string& target, const std::string& etags = "", const std::string& host = "localhost") {
    const std::string condition = etags.empty() ? "" : "\r\nIf-None-Match: " + etags;
    return http_get(shard->http_address().port, target, host + condition, [this] { shard->tick(); });
  }

  TempFolder folder;
  std::filesystem::path game = write_quick_game(folder);
  anim::Index index = anim::write_archive(wardrobe(), game / "anim");
  anim::Entry dance = *index.action("knight", "dance");
  std::string address = "/assets/" + anim::hash_text(dance.hash);
  std::string etag = '"' + anim::hash_text(dance.hash) + '"';
  std::optional<Shard> shard;
};

TEST_F(ServedAnimations, AnActionIsLoadedForARequestAndNotForOneThatHasItsETag) {
  const Response known = get(address, "\"other\", W/" + etag);
  EXPECT_EQ(known.status, 304);
  EXPECT_EQ(known.body, "");
  EXPECT_THAT(known.head, HasSubstr("ETag: " + etag));
  EXPECT_THAT(get("/metrics").body, HasSubstr("\nfray_anim_loads_total 0\n"));

  const Response fresh = get(address, "\"other\"");
  EXPECT_EQ(anim::decode_action(dance, fresh.body), wardrobe().actions[2].directions);
  EXPECT_THAT(fresh.head, AllOf(HasSubstr("ETag: " + etag), HasSubstr("immutable"), Not(HasSubstr("no-store"))));
  EXPECT_THAT(get("/metrics").body,
              AllOf(HasSubstr("\nfray_anim_loads_total 1\n"), HasSubstr("\nfray_anim_evictions_total 1\n"),
                    HasSubstr("\nfray_anim_actions{state=\"pinned\"} 1\n"),
                    HasSubstr("\nfray_anim_actions{state=\"unloaded\"} 43\n")));
}

TEST_F(ServedAnimations, TheIndexHasOneAddressAndIsRevalidatedByItsHash) {
  const Response reply = get("/animations");
  const anim::Index served = anim::decode_index(reply.body);
  EXPECT_NE(served.action("knight", "bow"), nullptr);
  EXPECT_NE(served.action("human", "roll"), nullptr);
  EXPECT_THAT(reply.head, HasSubstr("Cache-Control: no-cache"));

  EXPECT_EQ(get("/animations", '"' + anim::hash_text(anim::hash_of(served)) + '"').status, 304);
  EXPECT_EQ(get("/animations", etag).status, 200);
}

TEST_F(ServedAnimations, TheAuditListsPinsAndFailuresAndOnlyToAnOperator) {
  const anim::Lease pin = shard->host().animations().pin(index.action("knight", "bow")->hash, "the \"king\"");
  std::filesystem::remove(file_of(game / "anim", dance));
  const Response failed = get(address);
  EXPECT_EQ(failed.status, 503);
  EXPECT_THAT(failed.head + failed.body, AllOf(HasSubstr("no-store"), Not(HasSubstr(game.string()))));

  const Response audit = get("/admin/animations", "", "localhost\r\nAuthorization: Bearer correct-horse-battery");
  const auto actions = boost::json::parse(audit.body).at("actions").as_array();
  ASSERT_EQ(actions.size(), 3U);
  EXPECT_EQ(actions[0].at("pinned_by"),
            boost::json::parse(R"(["archetype blue", "archetype red", "the animations table"])"));
  EXPECT_EQ(actions[1].at("pinned_by").at(0), "the \"king\"");
  EXPECT_EQ(actions[2].at("state"), "failed");
  EXPECT_THAT(actions[2].at("failure").as_string().c_str(), HasSubstr("it is missing"));
  EXPECT_EQ(get("/admin/animations").status, 401);

  anim::write_archive(wardrobe(), game / "anim");
  EXPECT_EQ(get(address).status, 200);
}

TEST_F(ServedAnimations, AClientOnTcpFetchesAnActionInPlay) {
  client::Client client{{.character = "ann"}};
  client::Transport transport;
  transport.connect(client, shard->listen_address(), net::Transport::tcp);
  wait_until([&] { return client.status() == client::Status::playing && client.action(dance).directions; },
             [&] {
               transport.flush();
               shard->tick();
               transport.poll();
             });

  EXPECT_EQ(*client.action(dance).directions, wardrobe().actions[2].directions);
}

TEST_F(ServedAnimations, TheProgramSimulatesTheSameFightWhateverItsCache) {
  const auto simulate = [&](const char* mebibytes) {
    Process program{
        FRAY_PROGRAM,
        {"sim", game, "--bots=4", "--seconds=3", "--json", "--fetch-actions", "--anim-cache-mb", mebibytes}};
    return boost::json::parse(program.wait().out);
  };
  const auto tiny = simulate("0");
  const auto large = simulate("400");

  EXPECT_EQ(tiny.at("hash"), large.at("hash"));
  EXPECT_GT(tiny.at("anim_evictions").to_number<int>(), 20);
  EXPECT_EQ(large.at("anim_evictions").to_number<int>(), 0);
}

}  // namespace
}  // namespace fray::testing
