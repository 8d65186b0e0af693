// Stops content that feeds itself within one millisecond, so that every step ends whatever the rules and scripts say.
//
// Triggers alone cannot loop. But a skill can make its caster use it again, a script can revive and kill in turn, and
// each new summon has new triggers. What is cut short is reported as a failure of its cause.
#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "world/context.hpp"

namespace fray {

class Brakes {
 public:
  explicit Brakes(Context& context) : context_(context) {}

  /// The agenda is empty: the next command or order has the whole allowance.
  void release() { spent_.front() = 0; }

  /// Counts the item. If it may not be done, it is dropped.
  bool allows(const Agenda::Item& item) {
    std::uint32_t& spent = tally();
    if (spent > kMostItems) return false;

    const auto* errand = std::get_if<Errand>(&item);
    const auto* summon = errand != nullptr ? std::get_if<deed::Summon>(&errand->deed) : nullptr;
    spent += summon != nullptr ? summon->count * kItemsPerSummon : 1;
    if (spent > kMostItems) {
      report("one event set off more than 65,536 deeds and triggers, and the rest were dropped", errand);
      return false;
    }
    return errand == nullptr || !std::holds_alternative<deed::Cast>(errand->deed) || allows_use(*errand);
  }

  void visit_state(auto& visit) { visit(counted_at_, spent_, uses_); }

 private:
  static constexpr std::uint32_t kMostItems = 65'536;
  static constexpr std::uint32_t kItemsPerSummon = 64;
  static constexpr std::uint32_t kMostUses = 32;

  /// What the timer, command or order in hand has led to so far.
  std::uint32_t& tally() {
    if (std::exchange(counted_at_, context_.now) != context_.now) {
      spent_.assign(1, 0);
      uses_.clear();
    }
    const std::uint32_t origin = context_.timers.origin();
    if (origin >= spent_.size()) spent_.resize(origin + 1);
    return spent_[origin];
  }

  /// The likeliest mistake gets a limit low enough to leave the fight playable.
  bool allows_use(const Errand& errand) {
    const std::uint32_t uses = ++uses_[errand.target];
    if (uses == kMostUses + 1) report("one entity was told to use more than 32 skills in a millisecond", &errand);
    return uses <= kMostUses;
  }

  void report(std::string message, const Errand* errand) {
    context_.journal.events().script_failures.push_back(
        {{.message = std::move(message)}, errand != nullptr ? errand->cause : Cause{}});
  }

  Context& context_;
  Time counted_at_;
  /// By Timers::origin().
  std::vector<std::uint32_t> spent_{0};
  std::map<EntityId, std::uint32_t> uses_;
};

}  // namespace fray
