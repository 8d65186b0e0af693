#include <random>
#include <thread>

#include <gmock/gmock.h>

#include <fray/store/store_queue.hpp>

#include "await.hpp"
#include "support/memory_store.hpp"

namespace fray::testing {
namespace {

using namespace std::chrono_literals;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::ThrowsMessage;
using Records = Disk::Records;
using Calls = Disk::Calls;
using Fate = StoreQueue::Fate;

class Queue : public ::testing::Test {
 protected:
  static constexpr std::size_t kMaxWaiting = 8;

  Queue() {
    for (const char* id : {"ann", "bob", "cat", "dan"}) load(id);
  }
  ~Queue() override {
    disk.set_writes(Calls::work);
    disk.set_renewals(Calls::work);
  }

  std::vector<Loaded> await_loaded(std::size_t count) {
    std::vector<Loaded> all;
    await([&] {
      for (auto& one : queue->take_loaded()) all.push_back(std::move(one));
      return all.size() >= count;
    });
    return all;
  }

  /// Keeps the claim.
  Loaded load(const std::string& id) {
    if (!queue->load(7, id)) throw std::logic_error("the load was refused");
    Loaded loaded = await_loaded(1).front();
    claims[id] = std::move(loaded.claim);
    return loaded;
  }

  std::uint64_t save(const Records& records) {
    std::vector<Save> characters;
    for (const auto& [id, bytes] : records) characters.push_back({id, bytes, claims.at(id)});
    return queue->save_together(std::move(characters));
  }
  std::uint64_t save(const char* id, const std::string& bytes) { return save(Records{{id, bytes}}); }

  /// Leaves the store in the middle of its first write.
  void stall_on(const char* id, const std::string& bytes, Calls how = Calls::hang) {
    disk.set_writes(how);
    save(id, bytes);
    disk.await_writes(1);
  }
  void unstall() {
    disk.set_writes(Calls::work);
    queue->flush();
  }

