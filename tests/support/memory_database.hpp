// A database in memory for several shards, which a test can take down, cut a shard off from, or end a lease in.
// It keeps the same contract as PostgreSQL, and listings and lapses come to be known within milliseconds.
#pragma once

#include <condition_variable>
#include <map>
#include <mutex>
#include <utility>

#include <fray/store/shared_store.hpp>

namespace fray::testing {

/// It must outlive the stores that it opens. Any thread may use it.
class MemoryDatabase {
 public:
  std::unique_ptr<SharedStore> open(std::chrono::milliseconds lease = std::chrono::hours{1}) {
    const std::scoped_lock lock{mutex_};
    const ShardId shard{owners_.size() + 1};
    owners_[shard] = {.term = lease, .expires = Clock::now() + lease, .heard = Clock::now()};
    return std::make_unique<Opened>(*this, shard);
  }

  /// Every call fails, of all shards or of one.
  void set_down(bool down) {
    change([&] { down_ = down; });
  }
  void set_cut_off(ShardId shard, bool cut_off) {
    change([&] { owners_.at(shard).cut_off = cut_off; });
  }
  /// Ends its lease. Unless it is cut off, its next renewal tells it so and begins another.
  void expire(ShardId shard) {
    change([&] { owners_.at(shard).expires = {}; });
  }
  /// Letters vanish, those of handovers too.
  void set_losing_letters(bool losing) {
    change([&] { losing_letters_ = losing; });
  }
  /// Its next handover is made, and it is cut off before it hears so.
  void cut_off_after_handover(ShardId shard) {
    change([&] { owners_.at(shard).cut_off_after_handover = true; });
  }

  std::optional<std::string> record(const std::string& id) {
    const std::scoped_lock lock{mutex_};
    return rows_[id].record;
  }
  /// None if it is free.
  std::optional<ShardId> holder(const std::string& id) {
    const std::scoped_lock lock{mutex_};
    return alive(rows_[id].owner) ? std::optional{rows_[id].owner} : std::nullopt;
  }

 private:
  using Clock = std::chrono::steady_clock;
  using Lock = std::unique_lock<std::mutex>;

  struct Row {
    std::optional<std::string> record;
    ShardId owner{};
    std::uint64_t epoch = 0;
    std::uint64_t serial = 0;
  };

  struct Owner {
    std::chrono::milliseconds term{};
    Clock::time_point expires;
    Clock::time_point heard;
    std::uint64_t lapses = 0;
    std::uint64_t handed_over = 0;
    std::optional<Listing> listing;
    std::vector<Letter> letters;
    bool woken = false;
    bool cut_off = false;
    bool cut_off_after_handover = false;
  };

  class Opened final : public SharedStore, Post {
   public:
    Opened(MemoryDatabase& database, ShardId id) : db_(database), shard_(id), own_(database.owners_.at(id)) {}
    Opened(const Opened&) = delete;
    Opened& operator=(const Opened&) = delete;
    ~Opened() override {
      const Lock lock{db_.mutex_};
      if (!db_.down_ && !own_.cut_off) own_.expires = {};
    }

    ShardId shard() const override { return shard_; }
    Post& post() override { return *this; }
    std::uint64_t lapses() const override { return own_.lapses; }

    std::optional<std::string> read(const std::string& id) override {
      const Lock lock = reach();
      return db_.rows_[id].record;
    }

    void scan(const Visit& visit) override {
      const Lock lock = reach();
      for (const auto& [id, row] : db_.rows_) {
        if (row.record) visit(id, *row.record);
      }
    }

    Claimed claim(const std::string& id) override {
      const Sought sought = claim_all({&id, 1}).front();
      if (sought.holder != shard_) throw CharacterInUse("it is elsewhere");
      return sought.claimed;
    }

    std::vector<Sought> claim_all(std::span<const std::string> ids) override {
      const Lock lock = reach();
      std::vector<Sought> found;
      for (const std::string& id : ids) {
        Row& row = db_.rows_[id];
        const bool free = row.owner == shard_ || !db_.alive(row.owner);
        if (free) row = {row.record, shard_, row.epoch + 1};
        found.push_back({row.owner, free ? Claimed{row.epoch, row.record} : Claimed{}});
      }
      return found;
    }

