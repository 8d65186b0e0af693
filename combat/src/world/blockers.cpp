#include "world/blockers.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <fray/combat/handling.hpp>

namespace fray {
namespace {

/// Ways out are tried this much further at a time. It also keeps a place clear of the edge when it is packed.
constexpr double kOutwardStep = 0.25;
constexpr double kDiagonal = 0.7071;
constexpr auto kWaysOut = std::to_array<Vec3>({{.z = 1},
                                               {.z = -1},
                                               {.x = 1},
                                               {.x = -1},
                                               {kDiagonal, 0, kDiagonal},
                                               {kDiagonal, 0, -kDiagonal},
                                               {-kDiagonal, 0, kDiagonal},
                                               {-kDiagonal, 0, -kDiagonal}});

}  // namespace

Blockers::Blockers(const Terrain& shared)
    : shared_(shared), own_(shared.instance()), open_(shared.instance()), keepers_(shared.blockers().size()) {
  for (std::uint32_t id = 0; id < keepers_.size(); ++id) open_->set_closed(BlockerId{id}, false);
}

std::optional<BlockerId> Blockers::find(std::string_view key) const {
  const auto all = shared_.blockers();
  const auto found = std::ranges::find(all, key, &Blocker::key);
  return found == all.end() ? std::nullopt : std::optional{static_cast<BlockerId>(found - all.begin())};
}

std::optional<BlockerId> Blockers::kept_by(EntityId entity) const {
  const auto found = kept_.find(entity);
  return found == kept_.end() ? std::nullopt : std::optional{found->second};
}

void Blockers::set_keeper(BlockerId blocker, EntityId keeper) {
  kept_.erase(std::exchange(keepers_.at(static_cast<std::size_t>(blocker)), keeper));
  if (keeper) kept_[keeper] = blocker;
}

Vec3 Blockers::beside(Vec3 place) const {
  if (!shut_in(place)) return place;

  // Every way ends, at the map's edge if not before.
  std::array<Sweep, kWaysOut.size()> ways{};
  ways.fill({place});
  while (!std::ranges::all_of(ways, &Sweep::barred)) {
    for (std::size_t way = 0; way < ways.size(); ++way) {
      Sweep& walk = ways[way];
      if (walk.barred()) continue;

      const bool was_out = !shut_in(walk.end);
      walk = open_->sweep(walk.end, walk.end + kWaysOut[way] * kOutwardStep);
      if ((was_out || walk.barred()) && !shut_in(walk.end)) return walk.end;
    }
  }
  return place;
}

bool Blockers::bar(Vec3 from, Vec3 to, double footprint) const {
  if (!own_) return false;

  const Sweep sweep = Footprint{*own_, footprint}.sweep(from, to);
  return sweep.barred() && sweep.end != Footprint{*open_, footprint}.sweep(from, to).end;
}

bool Blockers::surprised(EntityId entity, std::uint32_t epoch) const {
  const auto found = surprised_.find(entity);
  return found != surprised_.end() && found->second == epoch;
}

}  // namespace fray
