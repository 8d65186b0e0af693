// Fires the triggers that wait for what has happened. None answers twice in one chain, so every chain ends.
#pragma once

#include <map>
#include <tuple>
#include <vector>

#include "world/books.hpp"
#include "world/steps.hpp"

namespace fray {

class Triggers {
 public:
  Triggers(Context& context, const Sides& sides, Effects& effects, Books& books, const Bodies& bodies, Steps& steps)
      : context_(context), sides_(sides), effects_(effects), books_(books), bodies_(bodies), steps_(steps) {}

  void handle(const Happening& happening);

  void visit_state(auto& visit) { visit(chain_, happenings_, fired_); }

 private:
  void try_triggers(const Happening& happening, const ActiveEffect& active);
  /// If it may, it counts as fired from then on.
  bool may_fire(const Happening& happening, const ActiveEffect& active, std::uint32_t number);
  void fire(const Happening& happening, const ActiveEffect& active, std::uint32_t number);

  Context& context_;
  const Sides& sides_;
  Effects& effects_;
  Books& books_;
  const Bodies& bodies_;
  Steps& steps_;

  std::vector<std::uint32_t> serials_;
  /// The chain in hand, and what has fired in it: by bearer, effect and trigger, so that applying anew changes nothing.
  /// Each has the number of the happening that fired it, which may fire it on every application that the bearer has.
  std::uint64_t chain_ = 0;
  std::uint64_t happenings_ = 0;
  std::map<std::tuple<EntityId, EffectId, std::uint32_t>, std::uint64_t> fired_;
};

}  // namespace fray
