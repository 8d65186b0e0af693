// What the host shows to the script that is running. Between hooks it shows only the rules.
#pragma once

#include <functional>
#include <span>

#include <fray/combat/hooks.hpp>

#include "known_names.hpp"

namespace fray::lua {

class HeldOrders;
class Sandbox;

struct Call {
  const Rules& rules;
  std::function<void(const Order&)> obey;
  /// Both are null in a state that is the host's own.
  Sandbox* sandbox = nullptr;
  const HeldOrders* held = nullptr;

  /// Set for the hook of a stage, a moment or the logic.
  Facts* facts = nullptr;
  /// Set for the hook of a stage.
  const Blow* blow = nullptr;
  /// Set for `derive`.
  std::span<const double> values;

  /// What formulas name most. Both are empty in a state that is the host's own.
  KnownNames attributes;
  KnownNames blow_fields;
};

}  // namespace fray::lua
