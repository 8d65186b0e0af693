#include "admin/lua_watch.hpp"

#include "names.hpp"

namespace fray::admin {
namespace {

constexpr Millis kProfiledFor{5000};
constexpr std::size_t kMostFunctions = 100;
constexpr std::size_t kHeapEventsKept = 8;

}  // namespace

void LuaWatch::stepped(std::size_t scene, Time now) {
  OfScene& own = scenes_[scene];
  lua::Runtime& scripts = host_.scene(scene).scripts();

  const std::uint32_t edition = host_.game().edition;
  if (std::exchange(own.edition, edition) != edition) own.profiled_since = now;
  if (own.profiled_until && now >= *own.profiled_until) {
    own.profiled_until.reset();
    scripts.set_profiling(false);
  }
  for (const lua::HeapEvent& event : scripts.events()) {
    own.events.emplace_front(now, event);
    if (own.events.size() > kHeapEventsKept) own.events.pop_back();
  }
}

json::object LuaWatch::profile(std::size_t scene, Time now) {
  OfScene& own = scenes_[scene];
  lua::Runtime& scripts = host_.scene(scene).scripts();

  if (!scripts.profiling()) {
    scripts.reset_profile();
    scripts.set_profiling(true);
    own.profiled_since = now;
  }
  own.profiled_until = now + kProfiledFor;

  json::array rows;
  for (const lua::ProfileRow& row : scripts.profile()) {
    rows.push_back(json::object{{"name", printable(row.name)},
                                {"file", printable(row.file)},
                                {"line", row.line},
                                {"calls", row.calls},
                                {"total_ms", std::chrono::duration<double, std::milli>{row.time}.count()}});
    if (rows.size() == kMostFunctions) break;
  }
  return {{"time", millis(now)}, {"profiled_since", millis(own.profiled_since)}, {"profile", std::move(rows)}};
}

json::object LuaWatch::heap(std::size_t scene, Time now) {
  const lua::Runtime& scripts = host_.scene(scene).scripts();
  const lua::HeapSettings& marks = host_.game().script_budget.heap;
  const lua::HeapFigures figures = scripts.heap();
  const lua::HeapMap map = scripts.heap_map();

  json::array events;
  for (const auto& [time, event] : scenes_[scene].events) {
    events.push_back(json::object{{"time", millis(time)},
                                  {"kind", name_of(event.kind)},
                                  {"text", printable(event.text)},
                                  {"held_before", event.held_before},
                                  {"held_after", event.held_after}});
  }

  return {{"time", millis(now)},
          {"held", figures.held},
          {"in_use", figures.in_use},
          {"free", figures.free},
          {"largest_free", figures.largest_free},
          {"fragmentation", figures.fragmentation()},
          {"waste", figures.waste()},
          {"marks", json::object{{"min_free", marks.min_free},
                                 {"warn_fragmentation", marks.warn_fragmentation},
                                 {"defragment_waste", marks.defragment_waste}}},
          {"cell_bytes", map.cell_bytes},
          {"cells", json::array(map.cells.begin(), map.cells.end())},
          {"events", std::move(events)}};
}

}  // namespace fray::admin
