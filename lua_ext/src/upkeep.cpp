#include "upkeep.hpp"

#include <chrono>
#include <utility>

#include "errors.hpp"

namespace fray::lua {
namespace {

/// Lua collects only as scripts allocate, so it would never find a large table that a quiet script has dropped.
constexpr Millis kCollectEvery{30'000};
constexpr std::size_t kLeastGarbage = std::size_t{64} * 1024;

/// For a host that never ticks.
constexpr std::size_t kMaxComingEvents = 64;

}  // namespace

Upkeep::Upkeep(std::span<const Script> scripts, const Rules& rules, const Budget& budget)
    : scripts_(scripts), rules_(rules), budget_(budget), vm_(new_vm()), policy_(budget.heap), settled_(heap().used()) {}

void Upkeep::tick(Time now) {
  now_ = now;
  if (spare_.valid() && spare_.wait_for(std::chrono::seconds{0}) != std::future_status::timeout) swap();
  if (policy_.due(now)) sample();

  const bool ended = collect();
  if (trimming_ && ((ended && --trimming_->collections_left == 0) || now >= trimming_->deadline)) {
    hand_back();
    if (policy_.needs_defragmenting(heap().figures())) begin_swap();
  }

  events_.swap(coming_);
  coming_.clear();
}

void Upkeep::trim() {
  vm_->sandbox().collect();
  hand_back();
}

void Upkeep::begin_swap() {
  // If the system has no thread to give, the next tick builds it.
  if (!spare_.valid()) spare_ = std::async(std::launch::async | std::launch::deferred, [this] { return new_vm(); });
}

std::string Upkeep::swap() {
  const std::size_t held = heap().figures().held;
  policy_.ran(now_);

  Vm::Remark start = vm_->announce(Event::swap_start);
  report(HeapEvent::Kind::swap_started, std::move(start.text), held);

  std::string refusal = start.objects ? "the logic's `swap_start` returned false" : move_state();
  spare_ = {};
  if (refusal.empty()) {
    report(HeapEvent::Kind::swap_completed, vm_->announce(Event::swap_complete).text, held);
  } else {
    report(HeapEvent::Kind::swap_refused, refusal, held);
  }
  return refusal;
}

std::unique_ptr<Vm> Upkeep::new_vm() const {
  return std::make_unique<Vm>(scripts_, rules_, budget_);
}

void Upkeep::sample() {
  const HeapFigures figures = heap().figures();
  const auto verdict = policy_.sample(now_, figures);

  if (verdict.warn) report(HeapEvent::Kind::warning, {}, figures.held);
  if (verdict.defragment && !trimming_ && !spare_.valid()) trimming_ = Trimming{.deadline = now_ + kCollectEvery};
}

bool Upkeep::collect() {
  const bool grown = heap().used() > settled_ + (settled_ / 4) + kLeastGarbage;
  collecting_ = collecting_ || grown || trimming_ || now_ - collected_ >= kCollectEvery;
  if (!collecting_ || !vm_->sandbox().collect_some()) return false;

  collecting_ = false;
  collected_ = now_;
  settled_ = heap().used();
  return true;
}

void Upkeep::hand_back() {
  const std::size_t held = heap().figures().held;
  heap().trim();

  trimming_.reset();
  policy_.ran(now_);
  report(HeapEvent::Kind::trimmed, {}, held);
}

std::string Upkeep::move_state() {
  const StateBytes saved = vm_->save_state();
  if (!saved.fault.empty()) return saved.fault;
  if (!saved.hole.empty()) return saved.hole;

  std::unique_ptr<Vm> fresh = spare_.valid() ? spare_.get() : new_vm();
  if (!fresh->errors().empty()) return describe(fresh->errors());
  if (std::string problem = fresh->restore_state(saved.bytes, false); !problem.empty()) return problem;

  fresh->sandbox().set_profiler(vm_->sandbox().profiler());
  vm_ = std::move(fresh);
  heap().trim();
  settled_ = heap().used();
  trimming_.reset();
  return {};
}

void Upkeep::report(HeapEvent::Kind kind, std::string text, std::size_t held_before) {
  if (coming_.size() == kMaxComingEvents) coming_.erase(coming_.begin());
  coming_.push_back({kind, std::move(text), held_before, heap().figures().held});
}

}  // namespace fray::lua
