// Where each clip of a composite lies within its length.
#pragma once

#include <fray/combat/acting.hpp>

namespace fray {

/// The clips are numbered in the order played, with a number for each round of the loop.
class Layout {
 public:
  struct Piece {
    ClipId id{};
    const Clip* clip = nullptr;
    double start = 0;
    /// The composite's milliseconds for each of the clip's.
    double stretch = 1;
  };

  Layout(const Composite& composite, std::span<const Clip> clips);

  /// Its clips' durations added up, each once.
  Millis natural_length() const { return Millis{std::llround(wind_up_ + loop_ + end_)}; }
  std::int64_t size() const { return first_round() + rounds_ + (composite_.end ? 1 : 0); }
  Piece operator[](std::int64_t number) const;
  /// The piece that holds a moment, or else the first or the last. There must be one.
  std::int64_t number_at(double time) const;
  /// The next after a piece that is of another clip.
  std::int64_t after_repeats(std::int64_t number) const;

 private:
  std::int64_t first_round() const { return composite_.wind_up ? 1 : 0; }

  const Composite& composite_;
  std::span<const Clip> clips_;
  /// The clips' own durations; 0 for one that is absent.
  double wind_up_;
  double loop_;
  double end_;
  std::int64_t rounds_ = 0;
  double round_length_ = 0;
  /// Of the wind-up and the end.
  double stretch_ = 1;
};

}  // namespace fray
