#include "admin/status.hpp"

#include <cmath>
#include <utility>

namespace fray::admin {
namespace {

/// To the microsecond.
double in_ms(TickTimes::Seconds time) {
  return std::round(time.count() * 1e6) / 1000;
}

json::object describe_second(const TickTimes::Second& second) {
  json::object mean;
  for (std::size_t phase = 0; phase < second.spent.size(); ++phase) {
    mean[TickTimes::kPhases.at(phase)] = in_ms(second.spent.at(phase) / second.ticks);
  }
  return {{"time", second.number * 1000},
          {"ticks", second.ticks},
          {"longest_ms", in_ms(second.longest)},
          {"mean_ms", std::move(mean)}};
}

}  // namespace

Clerk::Draft draft_status(const Host& host, const TickTimes& times, const Overload& overload, Time now,
                          json::value traffic) {
  json::array scenes;
  for (const std::size_t scene : host.scenes()) {
    const SceneDefinition& definition = host.scene(scene).definition();
    scenes.push_back(json::object{{"key", definition.key},
                                  {"instance", printable(host.scene(scene).instance())},
                                  {"players", host.player_count(scene)},
                                  {"tick", definition.tick.count()},
                                  {"step_ms", in_ms(times.mean_step(scene))},
                                  {"shedding", static_cast<int>(overload.level(scene))}});
  }
  json::object status{{"game", host.game().name},
                      {"time", millis(now)},
                      {"scenes", std::move(scenes)},
                      {"traffic", std::move(traffic)}};

  return [answer = std::move(status), history = times.history()]() mutable -> json::value {
    json::array& seconds = answer["seconds"].emplace_array();
    for (const TickTimes::Second& second : history) seconds.push_back(describe_second(second));
    return std::move(answer);
  };
}

}  // namespace fray::admin