    std::vector<std::string> write(std::span<const Write> writes) override {
      const Lock lock = reach();
      return apply(writes);
    }

    std::vector<std::string> hand_over(std::span<const Write> writes, std::span<const Handover> handovers) override {
      const Lock lock = reach();
      if (own_.handed_over >= writes.front().serial) return {};
      if (auto stale = apply(writes); !stale.empty()) return stale;

      own_.handed_over = writes.front().serial;
      for (const Handover& handover : handovers) {
        for (const std::string& id : handover.ids) {
          Row& row = db_.rows_[id];
          row = {row.record, db_.alive(handover.to) ? handover.to : ShardId{}, row.epoch + 1};
        }
        deliver(handover.to, handover.letter);
      }

      own_.cut_off = std::exchange(own_.cut_off_after_handover, false);
      if (own_.cut_off) throw StoreError("the connection broke");
      return {};
    }

    std::optional<std::chrono::milliseconds> renew() override {
      const Lock lock = reach();
      if (!db_.alive(shard_)) {
        ++own_.lapses;
        own_.letters.clear();
      }
      own_.heard = Clock::now();
      own_.expires = own_.heard + own_.term;
      return own_.term;
    }

   private:
    void advertise(const Listing& listing) override {
      const Lock lock = reach();
      own_.listing = listing;
      own_.heard = Clock::now();
    }

    std::vector<Listing> listings() override {
      const Lock lock = reach();
      std::vector<Listing> all;
      for (const auto& [id, owner] : db_.owners_) {
        if (!owner.listing || !db_.alive(id)) continue;

        Listing& listing = all.emplace_back(*owner.listing);
        listing.shard = id;
        listing.silent = std::chrono::floor<std::chrono::milliseconds>(Clock::now() - owner.heard);
      }
      return all;
    }

    std::chrono::milliseconds interval() const override { return std::chrono::milliseconds{10}; }

    void send(std::span<const Letter> letters) override {
      const Lock lock = reach();
      for (const Letter& letter : letters) deliver(letter.to, letter.bytes);
    }

    std::vector<Letter> receive() override {
      const Lock lock = reach();
      std::vector<Letter> letters = std::exchange(own_.letters, {});
      if (!db_.alive(shard_)) letters.clear();
      return letters;
    }

    bool wait(std::chrono::milliseconds longest) override {
      Lock lock = reach();
      db_.changed_.wait_for(lock, longest, [&] { return std::exchange(own_.woken, false) || !own_.letters.empty(); });
      return !own_.letters.empty();
    }

    void wake() override {
      db_.change([&] { own_.woken = true; });
    }

    Lock reach() const {
      Lock lock{db_.mutex_};
      if (db_.down_ || own_.cut_off) throw StoreError("the database cannot be reached");
      return lock;
    }

    std::vector<std::string> apply(std::span<const Write> writes) {
      std::vector<std::string> stale;
      for (const Write& each : writes) {
        const Row& row = db_.rows_[each.id];
        if (row.owner != shard_ || row.epoch != each.epoch || row.serial > each.serial) stale.push_back(each.id);
      }
      if (!stale.empty()) return stale;

      for (const Write& each : writes) {
        Row& row = db_.rows_[each.id];
        row = {each.bytes ? each.bytes : row.record, each.release ? ShardId{} : shard_, row.epoch, each.serial};
      }
      return {};
    }

    void deliver(ShardId to, const std::string& bytes) {
      if (db_.alive(to) && !db_.losing_letters_) db_.owners_.at(to).letters.push_back({shard_, to, bytes});
      db_.changed_.notify_all();
    }

    MemoryDatabase& db_;
    ShardId shard_;
    Owner& own_;
  };

  void change(const std::function<void()>& how) {
    const std::scoped_lock lock{mutex_};
    how();
    changed_.notify_all();
  }

  bool alive(ShardId shard) const { return owners_.contains(shard) && owners_.at(shard).expires > Clock::now(); }

  std::mutex mutex_;
  std::condition_variable changed_;
  bool down_ = false;
  bool losing_letters_ = false;
  std::map<ShardId, Owner> owners_;
  std::map<std::string, Row> rows_;
};

}  // namespace fray::testing
