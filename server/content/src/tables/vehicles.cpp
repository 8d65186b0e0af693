// The fields that make an archetype a vehicle.
#include <algorithm>

#include <fmt/core.h>

#include "tables/archetypes.hpp"
#include "tables/rows.hpp"

namespace fray::content {
namespace {

constexpr Range kSeatOffset{-1000, 1000};

void check_for_rider(const Field& field, SkillId id, const Rules& rules) {
  const Skill& skill = rules.skills[id];
  if (skill.moves_caster()) {
    field.error(fmt::format(R"("{}" dashes, rushes or blinks, which a rider cannot)", skill.key));
  }
}

std::vector<Archetype::Seat> read_seats(const Field& field, const Loading& loading) {
  std::vector<Archetype::Seat> seats;
  for (const Field& item : field.list(kMaxItems)) {
    const Record row{item, {"offset", "driver", "exposed", "arc", "yaw", "skills", "own_skills"}};

    Archetype::Seat seat{.offset = row["offset"].point(kSeatOffset).value_or(Vec3{}),
                         .driver = row["driver"].flag().value_or(false),
                         .exposed = row["exposed"].flag().value_or(true),
                         .yaw = row["yaw"].angle(kYaw).value_or(0),
                         .arc = row["arc"].angle(kOpening),
                         .skills = read_list(row["skills"], loading.skills),
                         .own_skills = row["own_skills"].flag().value_or(true)};
    if (seat.driver && std::ranges::any_of(seats, &Archetype::Seat::driver)) {
      row["driver"].error("a vehicle has at most one driver's seat");
    }
    if (!row["arc"]) row["yaw"].forbid("without an `arc`");
    for (const SkillId skill : seat.skills) check_for_rider(row["skills"], skill, loading.rules);
    seats.push_back(std::move(seat));
  }
  return seats;
}

/// `gear` is the vehicle's own field of that name.
Archetype::Slot read_slot(const Field& field, const Field& gear, const Archetype& vehicle, const Loading& loading) {
  const Record row{field, {"seat", "parts"}};
  const auto seats = static_cast<std::uint32_t>(vehicle.seats.empty() ? kMaxItems : vehicle.seats.size());
  const std::size_t listed = filled_list(row["parts"].require()).size();

  Archetype::Slot slot{.key = field.key(),
                       .seat = row["seat"].require().whole(1, seats).value_or(1) - 1,
                       .parts = read_list(row["parts"], loading.gear)};
  for (const GearId part : slot.parts) {
    for (const auto& [skill, rank] : loading.rules.gear[part].skills)
      check_for_rider(row["parts"], skill, loading.rules);
  }

  const auto fitted = vehicle.gear.find(slot.key);
  const bool sure = listed > 0 && slot.parts.size() == listed;
  if (sure && fitted != vehicle.gear.end() && std::ranges::count(slot.parts, fitted->second) == 0) {
    gear.peek(slot.key).error(
        fmt::format(R"("{}" is not among that slot's `parts`)", loading.rules.gear[fitted->second].key));
  }
  return slot;
}

/// Gear may be worn under any name, so a near one is a slip only if the slot is left empty and takes that very part.
void check_slot_names(const Field& gear, const Archetype& vehicle, const Loading& loading) {
  std::map<std::string_view, const Archetype::Slot*> slots;
  std::vector<std::string_view> empty;
  for (const Archetype::Slot& slot : vehicle.slots) {
    slots.emplace(slot.key, &slot);
    if (!vehicle.gear.contains(slot.key)) empty.emplace_back(slot.key);
  }

  for (const auto& [name, part] : vehicle.gear) {
    const std::string hint = slots.contains(name) ? "" : loading.problems.suggest(name, empty);
    if (hint.empty() || std::ranges::count(slots.at(meant(name, empty))->parts, part) == 0) continue;
    gear.peek(name).error("is not one of its `slots`, so no rider would get this part" + hint);
  }
}

/// A bare number past a whole turn a second is surely degrees.
std::optional<double> read_turn_rate(const Field& field) {
  const auto rate = field.angle({kOpening.min, 10 * kOpening.max});
  if (!rate || !field.is(Value::Kind::number) || *rate <= kOpening.max) return rate;

  field.error(fmt::format(R"(a bare {0:g} is radians: write "{0:g}deg", or "{0:g}rad" if you mean that)", *rate));
  return std::nullopt;
}

Handling read_handling(const Field& field) {
  const Record row{field, {"footprint", "acceleration", "turn_rate"}};
  return {.footprint = row["footprint"].number({0, 1000}).value_or(0),
          .acceleration = row["acceleration"].number({0.01, 10'000}),
          .turn_rate = read_turn_rate(row["turn_rate"])};
}

}  // namespace

void read_vehicle(const Record& row, const Loading& loading, Archetype& archetype) {
  const std::size_t problems = loading.problems.count();
  archetype.seats = read_seats(row["seats"], loading);
  const bool sure = loading.problems.count() == problems && !row["seats"].spoilt();

  for (const Field& slot : row["slots"].sorted_entries()) {
    archetype.slots.push_back(read_slot(slot, row["gear"], archetype, loading));
  }
  check_slot_names(row["gear"], archetype, loading);
  archetype.handling = read_handling(row["handling"]);
  archetype.needs_driver = row["needs_driver"].flag().value_or(archetype.needs_driver);
  if (!sure) return;

  if (archetype.seats.empty()) {
    for (const auto* name : {"slots", "handling"}) row[name].forbid("without `seats`");
  }
  if (std::ranges::none_of(archetype.seats, &Archetype::Seat::driver))
    row["needs_driver"].forbid("without a driver's seat");
}

}  // namespace fray::content
