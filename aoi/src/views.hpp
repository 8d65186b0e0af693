// Every observer's view and, the other way round, every subject's watchers. The two always agree, so that a change to
// a subject finds the views it disturbs without a search.
#pragma once

#include <span>
#include <vector>

#include <fray/aoi/interest.hpp>

#include "room.hpp"
#include "ties.hpp"
#include "turns.hpp"

namespace fray::aoi {

/// A radius for the lone players of a crowd, and one for its lone NPCs.
struct Circles {
  float players = 0;
  float npcs = 0;
};

struct View {
  Id observer = kNobody;
  /// Must be chosen again in the next update, whether or not it is its turn.
  bool disturbed = true;
  Turns::Phase phase = 0;
  Ties ties;
  /// What the last choice left free.
  Room room;
  /// About how wide a circle held enough to fill it, when it was last in a crowd.
  Circles circles;
  std::vector<Slot> slots;
  /// Removed subjects that still have a slot. Their ids may be somebody else's by now.
  std::vector<Id> removed;
};

/// What a view should hold next.
struct Selection {
  struct Seen {
    Id subject = kNobody;
    std::uint8_t tier = 0;
  };

  /// One for each slot of the view: its subject if that stays, or else nobody.
  std::vector<Seen> staying;
  /// Each vehicle is before its riders.
  std::vector<Seen> entering;
  Room room;
  Circles circles;
};

class Views {
 public:
  /// Makes room for ids below `limit`.
  void grow(std::size_t limit);

  /// These four take any id. A view stays where it is until the next open() or close().
  View* find(Id observer);
  const View* find(Id observer) const;
  std::span<const Id> watchers(Id subject) const;
  bool holds(Id observer, Id subject) const;
  std::span<View> all() { return views_; }

  void open(Id observer, Turns::Phase phase, std::uint32_t cap);
  /// Does nothing for a subject without a view, and neither does disturb().
  void close(Id observer);
  void disturb(Id observer);
  void disturb_watchers(Id subject);
  /// Has every view that holds a removed subject drop it in the next update.
  void forget(Id subject);

  /// The steps of a refresh, in order. The selection is made after the first.
  static void drop_removed(View& view, std::vector<Change>& changes);
  void drop_unchosen(View& view, const Selection& selection, std::vector<Change>& changes);
  void seat_newcomers(View& view, const Selection& selection, std::uint32_t update, std::vector<Change>& changes);

  void visit_state(auto& visit) { visit(views_, view_index_, watchers_); }

 private:
  static constexpr std::uint32_t kNoView = kNobody;

  void unwatch(Id observer, Id subject);

  std::vector<View> views_;
  /// Both by id.
  std::vector<std::uint32_t> view_index_;
  std::vector<std::vector<Id>> watchers_;
};

}  // namespace fray::aoi
