// A store in memory, which a test can break, stall in the middle of a call, or take a character from.
#pragma once

#include <condition_variable>
#include <map>
#include <mutex>

#include <fray/store/store.hpp>

namespace fray::testing {

/// What the store holds, and how it behaves. The store's thread shares it.
class Disk {
 public:
  using Records = std::map<std::string, std::string>;
  /// Whether a call fails is settled as it begins.
  enum class Calls : std::uint8_t { work, fail, hang, hang_and_fail };

  void set_loads(Calls calls) { change(loads_, calls); }
  void set_writes(Calls calls) { change(writes_, calls); }
  void set_full(bool full) { set_writes(full ? Calls::fail : Calls::work); }
  void set_renewals(Calls calls) { change(renewals_, calls); }
  void set_lease(std::optional<std::chrono::milliseconds> lease) { change(lease_, lease); }

  void write(const std::string& id, const std::string& bytes) {
    const std::scoped_lock lock{mutex_};
    records_[id] = bytes;
  }
  /// Another shard has it from now on.
  void take_away(const std::string& id) {
    const std::scoped_lock lock{mutex_};
    epochs_[id] = kElsewhere;
  }

  Records records() { return copy(records_); }
  /// Those that held a record.
  std::vector<Records> batches() { return copy(batches_); }
  bool claimed(const std::string& id) { return copy(epochs_).contains(id); }

  /// Waits until this many writes of records have begun.
  void await_writes(int count) {
    std::unique_lock lock{mutex_};
    changed_.wait(lock, [&] { return writes_begun_ >= count; });
  }

  std::unique_ptr<Store> open() { return std::make_unique<Opened>(*this); }

 private:
  static constexpr std::uint64_t kElsewhere = UINT64_MAX;

  class Opened final : public Store {
   public:
    explicit Opened(Disk& disk) : disk_(disk) {}

    std::optional<std::string> read(const std::string& id) override {
      const Records all = disk_.records();
      return all.contains(id) ? std::optional{all.at(id)} : std::nullopt;
    }
    void scan(const Visit& visit) override {
      for (const auto& [id, bytes] : disk_.records()) visit(id, bytes);
    }

    Claimed claim(const std::string& id) override {
      std::unique_lock lock{disk_.mutex_};
      disk_.obey(lock, disk_.loads_, "a bad sector in /srv/saves");
      if (disk_.epochs_[id] == kElsewhere) throw CharacterInUse("it is elsewhere");

      const auto found = disk_.records_.find(id);
      return {disk_.epochs_[id] = ++disk_.last_epoch_,
              found == disk_.records_.end() ? std::nullopt : std::optional{found->second}};
    }

    std::vector<std::string> write(std::span<const Write> writes) override {
      Records batch;
      for (const Write& write : writes) {
        if (write.bytes) batch[write.id] = *write.bytes;
      }

      std::unique_lock lock{disk_.mutex_};
      if (!batch.empty()) {
        ++disk_.writes_begun_;
        disk_.obey(lock, disk_.writes_, "the disk is full");
      }

      std::vector<std::string> stale;
      for (const Write& write : writes) {
        if (!disk_.epochs_.contains(write.id) || disk_.epochs_[write.id] != write.epoch) stale.push_back(write.id);
      }
      if (!stale.empty()) return stale;

      for (const Write& write : writes) {
        if (write.bytes) disk_.records_[write.id] = *write.bytes;
        if (write.release) disk_.epochs_.erase(write.id);
      }
      if (!batch.empty()) disk_.batches_.push_back(std::move(batch));
      return {};
    }

    std::optional<std::chrono::milliseconds> renew() override {
      std::unique_lock lock{disk_.mutex_};
      disk_.obey(lock, disk_.renewals_, "the database is down");
      return disk_.lease_;
    }

   private:
    Disk& disk_;
  };

  template <class Field>
  void change(Field& field, const Field& value) {
    const std::scoped_lock lock{mutex_};
    field = value;
    changed_.notify_all();
  }

  template <class Field>
  Field copy(const Field& field) {
    const std::scoped_lock lock{mutex_};
    return field;
  }

  void obey(std::unique_lock<std::mutex>& lock, const Calls& calls, const char* failure) {
    const bool fails = calls == Calls::fail || calls == Calls::hang_and_fail;
    changed_.notify_all();
    changed_.wait(lock, [&] { return calls != Calls::hang && calls != Calls::hang_and_fail; });
    if (fails) throw StoreError(failure);
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  Calls loads_ = Calls::work;
  Calls writes_ = Calls::work;
  Calls renewals_ = Calls::work;
  std::optional<std::chrono::milliseconds> lease_;

  Records records_;
  std::vector<Records> batches_;
  std::map<std::string, std::uint64_t> epochs_;
  std::uint64_t last_epoch_ = 0;
  int writes_begun_ = 0;
};

}  // namespace fray::testing
