#include <fray/store/store.hpp>

#include "postgres_store.hpp"
#include "rocks_store.hpp"

namespace fray {
namespace {

/// Any other URL is refused, or a slip would make an empty store in a folder named after a password.
bool names_a_database(const std::string& location) {
  if (location.starts_with("postgresql://") || location.starts_with("postgres://")) return true;
  if (location.find("://") == std::string::npos) return false;

  throw StoreError("a store is a folder, or a URL that begins with postgresql://");
}

}  // namespace

std::unique_ptr<Store> open_store(const std::string& location, std::chrono::milliseconds lease) {
  return names_a_database(location) ? open_postgres_store(location, lease) : open_rocks_store(location);
}

std::unique_ptr<StoreReader> read_store(const std::string& location) {
  return names_a_database(location) ? read_postgres_store(location) : read_rocks_store(location);
}

}  // namespace fray
