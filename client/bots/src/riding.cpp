#include "riding.hpp"

#include <algorithm>

#include <fray/combat/floors.hpp>

#include "roaming.hpp"

namespace fray::bots {
namespace {

constexpr Millis kLookEvery{1000};
constexpr Millis kWaitForPassengers{2500};
constexpr double kLongestWalk = 18;
/// From the vehicle's edge.
constexpr double kBoardWithin = 2.5;

Millis seconds_between(Random& random, double low, double high) {
  return Millis{static_cast<std::int64_t>(random.between(low, high) * 1000)};
}

bool has_seat(const client::Client& client, const client::Entity& vehicle) {
  const Archetype& archetype = client.rules().archetypes[vehicle.archetype];
  if (archetype.seats.empty() || vehicle.health <= 0) return false;
  if (archetype.faction != 0 && client.stance(vehicle) != Stance::friendly) return false;

  std::size_t taken = 0;
  for (const client::Entity& other : client.visible()) {
    if (other.motion.vehicle != vehicle.id) continue;
    const bool factions = client.self().side.faction != 0 || other.side.faction != 0;
    if (factions && client.stance(other) == Stance::hostile) return false;
    ++taken;
  }
  return taken < archetype.seats.size();
}

/// Asks for a part for the first empty slot of its seat, if there is one.
void fit_a_part(client::Client& client, Random& random) {
  const Motion& ride = client.self().motion;
  const client::Entity* vehicle = client.find(ride.vehicle);
  if (vehicle == nullptr) return;

  const auto& slots = client.rules().archetypes[vehicle->archetype].slots;
  for (std::uint32_t slot = 0; slot < slots.size(); ++slot) {
    const auto& parts = slots[slot].parts;
    if (slots[slot].seat != ride.seat || vehicle->parts[slot] || parts.empty()) continue;

    client.fit(slot, parts[random.below(parts.size())]);
    return;
  }
}

}  // namespace

bool Rider::act(client::Client& client, Random& random) {
  const bool riding = client.self().motion.state == MotionState::ride;
  boarded_ = riding && !seated_at_;
  return riding ? ride(client, random) : seek(client, random);
}

bool Rider::ride(client::Client& client, Random& random) {
  if (!seated_at_) {
    seated_at_ = client.now();
    gets_off_at_ = client.now() + seconds_between(random, 12, 25);
  }
  if (client.now() >= next_look_) {
    fit_a_part(client, random);
    next_look_ = client.now() + kLookEvery;
  }
  if (client.now() >= gets_off_at_) {
    client.alight();
    gets_off_at_ = client.now() + kLookEvery;
  }
  return client.now() - *seated_at_ < kWaitForPassengers;
}

bool Rider::seek(client::Client& client, Random& random) {
  if (seated_at_) {
    seated_at_.reset();
    seeking_ = false;
    next_look_ = client.now() + seconds_between(random, 10, 30);
  }
  if (client.now() < next_look_ || !client.body()) return seeking_;
  next_look_ = client.now() + kLookEvery;

  const Vec3 from = place_of(client);
  const auto visible = client.visible();
  const auto vehicle = std::ranges::find_if(visible, [&](const client::Entity& other) {
    return has_seat(client, other) && flat_distance(from, client.pose(other).position) < kLongestWalk;
  });
  if (vehicle == visible.end()) return seeking_ = false;

  const Vec3 door = client.pose(*vehicle).position;
  if (flat_distance(from, door) > client.rules().archetypes[vehicle->archetype].radius + kBoardWithin ||
      !joined(*client.scene().terrain, from, door)) {
    return seeking_ = head_for(client, door);
  }
  client.board(vehicle->id);
  return seeking_ = true;
}

}  // namespace fray::bots
