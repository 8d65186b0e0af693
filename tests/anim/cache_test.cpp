#include <algorithm>
#include <atomic>
#include <future>
#include <list>
#include <optional>
#include <thread>

#include <gmock/gmock.h>

#include <fray/anim/cache.hpp>
#include <fray/anim/codec.hpp>
#include <fray/combat/random.hpp>

namespace fray::anim {
namespace {

using namespace std::chrono_literals;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using enum LoadState;

/// A library whose files are in memory.
class Shelf {
 public:
  /// Adds an action that is like no other, and its animation if that is new. Returns its hash.
  std::uint64_t add(const std::string& id, const std::string& kind, std::size_t keys = 1) {
    Clip clip{.duration = Millis{20'000 + files_.size()}, .events = {{"hit", 1ms}}};
    for (std::size_t key = 0; key < keys; ++key) clip.root.push_back({Millis{key}});
    return add(id, kind, clip);
  }

  std::uint64_t add(const std::string& id, const std::string& kind, const Clip& clip) {
    if (ids_.insert(id).second) library->index.descriptors.push_back({id, id, 1, kind});
    auto [entry, bytes] = encode(Action{id, "a" + std::to_string(library->index.actions.size()), {clip}});
    sizes[entry.hash] = bytes.size() + sizeof(Clip) + clip.root.size() * sizeof(RootKey) + sizeof(ClipEvent) + 3;
    files_[entry.hash] = bytes;
    library->index.actions.push_back(entry);
    return entry.hash;
  }

  Cache open(const Cache::Settings& settings) {
    library->repertoire.kinds = {{"body"}, {"wings", true}};
    library->index.sort();
    return {library, settings, [this](const Entry& entry) { return load(entry); }};
  }

  std::shared_ptr<const LoadedAction> load(const Entry& entry) {
    ++reads;
    before_read();
    if (broken.contains(entry.hash)) throw ArchiveError("bad sector");
    const std::string& bytes = files_.at(entry.hash);
    return std::make_shared<const LoadedAction>(LoadedAction{decode_action(entry, bytes), bytes});
  }

  std::shared_ptr<Library> library = std::make_shared<Library>();
  /// What each should count for.
  std::map<std::uint64_t, std::uint64_t> sizes;
  std::set<std::uint64_t> broken;
  std::function<void()> before_read = [] {};
  std::atomic<int> reads = 0;

 private:
  std::set<std::string> ids_;
  std::map<std::uint64_t, std::string> files_;
};

void await(Cache& cache, const Lease& lease) {
  for (cache.poll(); lease.waiting(); cache.poll()) std::this_thread::yield();
}

void use(Cache& cache, std::uint64_t hash) {
  await(cache, cache.request(hash));
}

class AnimationCache : public ::testing::Test {
 protected:
  Shelf shelf;
  std::uint64_t run = shelf.add("knight", "body");
  std::uint64_t walk = shelf.add("knight", "body");
  std::uint64_t flap = shelf.add("wings", "wings");
  std::uint64_t lurch = shelf.add("zombie", "body");
  /// Of each of them.
  std::uint64_t size = shelf.sizes[run];
};

TEST_F(AnimationCache, AnActionPassesThroughTheSixStatesOnItsOwn) {
  Cache cache = shelf.open({.own_thread = false});
  EXPECT_EQ(cache.state(run), unloaded);

  Lease lease = cache.request(run);
  EXPECT_EQ(cache.state(run), loading);
  cache.poll();
  EXPECT_EQ(cache.state(run), in_use);
  EXPECT_EQ(lease.action()->directions.at(0).duration, 20s);
  lease = cache.pin(run, "cutscene");
  EXPECT_EQ(cache.state(run), pinned);
  lease = {};
  EXPECT_EQ(cache.state(run), unused);
  EXPECT_EQ(cache.state(walk), unloaded);

  shelf.broken = {walk};
  use(cache, walk);
  EXPECT_EQ(cache.state(walk), failed);
}

TEST_F(AnimationCache, ManyRequestsMakeOneLoadOffTheCallersThreadAndWakeEveryWaiter) {
  std::promise<void> disk;
  std::thread::id reader;
  shelf.before_read = [&] {
    reader = std::this_thread::get_id();
    disk.get_future().wait();
  };
  Cache cache = shelf.open({});

  int woken = 0;
  std::vector<Lease> leases(100);
  for (Lease& lease : leases) {
    lease = cache.request(run, [&] { ++woken; });
    cache.poll();
  }
  leases.pop_back();
  EXPECT_EQ(woken, 0);
  EXPECT_TRUE(leases.back().waiting());

  disk.set_value();
  await(cache, leases.front());
  EXPECT_EQ(woken, 99) << "all but the one that gave up";
  EXPECT_EQ(shelf.reads, 1);
  EXPECT_NE(reader, std::this_thread::get_id());
  for (const Lease& lease : leases) EXPECT_NE(lease.action(), nullptr);
}

TEST_F(AnimationCache, AWaiterMayDropLeasesAndAskForMore) {
  Cache cache = shelf.open({.line = 0, .own_thread = false});
  Lease first;
  Lease second;
  first = cache.request(run, [&] {
    second = {};
    first = cache.request(walk);
  });
  second = cache.request(run, [] { ADD_FAILURE() << "woken after it gave up"; });

  await(cache, first);
  EXPECT_EQ(cache.state(run), unloaded);
  EXPECT_EQ(cache.state(walk), in_use);
}

TEST_F(AnimationCache, AFailedLoadIsReportedPinsNothingAndCanBeRetried) {
  Cache cache = shelf.open({.descriptors = 1, .own_thread = false});
  shelf.broken = {run};
  bool woken = false;
  const Lease lease = cache.pin(run, "cutscene", [&] { woken = true; });
  cache.poll();

  EXPECT_TRUE(woken);
  EXPECT_EQ(lease.failure(), "bad sector");
  EXPECT_THAT(cache.take_warnings(), ElementsAre(HasSubstr("bad sector")));
  ASSERT_EQ(cache.audit().size(), 1U);
  EXPECT_EQ(cache.audit()[0].failure, "bad sector");
  EXPECT_THAT(cache.audit()[0].pinned_by, IsEmpty());

  use(cache, lurch);
  EXPECT_EQ(cache.state(lurch), unused) << "it got the only descriptor, though the failed lease is still held";

  shelf.broken.clear();
  use(cache, run);
  EXPECT_EQ(cache.state(run), unused);
}

TEST_F(AnimationCache, PastItsLineItWarnsAndEvictsDecorativePartsThenTheLongestUnused) {
  const std::uint64_t groan = shelf.add("zombie", "body");
  Cache cache = shelf.open({.line = 3 * size, .own_thread = false});
  for (const std::uint64_t hash : {run, walk, run, flap}) use(cache, hash);
  EXPECT_THAT(cache.take_warnings(), IsEmpty());

  use(cache, lurch);
  EXPECT_EQ(cache.state(flap), unloaded);
  EXPECT_THAT(cache.take_warnings(), ElementsAre(HasSubstr("raise `animation.cache_mb`")));

  use(cache, groan);
  EXPECT_EQ(cache.state(walk), unloaded);
  EXPECT_EQ(cache.state(run), unused);
  EXPECT_EQ(cache.stats().evictions, 2U);
}

TEST_F(AnimationCache, AnActionThatABodySharesWithWingsIsLoadedOnceAndIsNotDecorative) {
  const Clip idle{.duration = 19s, .root = {{}}, .events = {{"hit", 1ms}}};
  const std::uint64_t shared = shelf.add("angel", "wings", idle);
  ASSERT_EQ(shelf.add("knight", "body", idle), shared);
  Cache cache = shelf.open({.line = 2 * size, .own_thread = false});

  for (const std::uint64_t hash : {run, shared, shared, walk}) use(cache, hash);
  EXPECT_EQ(cache.state(run), unloaded);
  EXPECT_EQ(cache.state(shared), unused);
  EXPECT_EQ(shelf.reads, 3);
}

TEST_F(AnimationCache, WhatTheContentHoldsStaysPastTheLineAndIsAuditedWithOtherPins) {
  shelf.library->residents[run] = {shelf.load(shelf.library->index.actions[0]), {"archetype hero"}};
  Cache cache = shelf.open({.line = 1, .descriptors = 1, .own_thread = false});
  const Lease again = cache.pin(run, "cutscene");
  const Lease other = cache.pin(lurch, "boss fight");
  cache.poll();

  EXPECT_EQ(cache.stats().bytes, 2 * size);
  const auto audit = cache.audit();
  ASSERT_EQ(audit.size(), 2U);
  EXPECT_THAT(audit[0].pinned_by, ElementsAre("archetype hero", "cutscene"));
  EXPECT_EQ(audit[1].entry->raw_id, "zombie");
  EXPECT_THAT(audit[1].pinned_by, ElementsAre("boss fight"));
  EXPECT_THAT(std::string{cache.request(flap).failure()}, HasSubstr("raise `animation.descriptors`"));
}

TEST_F(AnimationCache, ALeaseMayOutliveItsCache) {
  Lease loaded;
  Lease late;
  {
    Cache cache = shelf.open({.own_thread = false});
    await(cache, loaded = cache.request(run));
    late = cache.request(walk);
    EXPECT_THAT(std::string{cache.request(7).failure()}, HasSubstr("no action has the hash"));
  }
  EXPECT_EQ(loaded.action()->directions.at(0).duration, 20s);
  EXPECT_FALSE(late.waiting());
  EXPECT_NE(late.failure(), "");
}

TEST(AnimationBudget, TenThousandDescriptorsCycledThroughASmallBudgetStayUnderIt) {
  constexpr std::uint64_t kLine = 20'000;
  Shelf shelf;
  std::vector<std::uint64_t> hashes(10'000);
  for (std::size_t id = 0; id < hashes.size(); ++id) {
    // The small ones fill the pool before the line, and the large ones the line before the pool.
    hashes[id] = shelf.add("m" + std::to_string(id), id % 3 == 0 ? "wings" : "body", id / 1000 % 2 == 0 ? 1 : 20);
  }
  Cache cache = shelf.open({.line = kLine, .descriptors = 64, .own_thread = false});

  std::uint64_t most_bytes = 0;
  std::uint64_t most_descriptors = 0;
  for (const std::uint64_t hash : hashes) {
    const Lease lease = cache.request(hash);
    cache.poll();
    ASSERT_NE(lease.action(), nullptr);
    most_bytes = std::max(most_bytes, cache.stats().bytes);
    most_descriptors = std::max(most_descriptors, cache.stats().descriptors);
  }

  EXPECT_LE(most_bytes, kLine);
  EXPECT_GT(most_bytes, kLine * 9 / 10);
  EXPECT_EQ(most_descriptors, 64U);
  EXPECT_EQ(cache.stats().loads, 10'000U);
}

/// The manual's rules, done the slow way: it keeps no running count, and searches everything at each step.
class Model {
 public:
  struct Item {
    std::string part;
    bool decorative = false;
    std::uint64_t size = 0;
    /// `unused` stands for loaded, whoever holds it.
    LoadState stage = unloaded;
    int touched = 0;
  };
  struct Hold {
    std::uint64_t hash = 0;
    bool pin = false;
    bool live = false;
    Lease lease;
  };

  explicit Model(const Cache::Settings& settings) : settings_(settings) {}

  LoadState state(std::uint64_t hash) const {
    LoadState found = items.at(hash).stage;
    for (const Hold& hold : holds) {
      if (hold.live && hold.hash == hash && (found == unused || found == in_use)) found = hold.pin ? pinned : in_use;
    }
    return found;
  }

  std::uint64_t bytes() const {
    std::uint64_t sum = 0;
    for (const auto& [hash, item] : items) sum += item.stage == unused ? item.size : 0;
    return sum;
  }

  std::set<std::string> parts() const {
    std::set<std::string> open;
    for (const auto& [hash, item] : items) {
      if (item.stage != unloaded) open.insert(item.part);
    }
    return open;
  }

  void request(std::uint64_t hash, bool pin, Lease lease) {
    Item& item = items.at(hash);
    const bool live = parts().contains(item.part) || parts().size() < settings_.descriptors || free_a_part();
    holds.push_back({hash, pin, live, std::move(lease)});
    if (!live) return;

    touch(item);
    if (item.stage == unused || item.stage == loading) return;
    item.stage = loading;
    queue_.push_back(hash);
  }

  void drop(std::list<Hold>::iterator hold) {
    if (hold->live) touch(items.at(hold->hash));
    holds.erase(hold);
    trim();
  }

  void poll(const std::set<std::uint64_t>& broken) {
    for (const std::uint64_t hash : std::exchange(queue_, {})) {
      items.at(hash).stage = broken.contains(hash) ? failed : unused;
      touch(items.at(hash));
      for (Hold& hold : holds) hold.live = hold.live && !(hold.hash == hash && broken.contains(hash));
      trim();
    }
  }

  std::map<std::uint64_t, Item> items;
  std::list<Hold> holds;

 private:
  void touch(Item& item) { part_touched_[item.part] = item.touched = ++time_; }

  void trim() {
    while (bytes() > settings_.line) {
      std::map<std::pair<bool, int>, Item*> order;
      for (auto& [hash, item] : items) {
        if (state(hash) == unused) order[{!item.decorative, item.touched}] = &item;
      }
      if (order.empty()) return;
      order.begin()->second->stage = unloaded;
    }
  }

  bool free_a_part() {
    std::set<std::string> idle = parts();
    for (const auto& [hash, item] : items) {
      if (state(hash) == loading || state(hash) == in_use || state(hash) == pinned) idle.erase(item.part);
    }
    std::map<std::pair<bool, int>, std::string> order;
    for (const auto& [hash, item] : items) {
      if (idle.contains(item.part)) order[{!item.decorative, part_touched_[item.part]}] = item.part;
    }
    if (order.empty()) return false;

    for (auto& [hash, item] : items) {
      if (item.part == order.begin()->second) item.stage = unloaded;
    }
    return true;
  }

  Cache::Settings settings_;
  std::vector<std::uint64_t> queue_;
  std::map<std::string, int> part_touched_;
  int time_ = 0;
};

void expect_alike(const Cache& cache, const Model& model) {
  Cache::Stats expected;
  for (const auto& [hash, item] : model.items) {
    ASSERT_EQ(cache.state(hash), model.state(hash));
    ++expected.states.at(static_cast<std::size_t>(model.state(hash)));
  }
  ASSERT_EQ(cache.stats().bytes, model.bytes());
  ASSERT_EQ(cache.stats().states, expected.states);
  ASSERT_EQ(cache.stats().descriptors, model.parts().size());

  for (const Model::Hold& hold : model.holds) {
    ASSERT_EQ(hold.lease.failure().empty(), hold.live);
    ASSERT_EQ(hold.lease.waiting(), hold.live && model.state(hold.hash) == loading);
  }
}

/// Returns the cache's figures at the end.
Cache::Stats use_at_random(std::uint64_t seed) {
  Random random{seed};
  const Cache::Settings settings{random.below(6000), static_cast<std::uint32_t>(2 + random.below(6)), false};
  Shelf shelf;
  Model model{settings};
  std::vector<std::uint64_t> hashes;
  for (int action = 0; action < 20; ++action) {
    const auto part = random.below(7);
    hashes.push_back(shelf.add(std::to_string(part), part < 3 ? "wings" : "body", 1 + random.below(20)));
    model.items[hashes.back()] = {std::to_string(part), part < 3, shelf.sizes[hashes.back()]};
  }

  Cache cache = shelf.open(settings);
  for (int step = 0; step < 500 && !::testing::Test::HasFailure(); ++step) {
    SCOPED_TRACE("seed " + std::to_string(seed) + ", step " + std::to_string(step));
    const std::uint64_t hash = hashes[random.below(hashes.size())];
    const auto roll = random.below(12);
    if (roll < 4) {
      model.request(hash, roll == 0, roll == 0 ? cache.pin(hash, "test") : cache.request(hash));
    } else if (roll < 9 && !model.holds.empty()) {
      model.drop(std::next(model.holds.begin(), static_cast<std::ptrdiff_t>(random.below(model.holds.size()))));
    } else if (roll < 11) {
      cache.poll();
      model.poll(shelf.broken);
    } else if (shelf.broken.erase(hash) == 0) {
      shelf.broken.insert(hash);
    }
    expect_alike(cache, model);
  }
  return cache.stats();
}

TEST(AnimationBudget, TheByteCountStaysExactUnderRandomUseAndFailures) {
  Cache::Stats all;
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    const Cache::Stats stats = use_at_random(seed);
    all.hits += stats.hits;
    all.refusals += stats.refusals;
    all.failures += stats.failures;
    all.evictions += stats.evictions;
  }
  EXPECT_GT(std::min({all.hits, all.refusals, all.failures, all.evictions}), 100U) << "every path was taken";
}

}  // namespace
}  // namespace fray::anim
