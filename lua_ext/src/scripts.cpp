#include <algorithm>
#include <stdexcept>
#include <utility>

#include <fray/lua_ext/scripts.hpp>

#include "errors.hpp"
#include "profiler.hpp"
#include "scripted_logic.hpp"
#include "upkeep.hpp"

namespace fray::lua {
namespace {

class LuaRuntime final : public Runtime {
 public:
  LuaRuntime(std::span<const Script> scripts, const Rules& rules, const Budget& budget)
      : scripts_(scripts.begin(), scripts.end()), upkeep_(scripts_, rules, budget) {
    if (!vm().errors().empty()) throw std::runtime_error(describe(vm().errors()));
    if (std::ranges::any_of(scripts, &Script::logic)) logic_ = scripted_logic([this]() -> Vm& { return vm(); });
  }

  Logic* logic() override { return logic_.get(); }

  std::optional<ScriptError> run(ScriptId script, Stage stage, Blow& blow, Facts& facts,
                                 std::vector<Order>& orders) override {
    return vm().run(script, stage, blow, facts, orders);
  }

  std::optional<ScriptError> tell(ScriptId script, Moment moment, EntityId entity, EntityId other, Facts& facts,
                                  std::vector<Order>& orders) override {
    return vm().tell(script, moment, entity, other, facts, orders);
  }

  std::variant<double, ScriptError> derive(ScriptId script, std::span<const double> values) override {
    return vm().derive(script, values);
  }

  SavedState save_state() override {
    StateBytes saved = vm().save_state();
    return {std::move(saved.bytes), std::move(saved.fault)};
  }

  void restore_state(std::string_view bytes) override { restore(bytes, false); }
  void inherit_state(std::string_view bytes) override { restore(bytes, true); }

  std::span<const HeapEvent> tick(Time now) override {
    upkeep_.tick(now);
    return events();
  }

  std::span<const HeapEvent> events() const override { return upkeep_.events(); }
  void trim() override { upkeep_.trim(); }
  void begin_swap() override { upkeep_.begin_swap(); }
  std::string swap_vm() override { return upkeep_.swap(); }
  HeapFigures heap() const override { return upkeep_.heap().figures(); }
  HeapMap heap_map() const override { return upkeep_.heap().map(); }

  void set_profiling(bool on) override { vm().sandbox().set_profiler(on ? &profiler_ : nullptr); }
  bool profiling() const override { return vm().sandbox().profiler() != nullptr; }
  std::vector<ProfileRow> profile() const override { return profiler_.rows(); }
  void reset_profile() override { profiler_.reset(); }

 private:
  Vm& vm() const { return upkeep_.vm(); }

  void restore(std::string_view bytes, bool keep_others) const {
    const std::string problem = vm().restore_state(bytes, keep_others);
    if (!problem.empty()) throw std::runtime_error(problem);
  }

  std::vector<Script> scripts_;
  Profiler profiler_;
  Upkeep upkeep_;
  std::unique_ptr<Logic> logic_;
};

}  // namespace

std::vector<ScriptError> check(std::span<const Script> scripts, const Rules& rules, const Budget& budget) {
  return Vm{scripts, rules, budget}.errors();
}

std::unique_ptr<Runtime> load(std::span<const Script> scripts, const Rules& rules, const Budget& budget) {
  return std::make_unique<LuaRuntime>(scripts, rules, budget);
}

}  // namespace fray::lua
