// The memory of a Lua VM: its figures, a map of it, and the rule for when to defragment it. docs/heap.md explains them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include <fray/combat/units.hpp>

namespace fray::lua {

/// In bytes. What is held but neither in use nor free is lost to rounding and bookkeeping.
struct HeapFigures {
  /// Taken from the system, and not handed back.
  std::size_t held = 0;
  /// What Lua asked for, with the garbage that it has yet to collect. The memory limit is on this.
  std::size_t in_use = 0;
  /// Held, and ready for a new block.
  std::size_t free = 0;
  std::size_t largest_free = 0;

  /// 1 - largest_free / free, or 0 if nothing is free.
  double fragmentation() const;
  /// free / held, or 0 if nothing is held.
  double waste() const;

  bool operator==(const HeapFigures&) const = default;
};

/// The held memory from end to end, in cells of one size, of which the last may be short.
struct HeapMap {
  static constexpr std::size_t kMaxCells = 1024;

  std::size_t cell_bytes = 0;
  /// The percentage of each cell that is not free. It is 0 only if all is free, and 100 only if none is.
  std::vector<std::uint8_t> cells;
};

struct HeapSettings {
  Millis sample_every{5000};
  /// With less free than this, nothing is warned of or defragmented: any heap of small blocks has high fragmentation.
  std::size_t min_free = std::size_t{16} * 1024 * 1024;
  double warn_fragmentation = 0.7;
  /// Defragment at this fragmentation, if the largest free block is under `small_block`.
  double defragment_fragmentation = 0.8;
  std::size_t small_block = std::size_t{512} * 1024;
  /// Or at this waste.
  double defragment_waste = 0.7;
  /// The least time between two runs, and between two warnings.
  Millis pause{60'000};
};

/// Says when to look at a heap and what to do about it. It reads no clock and touches no heap.
class HeapPolicy {
 public:
  struct Verdict {
    /// Once each time that fragmentation rises to the mark.
    bool warn = false;
    /// Run the light mode, and then the full one if `needs_defragmenting` still holds.
    bool defragment = false;
  };

  explicit HeapPolicy(const HeapSettings& settings) : settings_(settings) {}

  /// Whether it is time for a sample.
  bool due(Time now) const;
  /// A verdict to defragment starts the pause.
  Verdict sample(Time now, const HeapFigures& figures);
  /// Whether the figures are past either mark, whatever the pause.
  bool needs_defragmenting(const HeapFigures& figures) const;
  /// Starts the pause anew: for the end of a run, or one that was asked for by hand.
  void ran(Time now) { ran_ = now; }

 private:
  HeapSettings settings_;
  std::optional<Time> sampled_;
  std::optional<Time> warned_;
  std::optional<Time> ran_;
  /// Whether fragmentation has stayed at the mark since the last warning.
  bool known_ = false;
};

}  // namespace fray::lua
