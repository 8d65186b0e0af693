// Rows that lead round in a circle. Each check takes time in step with the size of the rules, and does not recurse.
#include <algorithm>

#include <fmt/core.h>

#include "loading.hpp"

namespace fray::content {
namespace {

/// A message names no more of a long ring than this.
constexpr std::size_t kMaxNamed = 8;

template <class Row>
std::uint32_t rank_count(const Row& row) {
  return static_cast<std::uint32_t>(row.higher_ranks.size()) + 1;
}

/// "a -> b -> a", for the part of a path from `first` on.
template <class Item, class Name>
std::string ring_text(const std::vector<Item>& path, std::size_t first, Name name) {
  std::string text;
  for (std::size_t at = first; at < std::min(path.size(), first + kMaxNamed); ++at) text += name(path[at]) + " -> ";
  return text + (path.size() > first + kMaxNamed ? "... -> " : "") + name(path[first]);
}

/// By SkillId: whether it needs no opener at some rank, or follows one that can be started.
std::vector<bool> startable_skills(const Loading& loading) {
  const auto& skills = loading.rules.skills;
  std::vector<bool> startable(skills.size());
  std::vector<std::vector<std::size_t>> followers(skills.size());
  std::vector<std::size_t> found;

  for (std::size_t index = 0; index < skills.size(); ++index) {
    const auto id = static_cast<SkillId>(index);
    for (std::uint32_t rank = 1; rank <= rank_count(skills[id]); ++rank) {
      const auto& combo = at_rank(skills[id], rank).combo;
      if (!combo || combo->after.empty() || loading.flawed_skills.contains(id)) {
        startable[index] = true;
        continue;
      }
      for (const SkillId opener : combo->after) followers[static_cast<std::size_t>(opener)].push_back(index);
    }
    if (startable[index]) found.push_back(index);
  }

  for (std::size_t next = 0; next < found.size(); ++next) {
    for (const std::size_t follower : followers[found[next]]) {
      if (!startable[follower]) found.push_back(follower);
      startable[follower] = true;
    }
  }
  return startable;
}

struct RankedEffect {
  EffectId effect{};
  std::uint32_t rank = 1;

  friend auto operator<=>(const RankedEffect&, const RankedEffect&) = default;
};

/// The effects that one applies by itself, with nothing to stop it.
std::set<RankedEffect> sure_to_follow(RankedEffect from, const Rules& rules) {
  const Effect& effect = at_rank(rules.effects[from.effect], from.rank);
  std::set<RankedEffect> next;

  const auto add = [&](const Step& step) {
    for (const auto* deeds : {&step.deeds, &step.own_deeds}) {
      for (const Deed& deed : *deeds) {
        const auto* apply = std::get_if<deed::Apply>(&deed);
        if (apply == nullptr) continue;
        next.insert(
            {apply->effect, std::min(apply->rank.value_or(from.rank), rank_count(rules.effects[apply->effect]))});
      }
    }
  };

  if (effect.tick && effect.upkeep.empty()) add(*effect.tick);
  for (const Trigger& trigger : effect.triggers) {
    const bool by_itself = trigger.on == Trigger::On::start || (trigger.on == Trigger::On::expire && effect.duration);
    if (by_itself && trigger.chance >= 1 && trigger.cooldown == Millis{}) add(trigger.step);
  }
  return next;
}

/// A depth-first walk that reports each effect at which it finds a ring to begin.
class RingSearch {
 public:
  RingSearch(const std::vector<Declared>& rows, const Loading& loading) : rows_(rows), loading_(loading) {}

  void from(RankedEffect start) {
    for (enter(start); !path_.empty();) {
      Visit& visit = path_.back();
      if (visit.next.empty()) {
        depths_[visit.at].reset();
        path_.pop_back();
      } else {
        enter(visit.next.extract(visit.next.begin()).value());
      }
    }
  }

 private:
  struct Visit {
    RankedEffect at;
    std::set<RankedEffect> next;
  };

  void enter(RankedEffect at) {
    if (loading_.flawed_effects.contains(at.effect)) return;

    const auto [found, fresh] = depths_.emplace(at, path_.size());
    if (fresh) {
      path_.push_back({at, sure_to_follow(at, loading_.rules)});
    } else if (found->second && reported_.insert(at.effect).second) {
      const auto name = [&](const Visit& visit) {
        const std::string& key = loading_.rules.effects[visit.at.effect].key;
        return visit.at.rank == 1 ? key : fmt::format("{} (rank {})", key, visit.at.rank);
      };
      rows_[static_cast<std::size_t>(at.effect)].field.error(
          fmt::format("applies itself again without end ({}): give a trigger a `chance`, or a tick an `upkeep`",
                      ring_text(path_, *found->second, name)));
    }
  }

  const std::vector<Declared>& rows_;
  const Loading& loading_;
  std::vector<Visit> path_;
  /// Each one's place on the path; none once it has been left.
  std::map<RankedEffect, std::optional<std::size_t>> depths_;
  std::set<EffectId> reported_;
};

}  // namespace

void check_combos(const std::vector<Declared>& skills, const Loading& loading) {
  const auto& rows = loading.rules.skills;
  const auto key = [&](std::size_t index) { return rows[static_cast<SkillId>(index)].key; };
  std::vector<bool> settled = startable_skills(loading);

  // Every opener of a skill that cannot be started is another such, so following them comes to a ring. The ring is the
  // mistake, and the skills that only hang from it are not.
  for (std::size_t start = 0; start < rows.size(); ++start) {
    std::vector<std::size_t> path;
    std::size_t at = start;
    for (; !settled[at]; at = static_cast<std::size_t>(rows[static_cast<SkillId>(at)].combo->after.front())) {
      settled[at] = true;
      path.push_back(at);
    }

    const auto first = static_cast<std::size_t>(std::ranges::find(path, at) - path.begin());
    if (first == path.size()) continue;
    skills[at].field.peek("combo").error(fmt::format(
        "can never be started, as each of these needs the next before it: {}", ring_text(path, first, key)));
  }
}

void check_effect_rings(const std::vector<Declared>& effects, const Loading& loading) {
  RingSearch search{effects, loading};
  for (std::size_t index = 0; index < effects.size(); ++index) {
    const auto id = static_cast<EffectId>(index);
    for (std::uint32_t rank = 1; rank <= rank_count(loading.rules.effects[id]); ++rank) search.from({id, rank});
  }
}

}  // namespace fray::content
