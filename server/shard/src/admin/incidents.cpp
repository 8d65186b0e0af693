#include "admin/incidents.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "names.hpp"

namespace fray::admin {
namespace {

constexpr std::size_t kMostIncidents = 100;

/// Makes room for one more, at the cost of the least.
void make_room(auto& kept, auto rank) {
  if (kept.size() == kMostIncidents) kept.erase(std::ranges::min_element(kept, {}, rank));
}

template <class Map>
auto greatest_first(const Map& kept, auto rank) {
  std::vector<const typename Map::value_type*> sorted;
  sorted.reserve(kept.size());
  for (const auto& entry : kept) sorted.push_back(&entry);
  std::ranges::stable_sort(sorted, std::greater{}, [&](const auto* entry) { return rank(entry->second); });
  return sorted;
}

}  // namespace

double Incidents::Suspect::score_at(Time now) const {
  return score * std::exp2((latest - now) / kSuspicionHalfLife);
}

void Incidents::stepped(const Host& host, std::size_t scene, const Events& events, Time now) {
  const std::string& key = host.scene(scene).definition().key;

  for (const auto& [entity, reason, score] : events.suspicions) {
    Suspect& own = suspect(name_of(host, scene, entity), now);
    own = {scene, key, host.scene(scene).instance(), entity, score, now, std::move(own.offences)};
    ++own.offences[reason];
  }
  for (const auto& [error, cause] : events.script_failures) {
    Failure& own = failure({key, error.file, error.line, name_of(host.scene(scene).rules(), cause)});
    own = {error.message.substr(0, 1024), own.count + 1, now};
  }
}

Incidents::Suspect& Incidents::suspect(std::string_view character, Time now) {
  if (const auto known = suspects_.find(character); known != suspects_.end()) return known->second;

  make_room(suspects_, [&](const auto& entry) { return entry.second.score_at(now); });
  return suspects_[std::string{character}];
}

Incidents::Failure& Incidents::failure(Place place) {
  if (!failures_.contains(place)) make_room(failures_, [](const auto& entry) { return entry.second.latest; });
  return failures_[std::move(place)];
}

json::array Incidents::suspects(const Host& host, Time now) const {
  json::array described;
  for (const auto* entry : greatest_first(suspects_, [&](const Suspect& each) { return each.score_at(now); })) {
    const auto& [character, own] = *entry;
    json::array reasons;
    for (const auto& [reason, count] : own.offences) {
      reasons.push_back(json::object{{"reason", name(reason)}, {"meaning", fray::describe(reason)}, {"count", count}});
    }

    const bool present = host.has_scene(own.scene) && host.character(own.scene, own.entity) == character;
    described.push_back(json::object{{"character", character},
                                     {"scene", own.key},
                                     {"instance", printable(own.instance)},
                                     {"id", present ? own.entity.value : 0},
                                     {"score", brief(own.score_at(now))},
                                     {"time", millis(own.latest)},
                                     {"reasons", std::move(reasons)}});
  }
  return described;
}

json::object Incidents::offences(std::string_view character) const {
  json::object counts;
  if (const auto known = suspects_.find(character); known != suspects_.end()) {
    for (const auto& [reason, count] : known->second.offences) counts[name(reason)] = count;
  }
  return counts;
}

json::array Incidents::script_errors(std::string_view key) const {
  json::array described;
  for (const auto* entry : greatest_first(failures_, [](const Failure& each) { return each.latest; })) {
    const auto& [where, file, line, cause] = entry->first;
    if (where != key) continue;

    described.push_back(json::object{{"file", printable(file)},
                                     {"line", line},
                                     {"cause", cause},
                                     {"message", printable(entry->second.message)},
                                     {"count", entry->second.count},
                                     {"time", millis(entry->second.latest)}});
  }
  return described;
}

}  // namespace fray::admin
