// How a game's rows are kept, and the tags that sort them into kinds.
#pragma once

#include <bitset>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace fray {

/// Rows found by id, or by their permanent key or one that they formerly had.
template <class Id, class Row>
class Table {
 public:
  Id add(Row row) {
    const auto id = static_cast<Id>(rows_.size());
    ids_[row.key] = id;
    retired_.push_back(false);
    for (const auto& key : row.formerly) {
      if (Id& named = ids_.emplace(key, id).first->second; retired(named)) named = id;
    }
    rows_.push_back(std::move(row));
    return id;
  }

  /// Holds the place of a row that a reload has removed. Its key still finds it, unless another row has that name.
  void add_retired(Row row) {
    ids_.emplace(row.key, static_cast<Id>(rows_.size()));
    retired_.push_back(true);
    rows_.push_back(std::move(row));
  }

  std::optional<Id> find(std::string_view key) const {
    const auto found = ids_.find(key);
    return found == ids_.end() ? std::nullopt : std::optional{found->second};
  }

  bool contains(Id id) const { return static_cast<std::size_t>(id) < rows_.size(); }
  bool retired(Id id) const { return retired_[static_cast<std::size_t>(id)]; }
  bool live(Id id) const { return contains(id) && !retired(id); }
  const Row& operator[](Id id) const { return rows_[static_cast<std::size_t>(id)]; }
  Row& operator[](Id id) { return rows_[static_cast<std::size_t>(id)]; }
  std::size_t size() const { return rows_.size(); }
  auto begin() const { return rows_.begin(); }
  auto end() const { return rows_.end(); }

  void visit_state(auto& visit) { visit(rows_, retired_, ids_); }

 private:
  std::vector<Row> rows_;
  std::vector<bool> retired_;
  std::map<std::string, Id, std::less<>> ids_;
};

/// A word that a game puts on skills and effects, such as "poison". Dispels, immunities, shields, triggers and talents
/// pick by tag; schools, cooldown groups and exclusive groups are tags too. It is a position in Rules::tags.
using Tag = std::size_t;
inline constexpr std::size_t kMaxTags = 256;
using Tags = std::bitset<kMaxTags>;

/// The tags that every game has. An effect restrains its bearer by having one of the first four.
inline constexpr Tag kStun = 0;
inline constexpr Tag kRoot = 1;
inline constexpr Tag kSilence = 2;
inline constexpr Tag kFear = 3;
/// Of every effect with a `slow`.
inline constexpr Tag kSlow = 4;
/// For immunities: to knockback, knock-up and pull; to interrupts; to taunts; to all damage.
inline constexpr Tag kKnock = 5;
inline constexpr Tag kInterrupt = 6;
inline constexpr Tag kTaunt = 7;
inline constexpr Tag kDamage = 8;

inline Tags tags_of(std::initializer_list<Tag> tags) {
  Tags set;
  for (const Tag tag : tags) set.set(tag);
  return set;
}

/// A skill or an effect at a rank, counted from 1. One past its last is its last. It is part of `row`.
template <class Row>
const Row& at_rank(const Row& row, std::uint32_t rank) {
  if (rank <= 1 || row.higher_ranks.empty()) return row;  // NOLINT(bugprone-return-const-ref-from-parameter)
  return rank - 2 < row.higher_ranks.size() ? row.higher_ranks[rank - 2] : row.higher_ranks.back();
}

}  // namespace fray
