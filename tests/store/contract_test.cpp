// What every Store must do. A new kind joins by adding its name below.
#include <atomic>
#include <thread>

#include <gmock/gmock.h>

#include <fray/store/copy.hpp>

#include "characters.hpp"
#include "support/memory_database.hpp"
#include "support/postgres.hpp"

namespace fray::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::ThrowsMessage;

class AnyStore : public ::testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    if (GetParam() == "postgres" && !Postgres::installed()) GTEST_SKIP() << "PostgreSQL's server is not installed";

    location = GetParam() == "postgres" ? server.emplace().url() : (temp.path() / "store").string();
    reopen();
  }

  void reopen() {
    store.reset();
    store = GetParam() == "memory" ? memory.open() : open_store(location);
  }

  std::unique_ptr<StoreReader> reader() { return GetParam() == "memory" ? memory.open() : read_store(location); }

  TempFolder temp;
  MemoryDatabase memory;
  std::optional<Postgres> server;
  std::string location;
  std::unique_ptr<Store> store;
};

INSTANTIATE_TEST_SUITE_P(Each, AnyStore, ::testing::Values("rocks", "postgres", "memory"),
                         [](const auto& kind) { return kind.param; });

TEST_P(AnyStore, AnyIdAndAnyBytesAreBackAfterEveryRestart) {
  const std::string binary("\0\xff/\n", 4);
  Characters all{{"ann", "old"},
                 {binary, binary},
                 {"", "nameless"},
                 {"empty", ""},
                 {"'); --\",{NULL}\\", "NULL"},
                 {"big", std::string(1'000'000, 'x')}};
  save(*store, all);
  save(*store, "ann", all["ann"] = "new");

  for (int restart = 0; restart < 3; ++restart) {
    reopen();
    EXPECT_TRUE(everyone(*store) == all);
    EXPECT_EQ(store->claim(binary).bytes, binary);
    EXPECT_EQ(store->read("empty"), "");
    EXPECT_EQ(store->read("Ann"), std::nullopt);
    EXPECT_EQ(store->read("meta/format"), std::nullopt);
    EXPECT_THAT(store->write({}), IsEmpty());
  }
}

TEST_P(AnyStore, ScanGoesByBytesAndLeavesOutWhoeverWasNeverSaved) {
  save(*store, Characters{{"b", "1"}, {"\xc3\xa9", "2"}, {"Z", "3"}, {"a", "4"}});
  EXPECT_EQ(store->claim("ghost").bytes, std::nullopt);

  std::vector<std::string> ids;
  store->scan([&](std::string_view id, std::string_view /*bytes*/) { ids.emplace_back(id); });
  EXPECT_THAT(ids, ElementsAre("Z", "a", "b", "\xc3\xa9"));
  EXPECT_EQ(store->read("ghost"), std::nullopt);
}

TEST_P(AnyStore, P1PeriodicSaveThatArrivesAfterTheHandoverIsRefusedBeforeAndAfterTheNextLoad) {
  const std::uint64_t epoch = store->claim("ann").epoch;
  const Store::Write held_up{"ann", epoch, 1, "100 gold"};
  EXPECT_THAT(write(*store, {{"ann", epoch, 2, "40 gold", true}}), IsEmpty());

  EXPECT_THAT(write(*store, {held_up}), ElementsAre("ann"));
  EXPECT_EQ(store->claim("ann").bytes, "40 gold");
  EXPECT_THAT(write(*store, {held_up}), ElementsAre("ann"));
  EXPECT_EQ(store->read("ann"), "40 gold");
}

TEST_P(AnyStore, WithinOneEpochAnOlderWriteIsRefusedAndARepeatIsNot) {
  const std::uint64_t epoch = store->claim("ann").epoch;
  for (int tries = 0; tries < 2; ++tries) EXPECT_THAT(write(*store, {{"ann", epoch, 5, "newer"}}), IsEmpty());

  EXPECT_THAT(write(*store, {{"ann", epoch, 4, "older"}}), ElementsAre("ann"));
  EXPECT_EQ(store->read("ann"), "newer");
}

TEST_P(AnyStore, P2OlderOwnerCanNeitherWriteOverTheNewerNorReleaseIt) {
  save(*store, "ann", "5 potions");
  const std::uint64_t older = store->claim("ann").epoch;
  const std::uint64_t newer = store->claim("ann").epoch;

  EXPECT_THAT(write(*store, {{"ann", older, 9, "2 potions", true}}), ElementsAre("ann"));
  EXPECT_THAT(write(*store, {{"ann", newer, 1, "3 potions"}}), IsEmpty());
  EXPECT_EQ(store->read("ann"), "3 potions");
}

