// A row's `ranks`: each is laid over the one before, and the result is read as a whole row.
#pragma once

#include "loading.hpp"

namespace fray::content {

inline constexpr std::uint32_t kMaxRanks = 100;

/// Calls `read` with the row at each rank, from 1. A field of a later rank lasts only for that call.
void for_each_rank(const Field& row, Loading& loading, const std::function<void(const Field&)>& read);

/// A skill or an effect with its higher ranks, each made by `read`.
template <class Row, class Read>
Row read_ranked(const Declared& declared, Loading& loading, Read read) {
  std::optional<Row> first;
  for_each_rank(declared.field, loading, [&](const Field& field) {
    Row& row = first ? first->higher_ranks.emplace_back(read(field)) : first.emplace(read(field));
    row.key = declared.field.key();
    row.formerly = declared.formerly;
  });
  return std::move(*first);
}

/// Reports a rank that the row `key` does not have.
void check_rank(const Field& field, std::uint32_t rank, std::string_view key, std::size_t ranks);

/// Counts a rank, a step or a trigger against the game's limit, as each costs far more than its few bytes of text.
/// False past it.
bool admit_part(const Field& field, Loading& loading);

}  // namespace fray::content
