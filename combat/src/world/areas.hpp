// Ground areas. Each is an entity, so that it enters views as any other does, and lands its step after each period.
#pragma once

#include <memory>

#include "world/strikes.hpp"

namespace fray {

class Areas {
 public:
  Areas(Context& context, const Sides& sides, Strikes& strikes) : context_(context), sides_(sides), strikes_(strikes) {}

  void add(EntityId entity) { areas_.add(entity); }

  /// Makes a new entity the area of a step.
  void open(EntityId entity, Release release) {
    const GroundArea& area = *release.step->area;
    const Zone zone{release.cause, release.step_number, *release.step->shape, context_.now + area.duration};
    release.periodic = true;
    release.silent = release.silent || release.triggered;

    context_.timers.set({context_.now + area.period, Timer::Kind::area, entity});
    context_.timers.set({zone.ends, Timer::Kind::dismissal, entity});
    areas_[entity] = std::make_unique<Open>(Open{zone, std::move(release)});
  }

  const Zone* zone(EntityId entity) const { return areas_[entity] ? &areas_[entity]->zone : nullptr; }

  void on_timer(const Timer& timer) {
    Release& release = areas_[timer.entity]->release;
    sides_.refresh(release.source, false);
    strikes_.land(release);
    context_.timers.set({context_.now + release.step->area->period, timer.kind, timer.entity});
  }

 private:
  struct Open {
    Zone zone;
    Release release;
  };

  Context& context_;
  const Sides& sides_;
  Strikes& strikes_;
  PerEntity<std::unique_ptr<Open>> areas_;
};

}  // namespace fray
