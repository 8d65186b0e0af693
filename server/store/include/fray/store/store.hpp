// Where characters are kept: opaque bytes under the studio's own ids.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>

namespace fray {

struct StoreError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct StoredCharacter {
  std::string id;
  std::string bytes;
};

/// Calls block, and throw StoreError. A scene reaches a store only through a StoreQueue.
class Store {
 public:
  virtual ~Store() = default;

  /// None only if the character was never saved.
  virtual std::optional<std::string> load(const std::string& id) = 0;
  /// All or none, and on disk when it returns.
  virtual void save(std::span<const StoredCharacter> characters) = 0;
};

/// Opens the RocksDB store in `folder`, making one only if the folder is absent or empty.
/// A store that is damaged, in use or of a later version is a StoreError, and is left as it is.
std::unique_ptr<Store> open_rocks_store(const std::filesystem::path& folder);

}  // namespace fray
