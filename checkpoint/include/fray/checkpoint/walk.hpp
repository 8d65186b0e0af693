// Finds every value of some types, however deep it lies in what a checkpoint could hold.
//
// The visitor has an operator() for each type that it wants, which takes a reference and may change the value. The walk
// does not go into those, nor follow a pointer that is raw or shared.
#pragma once

#include <concepts>
#include <string>
#include <utility>

#include <fray/checkpoint/kinds.hpp>

namespace fray::checkpoint {

template <class T>
concept Leaf =
    std::is_scalar_v<T> || kIs<T, std::chrono::duration> || kIs<T, std::chrono::time_point> ||
    kIs<T, std::shared_ptr> || Bits<T> || Set<T> || std::same_as<T, std::string> || std::same_as<T, std::vector<bool>>;

template <class T, class Visitor>
void walk(T& value, Visitor& visitor);

/// For a visitor that wants a struct, and what is in it as well.
template <class T, class Visitor>
void walk_fields(T& value, Visitor& visitor) {
  const auto each = [&](auto&... fields) { (walk(fields, visitor), ...); };
  visit_fields(value, each);
}

template <class Map, class Visitor>
void walk_keys(Map& map, Visitor& visitor) {
  for (Map before = std::exchange(map, {}); !before.empty();) {
    auto node = before.extract(before.begin());
    visitor(node.key());
    map.insert(std::move(node));
  }
}

template <class T, class Visitor>
void walk(T& value, Visitor& visitor) {
  if constexpr (std::invocable<Visitor&, T&>) {
    visitor(value);
  } else if constexpr (kIs<T, std::optional> || kIs<T, std::unique_ptr>) {
    if (value) walk(*value, visitor);
  } else if constexpr (kIs<T, std::variant>) {
    std::visit([&](auto& held) { walk(held, visitor); }, value);
  } else if constexpr (Mapping<T>) {
    if constexpr (std::invocable<Visitor&, typename T::key_type&>) walk_keys(value, visitor);
    for (auto& entry : value) walk(entry.second, visitor);
  } else if constexpr (Items<T> && !Leaf<T>) {
    for (auto& item : value) walk(item, visitor);
  } else if constexpr (!Leaf<T>) {
    walk_fields(value, visitor);
  }
}

}  // namespace fray::checkpoint
