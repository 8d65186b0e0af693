// Whole stores as maps, for tests.
#pragma once

#include <map>

#include <fray/store/shared_store.hpp>

namespace fray::testing {

using Characters = std::map<std::string, std::string>;

/// Claims them, and writes and releases them as one.
inline void save(Store& store, const Characters& characters) {
  std::vector<Store::Write> writes;
  for (const auto& [id, bytes] : characters) writes.push_back({id, store.claim(id).epoch, 1, bytes, true});
  if (!store.write(writes).empty()) throw std::logic_error("a write was refused straight after its claim");
}

inline void save(Store& store, const std::string& id, const std::string& bytes) {
  save(store, Characters{{id, bytes}});
}

inline std::vector<std::string> write(Store& store, const std::vector<Store::Write>& writes) {
  return store.write(writes);
}

inline std::unique_ptr<SharedStore> as_shared(std::unique_ptr<Store> store) {
  return std::unique_ptr<SharedStore>{&dynamic_cast<SharedStore&>(*store.release())};
}

inline Characters everyone(StoreReader& store) {
  Characters all;
  store.scan([&](std::string_view id, std::string_view bytes) { all.emplace(id, bytes); });
  return all;
}

}  // namespace fray::testing
