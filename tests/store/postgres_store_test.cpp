// What only PostgreSQL has to do: outlive its crashes, keep its tables small, and explain itself.
#include <thread>

#include <gmock/gmock.h>

#include <fray/store/copy.hpp>
#include <fray/store/store_queue.hpp>

#include "characters.hpp"
#include "support/postgres.hpp"

namespace fray::testing {
namespace {

using namespace std::chrono_literals;
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::ThrowsMessage;

class PostgresStore : public ::testing::Test {
 protected:
  void SetUp() override {
    if (!Postgres::installed()) GTEST_SKIP() << "PostgreSQL's server is not installed";
    server.emplace();
  }

  std::unique_ptr<SharedStore> open() const { return as_shared(open_store(server->url(), 1h)); }

  void expect_refused(const std::string& why) const {
    EXPECT_THAT([&] { open(); }, ThrowsMessage<StoreError>(AllOf(HasSubstr(why), Not(HasSubstr("s3cret")))));
  }

  std::optional<Postgres> server;
};

// The server is set to acknowledge a commit before it has left its memory.
TEST_F(PostgresStore, AcknowledgedSaveOutlivesACrashOfTheServerAndSoDoesItsClaim) {
  const auto store = open();
  const std::uint64_t epoch = store->claim("ann").epoch;
  EXPECT_THAT(write(*store, {{"ann", epoch, 1, "acknowledged"}}), IsEmpty());

  server->crash();
  server->start();
  EXPECT_EQ(store->read("ann"), "acknowledged");
  EXPECT_THAT(write(*store, {{"ann", epoch, 2, "goes on"}}), IsEmpty());
}

TEST_F(PostgresStore, OutageShorterThanTheLeaseLosesNothingAndNobody) {
  StoreQueue queue{open()};
  ASSERT_TRUE(queue.load(1, "ann"));
  std::vector<Loaded> loaded;
  while (loaded.empty()) loaded = queue.take_loaded();

  server->crash();
  queue.save({"ann", "made meanwhile", loaded[0].claim});
  EXPECT_THAT([&] { queue.flush(); }, ThrowsMessage<StoreError>(HasSubstr("cannot be reached")));

  server->start();
  queue.flush();
  EXPECT_THAT(queue.take_lost(), IsEmpty());
  EXPECT_EQ(open()->read("ann"), "made meanwhile");
}

TEST_F(PostgresStore, LettersFlowAgainAfterACrashAndOneThatItBringsBackIsNotReceivedTwice) {
  const auto first = open();
  const auto second = open();
  const std::vector<Letter> before{{first->shard(), second->shard(), "before"}};
  const std::vector<Letter> after{{first->shard(), second->shard(), "after"}};
  first->post().send(before);
  // This puts the letter on disk, where its deletion does not get in time.
  first->renew();
  EXPECT_EQ(second->post().receive(), before);

  server->crash();
  server->start();
  while (!second->post().wait(1h)) continue;
  EXPECT_THAT(second->post().receive(), IsEmpty());

  first->post().send(after);
  while (!second->post().wait(1h)) continue;
  EXPECT_EQ(second->post().receive(), after);
}

TEST_F(PostgresStore, ShardInACrowdPollsForLettersAndListensAgainOnceItHasThinned) {
  const auto sender = open();
  const auto recipient = open();
  Post& post = recipient->post();
  const std::vector<Letter> letters{{sender->shard(), recipient->shard(), "hello"}};
  server->execute(
      "INSERT INTO fray_owners (id, expires) SELECT generate_series(100, 116), 'infinity';"
      "INSERT INTO fray_listings SELECT generate_series(100, 116), now(), '', '', '{}', '{}', 0, 0, false");

  // Nobody has sent anything, so only polling ends these waits.
  ASSERT_EQ(post.listings().size(), 17);
  for (int polls = 0; polls < 2;) polls += post.wait(1h) ? 1 : 0;

  server->execute("DELETE FROM fray_listings");
  post.listings();
  EXPECT_FALSE(post.wait(60ms));
  sender->post().send(letters);
  EXPECT_TRUE(post.wait(1h));
  EXPECT_EQ(post.receive(), letters);
}

TEST_F(PostgresStore, OldLettersAndWhatDeadShardsLeftAreSwept) {
  const auto sender = open();
  const auto deaf = open();
  auto stopped = open();
  sender->post().advertise({});
  stopped->post().advertise({});
  sender->post().send({{Letter{.to = deaf->shard(), .bytes = "old"}}});
  server->execute("UPDATE fray_letters SET posted = now() - interval '31 s'");
  sender->post().send({{Letter{.to = deaf->shard(), .bytes = "new"}, {.to = stopped->shard(), .bytes = "orphan"}}});
  stopped.reset();

  open()->post().receive();
  EXPECT_EQ(server->execute("SELECT string_agg(encode(body, 'escape'), ' ') FROM fray_letters"), "new");
  EXPECT_EQ(server->execute("SELECT count(*) FROM fray_listings"), "1");
}

TEST_F(PostgresStore, RestoreChangesNobodyIfOneOfThemIsBeingPlayed) {
  const TempFolder temp;
  const auto backup = open_store(temp.path());
  save(*backup, Characters{{"ann", "then"}, {"bob", "then"}});
  const auto shard = open();
  shard->claim("bob");

  EXPECT_THROW(copy_characters(*backup, *open(), {}, IfPresent::replace), CharacterInUse);
  EXPECT_EQ(shard->claim("ann").bytes, std::nullopt);
}

TEST_F(PostgresStore, DatabaseThatIsLaterDamagedOrDownIsRefusedWithoutItsPassword) {
  EXPECT_THAT([&] { read_store(server->url()); }, ThrowsMessage<StoreError>(HasSubstr("does not exist")));
  save(*open(), "ann", "precious");

  server->execute("UPDATE fray_format SET version = 2");
  expect_refused("later version of fray: it has format 2");
  server->execute("UPDATE fray_format SET version = 1; ALTER TABLE fray_characters RENAME TO moved");
  expect_refused("\"fray_characters\" does not exist");
  server->execute("DROP TABLE fray_format");
  expect_refused("already exists");
  server->crash();
  expect_refused("cannot be reached");
}

TEST(StoreUrl, OneThatIsMistypedIsRefusedWithoutItsPassword) {
  const TempFolder nobody;
  for (const std::string start :
       {"postgre://u:s3cret@/db", "postgresql://u:s3cret%zz@/db", "postgresql://u:a/s3cret@/db"}) {
    EXPECT_THAT([&] { read_store(start + "?host=" + nobody.path().string()); },
                ThrowsMessage<StoreError>(AllOf(HasSubstr("postgresql://"), Not(HasSubstr("s3cret")))));
  }
}

}  // namespace
}  // namespace fray::testing
