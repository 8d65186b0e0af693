// What a checkpoint can hold. These headers are fray's own, and no public header includes them.
//
// A plain struct needs no code: its fields are found. A class lists what outlasts a step, in one call:
//
//     void visit_state(auto& visit) { visit(bodies_, on_curves_); }
//
// Both are written with their count, and a reader leaves what is missing at the end as it was. So older bytes stay
// readable for as long as fields, a variant's alternatives and enumerators are only ever added at the end.
#pragma once

#include <array>
#include <bitset>
#include <chrono>
#include <cstddef>
#include <memory>
#include <optional>
#include <ranges>
#include <type_traits>
#include <typeinfo>
#include <variant>
#include <vector>

#include <boost/pfr/core.hpp>

namespace fray::checkpoint {

/// Something that outlives the state, such as a row of the rules. A pointer to one is written as its position.
struct Landmark {
  const void* address = nullptr;
  const std::type_info* type = nullptr;
};
using Landmarks = std::vector<Landmark>;

template <class T, template <class...> class Template>
inline constexpr bool kIs = false;
template <template <class...> class Template, class... Arguments>
inline constexpr bool kIs<Template<Arguments...>, Template> = true;

template <class T>
concept Bits = requires(T bits) { bits.to_ullong(); };
template <class T>
concept Tuple = requires { std::tuple_size<T>::value; };
template <class T>
concept Mapping = requires { typename T::mapped_type; };
template <class T>
concept Set = requires { typename T::key_type; } && !Mapping<T>;
/// A range that is no more than its items. One with a visit_state() has more.
template <class T>
concept Items =
    std::ranges::range<T> && !Tuple<T> && !requires(T range, void (*visit)(...)) { range.visit_state(visit); };

/// Calls `visit` once, with all the fields of a struct, a class, a tuple or an array.
template <class T>
void visit_fields(T& value, auto& visit) {
  if constexpr (requires { value.visit_state(visit); }) {
    value.visit_state(visit);
  } else if constexpr (Tuple<T>) {
    std::apply(visit, value);
  } else {
    static_assert(std::is_aggregate_v<T>, "a class in a checkpoint needs a visit_state()");
    std::apply(visit, boost::pfr::structure_tie(value));
  }
}

}  // namespace fray::checkpoint
