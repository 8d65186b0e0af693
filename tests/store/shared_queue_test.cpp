// StoreQueues that share a database.
#include <csignal>
#include <thread>

#include <gmock/gmock.h>
#include <sys/wait.h>
#include <unistd.h>

#include <fray/store/store_queue.hpp>

#include "await.hpp"
#include "support/memory_database.hpp"
#include "support/memory_store.hpp"
#include "support/postgres.hpp"

namespace fray::testing {
namespace {

using namespace std::chrono_literals;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using Fate = StoreQueue::Fate;

/// Gathers what `take` returns until there are `count`.
template <class Take>
auto gather(std::size_t count, Take take) {
  decltype(take()) all;
  await([&] {
    for (auto& one : take()) all.push_back(std::move(one));
    return all.size() >= count;
  });
  return all;
}

Loaded load(StoreQueue& queue, const std::string& id) {
  if (!queue.load(0, id)) throw std::logic_error("the load was refused");
  return gather(1, [&] { return queue.take_loaded(); }).front();
}

std::string next_letter(StoreQueue& queue) {
  return gather(1, [&] { return queue.take_letters(); }).front().bytes;
}

Fate settled(const StoreQueue& queue, std::uint64_t save) {
  await([&] { return queue.fate(save) != Fate::waiting; });
  return queue.fate(save);
}

class SharedQueue : public ::testing::Test {
 protected:
  void cut_off(const StoreQueue& queue) {
    database.set_cut_off(queue.shard(), true);
    await([&] { return !queue.status().error.empty(); });
  }

