#include "overload.hpp"

#include <algorithm>
#include <utility>

namespace fray {
namespace {

constexpr double kStrainedFrom = 0.8;
constexpr double kCalmBelow = 0.6;
/// More than one, so that a single long tick, as of a reload, sheds nothing.
constexpr int kSecondsToRise = 2;
constexpr int kSecondsToFall = 10;

Shedding shifted(Shedding level, int by) {
  return static_cast<Shedding>(std::clamp(static_cast<int>(level) + by, 0, static_cast<int>(Shedding::middle)));
}

}  // namespace

std::vector<Overload::Change> Overload::count_tick(Time now, Seconds took, std::span<const std::size_t> scenes,
                                                   const std::function<double(std::size_t scene)>& share_of) {
  ticking_ += took;
  const Millis passed = now - judged_;
  if (passed < std::chrono::seconds{1}) return {};

  judged_ = now;
  loads_.clear();
  for (const std::size_t scene : scenes) loads_.push_back({scene, share_of(scene)});
  return judge(std::min(std::exchange(ticking_, {}) / passed, 1.0), loads_);
}

std::vector<Overload::Change> Overload::judge(double busy, std::span<const Load> loads) {
  double heaviest = 0;
  for (const Load& load : loads) heaviest = std::max(heaviest, load.share);

  std::vector<Change> changes;
  for (const Load& load : loads) {
    // A quiet dungeon beside a siege has nothing to give.
    OfScene& own = scenes_[load.scene];
    own.strained = busy >= kStrainedFrom && load.share >= heaviest / 2 ? own.strained + 1 : 0;
    own.calm = busy < kCalmBelow || load.share < heaviest / 4 ? own.calm + 1 : 0;
    if (own.strained < kSecondsToRise && own.calm < kSecondsToFall) continue;

    const Shedding next = shifted(own.level, own.strained > 0 ? 1 : -1);
    if (next != own.level) changes.push_back({load, own.level, next, busy});
    own = {.level = next};
  }
  return changes;
}

Shedding Overload::level(std::size_t scene) const {
  const auto found = scenes_.find(scene);
  return found == scenes_.end() ? Shedding::none : found->second.level;
}

}  // namespace fray
