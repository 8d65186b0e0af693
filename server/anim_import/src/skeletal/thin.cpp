#include "skeletal/thin.hpp"

#include <algorithm>
#include <cmath>

#include <fray/anim_import/source.hpp>

namespace fray::anim_import {
namespace {

/// The rest of each tolerance is left for rounding.
constexpr double kToleranceUsed = 0.95;
/// Cutting at the worst sample keeps a curve's corners, but can shave off one at a time. Past this depth it halves.
constexpr int kCornerCuts = 48;

/// Millionths are far inside the tolerances, and hide the last bits in which one machine's sine differs from another's.
RootKey tidied(RootKey key) {
  for (double* number : {&key.offset.x, &key.offset.y, &key.offset.z, &key.yaw}) {
    // Adding zero turns -0 into 0.
    *number = std::round(*number * 1e6) / 1e6 + 0.0;
  }
  return key;
}

/// How far a sample is from the straight line between the ends, as a part of its tolerance.
double stray(std::span<const RootKey> run, std::size_t index) {
  const double part = static_cast<double>(index) / static_cast<double>(run.size() - 1);
  const Vec3 off = run[index].offset - run.front().offset - (run.back().offset - run.front().offset) * part;
  const double yaw_off = run[index].yaw - std::lerp(run.front().yaw, run.back().yaw, part);
  return std::max(std::hypot(off.x, off.y, off.z) / kPathTolerance, std::abs(yaw_off) / kYawTolerance);
}

/// Douglas and Peucker's method. Adds the keys after the run's first.
void keep_keys(std::span<const RootKey> run, int depth, std::vector<RootKey>& keys) {
  std::size_t worst = 0;
  double most = kToleranceUsed;
  for (std::size_t index = 1; index + 1 < run.size(); ++index) {
    if (const double off = stray(run, index); off > most) {
      most = off;
      worst = index;
    }
  }

  if (worst == 0) {
    keys.push_back(tidied(run.back()));
    return;
  }
  const std::size_t cut = depth < kCornerCuts ? worst : run.size() / 2;
  keep_keys(run.first(cut + 1), depth + 1, keys);
  keep_keys(run.subspan(cut), depth + 1, keys);
}

}  // namespace

std::vector<RootKey> thin(std::span<const RootKey> samples) {
  std::vector<RootKey> keys{tidied(samples.front())};
  keep_keys(samples, 0, keys);
  if (keys.size() == 2 && keys.back() == RootKey{.at = keys.back().at}) keys.clear();
  return keys;
}

}  // namespace fray::anim_import
