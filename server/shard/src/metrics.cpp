#include "metrics.hpp"

#include <algorithm>
#include <ctime>
#include <numeric>

#include <prometheus/text_serializer.h>

#include "names.hpp"

namespace fray {
namespace {

prometheus::Histogram& tick_histogram(prometheus::Registry& registry) {
  const prometheus::Histogram::BucketBoundaries seconds{0.0005, 0.001, 0.002, 0.005, 0.01, 0.015,
                                                        0.02,   0.03,  0.05,  0.1,   0.25, 1};
  return prometheus::BuildHistogram()
      .Name("fray_tick_seconds")
      .Help("Time to read the sockets, step the scenes and send their frames")
      .Register(registry)
      .Add({}, seconds);
}

void raise_to(prometheus::Counter& counter, auto total) {
  counter.Increment(static_cast<double>(total) - counter.Value());
}

}  // namespace

Metrics::Metrics(const Game& game, const TickTimes& times)
    : times_(times),
      ticks_(tick_histogram(registry_)),
      dismissals_(counter("fray_dismissals_total", "Sessions that the shard ended with a reason")),
      failed_calls_(counter("fray_failed_calls_total", "Calls that were answered with an error")),
      reloads_(counter("fray_reloads_total", "Reloads that took effect")),
      refused_reloads_(counter("fray_refused_reloads_total", "Reloads that had errors, and changed nothing")) {
  for (const SceneDefinition& scene : game.scenes) {
    const prometheus::Labels labels{{"scene", scene.key}};
    scenes_.push_back({scene.key, gauge("fray_players", "Players in the scene", labels),
                       counter("fray_hits_total", "Damage and healing dealt", labels),
                       counter("fray_deaths_total", "Deaths", labels),
                       counter("fray_suspicions_total", "Commands that no honest client sends", labels),
                       counter("fray_script_failures_total", "Lua calls that failed", labels)});
  }
}

void Metrics::count_call(const std::string& service) {
  counter("fray_calls_total", "Calls from the game's logic to a service", {{"service", service}}).Increment();
}

void Metrics::count_receipt(std::string_view outcome) {
  counter("fray_receipts_total", "Grants from services, by what came of them", {{"outcome", std::string{outcome}}})
      .Increment();
}

void Metrics::count_step(std::size_t scene, const Events& events) {
  const OfScene& own = scenes_[scene];
  own.hits.Increment(static_cast<double>(events.hits.size()));
  own.deaths.Increment(static_cast<double>(events.deaths.size()));
  own.suspicions.Increment(static_cast<double>(events.suspicions.size()));
  own.script_failures.Increment(static_cast<double>(events.script_failures.size()));
}

void Metrics::count_heap_event(std::size_t scene, const lua::HeapEvent& event) {
  counter("fray_lua_heap_events_total", "Warnings about a Lua heap, and what was done to it",
          {{"scene", scenes_[scene].key}, {"kind", std::string{name_of(event.kind)}}})
      .Increment();
}

void Metrics::count_tick(std::chrono::duration<double> took) {
  ticks_.Observe(took.count());
}

std::string Metrics::render(Host& host, const StoreStatus& store) {
  for (std::size_t scene = 0; scene < scenes_.size(); ++scene) {
    scenes_[scene].players.Set(static_cast<double>(host.player_count(scene)));
    read(scenes_[scene].key, host.scene(scene).scripts());
  }
  gauge("fray_disabled_skills", "Skills that are switched off").Set(static_cast<double>(host.disabled_skills().size()));
  for (std::size_t phase = 0; phase < TickTimes::kPhases.size(); ++phase) {
    raise_to(counter("fray_tick_phase_seconds_total", "Time in each phase of the tick",
                     {{"phase", std::string{TickTimes::kPhases.at(phase)}}}),
             times_.totals().at(phase).count());
  }
  raise_to(counter("fray_sent_frames_total", "Frames sent to clients"), frames_);
  raise_to(counter("fray_sent_bytes_total", "Bytes in the frames sent to clients"), bytes_);
  raise_to(counter("fray_saves_total", "Characters written to the store"), store.saved);
  gauge("fray_unsaved_characters", "Characters waiting to be written").Set(static_cast<double>(store.unsaved));
  raise_to(counter("process_cpu_seconds_total", "User and system time of the whole process"),
           static_cast<double>(std::clock()) / CLOCKS_PER_SEC);
  read(host.animations().stats());

  return prometheus::TextSerializer{}.Serialize(registry_.Collect());
}

void Metrics::read(const std::string& scene, const lua::Runtime& scripts) {
  const lua::HeapFigures heap = scripts.heap();
  const auto set = [&](const std::string& name, const std::string& help, auto value) {
    gauge("fray_lua_heap_" + name, help, {{"scene", scene}}).Set(static_cast<double>(value));
  };
  set("held_bytes", "What the Lua heap has taken from the system", heap.held);
  set("in_use_bytes", "What Lua has asked for and not freed", heap.in_use);
  set("free_bytes", "What is held and ready for new blocks", heap.free);
  set("largest_free_bytes", "The largest free block", heap.largest_free);
  set("fragmentation_ratio", "1 - largest free / free", heap.fragmentation());
  set("waste_ratio", "Free / held", heap.waste());

  constexpr std::ptrdiff_t kParts = 16;
  const std::vector<std::uint8_t> cells = scripts.heap_map().cells;
  for (std::ptrdiff_t part = 0; part < kParts && !cells.empty(); ++part) {
    const std::ptrdiff_t first = part * std::ssize(cells) / kParts;
    const std::ptrdiff_t count = std::max<std::ptrdiff_t>((part + 1) * std::ssize(cells) / kParts - first, 1);
    const double percents = std::accumulate(cells.begin() + first, cells.begin() + first + count, 0.0);

    gauge("fray_lua_heap_map_ratio", "How much is used of each sixteenth of the held memory",
          {{"scene", scene}, {"part", (part < 10 ? "0" : "") + std::to_string(part)}})
        .Set(percents / static_cast<double>(100 * count));
  }
}

void Metrics::read(const anim::Cache::Stats& cache) {
  gauge("fray_anim_bytes", "Bytes in the animation cache").Set(static_cast<double>(cache.bytes));
  gauge("fray_anim_line_bytes", "Past this the animation cache evicts").Set(static_cast<double>(cache.line));
  gauge("fray_anim_descriptors", "Descriptors taken from the pool").Set(static_cast<double>(cache.descriptors));
  for (std::size_t state = 0; state < cache.states.size(); ++state) {
    gauge("fray_anim_actions", "Distinct actions in each state", {{"state", std::string{anim::kLoadStates.at(state)}}})
        .Set(static_cast<double>(cache.states.at(state)));
  }

  raise_to(counter("fray_anim_hits_total", "Requests that found their action loaded"), cache.hits);
  raise_to(counter("fray_anim_misses_total", "Requests that had to wait for a load"), cache.misses);
  raise_to(counter("fray_anim_refusals_total", "Requests that found no descriptor free"), cache.refusals);
  raise_to(counter("fray_anim_loads_total", "Actions loaded on demand"), cache.loads);
  raise_to(counter("fray_anim_failures_total", "Loads that failed"), cache.failures);
  raise_to(counter("fray_anim_evictions_total", "Actions evicted"), cache.evictions);
}

// Asking the registry again for the same name and labels gives the same metric.
prometheus::Counter& Metrics::counter(const std::string& name, const std::string& help,
                                      const prometheus::Labels& labels) {
  return prometheus::BuildCounter().Name(name).Help(help).Register(registry_).Add(labels);
}

prometheus::Gauge& Metrics::gauge(const std::string& name, const std::string& help, const prometheus::Labels& labels) {
  return prometheus::BuildGauge().Name(name).Help(help).Register(registry_).Add(labels);
}

}  // namespace fray
