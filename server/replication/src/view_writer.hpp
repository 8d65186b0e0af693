// Writes the part of a frame that brings one client's knowledge of its view up to date.
#pragma once

#include <bitset>
#include <cstdint>
#include <string>
#include <vector>

#include "bulletin.hpp"

namespace fray {

/// The tiers whose movement goes out in a frame.
struct DueTiers {
  std::bitset<256> whole;
  /// Their turn is skipped, but for those who have gone too far since their last record.
  std::bitset<256> shed;
};

/// What one client has been told of the entities in its view.
struct KnownView {
  struct Entry {
    /// The tick in which the entity took the slot; 0 while the client has none there.
    Tick since = 0;
    proto::PackedPose pose;
  };

  /// By slot, which is the alias.
  std::vector<Entry> entries;
  /// When it was last brought up to date.
  Tick tick = 0;
};

class ViewWriter {
 public:
  /// `step` is the metres in one unit of a packed position.
  ViewWriter(const Scene& scene, Bulletin& bulletin, double step) : scene_(scene), bulletin_(bulletin), step_(step) {}

  void prefetch(EntityId observer, const KnownView& known) const;
  void write(EntityId observer, KnownView& known, const DueTiers& due_tiers, std::string& frame);

 private:
  /// Finds who has left and entered, and which of those that stay have news or a movement record due.
  void compare(std::span<const aoi::Slot> slots, KnownView& known, const DueTiers& due_tiers);
  bool strayed(const proto::PackedPose& known, const proto::PackedPose& pose) const;
  /// Puts a hidden observer back into the Sides that it has been sent since the tick `told`.
  void write_followers(EntityId observer, Tick told, std::string& frame);
  void find_moves(std::span<const aoi::Slot> slots, KnownView& known);
  void find_news(std::span<const aoi::Slot> slots, Tick told);
  void write_enters(std::span<const aoi::Slot> slots, KnownView& known, std::string& frame);

  const Scene& scene_;
  Bulletin& bulletin_;
  double step_;
  /// Aliases.
  std::vector<std::uint32_t> entering_;
  std::vector<std::uint32_t> with_news_;
  std::vector<std::uint32_t> due_;
  std::vector<std::string_view> news_;
  std::string leaves_;
  std::string enter_;
  std::string riders_;
  proto::MoveWriter moves_;
};

}  // namespace fray
