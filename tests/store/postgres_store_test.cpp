// What only a store that shards share has to do.
#include <atomic>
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

class SharedStore : public ::testing::Test {
 protected:
  void SetUp() override {
    if (!Postgres::installed()) GTEST_SKIP() << "PostgreSQL's server is not installed";
    server.emplace();
  }

  std::unique_ptr<Store> open(std::chrono::milliseconds lease = 1h) const { return open_store(server->url(), lease); }
  void end_leases() const { server->execute("UPDATE fray_owners SET expires = now()"); }

  void expect_refused(const std::string& why) const {
    EXPECT_THAT([&] { open(); }, ThrowsMessage<StoreError>(AllOf(HasSubstr(why), Not(HasSubstr("s3cret")))));
  }

  std::optional<Postgres> server;
};

TEST_F(SharedStore, CharacterIsOneShardsUntilItIsReleasedOrThatShardStops) {
  auto first = open();
  const auto second = open();
  const std::uint64_t epoch = first->claim("ann").epoch;
  first->claim("bob");
  EXPECT_THROW(second->claim("ann"), CharacterInUse);
  EXPECT_THAT(write(*second, {{"ann", epoch, 1, "forged"}}), ElementsAre("ann"));

  EXPECT_THAT(write(*first, {{"ann", epoch, 1, "40 gold", true}}), IsEmpty());
  EXPECT_EQ(second->claim("ann").bytes, "40 gold");
  EXPECT_THROW(second->claim("bob"), CharacterInUse);

  first.reset();
  EXPECT_NO_THROW(second->claim("bob"));
}

TEST_F(SharedStore, ShardPausedPastItsLeaseCanSaveOnlyThoseThatNobodyTook) {
  const auto paused = open(1ms);
  const auto successor = open();
  const std::uint64_t ann = paused->claim("ann").epoch;
  const std::uint64_t bob = paused->claim("bob").epoch;
  std::this_thread::sleep_for(20ms);

  save(*successor, "ann", "newer");
  EXPECT_THAT(write(*paused, {{"ann", ann, 1, "older"}}), ElementsAre("ann"));
  EXPECT_THAT(write(*paused, {{"bob", bob, 1, "not lost"}}), IsEmpty());
  EXPECT_EQ(everyone(*successor), (Characters{{"ann", "newer"}, {"bob", "not lost"}}));
}

TEST_F(SharedStore, RenewalKeepsACharacterFromOthers) {
  const auto first = open();
  first->claim("ann");
  end_leases();
  EXPECT_EQ(first->renew(), 1h);
  EXPECT_THROW(open()->claim("ann"), CharacterInUse);
}

TEST_F(SharedStore, ShardsThatStartTogetherAndFightOverACounterLoseNoCount) {
  const auto count = [&] {
    const auto store = open();
    for (int done = 0; done < 50;) {
      try {
        const auto [epoch, bytes] = store->claim("ann");
        const std::string next = std::to_string(std::stoi(bytes.value_or("0")) + 1);
        EXPECT_THAT(write(*store, {{"ann", epoch, 1, next, true}}), IsEmpty());
        ++done;
      } catch (const CharacterInUse&) {
        std::this_thread::yield();
      }
    }
  };

  std::vector<std::jthread> shards(4);
  for (std::jthread& shard : shards) shard = std::jthread{count};
  shards.clear();
  EXPECT_EQ(open()->read("ann"), "200");
}

// The server is set to acknowledge a commit before it has left its memory.
TEST_F(SharedStore, AcknowledgedSaveOutlivesACrashOfTheServerAndSoDoesItsClaim) {
  const auto store = open();
  const std::uint64_t epoch = store->claim("ann").epoch;
  EXPECT_THAT(write(*store, {{"ann", epoch, 1, "acknowledged"}}), IsEmpty());

  server->crash();
  server->start();
  EXPECT_EQ(store->read("ann"), "acknowledged");
  EXPECT_THAT(write(*store, {{"ann", epoch, 2, "goes on"}}), IsEmpty());
}

TEST_F(SharedStore, OutageShorterThanTheLeaseLosesNothingAndNobody) {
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

TEST_F(SharedStore, RestoreChangesNobodyIfOneOfThemIsBeingPlayed) {
  const TempFolder temp;
  const auto backup = open_store(temp.path());
  save(*backup, Characters{{"ann", "then"}, {"bob", "then"}});
  const auto shard = open();
  shard->claim("bob");

  EXPECT_THROW(copy_characters(*backup, *open(), {}, IfPresent::replace), CharacterInUse);
  EXPECT_EQ(shard->claim("ann").bytes, std::nullopt);
}

TEST_F(SharedStore, DatabaseThatIsLaterDamagedOrDownIsRefusedWithoutItsPassword) {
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