  Disk disk;
  std::optional<StoreQueue> queue{std::in_place, disk.open(), kMaxWaiting};
  std::map<std::string, Claim> claims;
};

TEST_F(Queue, ACharacterNeverSavedLoadsAsNothingAndNoError) {
  const auto loaded = load("eve");
  EXPECT_EQ(loaded.request, 7);
  EXPECT_EQ(loaded.bytes, std::nullopt);
  EXPECT_EQ(loaded.error, "");
  EXPECT_THAT(queue->take_loaded(), IsEmpty());
}

TEST_F(Queue, ALoadThatFailsIsNotMistakenForANewCharacter) {
  disk.take_away("eve");
  EXPECT_TRUE(load("eve").in_use);

  disk.set_loads(Calls::fail);
  EXPECT_THAT(load("fay").error, HasSubstr("bad sector"));
  EXPECT_EQ(claims["fay"], nullptr);
}

TEST_F(Queue, SavesThatWaitShareOneWriteWithOnlyTheNewestOfEach) {
  stall_on("ann", "0");
  for (int level = 1; level <= 100; ++level) {
    for (const char* id : {"bob", "cat"}) save(id, std::to_string(level));
  }
  EXPECT_EQ(queue->status().unsaved, 3);
  EXPECT_EQ(queue->fate(1), Fate::waiting);

  unstall();
  EXPECT_THAT(disk.batches(), ElementsAre(Records{{"ann", "0"}}, Records{{"bob", "100"}, {"cat", "100"}}));
  EXPECT_EQ(queue->fate(201), Fate::written);
  EXPECT_EQ(queue->status().saved, 3);
  EXPECT_EQ(queue->status().unsaved, 0);
}

TEST_F(Queue, NoWriteHoldsHalfOfATrade) {
  for (int trade = 0; trade < 5000; ++trade) save({{"ann", std::to_string(trade)}, {"bob", std::to_string(trade)}});
  queue->flush();

  for (Records batch : disk.batches()) ASSERT_EQ(batch["ann"], batch["bob"]);
  EXPECT_EQ(disk.records().at("ann"), "4999");
}

TEST_F(Queue, AFailedWriteIsReportedAndTriedAgainUnaskedAndLoadsSeeItMeanwhile) {
  disk.set_full(true);
  save("ann", "precious");
  claims.erase("ann");
  disk.await_writes(2);
  EXPECT_EQ(queue->status().error, "the disk is full");
  EXPECT_EQ(load("ann").bytes, "precious");

  disk.set_full(false);
  await([&] { return queue->status().unsaved == 0; });
  EXPECT_EQ(disk.records().at("ann"), "precious");
  EXPECT_EQ(queue->status().error, "");
  EXPECT_TRUE(disk.claimed("ann"));
}

TEST_F(Queue, AFailedWriteNeverComesBackOverANewerSave) {
  stall_on("ann", "old", Calls::hang_and_fail);
  save("ann", "new");

  unstall();
  EXPECT_THAT(disk.batches(), ElementsAre(Records{{"ann", "new"}}));
}

TEST_F(Queue, AFlushThatFailsSaysWhyAndAPatientOneWaitsForRoom) {
  disk.set_full(true);
  save("ann", "precious");
  EXPECT_THAT([&] { queue->flush(); }, ThrowsMessage<StoreError>(HasSubstr("is full")));

  const std::jthread operator_makes_room{[&] {
    disk.await_writes(5);
    disk.set_full(false);
  }};
  queue->flush(1h);
  EXPECT_EQ(disk.records().at("ann"), "precious");
}

TEST_F(Queue, ShuttingDownMakesOneLastTry) {
  stall_on("ann", "precious", Calls::hang_and_fail);
  disk.set_writes(Calls::work);

  queue.reset();
  EXPECT_EQ(disk.records().at("ann"), "precious");
}

TEST_F(Queue, WhenFullItRefusesLoadsButNeverSaves) {
  stall_on("ann", "1");
  for (std::uint64_t request = 1; request < kMaxWaiting; ++request) ASSERT_TRUE(queue->load(request, "eve"));
  EXPECT_FALSE(queue->load(99, "eve"));
  save("cat", "2");

  unstall();
  EXPECT_EQ(await_loaded(kMaxWaiting - 1).back().request, kMaxWaiting - 1);
  EXPECT_EQ(load("cat").bytes, "2");
}

TEST_F(Queue, ACharacterIsReleasedOnlyOnceItsLastSaveIsWritten) {
  disk.set_full(true);
  save("ann", "last");
  claims.erase("ann");
  disk.await_writes(2);
  EXPECT_TRUE(disk.claimed("ann"));

  disk.set_full(false);
  await([&] { return !disk.claimed("ann"); });
  EXPECT_EQ(disk.records().at("ann"), "last");
}

TEST_F(Queue, AReleaseIsWrittenOnlyOnceItsCharacterIsFreeAndALoadThatComesFirstRefusesIt) {
  disk.set_full(true);
  save({{"ann", "last"}, {"bob", "last"}});
  const std::uint64_t freed = queue->release("ann", claims["ann"]);
  const std::uint64_t overtaken = queue->release("bob", claims["bob"]);
  EXPECT_EQ(queue->fate(queue->release("ann", claims["ann"])), Fate::refused);
  load("bob");
  EXPECT_EQ(queue->fate(overtaken), Fate::refused);

  disk.set_full(false);
  await([&] { return queue->fate(freed) == Fate::written; });
  EXPECT_FALSE(disk.claimed("ann"));
  EXPECT_TRUE(disk.claimed("bob"));
}

TEST_F(Queue, P2OlderClaimCanNeitherSaveNorReleaseTheNewer) {
  Claim older = claims["ann"];
  load("ann");
  EXPECT_EQ(queue->fate(queue->save({"ann", "older", older})), Fate::refused);
  older.reset();

  save("ann", "newer");
  queue->flush();
  EXPECT_THAT(disk.batches(), ElementsAre(Records{{"ann", "newer"}}));
  EXPECT_THAT(queue->take_lost(), IsEmpty());
}

TEST_F(Queue, CharacterTakenAwayUndoesItsTradeAndEveryTradeThatFollowedFromIt) {
  stall_on("dan", "before");
  const std::uint64_t first = save({{"ann", "gold"}, {"bob", "sword"}});
  const std::uint64_t second = save({{"bob", "shield"}, {"cat", "sword"}});
  const std::uint64_t unrelated = save("dan", "after");
  disk.take_away("ann");

  unstall();
  EXPECT_EQ(queue->fate(first), Fate::refused);
  EXPECT_EQ(queue->fate(second), Fate::refused);
  EXPECT_EQ(queue->fate(unrelated), Fate::written);
  EXPECT_THAT(queue->take_lost(), ElementsAre("ann", "bob", "cat"));
  EXPECT_EQ(queue->fate(save("cat", "sword, on leaving")), Fate::refused);

  claims.clear();
  await([&] { return !disk.claimed("cat"); });
  EXPECT_EQ(disk.records(), (Records{{"dan", "after"}}));
}

TEST_F(Queue, LeaseThatCannotBeRenewedLosesEveryoneButNotTheirLastSaves) {
  disk.set_lease(200ms);
  queue.emplace(disk.open());
  // On a busy machine the lease may lapse by itself.
  await([&] { return load("ann").error.empty(); });

  disk.set_renewals(Calls::hang_and_fail);
  await([&] { return queue->take_lost() == std::vector<std::string>{"ann"}; });
  save("ann", "last");

  disk.set_renewals(Calls::fail);
  EXPECT_THAT(load("bob").error, HasSubstr("lease has run out"));
  queue->flush();
  EXPECT_EQ(disk.records().at("ann"), "last");
  EXPECT_THAT(queue->take_lost(), IsEmpty());

  disk.set_renewals(Calls::work);
  await([&] { return load("ann").bytes == "last"; });
}

TEST_F(Queue, APlayerWhoLogsOutAndStraightBackInIsNeverRolledBack) {
  std::mt19937 random(1);
  for (int step = 0; step < 2000; ++step) {
    const char* id = random() % 2 == 0 ? "ann" : "bob";
    save(id, std::to_string(step));
    if (random() % 2 == 0) continue;

    claims.erase(id);
    ASSERT_EQ(load(id).bytes, std::to_string(step));
  }
}

}  // namespace
}  // namespace fray::testing
