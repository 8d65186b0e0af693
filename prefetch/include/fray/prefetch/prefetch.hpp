// Asks for memory before it is needed. It changes no result.
//
// Between two ticks the kernel's work on sockets empties the caches, so a tick spends most of its time waiting for one
// line of memory after another. Asked for together, a batch of lines takes little longer than one.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

namespace fray {

template <class Item>
void prefetch_all(std::span<const Item> items) {
  constexpr std::size_t kLine = 64;
  const auto bytes = std::as_bytes(items);
  if (bytes.empty()) return;

  for (std::size_t at = 0; at < bytes.size(); at += kLine) __builtin_prefetch(&bytes[at]);
  __builtin_prefetch(&bytes.back());
  // g++ takes a function that only prefetches to have no effect, and drops the calls to it.
  asm volatile("");
}

template <class Object>
void prefetch(const Object& object) {
  prefetch_all(std::span{&object, 1});
}

/// Calls `use` with each item in order, after `ask` has been called with all of that item's batch.
template <class Item, class Ask, class Use>
void for_each_prefetched(std::span<Item> items, const Ask& ask, const Use& use) {
  constexpr std::size_t kBatch = 16;
  for (std::size_t first = 0; first < items.size(); first += kBatch) {
    const std::span<Item> batch = items.subspan(first, std::min(kBatch, items.size() - first));
    for (Item& item : batch) ask(item);
    for (Item& item : batch) use(item);
  }
}

}  // namespace fray
