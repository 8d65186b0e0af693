// Runs a store on a thread of its own, so that no tick waits for a disk, and keeps its lease.
//
// A load sees every save made before it, written yet or not. Only the newest save of a character waits, and one that
// fails is tried again until it is written. Saves reach the disk in the order made, and those of one call together.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <fray/store/shared_store.hpp>

namespace fray {

/// The right to save a character. Once the last copy is gone and its saves are written, the character is released.
using Claim = std::shared_ptr<const std::uint64_t>;

struct Loaded {
  std::uint64_t request = 0;
  /// None for a character that was never saved, or after an error.
  std::optional<std::string> bytes;
  /// Null after an error.
  Claim claim;
  /// Empty unless the store failed, or the character is `in_use` on another shard.
  std::string error;
  bool in_use = false;
  /// That shard, if the store is shared. It may have no listing.
  std::optional<ShardId> holder;
};

/// A character's bytes, on their way to the store.
struct Save {
  std::string id;
  std::string bytes;
  Claim claim;
};

struct StoreStatus {
  std::uint64_t saved = 0;
  std::size_t unsaved = 0;
  /// Why the latest write, renewal of the lease or exchange of letters failed; empty once one succeeds.
  std::string error;
};

class StoreQueue {
 public:
  /// A save that is `refused` cannot be counted on: one of its characters has had another owner since.
  enum class Fate : std::uint8_t { waiting, written, refused };

  explicit StoreQueue(std::unique_ptr<Store> store, std::size_t max_waiting = 65536);
  StoreQueue(const StoreQueue&) = delete;
  StoreQueue& operator=(const StoreQueue&) = delete;
  /// Makes one last try at what is unsaved.
  ~StoreQueue();

  /// Claims the character, which ends any earlier claim on it. False if `max_waiting` loads and saves wait already.
  /// Saves are always taken: it is by refusing loads, and so logins, that the queue stays bounded.
  [[nodiscard]] bool load(std::uint64_t request, std::string id);
  /// Both return the save's number, which rises from 1. Several are written all or none.
  std::uint64_t save(Save character);
  std::uint64_t save_together(std::vector<Save> characters);
  /// Spends the claim as if its last copy were gone. The number's fate is `written` once the store has freed the
  /// character, or `refused` if the claim was no longer good, or the character is loaded again first.
  std::uint64_t release(const std::string& id, const Claim& claim);
  /// A save also counts as written once newer ones of its characters are.
  Fate fate(std::uint64_t save) const;

  /// The loads that have finished since the last call. One whose character was lost meanwhile is an error.
  std::vector<Loaded> take_loaded();
  /// Claimed characters that must stop being played, each given once: a save of theirs was refused, or the lease is
  /// about to run out. In the second case a last save still counts, unless another owner comes first.
  /// The lease is judged by the clock at this call, so call it before each step.
  std::vector<std::string> take_lost();
  StoreStatus status() const;

  /// Waits until no save so far is waiting. Throws StoreError if a try at them fails once `patience` has passed.
  void flush(std::chrono::milliseconds patience = {});

  // ---- Among shards ----

  /// Whether the store is a SharedStore. If not, there are no listings or letters, and hand_over() must not be called.
  bool shared() const;
  /// The same for the queue's whole life, even after its lease has run out and been taken up again.
  ShardId shard() const;

  /// The latest counts. It is written if it has changed, at most four times a second. `shard` and `silent` are ignored.
  void advertise(Listing listing);
  /// Of the shards whose leases hold, this one included, as of the last second. None while the store is out of reach.
  std::vector<Listing> listings() const;

  /// It arrives at most once, and after those sent before it. It is dropped if the store is out of reach.
  void send(ShardId to, std::string bytes);
  std::vector<Letter> take_letters();

  /// A save that also makes the characters `to`'s, which can then load() them, and sends it the letter: all or none.
  /// If `to`'s lease has run out they are saved and released, and no letter is sent.
  ///
  /// Their claims are spent at this call, whatever its fate: they save nothing, release nothing and are never reported
  /// lost. If it is refused, those that are still this shard's are released as last written.
  std::uint64_t hand_over(std::vector<Save> characters, ShardId to, std::string letter);

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace fray
