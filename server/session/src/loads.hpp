// Gives each of the store's loads to whoever asked for it.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <utility>

#include <fray/store/store_queue.hpp>

namespace fray {

class Loads {
 public:
  using OnLoaded = std::function<void(const Loaded&)>;

  explicit Loads(StoreQueue* store) : store_(store) {}

  /// It needs a store, and is false if that has too much waiting. `on_loaded` runs in a later step().
  [[nodiscard]] bool load(std::string character, OnLoaded on_loaded) {
    if (!store_->load(++requests_, std::move(character))) return false;

    waiting_.emplace(requests_, std::move(on_loaded));
    return true;
  }

  void step() {
    if (store_ == nullptr) return;

    for (const Loaded& loaded : store_->take_loaded()) {
      if (const auto asked = waiting_.extract(loaded.request)) asked.mapped()(loaded);
    }
  }

 private:
  StoreQueue* store_;
  std::uint64_t requests_ = 0;
  std::map<std::uint64_t, OnLoaded> waiting_;
};

}  // namespace fray
