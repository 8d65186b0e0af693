// Owns a scene's VM and keeps its heap in health: it collects garbage, hands pages back, and swaps in a new VM.
#pragma once

#include <future>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "vm.hpp"

namespace fray::lua {

/// Its methods are those of Runtime.
class Upkeep {
 public:
  /// `scripts` and `rules` must outlive it.
  Upkeep(std::span<const Script> scripts, const Rules& rules, const Budget& budget);

  /// Good until the next tick or swap.
  Vm& vm() const { return *vm_; }
  Heap& heap() const { return vm_->sandbox().heap(); }

  void tick(Time now);
  void trim();
  void begin_swap();
  std::string swap();

  std::span<const HeapEvent> events() const { return events_; }

 private:
  /// The light mode, while it is spread over ticks.
  struct Trimming {
    /// The collection that was under way may have missed some garbage.
    int collections_left = 2;
    Time deadline;
  };

  std::unique_ptr<Vm> new_vm() const;
  void sample();
  /// Returns whether a collection has ended.
  bool collect();
  void hand_back();
  /// Returns why it could not.
  std::string move_state();
  void report(HeapEvent::Kind kind, std::string text, std::size_t held_before);

  std::span<const Script> scripts_;
  const Rules& rules_;
  Budget budget_;
  std::unique_ptr<Vm> vm_;

  HeapPolicy policy_;
  Time now_;
  bool collecting_ = false;
  /// When the last collection ended, and the bytes that it left.
  Time collected_;
  std::size_t settled_ = 0;
  std::optional<Trimming> trimming_;

  std::vector<HeapEvent> events_;
  std::vector<HeapEvent> coming_;

  /// Last, since its thread reads the members above and its destructor waits for that thread.
  std::future<std::unique_ptr<Vm>> spare_;
};

}  // namespace fray::lua
