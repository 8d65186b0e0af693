#include "admin/animations.hpp"

#include <utility>

namespace fray::admin {
namespace {

json::object describe_finding(const anim::Cache::Finding& finding) {
  json::object out{{"raw_id", finding.entry->raw_id},
                   {"name", finding.entry->name},
                   {"hash", anim::hash_text(finding.entry->hash)},
                   {"state", anim::kLoadStates.at(static_cast<std::size_t>(finding.state))},
                   {"bytes", finding.bytes}};
  out["pinned_by"] = json::array(finding.pinned_by.begin(), finding.pinned_by.end());
  if (!finding.failure.empty()) out["failure"] = printable(finding.failure);
  return out;
}

}  // namespace

Clerk::Draft draft_animations(const anim::Cache& cache) {
  return [hash = cache.library().hash, stats = cache.stats(), findings = cache.audit()]() -> json::value {
    json::object states;
    for (std::size_t state = 0; state < stats.states.size(); ++state) {
      states[anim::kLoadStates.at(state)] = stats.states.at(state);
    }
    json::array actions;
    for (const anim::Cache::Finding& finding : findings) actions.emplace_back(describe_finding(finding));

    return json::object{
        {"hash", anim::hash_text(hash)},    {"bytes", stats.bytes},        {"line", stats.line},
        {"descriptors", stats.descriptors}, {"states", std::move(states)}, {"actions", std::move(actions)}};
  };
}

}  // namespace fray::admin
