// What every SharedStore must do, besides what contract_test.cpp asks.
#include <thread>

#include <gmock/gmock.h>

#include "characters.hpp"
#include "support/memory_database.hpp"
#include "support/postgres.hpp"

namespace fray::testing {
namespace {

using namespace std::chrono_literals;
using ::testing::ElementsAre;
using ::testing::IsEmpty;

class AnySharedStore : public ::testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    if (GetParam() != "postgres") return;
    if (!Postgres::installed()) GTEST_SKIP() << "PostgreSQL's server is not installed";
    server.emplace();
  }

  std::unique_ptr<SharedStore> open(std::chrono::milliseconds lease = 1h) {
    return server ? as_shared(open_store(server->url(), lease)) : memory.open(lease);
  }

  void expire(const SharedStore& store) {
    if (!server) return memory.expire(store.shard());
    server->execute("UPDATE fray_owners SET expires = now() WHERE id = " +
                    std::to_string(static_cast<std::uint64_t>(store.shard())));
  }

  MemoryDatabase memory;
  std::optional<Postgres> server;
};

INSTANTIATE_TEST_SUITE_P(Each, AnySharedStore, ::testing::Values("memory", "postgres"),
                         [](const auto& kind) { return kind.param; });

std::vector<std::string> hand_over(SharedStore& store, const std::vector<Store::Write>& writes,
                                   const std::vector<SharedStore::Handover>& handovers) {
  return store.hand_over(writes, handovers);
}

ShardId holder_seen_by(SharedStore& store, const std::string& id) {
  return store.claim_all({&id, 1}).at(0).holder;
}

// ---- Leases ----

