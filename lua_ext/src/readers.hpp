// The functions of `fray` that read the scene. api/fray.lua describes each.
#pragma once

#include <span>

#include "parameters.hpp"

namespace fray::lua {

struct ReaderFunction {
  const char* name;
  /// Returns how many results it has pushed.
  int (*read)(Parameters& in);
};

std::span<const ReaderFunction> reader_functions();

}  // namespace fray::lua
