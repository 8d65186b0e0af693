// The table of a shard's settings. docs/configuration.md lists them, and a test keeps the two in step.
#pragma once

#include <vector>

#include "commands.hpp"
#include "config/setting.hpp"

namespace fray::cli {

/// Each setting writes into `options`, whose present values are the defaults.
std::vector<Setting> serve_settings(ServeOptions& options);
/// The part of them that `fray demo` has too.
std::vector<Setting> demo_settings(ServeOptions& options);

}  // namespace fray::cli
