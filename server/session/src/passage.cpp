#include "passage.hpp"

#include <algorithm>
#include <utility>

#include "record.hpp"

namespace fray {
namespace {

stored::Character vehicle_record(const Scene::Likeness& vehicle, const Whereabouts& place, const Rules& rules,
                                 Date date) {
  stored::Character record = write_record(vehicle.snapshot, rules, date);
  record.set_version(kRecordVersion);
  record.set_archetype(rules.archetypes[vehicle.archetype].key);
  write_place(place, record);
  return record;
}

/// Nobody if the content has changed since its place was promised.
EntityId bring_vehicle(Room& room, const stored::Character& record, Pose at) {
  Scene& scene = room.scene();
  const auto archetype = scene.rules().archetypes.find(record.archetype());
  if (!archetype || !sound(record) || !fits(*scene.game(), room.definition(), *archetype)) return {};

  return scene.bring({.archetype = *archetype, .snapshot = read_record(record, scene.rules(), room.date())}, at);
}

}  // namespace

Embarked embark(Room& from, const Scene::Company& company, const Whereabouts& bound_for) {
  Embarked embarked;
  letter::Passage& passage = embarked.passage;
  passage.set_scene(bound_for.venue.scene);
  passage.set_instance(bound_for.venue.instance);
  passage.set_saved_date(from.date().time_since_epoch().count());

  for (const auto& [player, seat] : company.players) {
    if (!from.staying(player)) continue;
    auto [character, secrets] = from.depart(player, bound_for);

    letter::Passage::Traveller& traveller = *passage.add_travellers();
    traveller.set_character(character.id);
    // A client that is still following from the last journey can go on with the ticket that it has.
    traveller.set_ticket(secrets.ticket.empty() ? new_secret() : secrets.ticket);
    if (seat) traveller.set_seat(*seat);

    embarked.characters.push_back(std::move(character));
    embarked.secrets.push_back(std::move(secrets));
  }

  Scene& scene = from.scene();
  if (company.vehicle && scene.world().exists(company.carrier)) {
    *passage.mutable_vehicle() = vehicle_record(scene.send_off(company.carrier), bound_for, scene.rules(), from.date());
  }
  return embarked;
}

void disembark(Room& room, const letter::Passage& passage, std::vector<Character> characters) {
  Scene& scene = room.scene();
  EntityId carrier;
  std::vector<std::pair<EntityId, std::uint32_t>> riders;

  for (Character& character : characters) {
    const auto& traveller =
        *std::ranges::find(passage.travellers(), character.id(), [](const auto& listed) { return listed.character(); });
    const auto archetype = character.archetype_in(scene.rules());
    const EntityId player = archetype ? room.admit(std::move(character), *archetype, {}).player : EntityId{};
    if (!player) continue;

    room.expect(player, traveller.ticket());
    if (traveller.has_seat()) {
      riders.emplace_back(player, traveller.seat());
    } else {
      carrier = player;
    }
  }

  std::erase_if(riders, [&](const auto& rider) { return !scene.world().exists(rider.first); });
  if (passage.has_vehicle() && !riders.empty()) {
    carrier = bring_vehicle(room, passage.vehicle(), scene.world().pose(riders.front().first));
  }
  if (!scene.world().exists(carrier)) return;
  for (const auto& [rider, seat] : riders) scene.seat(rider, carrier, seat);
}

}  // namespace fray
