// A key is the kind of record, a slash, and the record's id.
#include "rocks_store.hpp"

#include <charconv>
#include <cstdarg>
#include <thread>
#include <unordered_map>

#include <rocksdb/db.h>
#include <rocksdb/env.h>
#include <rocksdb/write_batch.h>

#include "store_folder.hpp"

namespace fray {
namespace {

constexpr unsigned kFormat = 1;
constexpr const char* kFormatKey = "meta/format";
constexpr std::string_view kCharacterPrefix = "character/";

constexpr int kTriesToRead = 100;
constexpr std::chrono::milliseconds kPauseBetweenTries{20};

/// RocksDB's own logger aborts the process when the disk is full. Whatever fails also comes back as a status.
class NoLog final : public rocksdb::Logger {
 public:
  using Logger::Logv;
  void Logv(const char* /*format*/, va_list /*arguments*/) override {}
};

rocksdb::Options store_options() {
  rocksdb::Options options;
  options.info_log = std::make_shared<NoLog>();
  // The default stops at damage in the middle of a log, and opens without the saves that follow.
  options.wal_recovery_mode = rocksdb::WALRecoveryMode::kTolerateCorruptedTailRecords;
  options.track_and_verify_wals_in_manifest = true;
  // Records are small. This bounds memory, the time to replay a log, and the disk that a log reserves.
  options.write_buffer_size = std::size_t{1024} * 1024;
  // Every few flushes rewrite the first level, so it is kept in proportion.
  options.max_bytes_for_level_base = 8 * options.write_buffer_size;
  // A reader then holds every table open, and is not disturbed when a shard deletes one.
  options.max_open_files = -1;
  return options;
}

std::string key_of(const std::string& id) {
  return std::string{kCharacterPrefix} + id;
}

/// One opening of the database. Its failures are StoreErrors that name the folder.
class Database final : public StoreReader {
 public:
  enum class Mode : std::uint8_t { read, write, create };

  Database(const StoreFolder& folder, Mode mode) : folder_(folder) {
    auto options = store_options();
    // Never for a folder with data in it: had it lost CURRENT, this would destroy the rest.
    options.create_if_missing = mode == Mode::create;

    // Read first, since a shard may go on writing.
    const std::uint64_t acknowledged = folder_.acknowledged();
    rocksdb::DB* opened = nullptr;
    check(mode == Mode::read ? rocksdb::DB::OpenForReadOnly(options, folder_.path(), &opened)
                             : rocksdb::DB::Open(options, folder_.path(), &opened),
          "cannot be opened");
    db_.reset(opened);

    if (mode == Mode::read) folder_.check_nothing_lost(db_->GetLatestSequenceNumber(), acknowledged);
    if (!blank()) check_format();
  }

  bool blank() const { return db_->GetLatestSequenceNumber() == 0; }

  std::optional<std::string> read(const std::string& id) override { return get(key_of(id)); }

  void scan(const Visit& visit) override {
    const std::unique_ptr<rocksdb::Iterator> at{db_->NewIterator({})};
    for (at->Seek(kCharacterPrefix); at->Valid() && at->key().starts_with(kCharacterPrefix); at->Next()) {
      visit(at->key().ToStringView().substr(kCharacterPrefix.size()), at->value().ToStringView());
    }
    check(at->status(), "cannot be read");
  }

  void put(const std::vector<std::pair<std::string, std::string_view>>& values) {
    rocksdb::WriteBatch batch;
    for (const auto& [key, value] : values) check(batch.Put(key, value), "cannot be written");

    rocksdb::WriteOptions synced;
    synced.sync = true;
    check(db_->Write(synced, &batch), "cannot be written");
    folder_.acknowledge(db_->GetLatestSequenceNumber());
  }

 private:
  void check_format() const {
    const auto text = get(kFormatKey);
    if (!text) folder_.fail("is a RocksDB database, but not one of fray's");

    unsigned format = 0;
    std::from_chars(text->data(), text->data() + text->size(), format);
    if (format == 0) folder_.fail("is damaged: its format version is unreadable");
    if (format > kFormat) {
      folder_.fail("was written by a later version of fray: it has format " + std::to_string(format) +
                   ", and this version reads up to " + std::to_string(kFormat));
    }
  }

  std::optional<std::string> get(const std::string& key) const {
    std::string value;
    const auto status = db_->Get({}, key, &value);
    if (status.IsNotFound()) return std::nullopt;

    check(status, "cannot be read");
    return value;
  }