TEST_P(AnyStore, ReleaseKeepsTheRecordAndEndsTheRightToWrite) {
  save(*store, "ann", "kept");
  const std::uint64_t epoch = store->claim("ann").epoch;
  EXPECT_THAT(write(*store, {{.id = "ann", .epoch = epoch, .serial = 1, .release = true}}), IsEmpty());

  EXPECT_THAT(write(*store, {{"ann", epoch, 2, "late"}}), ElementsAre("ann"));
  EXPECT_THAT(write(*store, {{"never claimed", epoch, 1, "new"}}), ElementsAre("never claimed"));
  EXPECT_EQ(everyone(*store), (Characters{{"ann", "kept"}}));
}

TEST_P(AnyStore, TradeWithOneStaleSideWritesAndReleasesNeither) {
  save(*store, Characters{{"ann", "sword"}, {"bob", "gold"}});
  const std::uint64_t ann = store->claim("ann").epoch;
  const std::uint64_t bob = store->claim("bob").epoch;
  store->claim("bob");

  EXPECT_THAT(write(*store, {{"ann", ann, 7, "gold", true}, {"bob", bob, 7, "sword"}}), ElementsAre("bob"));
  EXPECT_EQ(everyone(*store), (Characters{{"ann", "sword"}, {"bob", "gold"}}));
  EXPECT_THAT(write(*store, {{"ann", ann, 1, "still mine"}}), IsEmpty());
}

TEST_P(AnyStore, BackupOfABusyStoreHasEveryAcknowledgedSaveAndNoHalfOfATrade) {
  // Large, so that RocksDB retires a log every few writes.
  const std::string padding(GetParam() == "rocks" ? 400'000 : 10, ' ');
  const auto trade = [&](int number) {
    const std::string record = std::to_string(number) + padding;
    save(*store, {{"ann", record}, {"bob", record}, {"mark " + std::to_string(number), ""}});
  };
  trade(1);

  std::atomic<int> acknowledged = 1;
  const std::jthread shard{[&] {
    for (int number = 2; number <= 100; acknowledged = number++) trade(number);
  }};

  for (int before = 0, round = 0; before < 100; ++round) {
    before = acknowledged;
    const auto folder = temp.path() / std::to_string(round);
    back_up(*reader(), folder, {});

    const Characters backup = everyone(*read_store(folder));
    const int trades = std::stoi(backup.at("ann"));
    EXPECT_GE(trades, before);
    EXPECT_EQ(std::stoi(backup.at("bob")), trades);
    EXPECT_EQ(backup.size(), trades + 2);
    std::filesystem::remove_all(folder);
  }
}

TEST_P(AnyStore, RestoreReplacesOnlyWhenToldToAndOnlyThoseNamed) {
  save(*store, Characters{{"ann", "then"}, {"bob", "then"}, {"cat", "then"}});
  EXPECT_EQ(back_up(*store, temp.path() / "backup" / "", {}), 3);
  save(*store, Characters{{"ann", "now"}, {"bob", "now"}, {"dan", "now"}});
  const auto backup = read_store(temp.path() / "backup");

  EXPECT_THROW(copy_characters(*backup, *store, {}, IfPresent::refuse), CharacterExists);
  const Selection with_a_stranger{"ann", "eve"};
  EXPECT_THAT([&] { copy_characters(*backup, *store, with_a_stranger, IfPresent::replace); },
              ThrowsMessage<StoreError>(HasSubstr("no character \"eve\"")));
  EXPECT_EQ(copy_characters(*backup, *store, {"bob"}, IfPresent::replace), 1);
  EXPECT_EQ(everyone(*store), (Characters{{"ann", "now"}, {"bob", "then"}, {"cat", "then"}, {"dan", "now"}}));

  EXPECT_EQ(copy_characters(*backup, *store, {}, IfPresent::replace), 3);
  EXPECT_EQ(everyone(*store), (Characters{{"ann", "then"}, {"bob", "then"}, {"cat", "then"}, {"dan", "now"}}));
}

TEST_P(AnyStore, BackupNeverReplacesAFolderAndOneThatFailsLeavesNothing) {
  save(*store, "ann", "here");
  const auto backups = temp.write("backups/taken/notes.txt", "mine").parent_path().parent_path();

  EXPECT_THAT([&] { back_up(*store, backups / "taken", {}); }, ThrowsMessage<StoreError>(HasSubstr("exists")));
  EXPECT_THROW(back_up(*store, backups / "new", {"eve"}), StoreError);
  EXPECT_EQ(std::distance(std::filesystem::recursive_directory_iterator{backups}, {}), 2);
}

}  // namespace
}  // namespace fray::testing
