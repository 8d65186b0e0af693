// A store on RocksDB. A key is the kind of record, a slash, and the record's id.
#include <charconv>
#include <cstdarg>

#include <rocksdb/db.h>
#include <rocksdb/env.h>
#include <rocksdb/write_batch.h>

#include <fray/store/store.hpp>

#include "store_folder.hpp"

namespace fray {
namespace {

constexpr unsigned kFormat = 1;
constexpr const char* kFormatKey = "meta/format";
constexpr const char* kCharacterPrefix = "character/";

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
  options.write_buffer_size = std::size_t{16} * 1024 * 1024;
  return options;
}

class RocksStore final : public Store {
 public:
  explicit RocksStore(const std::filesystem::path& folder) : folder_(folder) { open(folder_.holds_store()); }

  std::optional<std::string> load(const std::string& id) override {
    // Opening it to write takes room on the disk, and players should get in while there is none.
    if (!db_) db_ = open_to_read();
    return get(*db_, kCharacterPrefix + id);
  }

  void save(std::span<const StoredCharacter> characters) override {
    rocksdb::WriteBatch batch;
    for (const auto& character : characters) {
      check(batch.Put(kCharacterPrefix + character.id, character.bytes), "cannot be written");
    }

    // After most failed writes RocksDB refuses all others until it is opened again.
    if (write_failed_) open(true);
    write(batch);
  }

 private:
  void open(bool exists) {
    db_.reset();
    const bool marked = exists && inspect();

    auto options = store_options();
    // Never for a folder with data in it: had it lost CURRENT, this would destroy the rest.
    options.create_if_missing = !exists;

    rocksdb::DB* db = nullptr;
    check(rocksdb::DB::Open(options, folder_.path(), &db), "cannot be opened");
    db_.reset(db);
    write_failed_ = false;
    if (marked) return;

    rocksdb::WriteBatch batch;
    check(batch.Put(kFormatKey, std::to_string(kFormat)), "cannot be written");
    write(batch);
  }

  std::unique_ptr<rocksdb::DB> open_to_read() const {
    rocksdb::DB* opened = nullptr;
    check(rocksdb::DB::OpenForReadOnly(store_options(), folder_.path(), &opened), "cannot be opened");
    std::unique_ptr<rocksdb::DB> db(opened);

    folder_.check_nothing_lost(db->GetLatestSequenceNumber());
    return db;
  }

  /// Judges the store read-only, since opening it to write replaces its log. False if it has never been written to.
  bool inspect() const {
    const auto db = open_to_read();
    if (db->GetLatestSequenceNumber() == 0) return false;

    const auto text = get(*db, kFormatKey);
    if (!text) folder_.fail("is a RocksDB database, but not one of fray's");

    unsigned format = 0;
    std::from_chars(text->data(), text->data() + text->size(), format);
    if (format == 0) folder_.fail("is damaged: its format version is unreadable");
    if (format > kFormat) {
      folder_.fail("was written by a later version of fray: it has format " + std::to_string(format) +
                   ", and this version reads up to " + std::to_string(kFormat));
    }
    return true;
  }

  std::optional<std::string> get(rocksdb::DB& db, const std::string& key) const {
    std::string value;
    const auto status = db.Get({}, key, &value);
    if (status.IsNotFound()) return std::nullopt;

    check(status, "cannot be read");
    return value;
  }

  void write(rocksdb::WriteBatch& batch) {
    rocksdb::WriteOptions synced;
    synced.sync = true;

    const auto status = db_->Write(synced, &batch);
    write_failed_ = !status.ok();
    check(status, "cannot be written");
    folder_.acknowledge(db_->GetLatestSequenceNumber());
  }

  void check(const rocksdb::Status& status, const char* failure) const {
    if (status.ok()) return;
    folder_.fail(std::string(status.IsCorruption() ? "is damaged" : failure) + ": " + status.ToString());
  }

  StoreFolder folder_;
  /// Empty or read-only after a failure to open it again, and then `write_failed_` holds.
  std::unique_ptr<rocksdb::DB> db_;
  bool write_failed_ = false;
};

}  // namespace

std::unique_ptr<Store> open_rocks_store(const std::filesystem::path& folder) {
  return std::make_unique<RocksStore>(folder);
}

}  // namespace fray
