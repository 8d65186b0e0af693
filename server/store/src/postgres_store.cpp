#include "postgres_store.hpp"

#include <map>

#include <fray/store/sql.hpp>

#include "postgres_link.hpp"
#include "postgres_post.hpp"

namespace fray {
namespace {

using Row = PostgresLink::Row;

constexpr int kSchemaVersion = 1;

/// The parameters of write.sql that come before the letters.
std::vector<std::string> parameters_of(ShardId shard, std::span<const Store::Write> writes,
                                       std::span<const SharedStore::Handover> handovers) {
  std::map<std::string_view, std::string> heir_of;
  for (const SharedStore::Handover& handover : handovers) {
    for (const std::string& id : handover.ids) heir_of[id] = parameter_of(handover.to);
  }

  pg::Array ids{pg::Array::Of::byteas};
  pg::Array epochs{pg::Array::Of::bigints};
  pg::Array serials{pg::Array::Of::bigints};
  pg::Array records{pg::Array::Of::byteas};
  pg::Array releases{pg::Array::Of::booleans};
  pg::Array heirs{pg::Array::Of::bigints};
  for (const Store::Write& write : writes) {
    ids.add(write.id);
    epochs.add(pg::bigint(write.epoch));
    serials.add(pg::bigint(write.serial));
    records.add(write.bytes);
    releases.add(pg::boolean(write.release));
    heirs.add(heir_of.contains(write.id) ? std::optional<std::string_view>{heir_of.at(write.id)} : std::nullopt);
  }
  return {parameter_of(shard), ids.bytes(),      epochs.bytes(), serials.bytes(),
          records.bytes(),     releases.bytes(), heirs.bytes()};
}

class PostgresReader final : public StoreReader {
 public:
  explicit PostgresReader(const std::string& url) : link(url) {}

  void check_format() {
    int version = 0;
    link.run(sql::format, {}, [&](const Row& row) { version = static_cast<int>(pg::read_bigint(row[0])); });

    if (version <= 0) link.fail("is damaged: its table fray_format has no version");
    if (version > kSchemaVersion) {
      link.fail("was written by a later version of fray: it has format " + std::to_string(version) +
                ", and this version reads up to " + std::to_string(kSchemaVersion));
    }
    // A table that has gone is found out now, and not at the first login.
    link.run(sql::tables);
  }

  std::optional<std::string> read(const std::string& id) override {
    std::optional<std::string> bytes;
    link.run(sql::read, {id}, [&](const Row& row) { bytes = row[0]; });
    return bytes;
  }

  void scan(const Visit& visit) override {
    link.run(sql::scan, {}, [&](const Row& row) { visit(row[0].value(), row[1].value()); });
  }

  PostgresLink link;
};

class PostgresStore final : public SharedStore {
 public:
  PostgresStore(const std::string& url, std::chrono::milliseconds lease)
      : reader_(url), lease_(lease), shard_(enrol()), post_(url, shard_) {}
  PostgresStore(const PostgresStore&) = delete;
  PostgresStore& operator=(const PostgresStore&) = delete;

  ~PostgresStore() override {
    try {
      link_.run(sql::retire, {parameter_of(shard_)});
    } catch (const StoreError&) {
      // Its characters are free all the same once the lease runs out.
      return;
    }
  }

  std::optional<std::string> read(const std::string& id) override { return reader_.read(id); }
  void scan(const Visit& visit) override { reader_.scan(visit); }

  ShardId shard() const override { return shard_; }
  Post& post() override { return post_; }
  std::uint64_t lapses() const override { return lapses_; }

  Claimed claim(const std::string& id) override {
    Sought sought = std::move(claim_all({&id, 1}).front());
    if (sought.holder != shard_) throw CharacterInUse("the character \"" + id + "\" is in use on a shard");
    return std::move(sought.claimed);
  }

  std::vector<Sought> claim_all(std::span<const std::string> ids) override {
    pg::Array array{pg::Array::Of::byteas};
    for (const std::string& id : ids) array.add(id);

    std::vector<Sought> found(ids.size());
    link_.run(sql::claim, {parameter_of(shard_), array.bytes()}, [&](const Row& row) {
      Sought& sought = found.at(pg::read_bigint(row[0]));
      sought.holder = ShardId{pg::read_bigint(row[1])};
      if (sought.holder != shard_) return;

      sought.claimed.epoch = pg::read_bigint(row[2]);
      sought.claimed.bytes = row[3];
    });
    return found;
  }

  std::vector<std::string> write(std::span<const Write> writes) override { return hand_over(writes, {}); }

  std::vector<std::string> hand_over(std::span<const Write> writes, std::span<const Handover> handovers) override {
    LetterColumns letters;
    for (const Handover& handover : handovers) post_.enclose(letters, handover.to, handover.letter);

    std::vector<std::string> parameters = parameters_of(shard_, writes, handovers);
    parameters.insert(parameters.end(), {letters.recipients.bytes(), letters.numbers.bytes(), letters.bodies.bytes()});

    std::vector<std::string> stale;
    link_.run(sql::write, parameters, [&](const Row& row) { stale.emplace_back(row[0].value()); });
    if (stale.empty() && !handovers.empty()) link_.run(sql::ring, {letters.recipients.bytes()});
    return stale;
  }

  std::optional<std::chrono::milliseconds> renew() override {
    link_.run(sql::renew, {parameter_of(shard_), pg::bigint(lease_.count())},
              [&](const Row& row) { lapses_ = pg::read_bigint(row[0]); });
    return lease_;
  }

 private:
  ShardId enrol() {
    link_.run(sql::schema);
    reader_.check_format();

    ShardId named{};
    link_.run(sql::enrol, {pg::bigint(lease_.count())},
              [&](const Row& row) { named = ShardId{pg::read_bigint(row[0])}; });
    return named;
  }

  PostgresReader reader_;
  PostgresLink& link_ = reader_.link;
  std::chrono::milliseconds lease_;
  ShardId shard_;
  PostgresPost post_;
  std::uint64_t lapses_ = 0;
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
