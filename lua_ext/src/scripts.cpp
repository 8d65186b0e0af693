#include <algorithm>
#include <stdexcept>
#include <utility>

#include <fray/lua_ext/scripts.hpp>

#include "scripted_logic.hpp"
#include "vm.hpp"

namespace fray::lua {
namespace {

std::string describe(std::span<const ScriptError> errors) {
  std::string text;
  for (const auto& [file, line, message] : errors) {
    if (!text.empty()) text += '\n';
    text += file;
    if (line > 0) text += ':' + std::to_string(line);
    text += ": " + message;
  }
  return text;
}

class LuaRuntime final : public Runtime {
 public:
  LuaRuntime(std::span<const Script> scripts, const Rules& rules, const Budget& budget)
      : scripts_(scripts.begin(), scripts.end()), rules_(rules), budget_(budget), vm_(new_vm()) {
    if (!vm_->errors().empty()) throw std::runtime_error(describe(vm_->errors()));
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

 private:
  std::unique_ptr<Vm> new_vm() const { return std::make_unique<Vm>(scripts_, rules_, budget_); }

  /// One script that hoards memory in its locals would otherwise starve all the others for good.
  Vm& vm() {
    if (vm_->clogged()) {
      auto fresh = new_vm();
      if (fresh->errors().empty()) vm_ = std::move(fresh);
    }
    return *vm_;
  }

  std::vector<Script> scripts_;
  const Rules& rules_;
  Budget budget_;
  std::unique_ptr<Vm> vm_;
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
