// Seeded random numbers (SplitMix64) that are the same on every platform, which the standard distributions are not.
#pragma once

#include <cstdint>

namespace fray {

class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  std::uint64_t next() {
    std::uint64_t bits = state_ += 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31U);
  }

  /// In [0, 1).
  double unit() { return static_cast<double>(next() >> 11U) * 0x1p-53; }
  double between(double low, double high) { return low + (high - low) * unit(); }
  /// In [0, count).
  std::uint64_t below(std::uint64_t count) { return next() % count; }
  bool chance(double probability) { return unit() < probability; }

  void visit_state(auto& visit) { visit(state_); }

 private:
  std::uint64_t state_;
};

}  // namespace fray
