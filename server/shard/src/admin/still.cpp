#include "admin/still.hpp"

#include <algorithm>
#include <span>

#include <fray/combat/names.hpp>

namespace fray::admin {
namespace {

json::object describe(const Shape& shape) {
  return {{"kind", name(shape.kind)}, {"radius", shape.radius}, {"inner_radius", shape.inner_radius},
          {"angle", shape.angle},     {"length", shape.length}, {"width", shape.width}};
}

json::object describe(const Still::Patch& area) {
  return {{"id", area.id.value},
          {"faction", area.faction},
          {"x", brief(area.pose.position.x)},
          {"z", brief(area.pose.position.z)},
          {"yaw", brief(area.pose.yaw)},
          {"shape", describe(area.shape)}};
}

json::object describe(const Still::Figure& figure, const Still& still) {
  const Archetype& archetype = still.rules->archetypes[figure.archetype];
  const Action& action = figure.action;
  const std::chrono::duration<double> elapsed = still.time - action.start;

  json::array seats;
  for (const Archetype::Seat& seat : archetype.seats) seats.push_back(json::array{seat.offset.x, seat.offset.z});
  json::array effects;
  for (const EffectId effect : std::span{still.effects}.subspan(figure.first_effect, figure.effect_count))
    effects.emplace_back(still.rules->effects[effect].key);

  return {{"id", figure.id.value},
          {"name", figure.character.empty() ? archetype.key : figure.character},
          {"archetype", archetype.key},
          {"faction", figure.faction},
          {"player", !figure.character.empty()},
          {"boss", archetype.boss},
          {"radius", archetype.radius},
          {"seats", std::move(seats)},
          {"x", brief(figure.pose.position.x)},
          {"y", brief(figure.pose.position.y)},
          {"z", brief(figure.pose.position.z)},
          {"yaw", brief(figure.pose.yaw)},
          {"health", figure.health},
          {"max_health", figure.max_health},
          {"motion", name(figure.motion)},
          {"vehicle", figure.vehicle.value},
          {"action", name(action.state)},
          {"skill", action.casting() ? still.rules->skills[action.skill].key : ""},
          {"progress", action.duration > Millis{0} ? brief(std::min(1.0, elapsed / action.duration)) : 0},
          {"effects", std::move(effects)},
          {"hidden", figure.hidden}};
}

json::object describe(const Still::View& view) {
  json::array tiers;
  for (const auto& [subject, tier] : view.tiers) tiers.push_back(json::array{subject.value, tier});
  return {{"id", view.player.value}, {"corner", json::array{view.corner.x, view.corner.z}}, {"view", std::move(tiers)}};
}

json::object describe(const Hit& hit) {
  return {{"time", millis(hit.time)}, {"source", hit.source.value}, {"target", hit.target.value},
          {"amount", hit.amount},     {"crit", hit.crit},           {"heal", hit.kind == Amount::Kind::heal},
          {"missed", hit.missed},     {"killed", hit.killed}};
}

json::object describe(const Strike& strike) {
  return {{"time", millis(strike.time)},
          {"kind", name(strike.kind)},
          {"caster", strike.caster.value},
          {"target", strike.target.value},
          {"x", brief(strike.at.position.x)},
          {"z", brief(strike.at.position.z)},
          {"yaw", brief(strike.at.yaw)},
          {"shape", strike.shape ? json::value(describe(*strike.shape)) : json::value()},
          {"from", json::object{{"x", brief(strike.from.x)}, {"z", brief(strike.from.z)}}},
          {"flight", strike.flight.count()}};
}

json::array describe_each(const auto& items, const auto&... context) {
  json::array described;
  for (const auto& item : items) described.push_back(describe(item, context...));
  return described;
}

json::array describe_blockers(const Still& still) {
  json::array described;
  for (std::size_t id = 0; const Blocker& blocker : still.terrain->blockers()) {
    const Still::Gate& gate = still.blockers.at(id++);
    described.push_back(json::object{{"key", blocker.key},
                                     {"x", blocker.at.x},
                                     {"z", blocker.at.z},
                                     {"yaw", blocker.yaw},
                                     {"width", blocker.size.x},
                                     {"depth", blocker.size.z},
                                     {"closed", gate.closed},
                                     {"keeper", gate.keeper.value}});
  }
  return described;
}

}  // namespace

json::value describe_still(const Still& still) {
  json::object described;
  described["time"] = millis(still.time);
  described["population"] = still.population;
  described["entities"] = describe_each(still.figures, still);
  described["areas"] = describe_each(still.areas);
  described["blockers"] = describe_blockers(still);
  described["factions"] = json::array(still.rules->factions.begin(), still.rules->factions.end());
  described["watch"] = still.view ? json::value(describe(*still.view)) : json::value();
  described["hits"] = describe_each(still.hits);
  described["strikes"] = describe_each(still.strikes);
  return described;
}

}  // namespace fray::admin
