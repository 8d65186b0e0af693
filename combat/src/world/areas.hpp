// Ground areas. Each is an entity, so that it enters views as any other does, and lands its step after each period.
#pragma once

#include <map>
#include <memory>
#include <vector>

#include "world/strikes.hpp"

namespace fray {

class Areas {
 public:
  Areas(Context& context, const Sides& sides, Strikes& strikes) : context_(context), sides_(sides), strikes_(strikes) {}

  void add(EntityId entity) { areas_.add(entity); }
  void remove(EntityId entity) {
    const auto open = std::move(areas_[entity]);
    const auto laid = open ? by_master_.find(open->master) : by_master_.end();
    if (laid == by_master_.end()) return;

    std::erase(laid->second, entity);
    if (laid->second.empty()) by_master_.erase(laid);
  }

  /// Makes a new entity the area of a step.
  void open(EntityId entity, Release release) {
    const GroundArea& area = *release.step->area;
    const Zone zone{release.cause, release.step_number, *release.step->shape, context_.now + area.duration};
    release.periodic = true;
    release.silent = release.silent || release.triggered;

    context_.timers.set({context_.now + area.period, Timer::Kind::area, entity});
    context_.timers.set({zone.ends, Timer::Kind::dismissal, entity});

    const EntityId master = release.source.side.master;
    areas_[entity] = std::make_unique<Open>(Open{zone, master, std::move(release)});

    std::vector<EntityId>& laid = by_master_[master];
    laid.push_back(entity);
    if (laid.size() <= kMostOpen) return;

    context_.timers.set({context_.now, Timer::Kind::dismissal, laid.front()});
    laid.erase(laid.begin());
  }

  const Zone* zone(EntityId entity) const { return areas_[entity] ? &areas_[entity]->zone : nullptr; }

  void on_timer(const Timer& timer) {
    Release& release = areas_[timer.entity]->release;
    sides_.refresh(release.source, false);
    strikes_.land(release);
    context_.timers.set({context_.now + release.step->area->period, timer.kind, timer.entity});
  }

  void visit_state(auto& visit) { visit(areas_, by_master_); }

 private:
  /// For one entity and its summons together. The oldest make way.
  static constexpr std::size_t kMostOpen = 256;

  struct Open {
    Zone zone;
    EntityId master;
    Release release;
  };

  Context& context_;
  const Sides& sides_;
  Strikes& strikes_;
  PerEntity<std::unique_ptr<Open>> areas_;
  /// Oldest first.
  std::map<EntityId, std::vector<EntityId>> by_master_;
};

}  // namespace fray
