#include "admin/inspector.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include <fray/scene/combat_log.hpp>

#include "names.hpp"

namespace fray::admin {
namespace {

constexpr std::size_t kMostLogs = 8;
constexpr std::size_t kLinesKept = 100;
constexpr Millis kLogKeptFor{10'000};

/// The last of those that have the entity in any of the `parts`.
template <class Event>
std::vector<Event> involving(EntityId entity, const std::vector<Event>& events, auto... parts) {
  std::vector<Event> own;
  std::ranges::copy_if(events, std::back_inserter(own),
                       [&](const Event& event) { return ((event.*parts == entity) || ...); });
  if (own.size() > kLinesKept) own.erase(own.begin(), own.end() - kLinesKept);
  return own;
}

Events events_of(EntityId entity, const Events& events) {
  return {.verdicts = involving(entity, events.verdicts, &Verdict::entity),
          .hits = involving(entity, events.hits, &Hit::source, &Hit::target),
          .lost_hits = involving(entity, events.lost_hits, &LostHit::caster, &LostHit::target),
          .interruptions = involving(entity, events.interruptions, &Interruption::source, &Interruption::caster),
          .deaths = involving(entity, events.deaths, &Death::entity, &Death::killer),
          .suspicions = involving(entity, events.suspicions, &Suspicion::entity)};
}

json::object describe_layer(const Account::Layer& layer) {
  json::array parts;
  for (const auto& [source, flat, percent] : layer.parts) {
    parts.push_back(json::object{{"source", source}, {"flat", finite(flat)}, {"percent", finite(percent)}});
  }
  return {{"layer", layer.layer == UINT32_MAX ? json::value("slow") : json::value(layer.layer)},
          {"parts", std::move(parts)},
          {"result", finite(layer.result)}};
}

json::array describe_attributes(const Scene& scene, EntityId entity) {
  json::array attributes;
  for (std::uint32_t id = 0; const Attribute& attribute : scene.rules().attributes) {
    const AttributeId own{id++};
    if (scene.rules().attributes.retired(own)) continue;

    const Account account = scene.world().account(entity, own);
    json::array layers;
    for (const Account::Layer& layer : account.layers) layers.push_back(describe_layer(layer));

    attributes.push_back(json::object{{"key", attribute.key},
                                      {"base", finite(account.base)},
                                      {"layers", std::move(layers)},
                                      {"value", finite(account.value)}});
  }
  return attributes;
}

json::array describe_effects(const Scene& scene, EntityId entity) {
  json::array effects;
  for (const ActiveEffect& effect : scene.world().effects(entity)) {
    effects.push_back(json::object{{"key", scene.rules().effects[effect.effect].key},
                                   {"stacks", effect.stacks},
                                   {"ends", effect.ends == kNever ? json::value() : json::value(millis(effect.ends))},
                                   {"harmful", effect.harmful},
                                   {"dormant", effect.dormant}});
  }
  return effects;
}

json::array describe_resources(const Scene& scene, EntityId entity) {
  json::array resources;
  for (std::uint32_t id = 0; const Pool& pool : scene.world().pools(entity)) {
    resources.push_back(json::object{{"key", scene.rules().resources[ResourceId{id++}].key},
                                     {"value", finite(pool.value_at(scene.world().now()))},
                                     {"max", finite(pool.max)}});
  }
  return resources;
}

json::object describe_in_full(const Host& host, std::size_t number, EntityId entity) {
  const Scene& scene = host.scene(number);
  const World& world = scene.world();
  const Conduct conduct = world.conduct(entity);

  return {{"id", entity.value},
          {"name", name_of(host, number, entity)},
          {"archetype", scene.rules().archetypes[world.archetype(entity)].key},
          {"player", !host.character(number, entity).empty()},
          {"level", world.level(entity)},
          {"health", world.health(entity)},
          {"max_health", world.max_health(entity)},
          {"resources", describe_resources(scene, entity)},
          {"effects", describe_effects(scene, entity)},
          {"attributes", describe_attributes(scene, entity)},
          {"cast_error", conduct.cast_error.count()},
          {"move_error", conduct.move_error.count()},
          {"suspicion", brief(conduct.suspicion)}};
}

}  // namespace

void Inspector::stepped(const Host& host, std::size_t scene, const Events& events, Time now) {
  std::erase_if(logs_, [&](const Log& log) { return now - log.asked > kLogKeptFor; });

  for (Log& log : logs_) {
    if (log.scene != scene) continue;

    const CombatLog words{host.scene(scene).rules(), names_with_ids(host, scene)};
    std::ranges::move(words.lines(host.scene(scene).world().now(), events_of(log.entity, events)),
                      std::back_inserter(log.lines));
    while (log.lines.size() > kLinesKept) log.lines.pop_front();
  }
}

json::object Inspector::look(const Host& host, std::size_t scene, EntityId entity, Time now) {
  const World& world = host.scene(scene).world();
  Log& log = log_of(scene, entity);
  log.asked = now;

  const bool present = world.exists(entity) && world.zone(entity) == nullptr;
  return {{"time", millis(world.now())},
          {"entity", present ? json::value(describe_in_full(host, scene, entity)) : json::value()},
          {"log", json::array(log.lines.begin(), log.lines.end())}};
}

Inspector::Log& Inspector::log_of(std::size_t scene, EntityId entity) {
  const auto kept =
      std::ranges::find_if(logs_, [&](const Log& log) { return log.scene == scene && log.entity == entity; });
  if (kept != logs_.end()) return *kept;

  if (logs_.size() == kMostLogs) logs_.erase(std::ranges::min_element(logs_, {}, &Log::asked));
  return logs_.emplace_back(Log{scene, entity});
}

}  // namespace fray::admin
