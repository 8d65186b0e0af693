#include "world/travels.hpp"

#include <algorithm>
#include <utility>

namespace fray {

std::string_view name(Stay::Reason reason) {
  switch (reason) {
    case Stay::Reason::full: return "full";
    case Stay::Reason::down: return "down";
    case Stay::Reason::unfit: return "unfit";
  }
  return "unknown";
}

void Travels::ask(EntityId entity, deed::Travel travel, Portal::Sharing sharing) {
  const EntityId body = carrier(entity);
  const std::vector<EntityId> going = travellers(body);
  const Destination* destination = find_destination(*context_.rules, travel.scene);
  if (going.empty() || destination == nullptr) return;

  auto& asked = context_.journal.events().travels;
  const auto same_company = [&](const auto& earlier) {
    return context_.roster.exists(earlier.entity) && carrier(earlier.entity) == body;
  };
  if (std::ranges::any_of(asked, same_company)) return;

  if (destination->instanced && travel.instance.empty()) {
    travel.instance = instance_of(players_.character(entity).empty() ? going.front() : entity, sharing);
  }
  asked.push_back({entity, std::move(travel)});
}

bool Travels::run_next() {
  const auto entrance = context_.borders.take_entrance();
  if (!entrance) return false;

  const EntityId body = entrance->entity;
  if (!stats_.alive(body) || body == dispatch_.hushed()) return true;

  const Region& region = context_.regions[static_cast<std::size_t>(entrance->region)];
  if (std::ranges::all_of(travellers(body), [&](EntityId player) { return lets_through(player, region); })) {
    ask(body, {.scene = region.portal->scene, .at = region.portal->at}, region.portal->sharing);
  }
  return true;
}

bool Travels::lets_through(EntityId player, const Region& region) {
  bool allowed = true;
  const auto error = dispatch_.run([&](Logic& logic, Turn& turn) { allowed = logic.portal(turn, player, region.key); });
  return allowed && !error;
}

EntityId Travels::carrier(EntityId entity) const {
  return bodies_[entity].riding() ? bodies_[entity].motion.vehicle : entity;
}

std::vector<EntityId> Travels::travellers(EntityId body) const {
  std::vector<EntityId> going;
  const auto add = [&](EntityId entity) {
    if (!players_.character(entity).empty() && std::ranges::count(going, entity) == 0) going.push_back(entity);
  };

  add(body);
  add(vehicles_.driver(body));
  for (const EntityId rider : vehicles_.riders(body)) add(rider);
  return going;
}

std::string Travels::instance_of(EntityId leader, Portal::Sharing sharing) const {
  if (sharing == Portal::Sharing::all) return "all";

  const std::uint32_t party = sides_[leader].party;
  if (sharing == Portal::Sharing::party && party != 0) return "party:" + std::to_string(party);
  return std::string{"player:"}.append(players_.character(leader));
}

}  // namespace fray
