#include <csignal>
#include <map>

#include <gmock/gmock.h>
#include <rocksdb/db.h>
#include <sys/resource.h>

#include <fray/store/store.hpp>

#include "characters.hpp"
#include "support/read_file.hpp"
#include "support/temp_folder.hpp"

namespace fray::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

/// While it lives no file of this process can grow past `bytes`, much as on a full disk.
class FullDisk {
 public:
  explicit FullDisk(rlim_t bytes) : handler_(std::signal(SIGXFSZ, SIG_IGN)) {
    getrlimit(RLIMIT_FSIZE, &usual_);
    const rlimit small{.rlim_cur = bytes, .rlim_max = usual_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &small);
  }
  FullDisk(const FullDisk&) = delete;
  FullDisk& operator=(const FullDisk&) = delete;
  ~FullDisk() {
    setrlimit(RLIMIT_FSIZE, &usual_);
    std::signal(SIGXFSZ, handler_);
  }

 private:
  void (*handler_)(int);
  rlimit usual_{};
};

class RocksStore : public ::testing::Test {
 protected:
  std::unique_ptr<Store> open() const { return open_store(folder); }

  /// Twenty saves of 4 KB, all still in the log.
  void fill() const {
    const auto store = open();
    for (int index = 0; index < 20; ++index) save(*store, std::to_string(index), std::string(4000, 'x'));
  }

  fs::path newest(const std::string& extension) const {
    fs::path found;
    for (const auto& entry : fs::directory_iterator(folder)) {
      if (entry.path().extension() == extension) found = std::max(found, entry.path());
    }
    return found;
  }

  void flip_byte(const fs::path& file, std::size_t at) const {
    auto bytes = read_file(file);
    bytes.at(at) ^= 0x55;
    temp.write(file, bytes);
  }

  void put_directly(const std::string& key, const std::string& value) const {
    rocksdb::Options options;
    options.create_if_missing = true;
    rocksdb::DB* opened = nullptr;
    ASSERT_TRUE(rocksdb::DB::Open(options, folder, &opened).ok());
    EXPECT_TRUE(std::unique_ptr<rocksdb::DB>(opened)->Put({}, key, value).ok());
  }

  std::map<fs::path, std::string> files() const {
    std::map<fs::path, std::string> all;
    for (const auto& entry : fs::directory_iterator(folder)) all[entry.path()] = read_file(entry.path());
    return all;
  }

  void expect_refused_untouched(const std::string& why) const {
    const auto before = files();
    EXPECT_THAT([&] { open(); }, ThrowsMessage<StoreError>(AllOf(HasSubstr(folder.string()), HasSubstr(why))));
    if (why != "is in use") {
      EXPECT_THAT([&] { read_store(folder); }, ThrowsMessage<StoreError>(HasSubstr(why)));
    }
    EXPECT_TRUE(files() == before) << "the folder was changed";
  }

  TempFolder temp;
  fs::path folder = temp.path() / "data" / "characters";
};

TEST_F(RocksStore, ASaveSurvivesAProcessThatNeverClosedTheStore) {
  const auto store = open();
  save(*store, "ann", "saved");

  fs::copy(folder, temp.path() / "as-left");
  EXPECT_EQ(open_store(temp.path() / "as-left")->read("ann"), "saved");
}

TEST_F(RocksStore, AFreshVolumeAndAPathEndingInASlashWillDo) {
  fs::create_directories(folder / "lost+found");
  save(*open(), "ann", "here");
  EXPECT_EQ(open_store(folder / "")->read("ann"), "here");
  EXPECT_EQ(open_store(temp.path() / "new" / "")->read("ann"), std::nullopt);
}

TEST_F(RocksStore, ASaveTornByACrashIsDroppedAndTheRestKept) {
  fill();
  const auto acknowledged = read_file(folder / "ACKNOWLEDGED");
  save(*open(), "torn", std::string(4000, 'x'));
  fs::resize_file(newest(".log"), 2000);
  temp.write(folder / "ACKNOWLEDGED", acknowledged);

  const auto store = open();
  EXPECT_EQ(store->read("19"), std::string(4000, 'x'));
  EXPECT_EQ(store->read("torn"), std::nullopt);
}

TEST_F(RocksStore, ALogDamagedAnywhereIsRefused) {
  fill();
  const auto log = newest(".log");
  const auto size = fs::file_size(log);
  // The first seven bytes are a record's checksum, length and type.
  for (const std::size_t at : std::initializer_list<std::size_t>{0, 4, 5, 6, size / 2, size - 1}) {
    SCOPED_TRACE(at);
    flip_byte(log, at);
    expect_refused_untouched("is damaged");
    flip_byte(log, at);
  }
  EXPECT_NE(open()->read("19"), std::nullopt);
}

