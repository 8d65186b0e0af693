// Runs a store on a thread of its own, so that no tick waits for a disk.
//
// A load sees every save made before it, written yet or not. Only the newest save of a character waits, and one that
// fails is tried again until it is written.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <fray/store/store.hpp>

namespace fray {

struct Loaded {
  std::uint64_t request = 0;
  /// None for a character that was never saved, or after an error.
  std::optional<std::string> bytes;
  /// Empty unless the store failed.
  std::string error;
};

struct StoreStatus {
  std::uint64_t saved = 0;
  std::size_t unsaved = 0;
  /// Why the latest write failed; empty once one succeeds.
  std::string error;
};

/// For use from one thread.
class StoreQueue {
 public:
  explicit StoreQueue(std::unique_ptr<Store> store, std::size_t max_waiting = 65536);
  StoreQueue(const StoreQueue&) = delete;
  StoreQueue& operator=(const StoreQueue&) = delete;
  /// Makes one last try at what is unsaved.
  ~StoreQueue();

  /// False if `max_waiting` loads and saves wait already. Saves are never refused: it is by refusing loads, and so
  /// logins, that the queue stays bounded.
  [[nodiscard]] bool load(std::uint64_t request, std::string id);
  /// Returns its number, which rises from 1.
  std::uint64_t save(StoredCharacter character);
  /// Every save up to this number is on disk, or a newer one of its character is.
  std::uint64_t durable() const;

  /// The loads that have finished since the last call.
  std::vector<Loaded> take_loaded();
  StoreStatus status() const;

  /// Waits until every save so far is written. Throws StoreError if a try at them fails.
  void flush();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace fray
