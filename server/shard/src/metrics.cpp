#include "metrics.hpp"

#include <algorithm>
#include <ctime>
#include <fstream>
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

/// 0 where there is no /proc.
double resident_bytes() {
  std::ifstream status{"/proc/self/status"};
  double kib = 0;
  for (std::string word; status >> word;) {
    if (word == "VmRSS:" && status >> kib) break;
  }
  return kib * 1024;
}

void raise_to(prometheus::Counter& counter, auto total) {
  counter.Increment(static_cast<double>(total) - counter.Value());
}

}  // namespace

Metrics::Metrics(const Game& game, const std::vector<std::string>& hosted, const TickTimes& times,
                 const Overload& overload)
    : times_(times),
      overload_(overload),
      ticks_(tick_histogram(registry_)),
      connections_(gauge("fray_connections", "Clients' connections that are open")),
      slow_peers_(counter("fray_slow_connections_total", "Connections dropped for not taking their frames")),
      dismissals_(counter("fray_dismissals_total", "Sessions that the shard ended with a reason")),
      failed_calls_(counter("fray_failed_calls_total", "Calls that were answered with an error")),
      reloads_(counter("fray_reloads_total", "Reloads that took effect")),
      refused_reloads_(counter("fray_refused_reloads_total", "Reloads that had errors, and changed nothing")) {
  for (const SceneDefinition& scene : game.scenes) {
    // A counter that appears with its first count hides that count from increase().
    for (const char* outcome : {"moved", "handed_over"}) travels(scene.key, outcome);
    for (const auto reason : {Stay::Reason::full, Stay::Reason::down, Stay::Reason::unfit}) {
      travels(scene.key, name(reason));
    }
    if (!hosted.empty() && std::ranges::find(hosted, scene.key) == hosted.end()) continue;
    if (scene.instanced) instances_begun(scene.key);

    const prometheus::Labels labels{{"scene", scene.key}};
    scenes_.emplace(scene.key,
                    OfScene{scene.instanced.has_value(),
                            counter("fray_scene_seconds_total", "Time in the scene's steps, on any thread", labels),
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

void Metrics::count_step(const std::string& scene, const Events& events, TickTimes::Seconds cost) {
  const OfScene& own = scenes_.at(scene);
  own.seconds.Increment(cost.count());
  own.hits.Increment(static_cast<double>(events.hits.size()));
  own.deaths.Increment(static_cast<double>(events.deaths.size()));
  own.suspicions.Increment(static_cast<double>(events.suspicions.size()));
  own.script_failures.Increment(static_cast<double>(events.script_failures.size()));
}

void Metrics::count_heap_event(const std::string& scene, const lua::HeapEvent& event) {
  counter("fray_lua_heap_events_total", "Warnings about a Lua heap, and what was done to it",
          {{"scene", scene}, {"kind", std::string{name_of(event.kind)}}})
      .Increment();
}

void Metrics::count_travel(const Host::Travelled& travelled) {
  const std::string_view went = travelled.handed_over ? "handed_over" : "moved";
  travels(travelled.scene, travelled.refusal ? name(*travelled.refusal) : went)
      .Increment(static_cast<double>(travelled.players));
}

void Metrics::count_tick(std::chrono::duration<double> took) {
  ticks_.Observe(took.count());
}

std::string Metrics::render(Host& host, const StoreStatus& store) {
  std::map<std::string_view, std::vector<std::size_t>> running;
  for (const std::size_t scene : host.scenes()) running[host.scene(scene).definition().key].push_back(scene);
  for (const auto& [key, own] : scenes_) {
    read(host, key, running[key]);
    read_heaps(host, key, running[key]);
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
  gauge("process_resident_memory_bytes", "Resident memory of the whole process").Set(resident_bytes());
  read(host.animations().stats());

  return prometheus::TextSerializer{}.Serialize(registry_.Collect());
}

prometheus::Counter& Metrics::instances_begun(const std::string& scene) {
  return counter("fray_instances_begun_total", "Instances of the scene that have begun", {{"scene", scene}});
}

prometheus::Counter& Metrics::travels(std::string_view scene, std::string_view outcome) {
  return counter("fray_travels_total", "Players who set out for the scene, by what came of it",
                 {{"scene", std::string{scene}}, {"outcome", std::string{outcome}}});
}

void Metrics::read(Host& host, const std::string& key, const std::vector<std::size_t>& running) {
  std::size_t players = 0;
  Shedding shedding = Shedding::none;
  for (const std::size_t scene : running) {
    players += host.player_count(scene);
    shedding = std::max(shedding, overload_.level(scene));
  }

  const prometheus::Labels labels{{"scene", key}};
  gauge("fray_players", "Players in the scene", labels).Set(static_cast<double>(players));
  gauge("fray_shedding_level", "1 while the scene sheds far updates, and 2 with the middle ones", labels)
      .Set(static_cast<int>(shedding));
  gauge("fray_instances", "Instances of the scene that are running", labels)
      .Set(scenes_.at(key).instanced ? static_cast<double>(running.size()) : 0);
}

/// Bytes add up. The rest says how one heap is laid out, so it is of the largest.
void Metrics::read_heaps(Host& host, const std::string& key, const std::vector<std::size_t>& running) {
  lua::HeapFigures all{};
  lua::HeapFigures largest{};
  const lua::Runtime* of_largest = nullptr;
  for (const std::size_t scene : running) {
    const lua::HeapFigures heap = host.scene(scene).scripts().heap();
    all.held += heap.held;
    all.in_use += heap.in_use;
    all.free += heap.free;
    if (heap.held <= largest.held) continue;

    largest = heap;
    of_largest = &host.scene(scene).scripts();
  }

  const auto set = [&](const std::string& name, const std::string& help, auto value) {
    gauge("fray_lua_heap_" + name, help, {{"scene", key}}).Set(static_cast<double>(value));
  };
  set("held_bytes", "What the Lua heap has taken from the system", all.held);
  set("in_use_bytes", "What Lua has asked for and not freed", all.in_use);
  set("free_bytes", "What is held and ready for new blocks", all.free);
  set("largest_free_bytes", "The largest free block", largest.largest_free);
  set("fragmentation_ratio", "1 - largest free / free", largest.fragmentation());
  set("waste_ratio", "Free / held", largest.waste());

  constexpr std::ptrdiff_t kParts = 16;
  std::vector<std::uint8_t> cells;
  if (of_largest != nullptr) cells = of_largest->heap_map().cells;
  if (cells.empty()) cells.push_back(0);
  for (std::ptrdiff_t part = 0; part < kParts; ++part) {
    const std::ptrdiff_t first = part * std::ssize(cells) / kParts;
    const std::ptrdiff_t count = std::max<std::ptrdiff_t>((part + 1) * std::ssize(cells) / kParts - first, 1);
    const double percents = std::accumulate(cells.begin() + first, cells.begin() + first + count, 0.0);

    gauge("fray_lua_heap_map_ratio", "How much is used of each sixteenth of the held memory",
          {{"scene", key}, {"part", (part < 10 ? "0" : "") + std::to_string(part)}})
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