  void check(const rocksdb::Status& status, const char* failure) const {
    if (status.ok()) return;
    folder_.fail(std::string(status.IsCorruption() ? "is damaged" : failure) + ": " + status.ToString());
  }

  const StoreFolder& folder_;
  std::unique_ptr<rocksdb::DB> db_;
};

/// The folder's lock leaves it the only owner, so its epochs need not outlast it, and a claim writes nothing.
class RocksStore final : public Store {
 public:
  explicit RocksStore(const std::filesystem::path& folder) : folder_(folder, StoreFolder::Access::write) {
    open_to_write(folder_.holds_store());
  }

  std::optional<std::string> read(const std::string& id) override { return readable().read(id); }
  void scan(const Visit& visit) override { readable().scan(visit); }

  Claimed claim(const std::string& id) override {
    Claimed claimed{++last_epoch_, read(id)};
    tenures_[id] = {claimed.epoch};
    return claimed;
  }

  std::vector<std::string> write(std::span<const Write> writes) override {
    std::vector<std::string> stale;
    std::vector<std::pair<std::string, std::string_view>> records;
    for (const Write& write : writes) {
      if (!current(write)) stale.push_back(write.id);
      if (write.bytes) records.emplace_back(key_of(write.id), *write.bytes);
    }
    if (!stale.empty()) return stale;

    if (!records.empty()) {
      if (!writable_) open_to_write(true);
      // After most failed writes RocksDB refuses all others until it is opened again.
      writable_ = false;
      database_->put(records);
      writable_ = true;
    }

    for (const Write& write : writes) {
      tenures_[write.id].serial = write.serial;
      if (write.release) tenures_.erase(write.id);
    }
    return {};
  }

  std::optional<std::chrono::milliseconds> renew() override { return std::nullopt; }

 private:
  struct Tenure {
    std::uint64_t epoch = 0;
    std::uint64_t serial = 0;
  };

  bool current(const Write& write) const {
    const auto held = tenures_.find(write.id);
    return held != tenures_.end() && held->second.epoch == write.epoch && held->second.serial <= write.serial;
  }

  void open_to_write(bool exists) {
    // It is judged read-only first, since opening it to write replaces its log.
    if (exists) database_.emplace(folder_, Database::Mode::read);
    database_.emplace(folder_, exists ? Database::Mode::write : Database::Mode::create);

    if (database_->blank()) database_->put({{kFormatKey, std::to_string(kFormat)}});
    writable_ = true;
  }

  /// Opening it to write takes room on the disk, and players should get in while there is none.
  Database& readable() { return database_ ? *database_ : database_.emplace(folder_, Database::Mode::read); }

  StoreFolder folder_;
  std::optional<Database> database_;
  bool writable_ = false;

  std::unordered_map<std::string, Tenure> tenures_;
  std::uint64_t last_epoch_ = 0;
};

/// The store as of one moment, whatever a shard does to the folder meanwhile.
class RocksReader final : public StoreReader {
 public:
  explicit RocksReader(const std::filesystem::path& folder) : folder_(folder, StoreFolder::Access::read) {
    if (!folder_.holds_store()) folder_.fail("does not exist: the folder is empty");

    for (int tries = 1; !try_to_open(tries > 2); ++tries) {
      if (tries == kTriesToRead) folder_.fail("changes too fast to be read");
      std::this_thread::sleep_for(kPauseBetweenTries);
    }
  }

  std::optional<std::string> read(const std::string& id) override { return database_->read(id); }
  void scan(const Visit& visit) override { database_->scan(visit); }

 private:
  /// RocksDB reads the manifest and then the logs. If a shard retires a log in between, its saves are silently missed,
  /// so an opening counts only if the manifest stood still. A file that is being written can also look damaged.
  bool try_to_open(bool errors_count) {
    const auto before = folder_.manifests();
    try {
      database_.emplace(folder_, Database::Mode::read);
    } catch (const StoreError&) {
      if (errors_count && folder_.manifests() == before) throw;
      return false;
    }
    return folder_.manifests() == before;
  }

  StoreFolder folder_;
  std::optional<Database> database_;
};

}  // namespace

std::unique_ptr<Store> open_rocks_store(const std::filesystem::path& folder) {
  return std::make_unique<RocksStore>(folder);
}

std::unique_ptr<StoreReader> read_rocks_store(const std::filesystem::path& folder) {
  return std::make_unique<RocksReader>(folder);
}

}  // namespace fray
