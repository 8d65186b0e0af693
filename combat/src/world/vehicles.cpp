#include "world/vehicles.hpp"

#include <algorithm>

#include <fray/combat/floors.hpp>

namespace fray {
namespace {

/// From the vehicle's edge.
constexpr double kBoardingRange = 3;
/// Boarding moves the rider and disturbs every view of the vehicle, so it may not be repeated at will.
constexpr Millis kBoardingCooldown{1000};
/// Fitting sends every rider its skills again.
constexpr Millis kFittingCooldown{500};

}  // namespace

void Vehicles::add(EntityId entity) {
  entries_.add(entity).seats.resize(context_.archetype(entity).seats.size());
}

std::optional<Refusal> Vehicles::board(EntityId rider, const Board& board) {
  const EntityId vehicle = board.vehicle;
  const Body& body = bodies_[rider];

  if (!body.able() || body.rooted || !may_enter(body.motion.state, MotionState::ride)) return Refusal::unable;
  if (!riders(rider).empty() || context_.blockers.kept_by(rider)) return Refusal::unable;
  if (context_.now < entries_[rider].may_board_at) return Refusal::cooldown;
  if (!stats_.alive(vehicle) || riders(vehicle).empty() || !welcomes(vehicle, rider)) return Refusal::no_target;

  const Vec3 door = bodies_.footing(vehicle).position;
  if (flat_distance(body.pose.position, door) > context_.archetype(vehicle).radius + kBoardingRange) {
    return Refusal::out_of_range;
  }
  if (!joined(context_.terrain, body.pose.position, door)) return Refusal::out_of_sight;

  const auto place = free_seat(vehicle, board.seat);
  if (!place) return Refusal::no_seat;

  entries_[rider].may_board_at = context_.now + kBoardingCooldown;
  take_up(rider, vehicle, *place);
  return std::nullopt;
}

bool Vehicles::place_in_seat(EntityId rider, EntityId vehicle, std::uint32_t wanted) {
  const bool can_ride = riders(rider).empty() && !context_.blockers.kept_by(rider) && !bodies_[rider].riding();
  if (!can_ride || !stats_.alive(rider) || !stats_.alive(vehicle) || !free_seat(vehicle, wanted)) return false;

  // No seat can be taken from the air.
  if (bodies_[rider].motion.curve()) bodies_.enter(rider, Motion{});
  take_up(rider, vehicle, wanted);
  return true;
}

void Vehicles::take_up(EntityId rider, EntityId vehicle, std::uint32_t place) {
  effects_.reveal(rider);
  bodies_.enter(rider, Motion{.state = MotionState::ride,
                              .vehicle = vehicle,
                              .seat = place,
                              .aim = context_.archetype(vehicle).seats[place].yaw});
  entries_[vehicle].seats[place] = rider;
  context_.space.board(rider, vehicle);
  sides_.set_crew(rider, vehicle);
  update_crew(vehicle);
  books_.rebuild(rider);
  if (driver(vehicle) == rider) halt(vehicle);
}

/// Whether it has no side of its own, not even one that it was given after it spawned.
bool Vehicles::unowned(EntityId vehicle) const {
  return entries_[vehicle].borrows_side || sides_[vehicle].faction == 0;
}

/// An unowned vehicle takes anyone who is not the enemy of a faction aboard. Any other takes its friends.
bool Vehicles::welcomes(EntityId vehicle, EntityId rider) const {
  const Side& side = sides_[rider];
  if (!unowned(vehicle)) return sides_.stance(side, vehicle) == Stance::friendly;

  return std::ranges::none_of(riders(vehicle), [&](EntityId other) {
    return other && (side.faction != 0 || sides_[other].faction != 0) && sides_.stance(side, other) == Stance::hostile;
  });
}

std::optional<Refusal> Vehicles::fit(EntityId rider, const Fit& fit) {
  const Body& body = bodies_[rider];
  if (!body.riding() || !body.able() || body.action.casting()) return Refusal::unable;

  const EntityId vehicle = body.motion.vehicle;
  const auto& slots = context_.archetype(vehicle).slots;
  if (fit.slot >= slots.size() || slots[fit.slot].seat != body.motion.seat) return Refusal::no_slot;
  if (fit.part && std::ranges::count(slots[fit.slot].parts, *fit.part) == 0) return Refusal::no_slot;
  if (context_.now < entries_[rider].may_fit_at) return Refusal::cooldown;

  entries_[rider].may_fit_at = context_.now + kFittingCooldown;
  books_.equip(vehicle, {slots[fit.slot].key, fit.part});
  refit(vehicle);
  return std::nullopt;
}

void Vehicles::refit(EntityId vehicle) {
  for (const EntityId rider : riders(vehicle)) {
    if (rider) books_.rebuild(rider);
  }
}

/// An unowned one takes the side of the rider in its first occupied seat.
void Vehicles::update_crew(EntityId vehicle) {
  const auto seats = riders(vehicle);
  const auto first = std::ranges::find_if(seats, [](EntityId rider) { return static_cast<bool>(rider); });

  sides_.set_crew(vehicle, first != seats.end() ? vehicle : EntityId{});
  if (!unowned(vehicle)) return;

  entries_[vehicle].borrows_side = first != seats.end();
  sides_.follow(vehicle, first != seats.end() ? *first : EntityId{});
}

std::optional<std::uint32_t> Vehicles::free_seat(EntityId vehicle, std::optional<std::uint32_t> wanted) const {
  const auto seats = riders(vehicle);
  for (std::uint32_t seat = 0; seat < seats.size(); ++seat) {
    if (!seats[seat] && wanted.value_or(seat) == seat) return seat;
  }
  return std::nullopt;
}

std::optional<Refusal> Vehicles::alight(EntityId rider) {
  const Body& body = bodies_[rider];
  if (!body.riding() || !body.able() || body.rooted) return Refusal::unable;

  set_down(rider);
  return std::nullopt;
}

void Vehicles::separate(EntityId entity) {
  if (bodies_[entity].riding()) set_down(entity);
  for (const EntityId rider : riders(entity)) {
    if (rider) set_down(rider);
  }
}

void Vehicles::halt(EntityId vehicle) {
  if (bodies_[vehicle].motion.state == MotionState::move) bodies_.enter(vehicle, Motion{});
  context_.journal.disturbed().push_back(vehicle);
}

void Vehicles::set_down(EntityId rider) {
  const Motion ride = bodies_[rider].motion;
  const bool drove = driver(ride.vehicle) == rider;
  if (drove) halt(ride.vehicle);

  const Action& action = bodies_[rider].action;
  const KnownSkill* casting = action.casting() ? books_.find(rider, action.skill) : nullptr;
  if (casting != nullptr && casting->mounted) bodies_.enter(rider, Action{});

  bodies_.enter(rider, Motion{});
  entries_[ride.vehicle].seats[ride.seat] = {};
  entries_[ride.vehicle].left_at = context_.now;
  context_.space.alight(rider, bodies_[rider].pose.position);
  if (influence_.hidden(rider)) context_.space.set_hidden(rider, true);
  sides_.set_crew(rider, {});
  update_crew(ride.vehicle);
  books_.rebuild(rider);

  if (drove && context_.archetype(ride.vehicle).needs_driver) separate(ride.vehicle);
}

EntityId Vehicles::driver(EntityId vehicle) const {
  const auto& seats = context_.archetype(vehicle).seats;
  const auto seat = std::ranges::find_if(seats, &Archetype::Seat::driver);
  return seat == seats.end() ? EntityId{} : riders(vehicle)[seat - seats.begin()];
}

}  // namespace fray
