// What a trial has seen so far.
#pragma once

#include <chrono>
#include <map>
#include <string>
#include <vector>

#include "world/whereabouts.hpp"

namespace fray::testing {

struct Handover {
  /// When the client sent its step, was told that it had left, and was playing in the other scene.
  std::chrono::milliseconds asked{};
  std::chrono::milliseconds departed{};
  std::chrono::milliseconds arrived{};
};

struct Tally {
  std::vector<Handover> handovers;
  /// How often each thing got in a bot's way.
  std::map<std::string, int> setbacks;
  int taken_from_paused = 0;

  int lost = 0;
  int doubled = 0;
  Whereabouts whereabouts;
};

}  // namespace fray::testing
