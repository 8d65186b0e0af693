// `fray db`, and `fray serve` on each kind of store, as an operator runs them.
#include <csignal>
#include <deque>

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <gmock/gmock.h>

#include <fray/transport/transport.hpp>

#include "e2e/outside.hpp"
#include "store/characters.hpp"
#include "support/postgres.hpp"
#include "support/read_file.hpp"

namespace fray::testing {
namespace {

namespace json = boost::json;
using client::Client;
using client::Status;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

constexpr const char* kMarket = FRAY_SOURCE_DIR "/tests/durability/game";

class Db : public ::testing::Test {
 protected:
  struct Served {
    Served(const std::string& game, const std::string& store)
        : program(FRAY_PROGRAM,
                  {"serve", game, "--data", store, "--listen", "127.0.0.1:0", "--http", "127.0.0.1:0", "--json"}),
          address(net::Address::parse(json::parse(program.first_line()).at("listen").as_string())) {}

    int stop() {
      program.signal(SIGTERM);
      return program.wait().status;
    }

    Process program;
    net::Address address;
  };

  static Process::Outcome db(std::vector<std::string> words, const std::string& store) {
    words.insert(words.begin(), "db");
    words.insert(words.end(), {"--data", store});
    return Process{FRAY_PROGRAM, words}.wait();
  }
  static json::value show(const std::string& id, const std::string& store) {
    return json::parse(db({"show", id, "--json"}, store).out);
  }
  static json::value gold(const std::string& id, const std::string& store) {
    return show(id, store).at("properties").at("gold");
  }

  void until(const std::function<bool()>& done) {
    wait_until(done, [this] {
      transport.flush();
      nap();
      transport.poll();
      for (Client& client : clients) heard += client.update(client::local_time()).messages.size();
    });
  }
  Client& log_in(const Served& shard, const std::string& id) {
    Client& client = clients.emplace_back(client::Login{.character = id});
    transport.connect(client, shard.address);
    until([&] { return client.status() != Status::connecting; });
    return client;
  }
  /// Returns once the trade is on disk.
  void pay(Client& payer, const std::string& payee, int amount) {
    payer.send("pay", Value::Map{{"to", payee}, {"gold", amount}});
    until([&, before = heard] { return heard > before; });
  }

  TempFolder temp;
  std::string data = temp.path() / "saves";
  std::string backup = temp.path() / "monday";
  std::deque<Client> clients;
  client::Transport transport;
  std::size_t heard = 0;
};

TEST_F(Db, BackupOfAServingShardBringsBackOneCharacterOrAll) {
  Served shard{kMarket, data};
  Client& ann = log_in(shard, "ann");
  log_in(shard, "bob");
  pay(ann, "bob", 30);

  EXPECT_THAT(db({"list"}, data).out, ContainsRegex("trader +square +- +ann\n.* bob\n"));
  EXPECT_EQ(db({"backup", backup, "--json"}, data).out, "{\"characters\":2}\n");
  pay(ann, "bob", 12);
  EXPECT_THAT(db({"restore", backup, "--replace"}, data).err, HasSubstr("is in use"));
  ASSERT_EQ(shard.stop(), 0);

  EXPECT_THAT(db({"restore", backup}, data).err, HasSubstr("--replace"));
  EXPECT_EQ(db({"restore", backup, "--character", "ann", "--replace"}, data).status, 0);
  EXPECT_EQ(gold("ann", data), -30);
  EXPECT_EQ(gold("bob", data), 42);

  const std::string fresh = temp.path() / "fresh";
  EXPECT_EQ(db({"restore", backup}, fresh).status, 0);
  EXPECT_EQ(gold("bob", fresh), 30);
}

TEST_F(Db, RiderIsShownWithItsVehicleAndItsClientFindsItselfAboardAgain) {
  Served shard{write_quick_game(temp), data};
  Client& before = log_in(shard, "ann");
  until([&] { return !before.visible().empty(); });
  before.board(before.visible().front().id);
  until([&] { return before.self().motion.state == MotionState::ride; });
  transport.disconnect(before);
  until([&] { return db({"show", "ann"}, data).status == 0; });
  EXPECT_THAT(db({"show", "ann"}, data).out, ContainsRegex("ride +.\"vehicle\":\"wagon\",\"seat\":0"));

  Client& ann = log_in(shard, "ann");
  until([&] { return ann.self().motion.state == MotionState::ride; });
}

TEST_F(Db, ExportGoesOnPastADamagedRecordAndFails) {
  const std::string sound = read_file(FRAY_SOURCE_DIR "/tests/session/format_1.character");
  save(*open_store(data), Characters{{"ann", "not a record"}, {"b\"ob", sound}});

  const Process::Outcome outcome = db({"export"}, data);
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("\"ann\" is damaged"));
  EXPECT_EQ(json::parse(outcome.out).at("id"), "b\"ob");
  EXPECT_EQ(json::parse(outcome.out).at("archetype"), "hero");
  EXPECT_TRUE(json::parse(outcome.out).at("level").is_null());
  EXPECT_THAT(json::serialize(json::parse(outcome.out).at("saved_date")), HasSubstr("2023-11-14T22:13:2"));
  EXPECT_THAT(db({"list", "--json"}, data).out, HasSubstr("{\"characters\":1,\"damaged\":1}"));
}

TEST_F(Db, MissingStoreOrCharacterIsNamedAndNothingIsMade) {
  for (const auto& words : {std::vector<std::string>{"list"}, {"show", "ann"}, {"export"}, {"backup", backup}}) {
    const Process::Outcome outcome = db(words, data);
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr(data));
  }
  EXPECT_THAT(db({"restore", backup}, data).err, HasSubstr(backup));
  EXPECT_TRUE(std::filesystem::is_empty(temp.path()));

  open_store(data);
  EXPECT_THAT(db({"show", "eve"}, data).err, HasSubstr("no character \"eve\""));
}

TEST_F(Db, CharactersMoveToPostgresWhereTwoShardsPlayEachInOnePlace) {
  if (!Postgres::installed()) GTEST_SKIP() << "PostgreSQL's server is not installed";
  {
    Served alone{kMarket, data};
    log_in(alone, "bob");
    pay(log_in(alone, "ann"), "bob", 30);
  }
  const Postgres server;
  ASSERT_EQ(db({"restore", data}, server.url()).status, 0);

  Served east{kMarket, server.url()};
  Served west{kMarket, server.url()};
  log_in(east, "bob");
  pay(log_in(east, "ann"), "bob", 12);
  // It is sent on to the east once the west has read that shard's listing, and until then refused.
  Client& again = log_in(west, "ann");
  if (again.destination().address != east.address.text()) {
    EXPECT_THAT(again.close_reason(), HasSubstr("another shard has it"));
  }
  transport.disconnect(again);

  ASSERT_EQ(east.stop(), 0);
  log_in(west, "bob");
  pay(log_in(west, "ann"), "bob", 100);
  EXPECT_EQ(db({"backup", backup}, server.url()).status, 0);
  EXPECT_EQ(gold("bob", backup), 142);

  ASSERT_EQ(west.stop(), 0);
  EXPECT_THAT(west.program.wait().err + west.program.wait().out, Not(HasSubstr("s3cret")));
}

}  // namespace
}  // namespace fray::testing