TEST_F(RocksStore, ALogCutShortOrDeletedIsRefusedUntilTheLossIsAccepted) {
  save(*open(), "ann", "safe");
  fill();
  fs::resize_file(newest(".log"), fs::file_size(newest(".log")) - 1);
  expect_refused_untouched("is damaged");

  fs::remove(newest(".log"));
  expect_refused_untouched("lacks the last 20 writes");

  fs::remove(folder / "ACKNOWLEDGED");
  EXPECT_EQ(open()->read("ann"), "safe");
}

TEST_F(RocksStore, ADamagedTableIsAnErrorAndNeverANewCharacter) {
  fill();
  open();
  flip_byte(newest(".sst"), 20);
  EXPECT_THAT([&] { open()->read("0"); }, ThrowsMessage<StoreError>(HasSubstr("is damaged")));
  EXPECT_THAT([&] { everyone(*read_store(folder)); }, ThrowsMessage<StoreError>(HasSubstr("is damaged")));

  fs::remove(newest(".sst"));
  expect_refused_untouched("is damaged");
}

TEST_F(RocksStore, AStoreThatLostItsCurrentFileIsNotMadeAfresh) {
  fill();
  fs::remove(folder / "CURRENT");
  expect_refused_untouched("CURRENT is missing");
}

TEST_F(RocksStore, AStoreInUseIsRefusedAndItsOwnerGoesOn) {
  const auto owner = open();
  expect_refused_untouched("is in use");

  save(*owner, "ann", "mine");
  EXPECT_EQ(owner->read("ann"), "mine");
}

TEST_F(RocksStore, ReadingChangesNoFileAndMakesNoStore) {
  EXPECT_THROW(read_store(folder), StoreError);
  EXPECT_FALSE(fs::exists(folder));
  fs::create_directories(folder);
  EXPECT_THAT([&] { read_store(folder); }, ThrowsMessage<StoreError>(HasSubstr("does not exist")));

  fill();
  const auto before = files();
  EXPECT_EQ(everyone(*read_store(folder)).size(), 20);
  EXPECT_TRUE(files() == before);
}

TEST_F(RocksStore, AStoreOfALaterVersionIsRefused) {
  fill();
  put_directly("meta/format", "2");
  expect_refused_untouched("later version of fray: it has format 2");
}

TEST_F(RocksStore, AnotherProgramsDatabaseIsRefused) {
  fs::create_directories(folder);
  put_directly("key", "value");
  expect_refused_untouched("not one of fray's");
}

TEST_F(RocksStore, AFolderOfOtherFilesOrAFileIsRefused) {
  const auto notes = temp.write(folder / "notes.txt", "mine");
  expect_refused_untouched("'notes.txt'");
  EXPECT_THAT([&] { open_store(notes); }, ThrowsMessage<StoreError>(HasSubstr("cannot be opened")));
}

TEST_F(RocksStore, AFullDiskFailsSavesUntilThereIsRoomAndLosesNothing) {
  auto store = open();
  save(*store, "ann", "before");
  const Characters batch{{"ann", "after"}, {"bob", std::string(100'000, 'x')}};

  int failures = 0;
  for (const rlim_t room : {50'000, 0, 0}) {
    const FullDisk full(room);
    try {
      save(*store, batch);
    } catch (const StoreError&) {
      ++failures;
    }
  }
  EXPECT_EQ(failures, 3);
  EXPECT_EQ(store->read("ann"), "before");

  save(*store, batch);
  store.reset();
  EXPECT_EQ(open()->read("ann"), "after");
}

TEST_F(RocksStore, CharactersStillLoadWhileTheDiskIsFull) {
  const auto store = open();
  save(*store, "ann", "before");

  std::optional<std::string> loaded;
  {
    const FullDisk full(0);
    for (int tries = 0; tries < 3; ++tries) EXPECT_THROW(save(*store, "bob", "new"), StoreError);
    loaded = store->claim("ann").bytes;
  }
  EXPECT_EQ(loaded, "before");

  save(*store, "bob", "new");
  EXPECT_EQ(store->read("bob"), "new");
}

TEST_F(RocksStore, AFirstStartOnAFullDiskDoesNotSpoilTheNext) {
  for (const rlim_t room : {0, 20, 36, 40, 100, 1000}) {
    SCOPED_TRACE(room);
    fs::remove_all(folder);
    {
      const FullDisk full(room);
      EXPECT_THROW(save(*open(), "ann", std::string(2000, 'x')), StoreError);
    }
    EXPECT_NO_THROW(save(*open(), "ann", "second try"));
  }
}

}  // namespace
}  // namespace fray::testing
