// One line of the log, in either format, with its newline.
#pragma once

#include <chrono>
#include <span>
#include <string>
#include <string_view>

#include <fray/logging/output.hpp>

namespace fray::logging {

struct Line {
  std::chrono::system_clock::time_point time;
  Level level = Level::info;
  std::string_view message;

  std::string text(bool coloured) const;
  std::string json(std::span<const Field> fields) const;
};

}  // namespace fray::logging
