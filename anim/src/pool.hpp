// The cache's bounded pool of descriptors: which raw ids have actions in it, and which can be given up for another.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <map>
#include <set>

namespace fray::anim {

/// Where something stands in line for eviction: decorative ones first, then the longest unused.
struct Rank {
  bool essential = true;
  std::uint64_t used = 0;
  /// Of what it ranks.
  std::uint64_t key = 0;

  friend auto operator<=>(const Rank&, const Rank&) = default;
};

class DescriptorPool {
 public:
  /// A raw id, by any number of its own.
  using Part = std::uint64_t;

  explicit DescriptorPool(std::size_t capacity) : capacity_(capacity) {}

  std::size_t size() const { return slots_.size(); }
  bool has_room_for(Part part) const { return slots_.size() < capacity_ || slots_.contains(part); }
  /// The actions of the descriptor to give up first; null if each has one that is busy.
  const std::set<std::uint64_t>* idlest() const;

  /// An action is entered in each new state, having left the one before. A part's first takes a descriptor.
  void enter(Part part, bool essential, std::uint64_t hash, bool busy, std::uint64_t now);
  void leave(Part part, bool busy);
  /// Of one that is not busy. A part's last frees its descriptor.
  void remove(Part part, std::uint64_t hash);

 private:
  struct Slot {
    std::set<std::uint64_t> actions;
    /// How many are loading, in use or pinned.
    std::size_t busy = 0;
    Rank rank;
  };

  std::size_t capacity_;
  std::map<Part, Slot> slots_;
  std::set<Rank> idle_;
};

}  // namespace fray::anim
