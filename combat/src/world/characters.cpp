// A character's way into a World and out of it, with the game's logic told at each point.
#include <stdexcept>
#include <string>

#include "world/systems.hpp"

namespace fray {
namespace {

/// Why the game's saved properties cannot hold the data; none if they can.
std::optional<ScriptError> misfit(const Value::Map& data, const Rules& rules) {
  for (const auto& [key, value] : data) {
    std::string fault{fault_of(value)};
    if (fault.empty()) fault = fault_of(key);

    const auto id = rules.properties.find(key);
    if (id && rules.properties[*id].saved && !value.nothing() && !value.is(rules.properties[*id].type)) {
      fault = "it is not of the type " + std::string{name(rules.properties[*id].type)};
    }
    if (!fault.empty()) {
      return ScriptError{.message = std::string{"the saved property \""}
                                        .append(key)
                                        .append("\" will not do: ")
                                        .append(fault)
                                        .append(". The logic's `load` must convert it")};
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<ScriptError> World::enter(EntityId entity, const Arrival& arrival) {
  const auto noted = systems_->tape.note<taped::Enter>(entity, arrival);
  Systems& s = *systems_;
  if (arrival.character.empty() || s.players.named(arrival.character) || s.players.find(s.checked(entity)) != nullptr) {
    throw std::invalid_argument("a character needs an id of its own, and an entity that is no other's");
  }
  s.players.add(entity, {arrival.character});

  const auto run = [&](auto hook) {
    auto error = s.dispatch.run(hook);
    s.settle();
    return error;
  };

  std::optional<ScriptError> error;
  if (!arrival.saved) {
    error = run([&](Logic& logic, Turn& turn) { logic.create(turn, entity, arrival.pass); });
    if (s.stats.alive(entity)) s.stats.refill(entity);
  } else if (arrival.saved->data_version > s.context.rules->data_version) {
    error = {.message = "it was saved under data_version " + std::to_string(arrival.saved->data_version) +
                        ", by a later version of the game"};
  } else {
    // What `load` orders is done to the character as it was saved.
    Snapshot saved = *arrival.saved;
    std::vector<Order> orders;
    error = run([&](Logic& logic, Turn& turn) {
      logic.load(turn, entity, saved.data, saved.data_version);
      orders.swap(turn.orders);
    });

    if (!error) error = misfit(saved.data, *s.context.rules);
    if (!error) restore(entity, saved);
    if (!error) error = run([&](Logic& /*logic*/, Turn& turn) { turn.orders = std::move(orders); });
  }

  if (!error) error = run([&](Logic& logic, Turn& turn) { logic.enter(turn, entity, arrival.pass); });
  if (error) {
    despawn(entity);
  } else if (s.dispatch.hushed() == entity && exists(entity)) {
    s.dispatch.hush({});
    s.dispatch.cross_all(entity, regions_of(entity), true);
    s.settle();
  }
  return error;
}

void World::leave(EntityId entity) {
  const auto noted = systems_->tape.note<taped::Leave>(entity);
  Systems& s = *systems_;
  if (s.players.find(s.checked(entity)) != nullptr) {
    s.dispatch.hush(entity);
    s.dispatch.cross_all(entity, regions_of(entity), false);
    s.settle();
    s.dispatch.run([&](Logic& logic, Turn& turn) { logic.leave(turn, entity); });
    s.settle();
  }
}

}  // namespace fray
