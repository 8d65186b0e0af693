// Where characters are kept: opaque bytes under the studio's own ids. docs/saves.md is the guide.
//
// Only a character's owner may write it. Each claim begins a new epoch, and a write counts only if it names the
// present one, so an owner that was paused or cut off cannot write over its successor.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace fray {

struct StoreError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The character is another shard's, whose lease has not run out.
struct CharacterInUse : StoreError {
  using StoreError::StoreError;
};

/// Calls block, and throw StoreError. They are for one thread at a time.
class StoreReader {
 public:
  using Visit = std::function<void(std::string_view id, std::string_view bytes)>;

  virtual ~StoreReader() = default;

  /// None only if the character was never saved.
  virtual std::optional<std::string> read(const std::string& id) = 0;
  /// Every character as of one moment, in the order of their ids' bytes. `visit` may not use this store.
  virtual void scan(const Visit& visit) = 0;
};

/// One owner's way into a store. Destroying it releases its characters. A scene reaches it only through a StoreQueue.
class Store : public StoreReader {
 public:
  struct Claimed {
    std::uint64_t epoch = 0;
    /// As from read().
    std::optional<std::string> bytes;
  };

  struct Write {
    std::string id;
    std::uint64_t epoch = 0;
    /// From 1. Within an epoch, a write is stale once one with a greater serial has been made.
    std::uint64_t serial = 0;
    /// None to leave the record as it is.
    std::optional<std::string> bytes;
    /// Ends the epoch, and frees the character for any owner.
    bool release = false;
  };

  /// Makes the character this owner's, in a new epoch even if it was so already. Throws CharacterInUse.
  virtual Claimed claim(const std::string& id) = 0;
  /// All or none, and on disk when it returns. If any is stale it writes none, and returns the ids of those that are.
  /// After an exception they may or may not have been made, and may be tried again. No id may come twice.
  [[nodiscard]] virtual std::vector<std::string> write(std::span<const Write> writes) = 0;

  /// Returns for how long, from the call, nobody else can claim this owner's characters. None means for good.
  virtual std::optional<std::chrono::milliseconds> renew() = 0;
};

/// `location` is a RocksDB store's folder, or a `postgresql://` URL. A store is made only where there is nothing. One
/// that is damaged, locked or of a later version is a StoreError, and is left as it is. A folder needs no `lease`.
std::unique_ptr<Store> open_store(const std::string& location,
                                  std::chrono::milliseconds lease = std::chrono::seconds{30});

/// Opens a store that exists, even one in use, and changes nothing in it. It need not show later writes.
std::unique_ptr<StoreReader> read_store(const std::string& location);

}  // namespace fray
