// A store that many shards share. Its statements are in ../sql.
#pragma once

#include <fray/store/store.hpp>

namespace fray {

std::unique_ptr<Store> open_postgres_store(const std::string& url, std::chrono::milliseconds lease);
std::unique_ptr<StoreReader> read_postgres_store(const std::string& url);

}  // namespace fray
