// Refuses rules that would crash or hang a step. Loaded content always passes; this is for rules built in C++.
#pragma once

#include <fray/combat/rules.hpp>

namespace fray {

/// Throws std::invalid_argument naming the row and the field.
void check_rules(const Rules& rules, bool has_hooks);

}  // namespace fray
