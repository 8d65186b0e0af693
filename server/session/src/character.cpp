#include "character.hpp"

#include <algorithm>
#include <utility>

#include <fray/proto/encoding.hpp>

#include "record.hpp"

namespace fray {
namespace {

/// Another shard may take a ticket for this long after it has expired here.
constexpr Millis kClockSkew{30'000};

/// Nobody if none is alive.
EntityId nearest_of(ArchetypeId archetype, Vec3 place, const World& world) {
  std::vector<EntityId> found = world.entities();
  std::erase_if(found,
                [&](EntityId entity) { return world.archetype(entity) != archetype || world.health(entity) <= 0; });

  const auto away = [&](EntityId entity) { return flat_distance(world.pose(entity).position, place); };
  return found.empty() ? EntityId{} : std::ranges::min(found, {}, away);
}

}  // namespace

Character::Character(std::string id, const Loaded& loaded) : id_(std::move(id)), claim_(loaded.claim) {
  if (!loaded.bytes) return;

  const bool parsed = proto::parse(*loaded.bytes, record_);
  if (parsed && record_.version() > kRecordVersion) {
    throw StoreError("it was saved in format " + std::to_string(record_.version()) + ", by a later fray than this");
  }
  if (!parsed || !sound(record_)) throw StoreError("its record is damaged");
}

std::optional<ArchetypeId> Character::archetype_in(const Rules& rules) const {
  const auto found = rules.archetypes.find(archetype());
  return found && rules.archetypes[*found].player ? found : std::nullopt;
}

bool Character::has_used(const Host::Claimant::Ticket& ticket) const {
  return std::ranges::any_of(record_.tickets(), [&](const auto& used) { return used.id() == ticket.id; });
}

void Character::use(const Host::Claimant::Ticket& ticket, Date date) {
  auto& tickets = *record_.mutable_tickets();
  const auto expired = [&](const auto& used) { return Date{Millis{used.expires_date()}} + kClockSkew < date; };
  tickets.erase(std::ranges::remove_if(tickets, expired).begin(), tickets.end());

  auto& used = *tickets.Add();
  used.set_id(ticket.id);
  used.set_expires_date(ticket.expires.time_since_epoch().count());
}

void Character::move_to(const Whereabouts& destination) {
  write_place(destination, record_);
  record_.clear_ride();
}

bool Character::returns_to(const SceneDefinition& definition) const {
  return !record_.unplaced() && is_called(definition, record_.scene());
}

Scene::Join Character::join(const Scene& scene, ArchetypeId archetype, Value pass, Date date) {
  const SceneDefinition& definition = scene.definition();

  // The map may have changed since, by any amount.
  std::optional<Pose> at;
  if (const auto ground = definition.terrain->ground({record_.x(), record_.y(), record_.z()});
      ground && returns_to(definition)) {
    at = Pose{{record_.x(), *ground, record_.z()}, record_.yaw()};
  }

  Scene::Join join{archetype, at, {.character = id_, .pass = std::move(pass)}};
  if (record_.version() > 0) join.arrival.saved = read_record(record_, scene.rules(), date);
  unread_ = unread_part(record_, scene.rules());
  return join;
}

void Character::remount(Scene& scene, EntityId player) const {
  if (!record_.has_ride() || !returns_to(scene.definition())) return;

  const auto archetype = scene.rules().archetypes.find(record_.ride().vehicle());
  const World& world = scene.world();
  if (const EntityId vehicle = archetype ? nearest_of(*archetype, world.pose(player).position, world) : EntityId{}) {
    scene.submit(player, Board{.vehicle = vehicle, .seat = record_.ride().seat()});
  }
}

Save Character::save(const Rules& rules, const Scene::Likeness& likeness, const Whereabouts& place, Date date) {
  stored::Character record = write_record(likeness.snapshot, rules, date);
  record.set_version(kRecordVersion);
  record.set_archetype(rules.archetypes[likeness.archetype].key);
  write_place(place, record);
  *record.mutable_tickets() = record_.tickets();
  if (likeness.ride) {
    record.mutable_ride()->set_vehicle(rules.archetypes[likeness.ride->vehicle].key);
    record.mutable_ride()->set_seat(likeness.ride->seat);
  }

  keep_unread(unread_, record);
  return {id_, record.SerializeAsString(), claim_};
}

}  // namespace fray
