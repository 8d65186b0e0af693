// How `fray serve` and `fray demo` come by the admin token, and that they keep it to themselves.
#include <csignal>

#include "operated.hpp"

namespace fray::testing {
namespace {

class AdminProgram : public ::testing::Test {
 protected:
  /// `variable` is the value of FRAY_ADMIN_TOKEN.
  void launch(const std::string& command, const std::string& variable, const std::vector<std::string>& flags = {}) {
    std::vector<std::string> arguments{
        "FRAY_ADMIN_TOKEN=" + variable, FRAY_PROGRAM, command, game, "--listen=0", "--http=0", "--data", "", "--json"};
    arguments.insert(arguments.end(), flags.begin(), flags.end());
    process.emplace("/usr/bin/env", arguments);
  }

  json::value ready() { return json::parse(process->first_line()); }
  std::uint16_t port() { return net::Address::parse(text_of(ready().at("admin"))).port; }
  int status_with(const std::string& token) {
    return http_get(port(), "/admin/status", "localhost\r\nAuthorization: Bearer " + token).status;
  }

  Process::Outcome stop() {
    process->signal(SIGTERM);
    return process->wait();
  }

  TempFolder folder;
  std::string game = write_quick_game(folder);
  std::optional<Process> process;
};

TEST_F(AdminProgram, ATokenFromTheEnvironmentIsNeverPrintedNorIsAWrongOne) {
  launch("serve", kToken, {"--admin", "0"});
  EXPECT_NE(ready().at("admin"), ready().at("http"));
  EXPECT_EQ(status_with(kToken), 200);
  for (int tries = 0; tries < 30; ++tries) EXPECT_EQ(status_with("correct-horse-staple"), 401);

  const Process::Outcome outcome = stop();
  EXPECT_THAT(outcome.out + outcome.err, Not(HasSubstr("horse")));
  EXPECT_THAT(outcome.err, HasSubstr("an admin request from 127.0.0.1 was refused with 401"));
}

TEST_F(AdminProgram, ATokenFileIsReadAsPeopleSaveItAndComesBeforeTheEnvironment) {
  launch("serve", "another-token-altogether",
         {"--admin-token-file", folder.write("token", "\ufeff" + kToken + "\r\n")});

  EXPECT_EQ(status_with(kToken), 200);
  EXPECT_EQ(status_with("another-token-altogether"), 401);
}

TEST_F(AdminProgram, ATokenFileThatIsMissingOrEmptyStopsTheShard) {
  for (const std::string& file : {kToken, folder.write("empty", "\n").string(), folder.path().string()}) {
    launch("serve", "", {"--admin-token-file", file});
    const Process::Outcome outcome = process->wait();

    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, ::testing::AllOf(HasSubstr("token"), Not(HasSubstr(kToken))));
  }
}

TEST_F(AdminProgram, WatchReloadsAShardWhoseCacheWasSizedByAFlag) {
  launch("serve", kToken, {"--watch", "--anim-cache-mb", "3"});
  const std::uint16_t admin = port();
  folder.write("game/effects.toml", "[brand]\nduration = '30min'\n");

  wait_until([&] { return http_get(admin, "/metrics", "").body.find("\nfray_reloads_total 0") == std::string::npos; });
  EXPECT_THAT(stop().err, HasSubstr("reloaded"));
}

TEST_F(AdminProgram, ServeMakesUpNoToken) {
  launch("serve", "");

  EXPECT_FALSE(ready().as_object().contains("dashboard"));
  EXPECT_EQ(status_with(""), 403);
}

TEST_F(AdminProgram, EachDemoMakesItsOwnTokenAndPutsItInTheLinksFragment) {
  std::vector<std::string> tokens;
  for (int run = 0; run < 2; ++run) {
    launch("demo", "", {"--bots", "1"});
    const std::string link = text_of(ready().at("dashboard"));
    ASSERT_THAT(link, ::testing::MatchesRegex("http://127\\.0\\.0\\.1:[0-9]+/dashboard#token=[0-9a-f]{32}"));

    tokens.push_back(link.substr(link.find('=') + 1));
    EXPECT_EQ(status_with(tokens.back()), 200);
    EXPECT_THAT(stop().err, Not(HasSubstr(tokens.back())));
  }
  EXPECT_NE(tokens[0], tokens[1]);

  launch("demo", kToken, {"--bots", "1"});
  EXPECT_THAT(text_of(ready().at("dashboard")), ::testing::EndsWith("/dashboard"));
}

}  // namespace
}  // namespace fray::testing
