#include <condition_variable>
#include <map>
#include <mutex>
#include <random>
#include <thread>

#include <gmock/gmock.h>

#include <fray/store/store_queue.hpp>

namespace fray {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Pair;
using ::testing::ThrowsMessage;
using Characters = std::map<std::string, std::string>;

/// A store's contents, which a test can break, or stall in the middle of a call.
class Disk {
 public:
  void set_broken(bool broken) { change(broken_, broken); }
  void set_stalled(bool stalled) { change(stalled_, stalled); }

  /// Waits until this many calls have begun.
  void await_calls(int count) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return calls_ >= count; });
  }

  std::vector<Characters> batches() {
    const std::lock_guard lock(mutex_);
    return batches_;
  }

  std::optional<std::string> load(const std::string& id) {
    const auto lock = begin_call();
    if (!characters_.contains(id)) return std::nullopt;
    return characters_[id];
  }

  void save(std::span<const StoredCharacter> characters) {
    const auto lock = begin_call();
    batches_.emplace_back();
    for (const auto& [id, bytes] : characters) characters_[id] = batches_.back()[id] = bytes;
  }

 private:
  void change(bool& flag, bool value) {
    const std::lock_guard lock(mutex_);
    flag = value;
    changed_.notify_all();
  }

  /// Whether a call fails is settled as it begins.
  std::unique_lock<std::mutex> begin_call() {
    std::unique_lock lock(mutex_);
    const bool fails = broken_;
    ++calls_;
    changed_.notify_all();
    changed_.wait(lock, [&] { return !stalled_; });
    if (fails) throw StoreError("the disk is on fire");
    return lock;
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  bool broken_ = false;
  bool stalled_ = false;
  int calls_ = 0;
  Characters characters_;
  std::vector<Characters> batches_;
};

class FakeStore final : public Store {
 public:
  explicit FakeStore(Disk& disk) : disk_(disk) {}

  std::optional<std::string> load(const std::string& id) override { return disk_.load(id); }
  void save(std::span<const StoredCharacter> characters) override { disk_.save(characters); }

 private:
  Disk& disk_;
};

class Queue : public ::testing::Test {
 protected:
  static constexpr std::size_t kMaxWaiting = 8;

  ~Queue() override { disk.set_stalled(false); }

  std::vector<Loaded> await_loaded(std::size_t count) {
    std::vector<Loaded> all;
    while (all.size() < count) {
      for (auto& one : queue->take_loaded()) all.push_back(std::move(one));
      std::this_thread::yield();
    }
    return all;
  }

  Loaded load(const std::string& id) {
    if (!queue->load(7, id)) throw std::logic_error("the load was refused");
    return await_loaded(1).front();
  }

  /// Leaves the store in the middle of its first write.
  void stall_on(const StoredCharacter& character) {
    disk.set_stalled(true);
    queue->save(character);
    disk.await_calls(1);
  }

  Disk disk;
  std::optional<StoreQueue> queue{std::in_place, std::make_unique<FakeStore>(disk), kMaxWaiting};
};

TEST_F(Queue, ACharacterNeverSavedLoadsAsNothingAndNoError) {
  const auto loaded = load("ann");
  EXPECT_EQ(loaded.request, 7);
  EXPECT_EQ(loaded.bytes, std::nullopt);
  EXPECT_EQ(loaded.error, "");
  EXPECT_THAT(queue->take_loaded(), IsEmpty());
}

TEST_F(Queue, ALoadThatFailsIsNotMistakenForANewCharacter) {
  disk.set_broken(true);
  EXPECT_EQ(load("ann").error, "the disk is on fire");
}

TEST_F(Queue, ALoadSeesASaveThatIsBeingWrittenOrWaitsOrIsDone) {
  stall_on({"ann", "first"});
  EXPECT_EQ(load("ann").bytes, "first");
  queue->save({"ann", "second"});
  EXPECT_EQ(load("ann").bytes, "second");

  disk.set_stalled(false);
  queue->flush();
  EXPECT_EQ(load("ann").bytes, "second");
}

TEST_F(Queue, SavesThatWaitShareOneWriteWithOnlyTheNewestOfEach) {
  stall_on({"ann", "0"});
  for (int level = 1; level <= 100; ++level) {
    for (const char* id : {"bob", "cat"}) queue->save({id, std::to_string(level)});
  }
  EXPECT_EQ(queue->status().unsaved, 3);

  disk.set_stalled(false);
  queue->flush();
  EXPECT_THAT(disk.batches(), ElementsAre(Characters{{"ann", "0"}}, Characters{{"bob", "100"}, {"cat", "100"}}));
  EXPECT_EQ(queue->status().saved, 3);
  EXPECT_EQ(queue->status().unsaved, 0);
}

TEST_F(Queue, AFailedWriteIsReportedAndTriedAgainUnasked) {
  disk.set_broken(true);
  queue->save({"ann", "precious"});
  disk.await_calls(2);
  EXPECT_EQ(queue->status().error, "the disk is on fire");
  EXPECT_EQ(load("ann").bytes, "precious");

  disk.set_broken(false);
  while (queue->status().unsaved > 0) std::this_thread::yield();
  EXPECT_EQ(disk.load("ann"), "precious");
  EXPECT_EQ(queue->status().error, "");
}

TEST_F(Queue, AFailedWriteNeverComesBackOverANewerSave) {
  disk.set_broken(true);
  stall_on({"ann", "old"});
  queue->save({"ann", "new"});

  disk.set_broken(false);
  disk.set_stalled(false);
  queue->flush();
  EXPECT_THAT(disk.batches(), ElementsAre(ElementsAre(Pair("ann", "new"))));
}

TEST_F(Queue, AFlushThatFailsSaysWhyAndKeepsTheSaves) {
  disk.set_broken(true);
  queue->save({"ann", "precious"});
  EXPECT_THAT([&] { queue->flush(); }, ThrowsMessage<StoreError>(HasSubstr("on fire")));

  disk.set_broken(false);
  queue->flush();
  EXPECT_EQ(disk.load("ann"), "precious");
}

TEST_F(Queue, ShuttingDownMakesOneLastTry) {
  disk.set_broken(true);
  stall_on({"ann", "precious"});
  disk.set_broken(false);
  disk.set_stalled(false);

  queue.reset();
  EXPECT_EQ(disk.load("ann"), "precious");
}

TEST_F(Queue, WhenFullItRefusesLoadsButNeverSaves) {
  stall_on({"ann", "1"});
  for (std::uint64_t request = 1; request < kMaxWaiting; ++request) ASSERT_TRUE(queue->load(request, "bob"));
  EXPECT_FALSE(queue->load(99, "bob"));
  queue->save({"cat", "2"});

  disk.set_stalled(false);
  EXPECT_EQ(await_loaded(kMaxWaiting - 1).back().request, kMaxWaiting - 1);
  queue->flush();
  EXPECT_EQ(load("cat").bytes, "2");
}

TEST_F(Queue, APlayerWhoLogsOutAndStraightBackInIsNeverRolledBack) {
  std::mt19937 random(1);
  Characters newest;
  for (int step = 0; step < 2000; ++step) {
    const auto id = std::to_string(random() % 3);
    if (!newest.contains(id) || random() % 2 == 0) {
      newest[id] = std::to_string(step);
      queue->save({id, newest[id]});
    } else {
      ASSERT_EQ(load(id).bytes, newest[id]) << "step " << step;
    }
  }
}

}  // namespace
}  // namespace fray