  MemoryDatabase database;
  StoreQueue here{database.open()};
  StoreQueue there{database.open()};
  Claim ann = load(here, "ann").claim;
  Claim bob = load(here, "bob").claim;
};

TEST_F(SharedQueue, HandoverSpendsItsClaimsAndALoadBehindItFindsTheCharacterGone) {
  here.save({"ann", "earlier", ann});
  const std::uint64_t handover = here.hand_over({{"ann", "packed", ann}}, there.shard(), "passage");
  EXPECT_EQ(here.fate(here.save({"ann", "too late", ann})), Fate::refused);
  ann.reset();

  const Loaded again = load(here, "ann");
  EXPECT_TRUE(again.in_use);
  EXPECT_EQ(again.holder, there.shard());
  EXPECT_EQ(here.fate(handover), Fate::written);
  EXPECT_THAT(here.take_lost(), IsEmpty());

  EXPECT_EQ(next_letter(there), "passage");
  EXPECT_EQ(load(there, "ann").bytes, "packed");
  await([&] { return !database.holder("ann"); });
}

TEST_F(SharedQueue, HandoverWhoseAnswerWasLostIsNeitherRepeatedNorUndone) {
  database.cut_off_after_handover(here.shard());
  const std::uint64_t handover = here.hand_over({{"ann", "1", ann}}, there.shard(), "passage");
  EXPECT_EQ(next_letter(there), "passage");
  there.save({"ann", "2", load(there, "ann").claim});
  await([&] { return !database.holder("ann"); });

  const std::uint64_t meanwhile = here.save({"bob", "meanwhile", bob});
  EXPECT_THAT(load(here, "ann").error, HasSubstr("yet to be written"));
  EXPECT_EQ(here.fate(handover), Fate::waiting);

  database.set_cut_off(here.shard(), false);
  EXPECT_EQ(settled(here, handover), Fate::written);
  EXPECT_EQ(settled(here, meanwhile), Fate::written);
  EXPECT_EQ(database.record("bob"), "meanwhile");
  EXPECT_EQ(load(here, "ann").bytes, "2");
  EXPECT_THAT(there.take_letters(), IsEmpty());
}

TEST_F(SharedQueue, HandoverWithOneRiderTakenAwayMovesNobodyAndFreesTheRest) {
  settled(here, here.save({"bob", "before", bob}));
  cut_off(here);
  const std::uint64_t handover = here.hand_over({{"ann", "after", ann}, {"bob", "after", bob}}, there.shard(), "cart");
  database.expire(here.shard());
  const Loaded taken = load(there, "ann");

  database.set_cut_off(here.shard(), false);
  EXPECT_EQ(settled(here, handover), Fate::refused);
  await([&] { return load(there, "bob").bytes == "before"; });
  EXPECT_EQ(database.record("ann"), std::nullopt);
  EXPECT_THAT(there.take_letters(), IsEmpty());
  EXPECT_THAT(here.take_lost(), IsEmpty());
}

TEST_F(SharedQueue, CharacterWhoseLetterWasLostCanStillBeLoadedByItsNewHolder) {
  database.set_losing_letters(true);
  settled(here, here.hand_over({{"ann", "packed", ann}}, there.shard(), "passage"));

  EXPECT_EQ(load(here, "ann").holder, there.shard());
  EXPECT_EQ(load(there, "ann").bytes, "packed");
}

TEST_F(SharedQueue, RushOfLoadsIsAnsweredInOrderAndTheLaterOfTwoForOneCharacterCounts) {
  const std::vector<std::string> ids{"cat", "ann", "dan", "cat", "eve"};
  for (std::size_t index = 0; index < ids.size(); ++index) ASSERT_TRUE(there.load(index, ids[index]));

  const auto loaded = gather(ids.size(), [&] { return there.take_loaded(); });
  for (std::size_t index = 0; index < ids.size(); ++index) {
    EXPECT_EQ(loaded[index].request, index);
    EXPECT_EQ(loaded[index].in_use, ids[index] == "ann");
  }
  EXPECT_EQ(settled(there, there.save({"cat", "first", loaded[0].claim})), Fate::refused);
  EXPECT_EQ(settled(there, there.save({"cat", "second", loaded[3].claim})), Fate::written);
}

TEST_F(SharedQueue, ShardWhoseLeaseEndedUnawaresLosesEveryoneEvenAnUntakenLoadAndThenWorksAgain) {
  here.advertise({.address = "here:1"});
  ASSERT_TRUE(here.load(1, "cat"));
  await([&] { return database.holder("cat").has_value(); });

  database.expire(here.shard());
  EXPECT_THAT(gather(3, [&] { return here.take_lost(); }), ElementsAre("ann", "bob", "cat"));
  const Loaded cat = here.take_loaded().at(0);
  EXPECT_EQ(cat.claim, nullptr);
  EXPECT_THAT(cat.error, HasSubstr("lost"));

  EXPECT_NE(load(here, "ann").claim, nullptr);
  await([&] { return there.listings().size() == 1; });
  there.send(here.shard(), "welcome back");
  EXPECT_EQ(next_letter(here), "welcome back");
}

TEST_F(SharedQueue, OutageEmptiesTheListingsAndDropsLettersButNotTheLatestAdvert) {
  here.advertise({.players = 1});
  await([&] { return here.listings().size() == 1; });

  database.set_cut_off(here.shard(), true);
  here.advertise({.players = 2});
  await([&] { return here.listings().empty(); });
  here.send(there.shard(), "stale");

  database.set_cut_off(here.shard(), false);
  await([&] { return there.listings().size() == 1 && there.listings().at(0).players == 2; });
  here.send(there.shard(), "fresh");
  EXPECT_EQ(next_letter(there), "fresh");
}

TEST(PostgresQueue, ShardsFindEachOtherAndPassACharacterToAndFro) {
  if (!Postgres::installed()) GTEST_SKIP() << "PostgreSQL's server is not installed";
  const Postgres server;
  std::array<StoreQueue, 2> shards{StoreQueue{open_store(server.url(), 1h)}, StoreQueue{open_store(server.url(), 1h)}};
  shards[1].advertise({.scenes = {"town"}});
  await([&] { return !shards[0].listings().empty(); });
  EXPECT_EQ(shards[0].listings().at(0).shard, shards[1].shard());

  for (int trip = 0; trip < 20; ++trip) {
    StoreQueue& from = shards[trip % 2];
    StoreQueue& to = shards[1 - trip % 2];
    const Loaded loaded = load(from, "ann");
    ASSERT_EQ(loaded.bytes.value_or("0"), std::to_string(trip));

    from.send(to.shard(), "room?");
    EXPECT_EQ(next_letter(to), "room?");
    from.hand_over({{"ann", std::to_string(trip + 1), loaded.claim}}, to.shard(), "passage");
    EXPECT_EQ(next_letter(to), "passage");
  }
}

TEST(PausedShard, KnowsInItsFirstCallThatItHasLostEveryoneThoughItsStoreHangs) {
  const pid_t child = fork();
  if (child == 0) {
    Disk disk;
    disk.set_lease(200ms);
    StoreQueue queue{disk.open()};
    Claim claim;
    // On a busy machine the lease may lapse by itself.
    await([&] { return (claim = load(queue, "ann").claim) != nullptr; });

    disk.set_renewals(Disk::Calls::hang);
    raise(SIGSTOP);
    _exit(queue.take_lost() == std::vector<std::string>{"ann"} ? 0 : 1);
  }

  int status = 0;
  waitpid(child, &status, WUNTRACED);
  std::this_thread::sleep_for(200ms);
  kill(child, SIGCONT);
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
}

}  // namespace
}  // namespace fray::testing
