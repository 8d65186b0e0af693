// What the shard counts, in Prometheus's terms. docs/shard.md lists the metrics.
//
// Instances count under their scene's key, so that nothing a player does can add a label.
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

#include "overload.hpp"
#include "tick_times.hpp"

namespace fray {

class Metrics {
 public:
  /// `hosted` is as Shard::Settings::scenes. The last two must outlive it.
  Metrics(const Game& game, const std::vector<std::string>& hosted, const TickTimes& times, const Overload& overload);

  void count_frame(std::size_t bytes) {
    ++frames_;
    bytes_ += bytes;
  }
  void set_connections(std::size_t open) { connections_.Set(static_cast<double>(open)); }
  void count_slow_peer() { slow_peers_.Increment(); }
  void count_dismissal() { dismissals_.Increment(); }
  /// `service` is empty for one that nobody provides, since a script may make up any number of names.
  void count_call(const std::string& service);
  void count_failed_call() { failed_calls_.Increment(); }
  void count_receipt(std::string_view outcome);
  void count_step(const std::string& scene, const Events& events, TickTimes::Seconds cost);
  void count_heap_event(const std::string& scene, const lua::HeapEvent& event);
  void count_instance(const std::string& scene) { instances_begun(scene).Increment(); }
  void count_travel(const Host::Travelled& travelled);
  void count_reload(bool succeeded) { (succeeded ? reloads_ : refused_reloads_).Increment(); }
  void count_tick(std::chrono::duration<double> took);

  /// In the text format.
  std::string render(Host& host, const StoreStatus& store);

 private:
  struct OfScene {
    bool instanced = false;
    prometheus::Counter& seconds;
    prometheus::Counter& hits;
    prometheus::Counter& deaths;
    prometheus::Counter& suspicions;
    prometheus::Counter& script_failures;
  };

  prometheus::Counter& instances_begun(const std::string& scene);
  prometheus::Counter& travels(std::string_view scene, std::string_view outcome);
  /// `running` are the numbers of the scenes with that key.
  void read(Host& host, const std::string& key, const std::vector<std::size_t>& running);
  void read_heaps(Host& host, const std::string& key, const std::vector<std::size_t>& running);
  void read(const anim::Cache::Stats& cache);
  prometheus::Counter& counter(const std::string& name, const std::string& help, const prometheus::Labels& labels = {});
  prometheus::Gauge& gauge(const std::string& name, const std::string& help, const prometheus::Labels& labels = {});

  const TickTimes& times_;
  const Overload& overload_;
  prometheus::Registry registry_;
  prometheus::Histogram& ticks_;
  prometheus::Gauge& connections_;
  prometheus::Counter& slow_peers_;
  prometheus::Counter& dismissals_;
  prometheus::Counter& failed_calls_;
  prometheus::Counter& reloads_;
  prometheus::Counter& refused_reloads_;
  /// By key.
  std::map<std::string, OfScene> scenes_;
  /// Plain numbers, as they rise with every frame.
  std::uint64_t frames_ = 0;
  std::uint64_t bytes_ = 0;
};

}  // namespace fray
