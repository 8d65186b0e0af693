// Gives free places to the nearest groups that fit.
//
// The result is what sorting them all and trying each in turn would give. But order matters only where the places run
// out, so a histogram finds that band of distances, and only the band is sorted.
#pragma once

#include <span>
#include <vector>

#include "room.hpp"

namespace fray::aoi {

struct Candidate {
  /// Its distance, plus the margin unless it is in the view already. The lowest wins, then the lowest id.
  float rank = 0;
  Id leader = kNobody;
  Headcount heads;
};

class Admission {
 public:
  /// Charges the winners to `room` and returns them, in no useful order. They last until the next call.
  std::span<const Candidate> admit(std::span<const Candidate> candidates, Room& room);

 private:
  void admit_each(std::span<const Candidate> candidates, Room& room);
  /// Settles everyone up to the far side of the first contested band. Returns those beyond it who still fit.
  std::span<const Candidate> admit_nearest(std::span<const Candidate> candidates, Room& room);

  // Each is as long as the longest list so far, so that a loop can write first and decide whether to keep it after.
  std::vector<Candidate> winners_;
  std::vector<Candidate> nearest_;
  std::vector<Candidate> remaining_;
  std::size_t winner_count_ = 0;
};

}  // namespace fray::aoi
