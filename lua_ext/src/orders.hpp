// The functions of `fray` that give orders, one for each deed. api/fray.lua describes each.
#pragma once

#include <span>

#include "parameters.hpp"

namespace fray::lua {

struct OrderFunction {
  const char* name;
  /// Only reads the arguments. Whether the deed is sound is for fault_of() to say.
  Order (*read)(Parameters& in);
};

std::span<const OrderFunction> order_functions();

}  // namespace fray::lua
