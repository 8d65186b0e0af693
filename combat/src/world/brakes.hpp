// Stops content that feeds itself within one millisecond, so that every step ends whatever the rules and scripts say.
//
// Triggers alone cannot loop. But a skill can make its caster use it again, a script can revive and kill in turn, and
// each new summon has new triggers. What is cut short is reported as a failure of its cause.
#pragma once

#include <map>
#include <string>

#include "world/context.hpp"

namespace fray {

class Brakes {
 public:
  explicit Brakes(Context& context) : context_(context) {}

  /// The agenda is empty: what comes next has the whole allowance.
  void release() { spent_ = 0; }

  /// Counts the item. If it may not be done, it is dropped.
  bool allows(const Agenda::Item& item) {
    if (spent_ > kMostItems) return false;

    const auto* errand = std::get_if<Errand>(&item);
    const auto* summon = errand != nullptr ? std::get_if<deed::Summon>(&errand->deed) : nullptr;
    spent_ += summon != nullptr ? summon->count * kItemsPerSummon : 1;
    if (spent_ > kMostItems) {
      report("one event set off more than 65,536 deeds and triggers, and the rest were dropped", errand);
      return false;
    }
    return errand == nullptr || !std::holds_alternative<deed::Use>(errand->deed) || allows_use(*errand);
  }

 private:
  static constexpr std::uint32_t kMostItems = 65'536;
  static constexpr std::uint32_t kItemsPerSummon = 64;
  static constexpr std::uint32_t kMostUses = 32;

  /// A cast can wait for a timer of this same millisecond, so these are counted by the clock, and by index since a
  /// summon that replaces another has a new id.
  bool allows_use(const Errand& errand) {
    if (counted_at_ != context_.now) uses_.clear();
    counted_at_ = context_.now;

    const std::uint32_t uses = ++uses_[errand.target.index()];
    if (uses == kMostUses + 1) report("one entity was told to use more than 32 skills in a millisecond", &errand);
    return uses <= kMostUses;
  }

  void report(std::string message, const Errand* errand) {
    context_.journal.events().script_failures.push_back(
        {{.message = std::move(message)}, errand != nullptr ? errand->cause : Cause{}});
  }

  Context& context_;
  std::uint32_t spent_ = 0;
  Time counted_at_;
  std::map<std::uint32_t, std::uint32_t> uses_;
};

}  // namespace fray
