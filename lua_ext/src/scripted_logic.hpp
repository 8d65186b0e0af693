// The game's Logic, by the hooks of its logic script. docs/logic.md gives their forms.
#pragma once

#include <functional>
#include <memory>

#include <fray/combat/logic.hpp>

#include "vm.hpp"

namespace fray::lua {

/// `vm` is asked before each hook, since the VM may be replaced between any two.
std::unique_ptr<Logic> scripted_logic(std::function<Vm&()> vm);

}  // namespace fray::lua
