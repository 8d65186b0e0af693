// One entity's diminishing returns: how many of each kind have landed on it, and when the last of them ended.
#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include <fray/combat/rules.hpp>

namespace fray {

class Returns {
 public:
  /// Counts one more, and gives the part of its duration that it lasts; none, and no count, if it does not land.
  /// `running` is whether an earlier one of the kind is still there.
  std::optional<double> land(DiminishingId id, const Diminishing& rule, bool running, Time now) {
    Count& count = count_of(id);
    if (!running && now >= count.last_ended + rule.reset) count.landed = 0;
    if (count.landed >= rule.shares.size()) return std::nullopt;
    return rule.shares[count.landed++];
  }

  void ended(DiminishingId id, Time now) { count_of(id).last_ended = now; }

  void visit_state(auto& visit) { visit(counts_); }

 private:
  struct Count {
    DiminishingId id{};
    std::size_t landed = 0;
    Time last_ended;
  };

  Count& count_of(DiminishingId id) {
    const auto found = std::ranges::find(counts_, id, &Count::id);
    return found != counts_.end() ? *found : counts_.emplace_back(Count{id});
  }

  std::vector<Count> counts_;
};

}  // namespace fray
