// Of a crowd in the nine cells, the few groups that could be chosen, found at a cost that the cap bounds.
//
// Lone subjects of one kind get places in order of rank. So once a circle holds as many of them as a view can, none
// that is more than the margin beyond it has a chance, unless it has a priority. Choosing from a shortlist therefore
// gives the same view as choosing from everyone.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "crowd.hpp"
#include "population.hpp"
#include "sight.hpp"
#include "views.hpp"

namespace fray::aoi {

class Shortlist {
 public:
  /// Both must outlive it.
  Shortlist(const Settings& settings, const Population& population);

  /// For whenever the population may have changed.
  void forget_crowds() { arranged_ = 0; }

  /// Whether the nine cells hold so many that a shortlist saves time.
  bool pays(const Sight& sight) const;
  /// Each group once, until the next call. `circles` comes in as a guess, and leaves as a better one.
  std::span<const Group> make(const View& view, const Sight& sight, Circles& circles);

 private:
  struct Arranged {
    Cell cell;
    Crowd crowd;
  };

  void find_crowds(Block cells);
  /// Lists the lone ones of a kind up to some distance, and returns that.
  float list_nearest(const Sight& sight, bool players, float& circle);
  /// Returns how many of those that it lists are also within `circle`.
  std::size_t list_within(Point from, bool players, float circle, float distance);
  void list_favoured(const View& view, const Sight& sight, Circles listed);

  const Settings* settings_;
  const Population* population_;
  Room empty_room_;

  /// The first `arranged_` are up to date.
  std::vector<Arranged> crowds_;
  std::size_t arranged_ = 0;
  /// By cell: where in `crowds_` it is, if the entry there is its own.
  std::vector<std::uint32_t> positions_;
  /// Those of the observer in hand.
  std::vector<std::uint32_t> around_;

  /// The list is the first `size_`. It is long enough for every subject and one more.
  std::vector<Group> list_;
  std::size_t size_ = 0;
};

}  // namespace fray::aoi
