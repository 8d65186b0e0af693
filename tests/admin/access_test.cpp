// Who may use the admin routes, and where.
#include "operated.hpp"

namespace fray::testing {
namespace {

using AdminAccess = Operated;

TEST_F(AdminAccess, NoRouteAnswersWithoutTheTokenEvenOnLoopback) {
  log_in("ann");
  for (const std::string route : {"status", "players", "map", "live", "entity?id=1", "suspects", "scripts", "heap",
                                  "content", "animations", "x"}) {
    const Response response = get("/admin/" + route, "");
    EXPECT_EQ(response.status, 401) << route;
    EXPECT_THAT(response.head, HasSubstr("WWW-Authenticate: Bearer"));
  }
  for (const std::string route : {"reload", "skill", "defragment"})
    EXPECT_EQ(post("/admin/" + route, "", "").status, 401);
  EXPECT_EQ(post("/admin/kick", R"({"character": "ann"})", "").status, 401);

  turn();
  EXPECT_EQ(shard->host().player_count(0), 1U);
}

TEST_F(AdminAccess, OnlyTheWholeTokenInItsHeaderWillDo) {
  const auto status = [&](const std::string& value) {
    return get("/admin/status", "\r\nAuthorization: " + value).status;
  };

  EXPECT_EQ(status("Bearer " + kToken), 200);
  EXPECT_EQ(status("bearer   " + kToken), 200);
  for (const std::string& wrong : {kToken.substr(0, 20), kToken + "x", kToken + kToken, "C" + kToken.substr(1)}) {
    EXPECT_EQ(status("Bearer " + wrong), 401) << wrong;
  }
  EXPECT_EQ(status("Bearer"), 401);
  EXPECT_EQ(status("Basic " + kToken), 401);
  EXPECT_EQ(get("/admin/status?token=" + kToken, "").status, 401);
  EXPECT_EQ(get("/admin/status", "\r\nCookie: token=" + kToken).status, 401);
}

TEST_F(AdminAccess, APageOfAnotherOriginIsRefusedEvenWithTheToken) {
  for (const char* header : {"Origin: http://game.example", "Origin: http://localhost:1", "Origin: null",
                             "Sec-Fetch-Site: cross-site", "Sec-Fetch-Site: same-site"}) {
    const Response response = get("/admin/status", kBearer + "\r\n" + header);
    EXPECT_EQ(response.status, 403) << header;
    EXPECT_THAT(response.head, Not(HasSubstr("Access-Control")));
  }

  EXPECT_EQ(get("/admin/status", kBearer + "\r\nOrigin: http://localhost").status, 200);
  EXPECT_EQ(get("/admin/status", kBearer + "\r\nOrigin: https://proxy.example\r\nSec-Fetch-Site: same-origin").status,
            200);
}

TEST_F(AdminAccess, AShardWithNoTokenSaysHowToTurnThemOn) {
  settings.admin_token.reset();
  start();

  for (const std::string& headers : {kBearer, std::string{"\r\nAuthorization: Bearer "}, std::string{}}) {
    const Response response = get("/admin/status", headers);
    EXPECT_EQ(response.status, 403);
    EXPECT_THAT(response.body, HasSubstr("--admin-token-file"));
  }
}

TEST_F(AdminAccess, AWeakTokenStopsTheShardFromStartingAndIsNotQuoted) {
  for (const std::string& token : {std::string{}, std::string{"hunter2"}, "hunter2 " + kToken, std::string(513, 'x')}) {
    settings.admin_token = token;
    EXPECT_THAT([&] { start(); }, ::testing::ThrowsMessage<std::invalid_argument>(
                                      ::testing::AllOf(HasSubstr("16 to 512"), Not(HasSubstr("hunter2")))));
  }
}

TEST_F(AdminAccess, AnAddressOfTheirOwnKeepsOperatorsAndPlayersApart) {
  settings.admin = net::Address{};
  settings.pages = folder.write("pages/dashboard.html", "<p>dashboard").parent_path();
  folder.write("pages/dashboard.js", "");
  folder.write("pages/index.html", "<p>game");
  start();
  const auto as_player = [&](const char* target) {
    return http_get(shard->http_address().port, target, "localhost" + kBearer, [this] { turn(); }).status;
  };

  for (const char* target : {"/admin/status", "/dashboard", "/dashboard.js", "/metrics"}) {
    EXPECT_EQ(get(target).status, 200) << target;
    EXPECT_EQ(as_player(target), 404) << target;
  }
  for (const char* target : {"/", "/animations", "/catalog"}) {
    EXPECT_EQ(get(target).status, 404) << target;
    EXPECT_EQ(as_player(target), 200) << target;
  }
  EXPECT_EQ(get("/healthz").status, 200);
  EXPECT_EQ(as_player("/healthz"), 200);
  EXPECT_THAT(get("/dashboard", "").head, HasSubstr("frame-ancestors 'none'"));

  auto& client = clients.emplace_back(client::Login{.character = "ann"});
  transport.connect(client, shard->admin_address(), net::Transport::websocket);
  until([&] { return client.status() != client::Status::connecting; });
  EXPECT_EQ(client.status(), client::Status::closed);
}

TEST_F(AdminAccess, OnlyADemoShowsAPlayersMachineryAndOnlyToThisMachinesOwnPages) {
  EXPECT_EQ(get("/inspect?id=1").status, 404);

  settings.inspectable = true;
  start();
  const std::string target = "/inspect?id=" + std::to_string(log_in("ann").self().id.value);
  const json::value seen = json::parse(get(target, "").body);
  EXPECT_EQ(seen.at("x"), 10.0);
  EXPECT_EQ(seen.at("window"), 60'000);
  EXPECT_EQ(seen.at("view").as_array().size() + seen.at("unseen").as_array().size(), 1U) << "the wagon";

  EXPECT_EQ(json::parse(get("/inspect?character=ann", "").body).at("x"), 10.0);
  EXPECT_EQ(get("/inspect?character=bob", "").status, 409);
  EXPECT_EQ(get("/inspect?id=" + std::to_string(wagon().value), "").status, 404);
  for (const char* header : {"\r\nSec-Fetch-Site: cross-site", "\r\nX-Forwarded-For: 192.0.2.1", ".example"}) {
    EXPECT_EQ(get(target, header).status, 403) << header;
  }
}

TEST_F(AdminAccess, TheGamesPageMayOpenAnyShardsSocketAndTheDashboardNone) {
  folder.write("pages/index.html", "");
  settings.pages = folder.write("pages/dashboard.html", "").parent_path();
  start();

  EXPECT_THAT(get("/").head, HasSubstr("; connect-src 'self' ws: wss:"));
  EXPECT_THAT(get("/dashboard").head, ::testing::AllOf(HasSubstr("default-src 'self'"), Not(HasSubstr("ws:"))));
}

TEST_F(AdminAccess, AMistakenRequestIsToldWhatIsWrong) {
  const auto expect = [](const Response& response, int status, const char* words) {
    EXPECT_EQ(response.status, status) << words;
    EXPECT_THAT(text_of(json::parse(response.body).at("error")), HasSubstr(words));
  };

  expect(get("/admin/other"), 404, "no such admin route");
  expect(get("/admin/kick?character=ann"), 405, "takes a POST");
  expect(post("/admin/status"), 405, "takes a GET");
  expect(get("/admin/live?scene=attic%FF"), 404, "scene: there is no \"attic?\"");
  expect(get("/admin/live?secne=yard"), 400, "secne: no such field; this route takes scene instance watch after");
  expect(get("/admin/live?after=-1"), 400, "after: it must be a whole number");
  expect(get("/admin/entity"), 400, "id: it is missing");
  expect(post("/admin/kick", "{"), 400, "not JSON");
  expect(post("/admin/kick", "[]"), 400, "must be a JSON object");
  expect(post("/admin/kick", R"({"character": 7})"), 400, "character: it must be a string");
  expect(post("/admin/kick", R"({"character": "nobody"})"), 404, "\"nobody\" is in no scene");
  expect(post("/admin/kick?character=ann"), 400, "in its body");
  expect(post("/admin/kick", std::string(8193, ' ')), 413, "8192 bytes");
}

}  // namespace
}  // namespace fray::testing
