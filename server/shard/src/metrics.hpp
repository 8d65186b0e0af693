// What the shard counts, in Prometheus's terms. docs/shard.md lists the metrics.
#pragma once

#include <chrono>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>

#include <fray/session/host.hpp>

#include "tick_times.hpp"

namespace fray {

class Metrics {
 public:
  /// `times` must outlive it.
  Metrics(const Game& game, const TickTimes& times);

  void count_frame(std::size_t bytes) {
    ++frames_;
    bytes_ += bytes;
  }
  void count_dismissal() { dismissals_.Increment(); }
  /// `service` is empty for one that nobody provides, since a script may make up any number of names.
  void count_call(const std::string& service);
  void count_failed_call() { failed_calls_.Increment(); }
  void count_receipt(std::string_view outcome);
  void count_step(std::size_t scene, const Events& events);
  void count_heap_event(std::size_t scene, const lua::HeapEvent& event);
  void count_reload(bool succeeded) { (succeeded ? reloads_ : refused_reloads_).Increment(); }
  void count_tick(std::chrono::duration<double> took);

  /// In the text format.
  std::string render(Host& host, const StoreStatus& store);

 private:
  struct OfScene {
    std::string key;
    prometheus::Gauge& players;
    prometheus::Counter& hits;
    prometheus::Counter& deaths;
    prometheus::Counter& suspicions;
    prometheus::Counter& script_failures;
  };

  void read(const std::string& scene, const lua::Runtime& scripts);
  void read(const anim::Cache::Stats& cache);
  prometheus::Counter& counter(const std::string& name, const std::string& help, const prometheus::Labels& labels = {});
  prometheus::Gauge& gauge(const std::string& name, const std::string& help, const prometheus::Labels& labels = {});

  const TickTimes& times_;
  prometheus::Registry registry_;
  prometheus::Histogram& ticks_;
  prometheus::Counter& dismissals_;
  prometheus::Counter& failed_calls_;
  prometheus::Counter& reloads_;
  prometheus::Counter& refused_reloads_;
  std::vector<OfScene> scenes_;
  /// Plain numbers, as they rise with every frame.
  std::uint64_t frames_ = 0;
  std::uint64_t bytes_ = 0;
};

}  // namespace fray
