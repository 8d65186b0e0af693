// A Mahimahi trace: the milliseconds at which a recorded link could deliver. It starts again at its end.
// All that waits goes in one delivery, since a game's frames are far smaller than the packets that a trace counts.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include <fray/combat/units.hpp>

namespace fray::link {

class Trace {
 public:
  /// Both throw std::runtime_error, as `name:line: what is wrong`.
  static Trace load(const std::filesystem::path& file);
  Trace(std::string_view text, const std::string& name);

  Millis duration() const { return deliveries_.back(); }
  /// The first delivery at or after `time`, which counts from the trace's start.
  Millis next(Millis time) const;

 private:
  /// Rising, and ending above 0.
  std::vector<Millis> deliveries_;
};

}  // namespace fray::link
