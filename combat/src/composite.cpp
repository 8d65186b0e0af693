#include "composite.hpp"

#include <algorithm>
#include <cmath>

namespace fray {
namespace {

double duration_or_zero(std::optional<ClipId> id, std::span<const Clip> clips) {
  // A clip may be a single pose, which takes no time.
  return id ? static_cast<double>(std::max(Millis{1}, clips[static_cast<std::size_t>(*id)].duration).count()) : 0;
}

}  // namespace

Layout::Layout(const Composite& composite, std::span<const Clip> clips)
    : composite_(composite),
      clips_(clips),
      wind_up_(duration_or_zero(composite.wind_up, clips)),
      loop_(duration_or_zero(composite.loop, clips)),
      end_(duration_or_zero(composite.end, clips)) {
  const auto length = static_cast<double>(composite.length.count());
  const double ends = wind_up_ + end_;
  if (loop_ > 0) rounds_ = std::max<std::int64_t>(ends > 0 ? 0 : 1, std::llround((length - ends) / loop_));

  if (rounds_ > 0) {
    round_length_ = (length - ends) / static_cast<double>(rounds_);
  } else if (ends > 0) {
    stretch_ = length / ends;
  }
}

Layout::Piece Layout::operator[](std::int64_t number) const {
  const auto piece = [&](std::optional<ClipId> id, double start, double stretch) {
    return Piece{*id, &clips_[static_cast<std::size_t>(*id)], start, stretch};
  };
  const std::int64_t round = number - first_round();
  if (round < 0) return piece(composite_.wind_up, 0, stretch_);

  const double start = wind_up_ * stretch_ + round_length_ * static_cast<double>(round);
  return round < rounds_ ? piece(composite_.loop, start, round_length_ / loop_)
                         : piece(composite_.end, start, stretch_);
}

std::int64_t Layout::number_at(double time) const {
  const double past_wind_up = time - wind_up_ * stretch_;
  if (past_wind_up < 0) return 0;

  const double round = round_length_ > 0 ? std::min(past_wind_up / round_length_, static_cast<double>(rounds_)) : 0;
  return std::min(first_round() + static_cast<std::int64_t>(round), size() - 1);
}

std::int64_t Layout::after_repeats(std::int64_t number) const {
  return number < first_round() ? number + 1 : std::max(number + 1, first_round() + rounds_);
}

}  // namespace fray
