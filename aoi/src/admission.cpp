#include "admission.hpp"

#include <algorithm>
#include <array>
#include <tuple>

namespace fray::aoi {
namespace {

/// Cuts ranks into bands of equal width. Any width gives the right answer, so it is set from a sample.
class Bands {
 public:
  static constexpr int kCount = 64;

  explicit Bands(std::span<const Candidate> candidates) {
    constexpr std::size_t kSamples = 16;
    const std::size_t stride = 1 + (candidates.size() / kSamples);

    float farthest = 1;
    for (std::size_t i = 0; i < candidates.size(); i += stride) farthest = std::max(farthest, candidates[i].rank);
    per_metre_ = kCount / farthest;
  }

  int of(const Candidate& candidate) const {
    return static_cast<int>(std::min(candidate.rank * per_metre_, float{kCount - 1}));
  }

 private:
  float per_metre_ = 0;
};

bool uncontested(std::span<const Candidate> candidates, const Room& room) {
  if (candidates.size() > room.total) return false;

  Headcount demand;
  for (const Candidate& candidate : candidates) demand += candidate.heads;
  return room.uncontested(demand);
}

int first_contested_band(std::span<const Candidate> candidates, Bands bands, const Room& room) {
  std::array<Headcount, Bands::kCount> histogram{};
  for (const Candidate& candidate : candidates) histogram[bands.of(candidate)] += candidate.heads;

  Headcount demand;
  for (int band = 0; band < Bands::kCount; ++band) {
    demand += histogram[band];
    if (!room.uncontested(demand)) return band;
  }
  return Bands::kCount;
}

/// std::copy_if without the branch, which a crowd makes unpredictable. `from` may be the front of `into`.
template <typename Keep>
std::span<Candidate> filter(std::span<const Candidate> from, std::span<Candidate> into, const Keep& keep) {
  std::size_t kept = 0;
  for (const Candidate& candidate : from) {
    const bool keeping = keep(candidate);
    into[kept] = candidate;
    kept += keeping ? 1 : 0;
  }
  return into.first(kept);
}

}  // namespace

std::span<const Candidate> Admission::admit(std::span<const Candidate> candidates, Room& room) {
  if (candidates.size() > winners_.size()) {
    winners_.resize(candidates.size());
    nearest_.resize(candidates.size());
    remaining_.resize(candidates.size());
  }
  winner_count_ = 0;

  // A round ends when a quota runs out or groups of some size stop fitting, so there are few.
  while (!uncontested(candidates, room)) candidates = admit_nearest(candidates, room);
  admit_each(candidates, room);

  return std::span{winners_}.first(winner_count_);
}

void Admission::admit_each(std::span<const Candidate> candidates, Room& room) {
  // A local copy stays in registers.
  Room left = room;
  for (const Candidate& candidate : candidates) {
    if (!left.fits(candidate.heads)) continue;

    left.charge(candidate.heads);
    winners_[winner_count_++] = candidate;
  }
  room = left;
}

std::span<const Candidate> Admission::admit_nearest(std::span<const Candidate> candidates, Room& room) {
  const Bands bands{candidates};
  const int contested = first_contested_band(candidates, bands, room);

  const auto nearest = filter(candidates, nearest_, [=](const Candidate& one) { return bands.of(one) <= contested; });
  const auto rivals = std::ranges::partition(nearest, [=](const Candidate& one) { return bands.of(one) < contested; });
  std::ranges::sort(rivals, [](const Candidate& a, const Candidate& b) {
    return std::tie(a.rank, a.leader) < std::tie(b.rank, b.leader);
  });

  admit_each(nearest, room);
  if (room.total == 0) return {};

  return filter(candidates, remaining_,
                [=](const Candidate& one) { return room.fits(one.heads) && bands.of(one) > contested; });
}

}  // namespace fray::aoi
