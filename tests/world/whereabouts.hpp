// Finds characters that were in two places at once, from the roll calls that shards' game logic answered.
//
// A roll is taken at some moment between its asking and its answer. So a stay is sure to have begun by its first
// answer, and to have lasted until its last asking. Only those bounds are used, so no delay can raise a false alarm.
#pragma once

#include <algorithm>
#include <chrono>
#include <map>
#include <string>
#include <vector>

namespace fray::testing {

class Whereabouts {
 public:
  using Time = std::chrono::milliseconds;

  /// `stay` names one unbroken stay of the character, as one entity on one run of a shard.
  void note(const std::string& character, const std::string& stay, Time asked, Time answered) {
    Span& span = stays_[character].try_emplace(stay, Span{answered, asked}).first->second;
    span = {std::min(span.begun_by, answered), std::max(span.lasted_until, asked)};
  }

  /// A sentence for each pair of stays that overlapped.
  std::vector<std::string> overlaps() const {
    std::vector<std::string> found;
    for (const auto& [character, stays] : stays_) {
      for (auto one = stays.begin(); one != stays.end(); ++one) {
        for (auto other = std::next(one); other != stays.end(); ++other) {
          if (one->second.begun_by >= other->second.lasted_until) continue;
          if (other->second.begun_by >= one->second.lasted_until) continue;

          found.push_back(character + " was both " + one->first + " and " + other->first);
        }
      }
    }
    return found;
  }

  std::size_t stay_count() const {
    std::size_t count = 0;
    for (const auto& [character, stays] : stays_) count += stays.size();
    return count;
  }

 private:
  struct Span {
    Time begun_by{};
    Time lasted_until{};
  };

  std::map<std::string, std::map<std::string, Span>> stays_;
};

}  // namespace fray::testing
