// A store in a folder, for one shard at a time.
#pragma once

#include <filesystem>

#include <fray/store/store.hpp>

namespace fray {

std::unique_ptr<Store> open_rocks_store(const std::filesystem::path& folder);
std::unique_ptr<StoreReader> read_rocks_store(const std::filesystem::path& folder);

}  // namespace fray
