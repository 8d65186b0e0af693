#include "postgres_store.hpp"

#include <fray/store/sql.hpp>

#include "postgres_link.hpp"

namespace fray {
namespace {

using Row = PostgresLink::Row;

constexpr int kSchemaVersion = 1;

std::string bytea(std::string_view bytes) {
  constexpr std::string_view kDigits = "0123456789abcdef";

  std::string text = "\\x";
  text.reserve(2 * bytes.size() + 2);
  for (const unsigned char byte : bytes) {
    text += kDigits[byte >> 4];
    text += kDigits[byte & 15];
  }
  return text;
}

/// Within an array, its backslash needs another.
std::string bytea_item(std::string_view bytes) {
  return '\\' + bytea(bytes);
}

template <class Item>
std::string array_of(std::span<const Store::Write> writes, Item item) {
  std::string text = "{";
  for (const Store::Write& write : writes) text.append(text.size() > 1 ? "," : "").append(item(write));
  return text + '}';
}

class PostgresReader final : public StoreReader {
 public:
  explicit PostgresReader(const std::string& url) : link(url) {}

  void check_format() {
    int version = 0;
    link.run(sql::format, {}, [&](const Row& row) { version = std::stoi(std::string{row[0].value()}); });

    if (version <= 0) link.fail("is damaged: its table fray_format has no version");
    if (version > kSchemaVersion) {
      link.fail("was written by a later version of fray: it has format " + std::to_string(version) +
                ", and this version reads up to " + std::to_string(kSchemaVersion));
    }
    // A table that has gone is found out now, and not at the first login.
    read("");
  }

  std::optional<std::string> read(const std::string& id) override {
    std::optional<std::string> bytes;
    link.run(sql::read, {bytea(id)}, [&](const Row& row) { bytes = row[0]; });
    return bytes;
  }

  void scan(const Visit& visit) override {
    link.run(sql::scan, {}, [&](const Row& row) { visit(row[0].value(), row[1].value()); });
  }

  PostgresLink link;
};

class PostgresStore final : public Store {
 public:
  PostgresStore(const std::string& url, std::chrono::milliseconds lease) : reader_(url), lease_(lease) {
    link_.run(sql::schema);
    reader_.check_format();
    link_.run(sql::enrol, {}, [&](const Row& row) { owner_ = row[0].value(); });
    renew();
  }
  PostgresStore(const PostgresStore&) = delete;
  PostgresStore& operator=(const PostgresStore&) = delete;

  ~PostgresStore() override {
    try {
      link_.run(sql::retire, {owner_});
    } catch (const StoreError&) {
      // Its characters are free all the same once the lease runs out.
      return;
    }
  }

  std::optional<std::string> read(const std::string& id) override { return reader_.read(id); }
  void scan(const Visit& visit) override { reader_.scan(visit); }

  Claimed claim(const std::string& id) override {
    Claimed claimed;
    link_.run(sql::claim, {owner_, bytea(id)}, [&](const Row& row) {
      claimed.epoch = std::stoull(std::string{row[0].value()});
      claimed.bytes = row[1];
    });

    if (claimed.epoch == 0) throw CharacterInUse("the character \"" + id + "\" is in use on a shard");
    return claimed;
  }

  std::vector<std::string> write(std::span<const Write> writes) override {
    std::vector<std::string> stale;
    link_.run(sql::write,
              {owner_, array_of(writes, [](const Write& each) { return bytea_item(each.id); }),
               array_of(writes, [](const Write& each) { return std::to_string(each.epoch); }),
               array_of(writes, [](const Write& each) { return std::to_string(each.serial); }),
               array_of(writes, [](const Write& each) { return each.bytes ? bytea_item(*each.bytes) : "NULL"; }),
               array_of(writes, [](const Write& each) { return each.release ? "t" : "f"; })},
              [&](const Row& row) { stale.emplace_back(row[0].value()); });
    return stale;
  }

  std::optional<std::chrono::milliseconds> renew() override {
    link_.run(sql::renew, {owner_, std::to_string(lease_.count())});
    return lease_;
  }

 private:
  PostgresReader reader_;
  PostgresLink& link_ = reader_.link;
  std::chrono::milliseconds lease_;
  std::string owner_;
};

}  // namespace

std::unique_ptr<Store> open_postgres_store(const std::string& url, std::chrono::milliseconds lease) {
  return std::make_unique<PostgresStore>(url, lease);
}

std::unique_ptr<StoreReader> read_postgres_store(const std::string& url) {
  auto reader = std::make_unique<PostgresReader>(url);
  reader->check_format();
  return reader;
}

}  // namespace fray