TEST_P(AnySharedStore, CharacterIsOneShardsUntilItIsReleasedOrThatShardStops) {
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

TEST_P(AnySharedStore, ShardPausedPastItsLeaseCanSaveOnlyThoseThatNobodyTook) {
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

TEST_P(AnySharedStore, RenewalKeepsACharacterFromOthers) {
  const auto first = open();
  first->claim("ann");
  expire(*first);
  EXPECT_EQ(first->renew(), 1h);
  EXPECT_THROW(open()->claim("ann"), CharacterInUse);
}

TEST_P(AnySharedStore, ShardsThatStartTogetherAndFightOverACounterLoseNoCount) {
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

TEST_P(AnySharedStore, ClaimOfManyAnswersEachInItsPlaceAndNamesWhoHoldsTheRest) {
  const auto first = open();
  const auto second = open();
  save(*first, Characters{{"zed", "free"}, {"bob", "secret"}});
  const std::uint64_t epoch = first->claim("bob").epoch;

  const auto found = second->claim_all(std::vector<std::string>{"zed", "bob", "new"});
  EXPECT_EQ(found.at(0).claimed.bytes, "free");
  EXPECT_EQ(found.at(1).holder, first->shard());
  EXPECT_EQ(found.at(1).claimed.bytes, std::nullopt);
  EXPECT_EQ(found.at(2).holder, second->shard());
  EXPECT_THAT(write(*second, {{"new", found.at(2).claimed.epoch, 1, "made"}}), IsEmpty());
  EXPECT_THAT(write(*first, {{"bob", epoch, 1, "undisturbed"}}), IsEmpty());
}

// ---- Handovers ----

TEST_P(AnySharedStore, HandoverMovesRecordsOwnersAndLetterAllOrNone) {
  const auto source = open();
  const auto heir = open();
  const std::uint64_t stale = source->claim("bob").epoch;
  const Store::Write ann{"ann", source->claim("ann").epoch, 1, "driver"};
  const Store::Write bob{"bob", source->claim("bob").epoch, 1, "rider"};
  const Store::Write cat{"cat", source->claim("cat").epoch, 1, "stays"};
  const SharedStore::Handover cart{{"ann", "bob"}, heir->shard(), "a cart"};

  EXPECT_THAT(hand_over(*source, {ann, {"bob", stale, 1, "rider"}, cat}, {cart}), ElementsAre("bob"));
  EXPECT_THAT(everyone(*source), IsEmpty());
  EXPECT_THAT(heir->post().receive(), IsEmpty());
  EXPECT_EQ(holder_seen_by(*heir, "ann"), source->shard());

  EXPECT_THAT(hand_over(*source, {ann, bob, cat}, {cart}), IsEmpty());
  EXPECT_TRUE(heir->post().wait(1h));
  EXPECT_THAT(heir->post().receive(), ElementsAre(Letter{source->shard(), heir->shard(), "a cart"}));
  EXPECT_EQ(holder_seen_by(*source, "ann"), heir->shard());
  EXPECT_EQ(holder_seen_by(*heir, "cat"), source->shard());
  EXPECT_THAT(write(*source, {{"bob", bob.epoch, 2, "late"}}), ElementsAre("bob"));
  EXPECT_EQ(heir->claim("bob").bytes, "rider");
}

TEST_P(AnySharedStore, RepeatOfAHandoverSucceedsAndDoesNothingEvenAfterTheCharacterCameBack) {
  const auto source = open();
  const auto heir = open();
  const Store::Write out{"ann", source->claim("ann").epoch, 7, "1"};
  const SharedStore::Handover there{{"ann"}, heir->shard(), "there"};
  for (int tries = 0; tries < 2; ++tries) EXPECT_THAT(hand_over(*source, {out}, {there}), IsEmpty());
  EXPECT_EQ(heir->post().receive().size(), 1);

  const Store::Write home{"ann", heir->claim("ann").epoch, 1, "2"};
  EXPECT_THAT(hand_over(*heir, {home}, {{{"ann"}, source->shard(), "back"}}), IsEmpty());
  EXPECT_THAT(hand_over(*source, {out}, {there}), IsEmpty());
  EXPECT_THAT(heir->post().receive(), IsEmpty());
  EXPECT_EQ(source->claim("ann").bytes, "2");
}

TEST_P(AnySharedStore, HandoverToADeadShardSavesAndFreesEvenIfThatComesBack) {
  const auto source = open();
  const auto dead = open();
  expire(*dead);
  const Store::Write ann{"ann", source->claim("ann").epoch, 1, "saved"};
  EXPECT_THAT(hand_over(*source, {ann}, {{{"ann"}, dead->shard(), "unread"}}), IsEmpty());

  dead->renew();
  EXPECT_THAT(dead->post().receive(), IsEmpty());
  EXPECT_EQ(source->claim("ann").bytes, "saved");
}

TEST_P(AnySharedStore, ShardsThatPassACrowdRoundWhileOthersGrabAtItLoseNoCount) {
  constexpr int kRounds = 40;
  const std::vector<std::string> crowd{"dan", "ann", "cat", "bob"};
  std::vector<std::unique_ptr<SharedStore>> stores(3);
  for (auto& store : stores) store = open();
  stores[0]->claim_all(crowd);

  const auto pass_on = [&](std::size_t index) {
    SharedStore& store = *stores[index];
    for (std::uint64_t round = 1; round <= kRounds;) {
      std::vector<Store::Write> writes;
      for (const auto& [holder, claimed] : store.claim_all(crowd)) {
        if (holder != store.shard()) break;
        const int count = std::stoi(claimed.bytes.value_or("0"));
        writes.push_back({crowd[writes.size()], claimed.epoch, round, std::to_string(count + 1)});
      }
      if (writes.size() < crowd.size()) {
        std::this_thread::sleep_for(1ms);
        continue;
      }

      EXPECT_THAT(hand_over(store, writes, {{crowd, stores[(index + 1) % 3]->shard(), ""}}), IsEmpty());
      ++round;
    }
  };

  std::vector<std::jthread> shards(stores.size());
  for (std::size_t index = 0; index < shards.size(); ++index) shards[index] = std::jthread{pass_on, index};
  shards.clear();
  for (const std::string& id : crowd) EXPECT_EQ(stores[0]->read(id), std::to_string(3 * kRounds));
}

// ---- Listings and letters ----

TEST_P(AnySharedStore, ListingsAreTheLatestOfEachLiveShardWithAnyBytesInThem) {
  const auto first = open();
  const auto second = open();
  auto third = open();
  const std::string binary("\0\xff'\\", 4);
  const Listing full{first->shard(), "a:1", "ws://a", {"town", ""}, {binary, "NULL"}, 3, 400, true};
  const auto listed = [&] {
    std::vector<Listing> all = second->post().listings();
    for (Listing& listing : all) listing.silent = {};
    return all;
  };

  third->post().advertise({});
  first->post().advertise({.players = 2});
  first->post().advertise(full);
  EXPECT_THAT(listed(), ElementsAre(full, Listing{.shard = third->shard()}));

  std::this_thread::sleep_for(30ms);
  EXPECT_GE(second->post().listings().at(0).silent, 29ms);
  const auto began = std::chrono::steady_clock::now();
  first->renew();
  const auto silent = second->post().listings().at(0).silent;
  EXPECT_LE(silent, std::chrono::steady_clock::now() - began + 1ms);

  expire(*first);
  third.reset();
  EXPECT_THAT(listed(), IsEmpty());
}

TEST_P(AnySharedStore, LettersComeOnceAndInOrderAndNoneOutlastsALapse) {
  const auto sender = open();
  const auto recipient = open();
  Post& post = recipient->post();
  const std::vector<Letter> letters{{sender->shard(), recipient->shard(), std::string("\0b", 2)},
                                    {sender->shard(), recipient->shard(), ""}};
  EXPECT_THAT(post.receive(), IsEmpty());
  post.wake();
  EXPECT_FALSE(post.wait(1h));

  sender->post().send(letters);
  EXPECT_TRUE(post.wait(1h));
  EXPECT_THAT(sender->post().receive(), IsEmpty());
  EXPECT_EQ(post.receive(), letters);
  EXPECT_THAT(post.receive(), IsEmpty());

  sender->post().send(letters);
  recipient->renew();
  EXPECT_EQ(recipient->lapses(), 0);
  expire(*recipient);
  recipient->renew();
  EXPECT_EQ(recipient->lapses(), 1);
  EXPECT_THAT(post.receive(), IsEmpty());
}

}  // namespace
}  // namespace fray::testing
